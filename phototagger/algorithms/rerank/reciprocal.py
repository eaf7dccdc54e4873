"""Reciprocal re-ranking: photos move closer if the same photos are mutually near to both.

With p(i, j) the position of j in the list of i:

1. Sort the top of each list by (p(i, j) + 3k)(p(j, i) + 6k), so one-sided neighbours fall back.
2. W(i, j) falls with p(i, j), to nothing at a reach of about k. H = W·W takes two hops.
3. E = H ∘ Hᵀ keeps the links that run both ways.
4. Sort by (E·E)(i, j), damped by the sum of j's links and boosted by p(i, j). Any photo may score.

Steps 2 to 4 are a round. Every matrix keeps a few k entries a row, in fixed point.
`definitions.reciprocal_lists` does the same with dense matrices.
"""

from math import ceil
from typing import NamedTuple, Self

import numpy as np

from phototagger.algorithms.rerank.plan import Buffer, Launcher, Plan, TimedPart, pieces, tile_rows
from phototagger.core.arrays import Ints

_METHOD = "Reciprocal"
_MOST_K = 4096  # Beyond it the fixed point would overflow.


class Constants(NamedTuple):
    """All that follows from k."""

    depth: int
    """How much of each list is read, and how much is written anew."""
    width: int
    """How many entries a row of the lists, or of H, keeps between rounds."""
    offsets: tuple[int, int]
    weights: list[Ints]
    """A row of W for each round."""
    boosts: Ints
    """By position, and last for a photo from further back."""

    @classmethod
    def of(cls, k: int, iterations: int, length: int) -> Self:
        k = min(k, length, _MOST_K)
        depth, width = min(4 * k, length), min(2 * k, length)
        # A short reach finds the cores of groups, and a longer one then joins their parts.
        reaches = np.minimum(k * np.linspace(0.75, 1.5, iterations + 1), width)
        boosts = (2**22 / np.sqrt(np.arange(1, width + 2))).astype(np.int32)
        return cls(depth, width, (3 * k, 6 * k), [weights_to(each) for each in reaches], boosts)


def weights_to(reach: float) -> Ints:
    """Return a row of W by position, scaled so that no entry of H exceeds about 2³⁰."""
    positions = np.arange(ceil(reach))
    row = (1 - positions / reach) / (positions + 1) ** 0.125
    scaled: Ints = np.maximum(row * 2**15 / np.sqrt(row.sum()), 1).astype(np.int32)
    return scaled


def plan(lists: Ints, k: int, iterations: int) -> Plan:
    """Plan to re-rank every list by a first round, and then one for each iteration."""
    return Plan(_METHOD, _rerank, lists, (k, iterations))


def first_scores(tops: Ints) -> Plan:
    """Plan to score every photo against the first by one round, given all top k."""
    return Plan(_METHOD, _score_first, tops)


def _rerank(device: Launcher, lists: Ints, k: int, iterations: int) -> Ints:
    n, length = lists.shape
    depth, width, offsets, rounds, boost_table = Constants.of(k, iterations, length)
    room = min(n, width * width + depth) + 1
    scores = device.zeros(device.groups, n)
    keys = device.empty(device.groups, 2 * room), room
    tops, spare = device.empty(n, width), device.empty(n, width)
    hops = device.empty(n, width), device.empty(n, width)
    links, boosts = (device.empty(n, width, 2), device.empty(n, 6)), device.put(boost_table)

    own, joined, _ = device.portion

    def each_row(part: TimedPart, kernel: str, steps: int, *arguments: int | Buffer) -> None:
        for rows in device.launches(own, steps):
            device.launch(part, kernel, rows.start, len(rows), *arguments)

    given: tuple[int | Buffer, ...] = device.put(lists[:, :depth]), depth, *offsets
    each_row("initialise", "sort_reciprocally", _steps(n, depth, 0), *given, *keys, tops, width)
    for done, row in enumerate(rounds, 1):
        heads = (spare, width) if done < len(rounds) else (device.empty(n, depth), depth)
        device.exchange(tops)
        given = n, tops, width, device.put(row), len(row)
        each_row("update", "hop_twice", _steps(n, len(row), width), *given, scores, *keys, *hops)
        for buffer in hops:
            device.exchange(buffer)
        each_row("update", "link_mutually", _steps(n, width, 0), *hops, width, *links)
        for buffer in links:
            device.exchange(buffer)
        given = n, tops, width, *links, boosts
        each_row("sort", "sort_by_links", _steps(n, width, depth), *given, scores, *keys, *heads)
        tops, spare = heads[0], tops

    for rows in pieces(own, tile_rows(lists)):
        tile, written = slice(rows.start, rows.stop), device.empty(len(rows), length)
        given = rows.start, len(rows), n, device.put(lists[tile]), length
        device.launch("sort", "join_lists", *given, tops, depth, scores, written)
        device.get(written, joined[tile])
    return joined


def _steps(n: int, reach: int, kept: int) -> int:
    """Bound a row's work: it meets `reach` photos of as many rows, and chooses among them."""
    return reach**2 + min(reach**2, n) * kept // 4


def _score_first(device: Launcher, tops: Ints) -> Ints:
    n, k = tops.shape
    hops, own, scores = device.empty(n, n), device.empty(device.groups, n), device.empty(n)
    weights = device.put(weights_to(k))
    device.launch("update", "hop_within_pool", n, device.put(tops), k, weights, hops)
    device.launch("update", "compare_first", n, hops, own, scores)
    return device.get(scores, np.empty(n, np.int32))
