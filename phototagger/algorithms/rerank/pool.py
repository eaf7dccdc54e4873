"""Re-ranking one photo's neighbours within a pool: that photo, and then its nearest in order."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from phototagger.algorithms.rerank import reciprocal, rlsim
from phototagger.algorithms.rerank.devices import run
from phototagger.algorithms.rerank.job import Job
from phototagger.algorithms.rerank.lists import lists_by_cosine
from phototagger.algorithms.rerank.plan import Plan
from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.core.progress import timed
from phototagger.core.records import Timing

_ROUNDING = 1e-5  # Of the cosine between copies.


def as_published(pool: Matrix, device: str | None) -> tuple[Ints, Timing]:
    """Run RL-Sim* with the paper's settings, whose later iterations need every list sorted."""
    seconds: dict[str, float] = {}
    with timed(seconds, "lists"):
        _, lists = _compare(pool, len(pool))
    found, timing = run(Job(lists, rlsim.PAPER_K, rlsim.PAPER_ITERATIONS, "jaccard"), device)
    return found[0, 1:].copy(), _with_host(timing, seconds)


def by_intersection(pool: Matrix, device: str | None) -> tuple[Ints, Timing]:
    k = round(len(pool) ** (4 / 7))
    return _shorten_distances(pool, device, k, rlsim.first_scores, lambda shares: shares)


def by_reciprocity(pool: Matrix, device: str | None) -> tuple[Ints, Timing]:
    k = round(len(pool) ** (5 / 8))
    # These scores favour the middle of a group, so the nearest ten or so get a head start.
    start = np.exp(-np.arange(len(pool)) / 10)
    return _shorten_distances(
        pool, device, k, reciprocal.first_scores, lambda shares: start + 1.5 * np.sqrt(shares)
    )


def _shorten_distances(
    pool: Matrix,
    device: str | None,
    k: int,
    first_scores: Callable[[Ints], Plan],
    pull: Callable[[Vector], Vector],
) -> tuple[Ints, Timing]:
    """Divide each distance from the first photo by e to the `pull` of its share of the best score.

    Scores alone would make the first neighbours worse. A factor needs no scale, so it suits any
    metric, and it leaves a duplicate first.
    """
    seconds: dict[str, float] = {}
    with timed(seconds, "lists"):
        cosines, tops = _compare(pool, k)
    scores, timing = run(first_scores(tops), device)
    with timed(seconds, "sort"):
        distances = np.where(cosines < 1 - _ROUNDING, 1 - cosines, 0)
        shortened = distances / np.exp(pull(scores / max(scores.max(), 1)))
        order = 1 + np.argsort(shortened[1:], kind="stable")
    return order, _with_host(timing, seconds)


def _compare(pool: Matrix, length: int) -> tuple[Vector, Ints]:
    """Return the first photo's cosines, and every photo's list."""
    cosines = pool @ pool.T
    lists = lists_by_cosine(cosines, length)
    lists[0] = np.arange(length)  # The pool's own order settles the selected photo's ties.
    return cosines[0], lists


def _with_host(timing: Timing, seconds: dict[str, float]) -> Timing:
    """Add what was done before and after the kernels."""
    lists, sort = (1000 * seconds.get(part, 0) for part in ("lists", "sort"))
    total = timing.total_ms + lists + sort
    return replace(timing, lists_ms=lists, sort_ms=timing.sort_ms + sort, total_ms=total)
