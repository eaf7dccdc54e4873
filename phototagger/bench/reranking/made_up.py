"""RL-Sim* beside its peers, on made-up lists."""

from collections.abc import Iterator

import numpy as np

from phototagger.algorithms.rerank.devices import run
from phototagger.algorithms.rerank.job import TRIVIAL, Job
from phototagger.algorithms.rerank.lists import lists_by_cosine
from phototagger.bench import reranking
from phototagger.bench.measuring import Measurement, peak_memory
from phototagger.core.arrays import unit_rows
from phototagger.core.workers import Worker

_SECONDS = 3600


def rerank_all(photos: int) -> Iterator[Measurement]:
    job, times = _large_job(photos), {}
    for design, device, runner in reranking.runners():
        if device != "serial":
            times[design] = min(runner(job)[1].total_ms for _ in range(2))
        if device != "serial" and design == reranking.INVERTED:
            work = f"RL-Sim*, L = 200, shuffled ids, on {device[:24]}"
            yield Measurement(
                work, times[design], "ms", "the pairwise kernel", times[reranking.PAIRWISE]
            )
    with Worker() as worker:
        grown = worker.call(_rerank_memory, photos, timeout=_SECONDS)
    yield Measurement("Growth of peak memory in RL-Sim*, with its lists", grown, "MB")


def _rerank_memory(photos: int) -> float:
    """Run this in a fresh process, since a peak never falls."""
    run(TRIVIAL, None)
    before = peak_memory()
    run(_large_job(photos), None)
    return peak_memory() - before


def _large_job(photos: int) -> Job:
    """Rank within clusters of 500, whose ids are scattered over the whole collection."""
    rng, length = np.random.default_rng(0), 200
    lists = np.empty((photos, length), np.int32)
    for ids in np.array_split(rng.permutation(photos), max(photos // 500, 1)):
        points = unit_rows(rng.normal(size=(len(ids), 8))).astype(np.float32)
        lists[ids] = ids[lists_by_cosine(points @ points.T)[:, :length]]
    return Job(lists, 15, 3, "jaccard")
