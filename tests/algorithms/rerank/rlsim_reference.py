"""RL-Sim* as its definition reads, and lists to compare the fast versions with it on."""

import numpy as np
from scipy.spatial.distance import cdist


def jaccard(one, other, k):
    one, other = set(one[:k]), set(other[:k])
    return len(one & other) / len(one | other)


def intersection(one, other, k):
    return sum(len(set(one[:depth]) & set(other[:depth])) for depth in range(1, k + 1)) / k


def reference_rerank(ranks, k, iterations, measure):
    similarity = {"jaccard": jaccard, "intersection": intersection}[measure]

    def reordered(own, lists, depth):
        return own[:1] + sorted(own[1:], key=lambda j: -similarity(own, lists[j], depth))

    lists = ranks.tolist()
    for iteration in range(iterations):
        depth = min(k + iteration, ranks.shape[1])
        lists = [reordered(own, lists, depth) for own in lists]
    return np.array(lists)


def nearest_lists(distances, length=None):
    """Each photo first, then the others by distance, with ties by id."""
    distances = np.where(np.eye(len(distances)), -np.inf, distances)
    return np.argsort(distances, kind="stable")[:, :length]


def scattered(n, length, dimensions=3):
    points = np.random.default_rng(n).normal(size=(n, dimensions))
    return nearest_lists(cdist(points, points), length)


def mean_average_precision(lists, labels):
    relevant = labels[lists] == labels[:, None]
    precision = relevant.cumsum(axis=1) / np.arange(1, lists.shape[1] + 1)
    return 100 * np.mean((precision * relevant).sum(axis=1) / relevant.sum(axis=1))
