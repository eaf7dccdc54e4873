"""Several devices on one collection's lists, which the paper leaves to future work.

Each device takes a stretch of rows and runs every step on it, in a thread of its own. Between steps
they swap what the next one reads of other rows: for RL-Sim*, only the top k.
"""

import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise
from time import perf_counter

import numpy as np

from phototagger.algorithms.rerank.job import Engine, Job, Outcome
from phototagger.algorithms.rerank.plan import Plan, Portion
from phototagger.core.arrays import Ints
from phototagger.core.errors import DeviceError
from phototagger.core.records import DeviceShare, Timing

# Two shared runs could each hold a device that the other waits for.
_one_at_a_time = threading.Lock()


def share(job: Job | Plan, speeds: Mapping[Engine, float]) -> Outcome:
    """Divide the lists in proportion to the speeds. If a device fails, the rest start again."""
    engines = sorted(speeds, key=speeds.__getitem__, reverse=True)
    failures: list[str] = []
    with _one_at_a_time:
        started, result = perf_counter(), np.empty(job.lists.shape, np.int32)
        while working := engines[: len(result)]:
            stretches = divide(len(result), [speeds[engine] for engine in working])
            ends = _Team(job, result, stretches).run(working)
            timings = [end for end in ends if isinstance(end, Timing)]
            if len(timings) == len(working):
                total = 1000 * (perf_counter() - started)
                return Outcome(result, _joint(timings, stretches, total, failures))
            for engine, end in zip(working, ends, strict=True):
                if isinstance(end, DeviceError):
                    engines.remove(engine)
                    failures.append(str(end))
    raise DeviceError(" ".join(failures))


def divide(rows: int, speeds: list[float]) -> list[range]:
    """Give each device one row, and its proportion of the others."""
    reached = np.cumsum([0, *speeds])
    bounds = np.rint(reached / reached[-1] * (rows - len(speeds))) + np.arange(len(reached))
    return [range(int(start), int(stop)) for start, stop in pairwise(bounds)]


class _Team:
    def __init__(self, job: Job | Plan, result: Ints, stretches: list[range]) -> None:
        self._job, self._result, self._stretches = job, result, stretches
        self._arriving: dict[range, Ints] = {}
        self._arrived: dict[range, Ints] = {}
        self._barrier = threading.Barrier(len(stretches), self._all_arrived)

    def run(self, engines: list[Engine]) -> list[Timing | DeviceError | None]:
        """Return how each device ended. None stopped because another failed."""
        with ThreadPoolExecutor(len(engines)) as threads:
            try:
                return [*threads.map(self._work, engines, self._stretches)]
            finally:
                self._barrier.abort()  # On Ctrl+C they stop at the next swap.

    def _work(self, engine: Engine, rows: range) -> Timing | DeviceError | None:
        portion = Portion(rows, self._result, partial(self._swap, rows))
        try:
            return engine.run(self._job, portion).timing
        except threading.BrokenBarrierError:
            return None
        except Exception as error:
            self._barrier.abort()
            if isinstance(error, DeviceError):
                return error
            raise

    def _swap(self, rows: range, own: Ints) -> list[tuple[range, Ints]]:
        self._arriving[rows] = own
        self._barrier.wait()
        return [(theirs, array) for theirs, array in self._arrived.items() if theirs != rows]

    def _all_arrived(self) -> None:
        self._arrived, self._arriving = self._arriving, {}


def _joint(
    timings: list[Timing], stretches: list[range], total_ms: float, failures: list[str]
) -> Timing:
    """The parts are those of the busiest device, for which the others waited."""
    busy = [t.initialise_ms + t.update_ms + t.sort_ms + t.transfer_ms for t in timings]
    names = [timing.device for timing in timings]
    return replace(
        timings[busy.index(max(busy))],
        device=" + ".join(names),
        opencl=any(timing.opencl for timing in timings),
        fallback=" ".join(failures) or None,
        total_ms=total_ms,
        shares=tuple(map(DeviceShare, names, map(len, stretches), busy)),
    )
