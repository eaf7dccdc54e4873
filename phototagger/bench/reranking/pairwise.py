"""The two serial baselines of RL-Sim*, compiled, with the Jaccard measure."""

import numpy as np
from numba import njit

from phototagger.algorithms.rerank.job import Job, serial_timing
from phototagger.core.arrays import Ints, Matrix
from phototagger.core.progress import timed
from phototagger.core.records import Timing


def pairwise(job: Job) -> tuple[Ints, Timing]:
    """The paper's accelerated design: k² comparisons for each of the N×L pairs."""
    seconds: dict[str, float] = {}
    with timed(seconds, "total"):
        lists, scores = job.lists.astype(np.int32), np.empty(job.lists.shape, np.int32)
        for k, _ in job.steps():
            with timed(seconds, "initialise"):
                tops = lists[:, :k].copy()
            with timed(seconds, "update"):
                _count_common(lists, tops, scores)
            with timed(seconds, "sort"):
                _insertion_sort(lists, scores)
    return lists, serial_timing("serial", seconds)


def original(job: Job, distances: Matrix) -> tuple[Ints, Timing]:
    """RL-Sim* as first published: it rewrites all N×N distances, and sorts whole rows."""
    seconds: dict[str, float] = {}
    lists, length = ranked(distances), job.lists.shape[1]
    scores = np.empty(job.lists.shape, np.int32)
    with timed(seconds, "total"):
        for k, _ in job.steps():
            with timed(seconds, "initialise"):
                head, tops, beyond = lists[:, :length].copy(), lists[:, :k].copy(), distances + 2
            with timed(seconds, "update"):
                _count_common(head, tops, scores)
                jaccard = scores / (2 * k - scores)
                apart = np.take_along_axis(distances, head, 1) + 1
                np.put_along_axis(beyond, head, np.where(scores, 1 / (1 + jaccard), apart), 1)
                distances = np.minimum(beyond, beyond.T)
            with timed(seconds, "sort"):
                order = np.argsort(np.take_along_axis(distances, lists, 1), kind="stable")
                lists = np.take_along_axis(lists, order, 1)
    return lists, serial_timing("serial", seconds)


def ranked(distances: Matrix) -> Ints:
    """Return each row's ids: its own first, then by distance, with ties by id."""
    own_first = np.where(np.eye(len(distances), dtype=bool), -np.inf, distances)
    return np.argsort(own_first, kind="stable").astype(np.int32)


@njit(nogil=True, cache=True)
def _count_common(lists: Ints, tops: Ints, scores: Ints) -> None:
    k = tops.shape[1]
    for row in range(len(lists)):
        for position in range(lists.shape[1]):
            other, common = lists[row, position], np.int32(0)
            for a in range(k):
                for b in range(k):
                    common = np.int32(common + (tops[row, a] == tops[other, b]))
            scores[row, position] = common


@njit(nogil=True, cache=True)
def _insertion_sort(lists: Ints, scores: Ints) -> None:
    for row in range(len(lists)):
        for following in range(2, lists.shape[1]):
            photo, score, place = lists[row, following], scores[row, following], following
            while place > 1 and scores[row, place - 1] < score:
                lists[row, place], scores[row, place] = (
                    lists[row, place - 1],
                    scores[row, place - 1],
                )
                place -= 1
            lists[row, place], scores[row, place] = photo, score
