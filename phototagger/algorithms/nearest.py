"""Exhaustive search over unit vectors stored as bytes.

A scan is bound by memory, so a byte a value makes it four times as fast as float32, and a quarter
of the size. Rounding moves a cosine by about 0.0005.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import repeat

import numpy as np

from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.core.workers.threads import CORES

# Queries are rounded to this range: 4,096 products with bytes then fit in 32 bits.
_QUERY_RANGE = 127 * 32
_ROWS_A_THREAD = 40_000


def quantise(vectors: Matrix) -> tuple[Ints, Vector]:
    """Return int8 codes, and the scale of each row that gives it length 1."""
    peaks = np.abs(vectors).max(axis=1, keepdims=True)
    rounded = np.rint(vectors * (127 / np.maximum(peaks, 1e-12)))
    lengths = np.sqrt(np.einsum("ij,ij->i", rounded, rounded))
    return rounded.astype(np.int8), (1 / np.maximum(lengths, 1)).astype(np.float32)


def dot_products(codes: Ints, scales: Vector, rows: Ints, query: Vector) -> Vector:
    """Return the dot product of a query with each of these rows."""
    from phototagger.algorithms.nearest_scan import scan

    step = max(float(np.abs(query).max()), 1e-12) / _QUERY_RANGE
    products = np.empty(len(rows), np.float32)
    rows, rounded = rows.astype(np.int64, copy=False), np.rint(query / step).astype(np.int16)
    if (threads := min(len(rows) // _ROWS_A_THREAD, CORES)) > 1:
        with ThreadPoolExecutor(threads) as pool:
            parts = (
                np.array_split(rows, threads),
                repeat(rounded),
                np.array_split(products, threads),
            )
            list(pool.map(partial(scan, codes, scales), *parts))
    else:
        scan(codes, scales, rows, rounded, products)
    products *= step
    return products


def largest(values: Vector, count: int) -> Ints:
    """Return the positions of the largest values, largest first. Ties keep their order."""
    if count <= 0:
        return np.empty(0, np.int64)
    if count >= len(values):
        return np.argsort(-values, kind="stable")
    # The largest of every sixteenth value set a bound, which spares partitioning the rest.
    sample = values[::16] if len(values) > 200 * count else values
    candidates = np.flatnonzero(values >= np.partition(sample, -count)[-count])
    if sample is not values and len(candidates) <= 200 * count:
        return candidates[largest(values[candidates], count)]
    return candidates[np.argsort(-values[candidates], kind="stable")[:count]]
