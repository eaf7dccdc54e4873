"""Re-ranking without OpenCL: running the kernels' compiled twins, and timing them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from phototagger.algorithms.rerank.compiled import pool, reciprocal, rlsim
from phototagger.algorithms.rerank.job import COMPILED, TRIVIAL, Job, Outcome, serial_timing
from phototagger.algorithms.rerank.plan import Plan, Portion, TimedPart, pieces, tile_rows
from phototagger.core.arrays import Ints
from phototagger.core.progress import timed

_KERNELS = vars(pool) | vars(reciprocal)


class CompiledEngine:
    """The path that works everywhere. Making one compiles it, so that no timing includes that."""

    name = COMPILED

    def __init__(self) -> None:
        self.run(TRIVIAL)

    def run(self, job: Job | Plan, portion: Portion | None = None) -> Outcome:
        launcher = _CompiledLauncher(portion or Portion.whole(job.lists))
        with timed(launcher.seconds, "total"):
            found = job.follow(launcher) if isinstance(job, Plan) else _rlsim(launcher, job)
        return Outcome(found, replace(serial_timing(COMPILED, launcher.seconds), method=job.method))


class _CompiledLauncher:
    groups = 1

    def __init__(self, portion: Portion) -> None:
        self.portion = portion
        self.seconds: dict[str, float] = {}

    def put(self, array: Ints) -> Ints:
        return np.array(array, np.int32, order="C")

    def empty(self, *shape: int) -> Ints:
        return np.empty(shape, np.int32)

    def zeros(self, rows: int, length: int) -> Ints:
        return np.zeros((rows, length), np.int32)

    def get(self, buffer: Ints, into: Ints) -> Ints:
        into[:] = buffer
        return into

    def launch(self, part: TimedPart, kernel: str, *arguments: int | Ints) -> None:
        with timed(self.seconds, part):
            _KERNELS[kernel](*arguments)

    def launches(self, rows: range, steps: int) -> Iterator[range]:
        yield rows

    def exchange(self, buffer: Ints) -> None:
        rows, _, swap = self.portion
        if swap:
            table = buffer.reshape(len(buffer), -1)
            for theirs, array in swap(table[rows.start : rows.stop].copy()):
                table[theirs.start : theirs.stop] = array


def _rlsim(device: _CompiledLauncher, job: Job) -> Ints:
    rows, result, _ = device.portion
    own, size = slice(rows.start, rows.stop), tile_rows(job.lists)
    result[own] = job.lists[own]
    hits, counts = np.empty((size, result.shape[1]), rlsim.HIT), device.empty(size)
    for k, cap in job.steps():
        tops = device.empty(len(result), k)
        with timed(device.seconds, "initialise"):
            tops[own] = result[own, :k]
        device.exchange(tops)
        with timed(device.seconds, "initialise"):
            starts, holders = rlsim.initialise(tops, k, cap)
        for some in pieces(rows, size):
            tile = result[some.start : some.stop]
            with timed(device.seconds, "update"):
                rlsim.update_distances(tile, k, cap, starts, holders, hits, counts)
            with timed(device.seconds, "sort"):
                rlsim.sort_lists(tile, hits, counts)
    return result
