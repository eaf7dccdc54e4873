"""Setting tagged photos aside, and validating a metric by their neighbours and their vote."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from phototagger.algorithms.nearest import largest
from phototagger.algorithms.voting import WEIGHTED_VOTERS, voter_weights
from phototagger.core.arrays import Ints, Mask, Matrix, Vector
from phototagger.core.progress import Progress
from phototagger.core.workers.threads import in_blocks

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
        for first, linked in _with_near_duplicates(vectors, rng.permutation(len(vectors)), unseen):
            if len(rows) == wanted:
                break
            progress("Setting photos aside", len(rows), wanted)
            shot = _take_shot(vectors, first, linked, unseen)
            if len(rows) + len(shot) <= wanted:
                rows += shot
                shots += [first] * len(shot)
        order = np.argsort(rows)
        return cls(np.array(rows, int)[order], np.array(shots, int)[order])

    def agreement(self, vectors: Matrix, tags: csr_array) -> Vector:
        """Return the mean cosine between each held-out photo's tags and those of its nearest."""
        unit, nearest = unit_tags(tags), [*self._nearest(vectors, JUDGED_NEIGHBOURS)]
        counts = np.array([*map(len, nearest)])
        pairs = unit[np.repeat(self.rows, counts)].multiply(unit[np.concatenate(nearest)])
        means: Vector = np.add.reduceat(pairs.sum(axis=1), counts.cumsum() - counts) / counts
        return means

    def validate(self, vectors: Matrix, tags: csr_array, progress: Progress) -> Quality:
        """Let all photos outside its own shot vote on each held-out photo."""
        rates = tags.sum(axis=0) / len(vectors)
        results: list[tuple[bool, float]] = []
        for row, voters in zip(self.rows, self._nearest(vectors, WEIGHTED_VOTERS), strict=True):
            progress("Checking the metric", len(results), len(self.rows))
            votes = tags[np.append(voters, row)]
            weights = voter_weights(vectors[row], vectors[voters])
            scores = np.append(weights, 0) @ votes + (1 - weights.sum()) * rates
            truth = np.bincount(votes.indices[votes.indptr[-2] :], minlength=len(rates)) > 0
            results.append((truth[scores.argmax()], average_precision(scores, truth)))
        return Quality(*map(np.array, zip(*results, strict=True)))

    def _nearest(self, vectors: Matrix, count: int) -> Iterator[Ints]:
        """Yield the nearest to each held-out photo outside its own shot, nearest first."""

        def search(block: slice) -> list[Ints]:
            found, cosines = [], vectors[self.rows[block]] @ vectors.T
            for shot, near in zip(self.shots[block], cosines, strict=True):
                near[own := self.rows[self.shots == shot]] = -np.inf
                found.append(largest(near, min(count, len(near) - len(own))))
            return found

        return chain.from_iterable(in_blocks(search, len(self.rows), _BLOCK))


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


def _with_near_duplicates(vectors: Matrix, order: Ints, unseen: Mask) -> Iterator[tuple[int, Mask]]:
    """Yield each photo that is still unseen when its turn comes, with its near-duplicates."""
    for start in range(0, len(order), _BLOCK):
        block = order[start : start + _BLOCK]
        block = block[unseen[block]]
        for first, linked in zip(block, vectors[block] @ vectors.T >= NEAR_DUPLICATE, strict=True):
            if unseen[first]:
                yield first, linked


def _take_shot(vectors: Matrix, first: int, linked: Mask, unseen: Mask) -> list[int]:
    """Return every photo that a chain of near-duplicates links to the first, marking them seen."""
    unseen[first] = False
    shot, visited = [first], 1
    while True:
        shot += (new := np.flatnonzero(unseen & linked).tolist())
        unseen[new] = False
        if not (frontier := shot[visited : visited + _BLOCK]):
            return shot
        visited += len(frontier)
        linked = (vectors[frontier] @ vectors.T).max(axis=0) >= NEAR_DUPLICATE
