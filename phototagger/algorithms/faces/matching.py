"""How like each named person one face is."""

from typing import NamedTuple

import numpy as np

from phototagger.algorithms.faces import distances, sameness
from phototagger.algorithms.nearest import largest
from phototagger.core.arrays import Ints, Mask, Matrix, Vector

TERMS = {
    "intercept": (-0.5, 0.3),
    "nearest": (20.0, 2.0),
    "smoothed": (8.0, 1.5),
    "refused": (-30.0, 1.0),
}
"""For each term: its weight before any fit, and the standard deviation of that guess."""

_NEIGHBOURS, _EXAMPLES, _FARTHEST, _LEAST_WEIGHT = 60, 60, 0.75, 0.2
_CAUTION = 0.08  # One stranger among the neighbours does more harm than one missing.


class Resemblance(NamedTuple):
    """Of one face to one person."""

    tag: int
    terms: Vector
    trust: float
    """That the examples which it is like are the person's at all."""
    examples: Ints
    """Nearest first."""


def shortlist(apart: Vector, weights: Vector) -> Ints:
    """Return the nearest faces, and the nearest of those that are examples of someone."""
    near = np.flatnonzero(apart < _FARTHEST)
    named = near[weights[near] > _LEAST_WEIGHT]
    chosen = near[largest(-apart[near], _NEIGHBOURS)], named[largest(-apart[named], _EXAMPLES)]
    return np.union1d(*chosen)


def resemblances(
    face: Vector, others: Matrix, tags: Ints, weights: Vector, refused: dict[int, Mask]
) -> list[Resemblance]:
    """Compare a face with the people among its `shortlist`, whose tags and weights are given.

    A single example may be turned away or badly lit. So faces are also compared after each is
    averaged with those that are surely the same person, named or not.

    `refused` has, for some tags, the faces that are known not to be that person.
    """
    vectors = np.vstack([face, others])
    apart = distances(vectors, vectors)
    pulls = sameness(apart + _CAUTION)
    smooth = pulls @ vectors / pulls.sum(axis=1, keepdims=True)
    direct, smoothed = apart[0, 1:], distances(smooth[:1], smooth[1:])[0]
    order, found = np.argsort(direct, kind="stable"), []
    order = order[weights[order] > _LEAST_WEIGHT]
    for tag in dict.fromkeys(tags[order].tolist()):
        examples = order[tags[order] == tag]
        nearest = float(direct[examples[0]])
        against = direct[refused[tag]].min(initial=1) if tag in refused else 1
        terms = 1, 0.5 - nearest, 0.28 - smoothed[examples].min(), max(0, nearest - against)
        alike = examples[direct[examples] < nearest + 0.1]
        trust = float(weights[alike].max()) ** 2  # An even chance must not pass for a likely one.
        found.append(Resemblance(tag, np.array(terms), trust, examples))
    return found
