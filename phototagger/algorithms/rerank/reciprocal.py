"""Reciprocal re-ranking: photos move closer if the same photos answer both of them.

With p(i, j) the position of j in the list of i:

1. Sort the top of each list by (p(i, j) + a)(p(j, i) + b), so that a one-sided neighbour falls back.
2. W(i, j) falls with p(i, j), to nothing at k. H = W·W reaches the neighbours' neighbours.
3. E = H ∘ Hᵀ keeps the links that run both ways.
4. Sort by (E·E)(i, j), damped by the sum of j's links and boosted by p(i, j). Any photo may score.

Steps 2 to 4 repeat as k grows. Every matrix keeps a few k entries a row, in fixed point.
"""

from math import ceil

import numpy as np

from phototagger.algorithms.rerank.job import tile_rows
from phototagger.algorithms.rerank.plan import Buffer, Launcher, Plan
from phototagger.core.arrays import Ints

METHOD = "Reciprocal"
_MOST_K = 4096  # Beyond it the fixed point would overflow.
C = dict(depth=4, width=2.5, out=4, a=2, b=4, g0=.667, g1=1.333, wa=.5, wd=.3, eta=.4)


def plan(lists: Ints, k: int, iterations: int) -> Plan:
    return Plan(METHOD, _steps, lists, (k, iterations))


def _steps(device: Launcher, lists: Ints, k: int, iterations: int) -> Ints:
    n, length = lists.shape
    k = min(k, length, _MOST_K)
    depth, width, out = (min(ceil(k * C[x]), length) for x in ("depth", "width", "out"))
    room = min(n, width * width + depth) + 1
    scores, keys = device.empty(device.groups, n), device.empty(device.groups, 2 * room)
    tops, heads = device.empty(n, width), device.empty(n, width)
    hop_ids, hops = device.empty(n, width), device.empty(n, width)
    links, degrees = device.empty(n, width, 2), device.empty(n, 6)
    boosts = device.put((2**22 / np.arange(1, width + 2) ** C["eta"]).astype(np.int32))

    given = device.put(lists[:, :depth]), depth, int(C["a"] * k), int(C["b"] * k)
    device.launch("initialise", "sort_reciprocally", n, *given, keys, room, tops, width)
    for t, reach in enumerate(np.linspace(C["g0"], C["g1"], iterations) * k):
        weights = _weights(min(reach, width))
        scratch = scores, keys, room
        device.launch("update", "hop_twice", n, tops, width, device.put(weights), len(weights), *scratch, hop_ids, hops)
        device.launch("update", "link_mutually", n, hop_ids, hops, width, links, degrees)
        size = width
        if t == iterations - 1:
            heads, size = device.empty(n, out), out
        device.launch("sort", "compare_links", n, tops, width, links, degrees, boosts, *scratch, heads, size)
        tops, heads = heads, tops

    joined, step = np.empty((n, length), np.int32), tile_rows(lists)
    for first in range(0, n, step):
        tile = lists[first : first + step]
        written = device.empty(*tile.shape)
        device.launch("sort", "join_lists", n, first, len(tile), tops, out, device.put(tile), length, scores, written)
        device.get(written, joined[first : first + step])
    return joined


def _weights(reach: float) -> Ints:
    positions = np.arange(ceil(reach))
    weights = (1 - positions / reach) ** C["wa"] / (positions + 1) ** C["wd"]
    return np.maximum(weights * 2**15 / np.sqrt(weights.sum()), 1).astype(np.int32)
