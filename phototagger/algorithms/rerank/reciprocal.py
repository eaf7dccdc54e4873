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

_METHOD = "Reciprocal"
_MOST_K = 4096  # Beyond it the fixed point would overflow.
C = dict(depth=4, width=2.5, more=1, a=2, b=4, g0=.667, g1=1.333, wa=.5, wd=.3, eta=.4)


def plan(lists: Ints, k: int, iterations: int) -> Plan:
    """Plan to re-rank every list."""
    return Plan(_METHOD, _rerank, lists, (k, iterations))


def first_scores(tops: Ints) -> Plan:
    """Plan to score every photo against the first by steps 2 to 4, given all top k."""
    return Plan(_METHOD, _score_first, tops)


def _rerank(device: Launcher, lists: Ints, k: int, iterations: int) -> Ints:
    n, length = lists.shape
    k = min(k, length, _MOST_K)
    depth, width = min(ceil(C["depth"] * k), length), min(ceil(C["width"] * k), length)
    graph = _Graph(device, n, width, depth)
    tops, boosts = device.empty(n, width), device.put((2**22 / np.arange(1, width + 2) ** C["eta"]).astype(np.int32))
    given = device.put(lists[:, :depth]), depth, int(C["a"] * k), int(C["b"] * k)
    device.launch("initialise", "sort_reciprocally", n, *given, *graph.scratch[1:], tops, width)
    for t, reach in enumerate(k * np.linspace(C["g0"], C["g1"], iterations + C["more"])):
        graph.link(tops, width, min(reach, width))
        size = depth if t == iterations + C["more"] - 1 else width
        heads, given = device.empty(n, size), (tops, width, graph.links, graph.degrees)
        device.launch("sort", "compare_links", n, *given, boosts, *graph.scratch, heads, size)
        tops = heads

    joined, step = np.empty((n, length), np.int32), tile_rows(lists)
    for first in range(0, n, step):
        tile = lists[first : first + step]
        written = device.empty(*tile.shape)
        given = first, len(tile), tops, depth, device.put(tile), length
        device.launch("sort", "join_lists", n, *given, graph.scratch[0], written)
        device.get(written, joined[first : first + step])
    return joined


def _score_first(device: Launcher, tops: Ints) -> Ints:
    n, k = tops.shape
    width = min(ceil(C["width"] * k), n)
    graph, scores = _Graph(device, n, width, 0), device.empty(n)
    graph.link(device.put(tops), k, k)
    given = graph.links, width, graph.degrees
    device.launch("update", "compare_first", n, *given, graph.scratch[0], scores)
    return device.get(scores, np.empty(n, np.int32))


class _Graph:
    """E, with up to `width` links a photo, and the scratch in which a group adds up a row."""

    def __init__(self, device: Launcher, n: int, width: int, depth: int) -> None:
        self._device, self._n, self._width = device, n, width
        self._hops = device.empty(n, width), device.empty(n, width)
        self.links, self.degrees = device.empty(n, width, 2), device.empty(n, 6)
        room = min(n, width * width + width + depth) + 1
        self.scratch = device.empty(device.groups, n), device.empty(device.groups, 2 * room), room

    def link(self, tops: Buffer, length: int, k: float) -> None:
        """Do steps 2 and 3 on lists of this length."""
        device, hops = self._device, (*self._hops, self._width)
        given = tops, length, device.put(weights(k)), ceil(k)
        device.launch("update", "hop_twice", self._n, *given, *self.scratch, *hops)
        device.launch("update", "link_mutually", self._n, *hops, self.links, self.degrees)


def weights(k: float) -> Ints:
    """Return a row of W by position, scaled so that no entry of H exceeds about 2³⁰."""
    positions = np.arange(ceil(k))
    row = (1 - positions / k) ** C["wa"] / (positions + 1) ** C["wd"]
    scaled: Ints = np.maximum(row * 2**15 / np.sqrt(row.sum()), 1).astype(np.int32)
    return scaled
