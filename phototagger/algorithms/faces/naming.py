"""Which face carries a name, when only whole photos were tagged with it.

The person is in nearly all of those photos, and at most once in each. Others come and go.
"""

from typing import NamedTuple

import numpy as np

from phototagger.algorithms.faces import distances, sameness
from phototagger.core.arrays import Ints, Mask, Matrix, Vector

_ODDS_A_PHOTO = 20  # How much likelier a face is the person's for each further photo that has it.
_DECISIVE_PHOTOS = 6  # Among many photos, one more or less may be a face that was missed.
_ALONE = 0.05  # The support of a face that is in no other photo.


class Carriers(NamedTuple):
    chances: Vector
    """That each face is the person's."""
    commonest: int
    """The face that recurs most."""
    recurs_in: Ints
    """The photos of the sample that show it."""


def carriers(
    vectors: Matrix, photos: Ints, priors: Vector, stated: Mask, sampled: Mask
) -> Carriers:
    """Judge the faces in one tag's photos. Each photo's are adjacent, and photos count from 0.

    `priors` are at most 1. A face is `stated` if someone named it. All are compared with the
    `sampled` ones, which are those of some of the photos.
    """
    theirs = photos[sampled]
    starts = np.flatnonzero(np.diff(theirs, prepend=-1))
    same = sameness(distances(vectors, vectors[sampled]))
    same[photos[:, None] == theirs] = 0
    shown = np.maximum.reduceat(same, starts, axis=1)
    counts = shown.sum(axis=1)
    is_told = np.bincount(photos, stated)[photos] > 0

    def shares(weights: Vector, nobody: float) -> Vector:
        share = weights / (np.bincount(photos, weights)[photos] + nobody)
        return np.where(is_told, stated, share)

    first = shares(
        priors * _ODDS_A_PHOTO ** (counts / max(1, len(starts) / _DECISIVE_PHOTOS)), 1e-9
    )
    # A partner recurs too, but mostly in photos where another face is the likelier.
    support = same @ first[sampled] + _ALONE
    weights = priors * support**2 / (same.sum(axis=1) + _ALONE)
    usual = np.median(np.maximum.reduceat(weights, np.flatnonzero(np.diff(photos, prepend=-1))))
    chances = shares(weights, max(_ALONE / 20, float(usual) / 100))

    commonest = int(np.argmax(chances * (counts + 1)))
    recurs_in = np.union1d(theirs[starts][shown[commonest] > 0.5], photos[commonest])
    return Carriers(chances, commonest, recurs_in)


def prominence(boxes: Matrix, photos: Ints) -> Vector:
    """Return how much each face looks like its photo's subject: 1 for the largest, if central."""
    off_centre = np.hypot(*((boxes[:, :2] + boxes[:, 2:]) / 2 - 0.5).T)
    weights = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1) * np.exp(-((off_centre / 0.3) ** 2))
    starts = np.flatnonzero(np.diff(photos, prepend=-1))
    shares: Vector = weights / np.maximum.reduceat(weights, starts)[photos].clip(1e-12)
    return shares.clip(0.02)
