"""What every device is given, and what it gives back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, Protocol

import numpy as np

from phototagger.algorithms.rerank.plan import Plan, Portion
from phototagger.core.arrays import Ints
from phototagger.core.records import Timing

Measure = Literal["jaccard", "intersection"]

COMPILED = "cpu"
"""The name of the device that needs no OpenCL."""


@dataclass(frozen=True)
class Job:
    """Valid ranked lists, which are only read, and the settings of RL-Sim* for them."""

    lists: Ints
    k: int
    iterations: int
    measure: Measure
    method: ClassVar[str] = "RL-Sim*"

    @property
    def settings(self) -> tuple[int, int, Measure]:
        return self.k, self.iterations, self.measure

    def steps(self) -> Iterator[tuple[int, int]]:
        """Yield each iteration's k, and the most that one shared photo adds to a score."""
        for iteration in range(self.iterations):
            k = min(self.k + iteration, self.lists.shape[1])
            yield k, 1 if self.measure == "jaccard" else k


TRIVIAL = Job(np.zeros((1, 1), np.int32), 1, 1, "jaccard")
"""The least job that goes through every kernel."""


class Outcome(NamedTuple):
    lists: Ints
    """Or whatever else a plan returns."""
    timing: Timing


class Engine(Protocol):
    """The kernels, compiled for one device. Any thread may use it."""

    name: str

    def run(self, job: Job | Plan, portion: Portion | None = None) -> Outcome:
        """Do all or a portion of a job of at least one iteration, or raise `DeviceError`."""


def serial_timing(device: str, seconds: dict[str, float]) -> Timing:
    initialise, update, sort, total = (
        1000 * seconds.get(part, 0) for part in ("initialise", "update", "sort", "total")
    )
    return Timing(device, False, None, initialise, update, sort, 0.0, total)
