"""The kernels of `kernels/pool.cl` without OpenCL, compiled by numba, on one core."""

from numba import njit

from phototagger.algorithms.rerank.compiled.reciprocal import damping_of
from phototagger.core.arrays import Ints


@njit(nogil=True, cache=True)
def intersect_first(n: int, tops: Ints, k: int, scratch: Ints, scores: Ints) -> None:
    own = scratch[0]
    own[:] = 0
    for p in range(k):
        own[tops[0, p]] = k - p
    for row in range(n):
        scores[row] = 0
        for p in range(k):
            scores[row] += min(own[tops[row, p]], k - p)


@njit(nogil=True, cache=True)
def hop_within_pool(n: int, tops: Ints, k: int, weights: Ints, hops: Ints) -> None:
    hops[:] = 0
    for row in range(n):
        for p in range(k):
            for q, photo in enumerate(tops[tops[row, p]]):
                hops[row, photo] += weights[p] * weights[q]


@njit(nogil=True, cache=True)
def compare_first(n: int, hops: Ints, scratch: Ints, scores: Ints) -> None:
    own = scratch[0]
    for photo in range(n):
        own[photo] = hops[0, photo] * hops[photo, 0] >> 38
    for row in range(n):
        score, total = 0, 1
        for photo in range(n):
            link = hops[row, photo] * hops[photo, row] >> 38
            score += link * own[photo]
            total += link
        scores[row] = score // damping_of(total)
