"""RL-Sim*: photos whose nearest neighbours agree move closer (Okada and Pedronette).

Each iteration runs the three kernels of the paper's section 3.2.2, which `compiled` shows plainly:
initialise, update distances by the intersection (1) or Jaccard (2) measure, and sort the lists.
"""

from dataclasses import dataclass
from math import isqrt
from numbers import Integral
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from phototagger.algorithms.rerank.devices import run
from phototagger.algorithms.rerank.job import TRIVIAL, Job, Measure
from phototagger.algorithms.rerank.lists import lists_by_cosine, valid_lists
from phototagger.core.arrays import Ints, Matrix
from phototagger.core.errors import PhototaggerError
from phototagger.core.timing import Timing

_PAPER_K, _PAPER_ITERATIONS = 15, 3
_CONTEXT_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class Reranking:
    """The new lists, as N×L int32, with where and how fast they were made."""

    ranks: Ints
    timing: Timing


def rerank(
    ranks: ArrayLike,
    k: int = _PAPER_K,
    iterations: int = _PAPER_ITERATIONS,
    measure: Measure = "jaccard",
    device: str | None = None,
) -> Reranking:
    """Reorder ranked lists by how much each entry's own top k agrees with the list's.

    `ranks` is N×L: row i holds L different ids from 0 to N − 1, nearest to i first. It must hold i
    itself, which is moved to the front if a tie has put it elsewhere. `ranks` is not changed.

    Iteration t compares the top min(k + t, L) by `measure`, "jaccard" or "intersection", and ties
    keep their order. Every device returns the same lists.

    `device` is "opencl" (the best usable one), "cpu" (compiled, without OpenCL) or a device's name,
    and raises `DeviceError` if that cannot run. None takes "opencl", and failing that "cpu", with
    the reason in `timing.fallback`.
    """
    if not isinstance(k, Integral) or k < 1:
        raise PhototaggerError(f"k must be a whole number from 1 up, not {k!r}.")
    if not isinstance(iterations, Integral) or iterations < 0:
        raise PhototaggerError(f"iterations must be a whole number from 0 up, not {iterations!r}.")
    if measure not in get_args(Measure):
        raise PhototaggerError(f"measure must be 'jaccard' or 'intersection', not {measure!r}.")
    lists = valid_lists(ranks)
    if not len(lists) or not iterations:
        ran = run(TRIVIAL, device).timing  # The device is still checked, and named.
        return Reranking(lists.copy(), Timing(ran.device, ran.opencl, ran.fallback, 0, 0, 0, 0, 0))
    outcome = run(Job(lists, int(k), int(iterations), measure), device)
    return Reranking(outcome.lists, outcome.timing)


def as_published(pool: Matrix, device: str | None) -> tuple[Ints, Timing]:
    """Re-rank a pool with the paper's settings."""
    outcome = run(Job(_lists_of(pool @ pool.T), _PAPER_K, _PAPER_ITERATIONS, "jaccard"), device)
    return outcome.lists[0, 1:].copy(), outcome.timing


def with_distances(pool: Matrix, device: str | None) -> tuple[Ints, Timing]:
    """Add one iteration's intersection score to the cosine, which the paper's settings discard."""
    cosines, k = pool @ pool.T, isqrt(len(pool))
    outcome = run(Job(_lists_of(cosines), k, 1, "intersection"), device)
    hits, full_score = outcome.first_hits, k * (k + 1) / 2
    scores = cosines[0].astype(np.float64)
    scores[hits["id"]] += _CONTEXT_WEIGHT * hits["score"] / full_score
    return 1 + np.argsort(-scores[1:], kind="stable"), outcome.timing


def _lists_of(cosines: Matrix) -> Ints:
    lists = lists_by_cosine(cosines)
    lists[0] = np.arange(len(lists))  # The pool's own order settles the selected photo's ties.
    return lists
