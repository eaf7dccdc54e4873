"""What every device is given, and what it gives back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np

from phototagger.algorithms.rerank.plan import Plan
from phototagger.core.arrays import Ints
from phototagger.core.records import Timing

Measure = Literal["jaccard", "intersection"]

COMPILED = "cpu"
"""The name of the device that needs no OpenCL."""

HIT = np.dtype([("position", np.int32), ("id", np.int32), ("score", np.int32)])
"""An entry of a list whose score is above zero, as in `kernels/rlsim.cl`."""

# Scoring this many entries at a time bounds the scratch memory, and the length of one launch.
TILE_ENTRIES = 1 << 21


def tile_rows(lists: Ints) -> int:
    """Return the most lists that are scored and sorted together."""
    n, length = lists.shape
    return int(min(n, max(1, TILE_ENTRIES // length)))


@dataclass(frozen=True)
class Job:
    """Valid ranked lists, which are only read, and the settings of RL-Sim* for them."""

    lists: Ints
    k: int
    iterations: int
    measure: Measure

    def steps(self) -> Iterator[tuple[int, int]]:
        """Yield each iteration's k, and the most that one shared photo adds to a score."""
        for iteration in range(self.iterations):
            k = min(self.k + iteration, self.lists.shape[1])
            yield k, 1 if self.measure == "jaccard" else k

    @property
    def tile_rows(self) -> int:
        return tile_rows(self.lists)

    def tiles(self) -> Iterator[tuple[int, int]]:
        """Yield each tile's first row and size."""
        for first in range(0, len(self.lists), self.tile_rows):
            yield first, min(self.tile_rows, len(self.lists) - first)


TRIVIAL = Job(np.zeros((1, 1), np.int32), 1, 1, "jaccard")
"""The least job that goes through every kernel."""


class Outcome(NamedTuple):
    lists: Ints
    """Or whatever else a plan returns."""
    timing: Timing


class Engine(Protocol):
    """The kernels, compiled for one device. Any thread may use it."""

    def run(self, job: Job | Plan) -> Outcome:
        """Do a job of at least one list and one iteration, or raise `DeviceError`."""


def serial_timing(device: str, seconds: dict[str, float]) -> Timing:
    initialise, update, sort, total = (
        1000 * seconds.get(part, 0) for part in ("initialise", "update", "sort", "total")
    )
    return Timing(device, False, None, initialise, update, sort, 0.0, total)
