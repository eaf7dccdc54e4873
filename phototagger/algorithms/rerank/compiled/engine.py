"""Re-ranking without OpenCL: running the kernels' compiled twins, and timing them."""

from dataclasses import replace

import numpy as np

from phototagger.algorithms.rerank.compiled import pool, reciprocal, rlsim
from phototagger.algorithms.rerank.job import COMPILED, HIT, TRIVIAL, Job, Outcome, serial_timing
from phototagger.algorithms.rerank.plan import Plan, TimedPart
from phototagger.core.arrays import Ints
from phototagger.core.progress import timed

_KERNELS = vars(pool) | vars(reciprocal)


class CompiledEngine:
    """The path that works everywhere. Making one compiles it, so that no timing includes that."""

    def __init__(self) -> None:
        self.run(TRIVIAL)

    def run(self, job: Job | Plan) -> Outcome:
        """Re-rank a copy of the job's lists."""
        if isinstance(job, Plan):
            launcher = _CompiledLauncher()
            with timed(launcher.seconds, "total"):
                found = job.follow(launcher)
            return Outcome(
                found, replace(serial_timing(COMPILED, launcher.seconds), method=job.method)
            )
        seconds: dict[str, float] = {}
        with timed(seconds, "total"):
            lists = np.array(job.lists, np.int32, order="C")
            hits = np.empty((job.tile_rows, lists.shape[1]), HIT)
            counts = np.empty(job.tile_rows, np.int32)
            for k, cap in job.steps():
                with timed(seconds, "initialise"):
                    starts, holders = rlsim.initialise(lists, k, cap)
                for first, rows in job.tiles():
                    tile = lists[first : first + rows]
                    with timed(seconds, "update"):
                        rlsim.update_distances(tile, k, cap, starts, holders, hits, counts)
                    with timed(seconds, "sort"):
                        rlsim.sort_lists(tile, hits, counts)
        return Outcome(lists, serial_timing(COMPILED, seconds))


class _CompiledLauncher:
    groups = 1

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    def put(self, array: Ints) -> Ints:
        return np.array(array, np.int32, order="C")

    def empty(self, *shape: int) -> Ints:
        return np.empty(shape, np.int32)

    def get(self, buffer: Ints, into: Ints) -> Ints:
        into[:] = buffer
        return into

    def launch(self, part: TimedPart, kernel: str, *arguments: int | Ints) -> None:
        with timed(self.seconds, part):
            _KERNELS[kernel](*arguments)
