"""The kernels of `kernels/pool.cl` without OpenCL, compiled by numba, on one core."""

import numpy as np
from numba import njit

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
def compare_first(
    n: int, links: Ints, _width: int, all_degrees: Ints, scratch: Ints, scores: Ints
) -> None:
    own, degrees = scratch[0], all_degrees.view(np.int64)
    own[:] = 0
    for p in range(degrees[0, 0]):
        own[links[0, p, 0]] = (np.int64(links[0, p, 1]) << 22) // degrees[0, 1]
    for row in range(n):
        score = np.int64(0)
        for p in range(degrees[row, 0]):
            score += np.int64(own[links[row, p, 0]]) * links[row, p, 1]
        scores[row] = score // degrees[row, 2]
