"""Setting tagged photos aside, and validating a metric by their neighbours and their vote."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from phototagger.algorithms.voting import WEIGHTED_VOTERS, voter_weights
from phototagger.core.arrays import Ints, Mask, Matrix, Vector, small_matrices
from phototagger.core.progress import Progress

NEAR_DUPLICATE = 0.95
"""Photos with at least this cosine count as frames of one shot."""

_SHARE = 0.2
_MOST = 800
_BLOCK = 100
JUDGED_NEIGHBOURS = 10


class Quality(NamedTuple):
    """How well each held-out photo was tagged."""

    hits: Mask
    """Whether the weighted vote's first tag was right."""
    precision: Vector
    """The average precision of the weighted vote's ranking of all tags."""


@dataclass(frozen=True)
class HeldOut:
    """Some rows set aside. Those with equal `shots` are near-duplicates; no other row is."""

    rows: Ints
    shots: Ints

    @classmethod
    def choose(cls, vectors: Matrix, rng: np.random.Generator, progress: Progress) -> Self:
        """Pick a fifth of the photos, or 800, in whole shots."""
        wanted = min(int(_SHARE * len(vectors)), _MOST)
        unseen = np.ones(len(vectors), bool)
        rows: list[int] = []
        shots: list[int] = []
        for first in rng.permutation(len(vectors)):
            if len(rows) == wanted:
                break
            if unseen[first]:
                progress("Setting photos aside", len(rows), wanted)
                shot = _take_shot(vectors, first, unseen)
                if len(rows) + len(shot) <= wanted:
                    rows += shot
                    shots += [first] * len(shot)
        order = np.argsort(rows)
        return cls(np.array(rows, int)[order], np.array(shots, int)[order])

    def agreement(self, vectors: Matrix, tags: csr_array) -> Vector:
        """Return the mean cosine between each held-out photo's tags and those of its nearest."""
        unit, found = unit_tags(tags), []
        for start in range(0, len(self.rows), _BLOCK):
            rows, shots = self.rows[start : start + _BLOCK], self.shots[start : start + _BLOCK]
            cosines, alike = vectors[rows] @ vectors.T, (unit[rows] @ unit.T).toarray()
            for shot, near, theirs in zip(shots, cosines, alike, strict=True):
                nearest = _nearest(near, self.rows[self.shots == shot], JUDGED_NEIGHBOURS)
                found.append(theirs[nearest].mean())
        return np.array(found)

    @small_matrices()
    def validate(self, vectors: Matrix, tags: csr_array, progress: Progress) -> Quality:
        """Let all photos outside its own shot vote on each held-out photo."""
        rates = tags.sum(axis=0) / len(vectors)
        results = []
        for start in range(0, len(self.rows), _BLOCK):
            progress("Checking the metric", start, len(self.rows))
            block = slice(start, start + _BLOCK)
            cosines = vectors[self.rows[block]] @ vectors.T
            for row, shot, near in zip(self.rows[block], self.shots[block], cosines, strict=True):
                voters = _nearest(near, self.rows[self.shots == shot], WEIGHTED_VOTERS)
                votes = tags[np.append(voters, row)].toarray()
                votes, truth = votes[:-1], votes[-1] > 0
                weights = voter_weights(vectors[row], vectors[voters])
                scores = weights @ votes + (1 - weights.sum()) * rates
                results.append((truth[scores.argmax()], average_precision(scores, truth)))
        return Quality(*map(np.array, zip(*results, strict=True)))


def is_gain(gains: Vector, groups: Ints, errors: float) -> bool:
    """Tell whether the mean gain exceeds so many standard errors. Each group counts as one case."""
    residuals = np.bincount(np.unique(groups, return_inverse=True)[1], gains - gains.mean())
    spread = residuals.std(ddof=1) * np.sqrt(len(residuals)) if len(residuals) > 1 else np.inf
    return bool(gains.sum() > errors * spread)


def unit_tags(tags: csr_array) -> csr_array:
    """Scale each photo's tags to length 1, so that a product is a cosine."""
    return csr_array(tags / np.sqrt(np.maximum(tags.sum(axis=1), 1))[:, None])


def average_precision(scores: Vector, truth: Mask) -> float:
    """Return the mean precision at the ranks of the true tags. A tie ranks them last."""
    at_least = scores >= scores[truth, None]
    precisions = at_least[:, truth].sum(axis=1) / at_least.sum(axis=1)
    return float(precisions.sum() / max(len(precisions), 1))


def _take_shot(vectors: Matrix, first: int, unseen: Mask) -> list[int]:
    """Return every photo that a chain of near-duplicates links to the first, marking them seen."""
    unseen[first] = False
    shot, visited = [first], 0
    while frontier := shot[visited : visited + _BLOCK]:
        visited += len(frontier)
        nearest = (vectors[frontier] @ vectors.T).max(axis=0)
        linked = unseen & (nearest >= NEAR_DUPLICATE)
        unseen[linked] = False
        shot += np.flatnonzero(linked).tolist()
    return shot


def _nearest(cosines: Vector, excluded: Ints, count: int) -> Ints:
    cosines[excluded] = -np.inf
    count = min(count, len(cosines) - len(excluded))
    nearest = np.argpartition(-cosines, count - 1)[:count]
    return nearest[np.argsort(-cosines[nearest])]
