"""The kernels of `kernels/reciprocal.cl` without OpenCL, compiled by numba, on one core.

They take the same arguments, though the arrays carry their shapes and only one group runs.
numba widens integers to 64 bits before it does arithmetic on them.
"""

import numpy as np
from numba import njit

from phototagger.core.arrays import Ints

_NONE, _INT_MAX = -1, 2**31 - 1


@njit(inline="always")
def _key_of(score: int, photo: int) -> int:
    return int(score) << 32 | ~int(photo) & 0xFFFFFFFF


@njit(nogil=True, cache=True)
def _select_best(keys: Ints, count: int, ids: Ints) -> None:
    """Sort the greatest keys to the front, and write their ids."""
    for c in range(1, count):
        key, place = keys[c], min(c, len(ids))
        while place and keys[place - 1] < key:
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key
    for c in range(len(ids)):
        ids[c] = ~keys[c] & 0xFFFFFFFF if c < count else _NONE


@njit(nogil=True, cache=True)
def _square_root(square: int) -> int:
    root = int(np.sqrt(square)) + 1
    while root * root > square:
        root -= 1
    return root


@njit(nogil=True, cache=True)
def damping_of(total: int) -> int:
    return _square_root(total * _square_root(total))


@njit(nogil=True, cache=True)
def sort_reciprocally(
    first: int,
    rows: int,
    lists: Ints,
    depth: int,
    a: int,
    b: int,
    scratch: Ints,
    _: int,
    tops: Ints,
    _width: int,
) -> None:
    keys = scratch[0].view(np.int64)
    for row in range(first, first + rows):
        for p, photo in enumerate(lists[row]):
            back = depth
            for q in range(depth):
                back = min(back, q if lists[photo, q] == row else depth)
            keys[p] = _key_of(_INT_MAX - (p + a) * (back + b), photo)
        _select_best(keys, depth, tops[row])


@njit(nogil=True, cache=True)
def hop_twice(
    first: int,
    rows: int,
    _n: int,
    tops: Ints,
    width: int,
    weights: Ints,
    k: int,
    all_scores: Ints,
    scratch: Ints,
    _room: int,
    hop_ids: Ints,
    hops: Ints,
) -> None:
    scores, keys = all_scores[0], scratch[0].view(np.int64)
    for row in range(first, first + rows):
        count = 0
        for p in range(k):
            for q, photo in enumerate(tops[tops[row, p], :k]):
                keys[count] = photo
                count += scores[photo] == 0
                scores[photo] += weights[p] * weights[q]
        for c, photo in enumerate(keys[:count]):
            keys[c] = _key_of(scores[photo], photo)
            scores[photo] = 0
        _select_best(keys, count, hop_ids[row])
        for p in range(width):
            hops[row, p] = keys[p] >> 32 if p < count else 0


@njit(nogil=True, cache=True)
def link_mutually(
    first: int, rows: int, hop_ids: Ints, hops: Ints, width: int, links: Ints, all_degrees: Ints
) -> None:
    degrees = all_degrees.view(np.int64)
    for row in range(first, first + rows):
        count, total = 0, 1
        for p, photo in enumerate(hop_ids[row]):
            back = np.int32(0)
            if photo != _NONE:
                for q in range(width):
                    back = np.int32(back + hops[photo, q] * (hop_ids[photo, q] == np.int32(row)))
            strength = hops[row, p] * back >> 30
            if strength:
                links[row, count, 0] = photo
                links[row, count, 1] = strength
                count += 1
                total += strength
        degrees[row] = count, total, damping_of(total)


@njit(nogil=True, cache=True)
def sort_by_links(
    first: int,
    rows: int,
    _n: int,
    tops: Ints,
    width: int,
    links: Ints,
    all_degrees: Ints,
    boosts: Ints,
    all_scores: Ints,
    scratch: Ints,
    _room: int,
    heads: Ints,
    _length: int,
) -> None:
    scores, keys, degrees = all_scores[0], scratch[0].view(np.int64), all_degrees.view(np.int64)
    for row in range(first, first + rows):
        for p, photo in enumerate(tops[row]):
            keys[p], scores[photo] = photo, 1
        count = width
        for p in range(degrees[row, 0]):
            other, share = links[row, p, 0], (links[row, p, 1] << 32) // degrees[row, 1]
            for q in range(degrees[other, 0]):
                keys[count] = photo = links[other, q, 0]
                count += scores[photo] == 0
                scores[photo] += (share * links[other, q, 1] >> 32) + 1
        for c, photo in enumerate(keys[:count]):
            p = min(c, width)
            score = (scores[photo] - (p < width)) * boosts[p] // degrees[photo, 2]
            keys[c] = _key_of(min(score + width - p, _INT_MAX - 1) if c else _INT_MAX, photo)
            scores[photo] = 0
        _select_best(keys, count, heads[row])


@njit(nogil=True, cache=True)
def join_lists(
    first: int,
    rows: int,
    _n: int,
    lists: Ints,
    length: int,
    heads: Ints,
    _width: int,
    scratch: Ints,
    joined: Ints,
) -> None:
    in_head = scratch[0]
    for row in range(rows):
        place, mark = 0, first + row + 1
        for part in heads[first + row], lists[row]:
            for photo in part:
                if photo != _NONE and in_head[photo] != mark and place < length:
                    in_head[photo], joined[row, place] = mark, photo
                    place += 1
