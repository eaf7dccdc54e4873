"""What the kernels must return, worked out plainly with N×N matrices, for small trials."""

from math import isqrt

import numpy as np

from phototagger.algorithms.rerank.reciprocal import Constants, weights_to
from phototagger.core.arrays import Ints


def rlsim_scores(lists: Ints, k: int, cap: int) -> Ints:
    """Score all pairs. `cap` is the most that one shared photo adds."""
    weights = _by_id(lists, np.minimum(k - np.arange(k), cap))
    scores: Ints = np.minimum(weights[:, None], weights).sum(axis=2)
    return scores


def rlsim_lists(lists: Ints, k: int, cap: int) -> Ints:
    """Do one iteration."""
    scores = np.take_along_axis(rlsim_scores(lists, k, cap), lists, axis=1)
    return np.take_along_axis(lists, _best(scores, lists.shape[1]), axis=1)


def reciprocal_first_scores(tops: Ints) -> Ints:
    w = _by_id(tops, weights_to(tops.shape[1]))
    e = (w @ w) * (w @ w).T >> 38
    scores: Ints = e @ e[0] // _damping(e.sum(axis=1) + 1)
    return scores


def reciprocal_lists(lists: Ints, k: int, iterations: int) -> Ints:
    depth, width, (a, b), rounds, boosts = Constants.of(k, iterations, lists.shape[1])
    p = _by_id(lists, np.arange(depth), depth)
    tops = _best(np.where(p < depth, -(p + a) * (p.T + b), -(2**62)), width)
    for weights in rounds:
        w = _by_id(tops, weights)
        h = w @ w
        np.put_along_axis(h, _best(h, len(h))[:, width:], 0, axis=1)
        e = h * h.T >> 30
        sums = e.sum(axis=1) + 1
        shares = (e << 32) // sums[:, None]
        # Each product is rounded up, so that it counts.
        s = np.array([(row[:, None] * e >> 32).sum(axis=0) for row in shares])
        s += np.sign(e) @ np.sign(e)
        p = _by_id(tops, np.arange(width), width)
        scores = np.minimum(s * boosts[p] // _damping(sums) + width - p, 2**31 - 2)
        scores[(s == 0) & (p == width)] = -1
        np.fill_diagonal(scores, 2**31)
        tops = _best(scores, depth)
    heads = [top[row[top] >= 0] for top, row in zip(tops, scores, strict=True)]
    joined = [[*dict.fromkeys([*head, *old])] for head, old in zip(heads, lists, strict=True)]
    return np.array([each[: lists.shape[1]] for each in joined])


def _by_id(lists: Ints, by_position: Ints, absent: int = 0) -> Ints:
    matrix = np.full((len(lists), len(lists)), absent, np.int64)
    np.put_along_axis(matrix, lists[:, : len(by_position)], by_position[None], axis=1)
    return matrix


def _best(scores: Ints, count: int) -> Ints:
    return np.argsort(-scores, kind="stable")[:, :count]


def _damping(sums: Ints) -> Ints:
    return np.array([isqrt(each * isqrt(each)) for each in sums.tolist()])
