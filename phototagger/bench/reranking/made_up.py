"""Re-ranking beside its peers, on made-up lists. All must give the same lists."""

from collections.abc import Iterable, Iterator

import numpy as np

from phototagger.algorithms.rerank.devices import run
from phototagger.algorithms.rerank.job import TRIVIAL, Job
from phototagger.algorithms.rerank.lists import lists_by_cosine
from phototagger.algorithms.rerank.rlsim import PAPER_ITERATIONS, PAPER_K
from phototagger.bench import reranking
from phototagger.bench.measuring import Measurement, peak_memory
from phototagger.bench.reranking import INVERTED, PAIRWISE, RECIPROCAL, SERIAL, SHARED, Design
from phototagger.core.arrays import unit_rows
from phototagger.core.records import Timing
from phototagger.core.workers import Worker

_SECONDS = 3600
_CLASSES, _CLASS_SIZE, _PAPER_LENGTH = 70, 20, 700  # As in MPEG-7.
_MOST_RUNS, _ENOUGH_MS = 30, 250


def rerank_all(photos: int) -> Iterator[Measurement]:
    yield from _at_the_papers_size()
    yield from _whole_library(photos)
    with Worker() as worker:
        grown = worker.call(_rerank_memory, photos, timeout=_SECONDS)
    yield Measurement("Growth of peak memory in RL-Sim*, with its lists", grown, "MB")


def _at_the_papers_size() -> Iterator[Measurement]:
    designs = [*reranking.runners(), *reranking.reciprocal_runners(_CLASS_SIZE)]
    alone = (each for each in designs if each[1] != SHARED)
    wanted = (each for each in alone if each[0] != PAIRWISE or each[1] == SERIAL)
    times = _median_runs(job := _paper_job(), wanted)
    size = "N = {:,}, L = {}".format(*job.lists.shape)
    for (design, device), timing in times.items():
        if design == INVERTED:
            where = "compiled" if device == SERIAL else f"on {device[:24]}"
            work, theirs = f"RL-Sim*, {size}, {where}", times[PAIRWISE, SERIAL].total_ms
            yield Measurement(work, timing.total_ms, "ms", "the serial pairwise design", theirs)
        elif design == RECIPROCAL and device != SERIAL:
            work, theirs = f"Reciprocal, {size}, on {device[:24]}", times[design, SERIAL].total_ms
            yield Measurement(work, timing.total_ms, "ms", "the compiled path", theirs)


def _whole_library(photos: int) -> Iterator[Measurement]:
    designs = (each for each in reranking.runners() if each[:2] != (PAIRWISE, SERIAL))
    times, work = _median_runs(_large_job(photos), designs), "RL-Sim*, L = 200, shuffled ids"
    shared = times.pop((INVERTED, SHARED), None)
    for (design, device), theirs in times.items():
        if design == PAIRWISE:
            ours, where = times[INVERTED, device].total_ms, f"{work}, on {device[:24]}"
            yield Measurement(where, ours, "ms", "the pairwise kernel", theirs.total_ms)
    if shared:
        alone = min(each.total_ms for (design, _), each in times.items() if design == INVERTED)
        yield Measurement(f"{work}, on {SHARED}", shared.total_ms, "ms", "the best alone", alone)
        for each in shared.shares:
            yield Measurement(f"Of that, {each.lists:,} lists on {each.device[:24]}", each.busy_ms)


def _median_runs(job: Job, designs: Iterable[Design]) -> dict[tuple[str, str], Timing]:
    """Run each design at least twice, and a quick one many times."""
    times, results = {}, reranking.SameLists()
    for design, device, runner in designs:
        runs: list[Timing] = []
        while len(runs) < 2 or (
            len(runs) < _MOST_RUNS and sum(r.total_ms for r in runs) < _ENOUGH_MS
        ):
            lists, timing = runner(job)
            runs.append(timing)
        results.check(design, device, lists)
        times[design, device] = sorted(runs, key=lambda each: each.total_ms)[(len(runs) - 1) // 2]
    return times


def _rerank_memory(photos: int) -> float:
    """Run this in a fresh process, since a peak never falls."""
    run(TRIVIAL, None)
    before = peak_memory()
    run(_large_job(photos), None)
    return peak_memory() - before


def _paper_job() -> Job:
    """Classes overlap so far that the lists start with MPEG-7's MAP, about 81%."""
    rng, labels = np.random.default_rng(0), np.arange(_CLASSES * _CLASS_SIZE) // _CLASS_SIZE
    points = rng.normal(size=(_CLASSES, 8))[labels] + 0.41 * rng.normal(size=(len(labels), 8))
    points = unit_rows(points).astype(np.float32)
    lists = lists_by_cosine(points @ points.T, _PAPER_LENGTH)
    return Job(lists, PAPER_K, PAPER_ITERATIONS, "jaccard")


def _large_job(photos: int) -> Job:
    """Rank within clusters of 500, whose ids are scattered over the whole collection."""
    rng, length = np.random.default_rng(0), 200
    lists = np.empty((photos, length), np.int32)
    for ids in np.array_split(rng.permutation(photos), max(photos // 500, 1)):
        points = unit_rows(rng.normal(size=(len(ids), 8))).astype(np.float32)
        lists[ids] = ids[lists_by_cosine(points @ points.T)[:, :length]]
    return Job(lists, PAPER_K, PAPER_ITERATIONS, "jaccard")
