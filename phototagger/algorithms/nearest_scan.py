"""The inner loop of a search. It is apart because importing numba takes half a second."""

import numpy as np
from numba import njit

from phototagger.core.arrays import Ints, Vector


@njit(nogil=True, cache=True)
def scan(codes: Ints, scales: Vector, rows: Ints, query: Ints, products: Vector) -> None:
    """Read four distant rows at a time: one stream alone leaves the processor waiting on memory."""
    quarter, last = (len(rows) + 3) // 4, len(rows) - 1
    for a in range(quarter):
        b, c, d = min(a + quarter, last), min(a + 2 * quarter, last), min(a + 3 * quarter, last)
        first, second, third, fourth = (
            codes[rows[a]],
            codes[rows[b]],
            codes[rows[c]],
            codes[rows[d]],
        )
        sum_a = sum_b = sum_c = sum_d = np.int32(0)
        for column in range(len(query)):
            # Numba widens to 64 bits unless told not to, which would halve the vector lanes.
            factor = np.int32(query[column])
            sum_a = np.int32(sum_a + np.int32(first[column]) * factor)
            sum_b = np.int32(sum_b + np.int32(second[column]) * factor)
            sum_c = np.int32(sum_c + np.int32(third[column]) * factor)
            sum_d = np.int32(sum_d + np.int32(fourth[column]) * factor)
        products[a], products[b] = sum_a * scales[rows[a]], sum_b * scales[rows[b]]
        products[c], products[d] = sum_c * scales[rows[c]], sum_d * scales[rows[d]]
