"""RL-Sim* without OpenCL: the three steps of `kernels/rlsim.cl`, compiled by numba, on one core."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from phototagger.core.arrays import Ints

HIT = np.dtype([("position", np.int32), ("id", np.int32), ("score", np.int32)])
"""An entry of a list whose score is above zero, as in `kernels/rlsim_gpu.cl`."""
Hits = NDArray[Any]


@njit(nogil=True, cache=True)
def initialise(tops: Ints, k: int, cap: int) -> tuple[Ints, Ints]:
    """Invert the top k: `holders[starts[i] : starts[i + 1]]` are the (row, weight) that hold i."""
    n = len(tops)
    starts = np.zeros(n + 1, np.int64)
    for row in range(n):
        for position in range(k):
            starts[tops[row, position]] += 1
    for photo in range(n):
        starts[photo + 1] += starts[photo]
    holders = np.empty((n * k, 2), np.int32)
    for row in range(n):
        for position in range(k):
            photo = tops[row, position]
            starts[photo] -= 1
            holders[starts[photo], 0] = row
            holders[starts[photo], 1] = min(k - position, cap)
    return starts, holders


@njit(nogil=True, cache=True)
def update_distances(
    tile: Ints, k: int, cap: int, starts: Ints, holders: Ints, hits: Hits, counts: Ints
) -> None:
    """Find each list's hits: the entries of the paper's first segment, whose top k overlap its own.

    With `cap` = k a score is k times (1). With 1 it is the numerator of (2), which orders alike.
    """
    scores = np.zeros(len(starts) - 1, np.int32)
    for row, entries in enumerate(tile):
        unclaimed = 0
        for position in range(k):
            photo, weight = entries[position], min(k - position, cap)
            for h in range(starts[photo], starts[photo + 1]):
                shared = min(weight, holders[h, 1])
                scores[holders[h, 0]] += shared
                unclaimed += shared

        count = 0
        for position, photo in enumerate(entries):
            score = scores[photo]
            if score:
                if position:
                    hit = hits[row, count]
                    hit.position, hit.id, hit.score = position, photo, score
                    count += 1
                scores[photo] = 0
                unclaimed -= score
                if not unclaimed:
                    break
        counts[row] = count

        if unclaimed:  # It went to photos outside the list.
            for photo in entries[:k]:
                for h in range(starts[photo], starts[photo + 1]):
                    scores[holders[h, 0]] = 0


@njit(nogil=True, cache=True)
def sort_lists(tile: Ints, all_hits: Hits, counts: Ints) -> None:
    """Move each list's hits to the front by a counting sort. The other entries keep their order."""
    for row, entries in enumerate(tile):
        hits = all_hits[row, : counts[row]]
        best = 0
        for h in range(len(hits) - 1, -1, -1):
            after = hits[h - 1].position if h else 0
            for position in range(hits[h].position - 1, after, -1):
                entries[position + len(hits) - h] = entries[position]
            best = max(best, hits[h].score)

        places = np.zeros(best + 1, np.int32)
        places[best] = 1
        for hit in hits:
            places[hit.score - 1] += 1
        for score in range(best - 1, 0, -1):
            places[score] += places[score + 1]
        for hit in hits:
            entries[places[hit.score]] = hit.id
            places[hit.score] += 1
