"""Neighbours vote for their tags. All vectors have length 1, so a dot product is a cosine."""

import numpy as np

from phototagger.core.arrays import Mask, Matrix, Vector

PAPER_VOTERS = 30
WEIGHTED_VOTERS = 100
RIDGE = 0.3
"""The noise that is assumed in the tags of a photo that was tagged as a whole."""
_REJECTION_RIDGE = 0.1


def distance(cosines: Vector) -> Vector:
    """Return the Euclidean distance between unit vectors with these cosines."""
    squares = 2 - 2 * cosines
    return np.sqrt(np.where(squares < 1e-6, 0, squares))  # Copies are at 0 despite rounding.


def kernel(cosines: Matrix) -> Matrix:
    """Return the Gaussian similarity exp(−distance²)."""
    return np.exp(2 * (cosines - 1))


def paper_vote(cosines: Vector, tags: Mask) -> Vector:
    """Score each tag by its count over its voters' mean distance plus one (Wu et al., eq. 17).

    `tags` is voters × tags.
    """
    counts = tags.sum(axis=0)
    scores: Vector = counts / (distance(cosines) @ tags / np.maximum(counts, 1) + 1)
    return scores


def voter_weights(query: Vector, voters: Matrix, ridge: Vector | float = RIDGE) -> Vector:
    """Return each voter's weight in a kernel ridge fit. Near-duplicates share one weight."""
    return np.linalg.solve(gram(voters, ridge), kernel(voters @ query))


def weights_by_tag(to_query: Vector, between: Matrix, ridge: Vector, yes: Mask, no: Mask) -> Matrix:
    """Return voters × tags: each voter's weight for each tag, greater where it decided that tag.

    `to_query` and `between` are the voters' similarities. `ridge` holds for the tags that a voter
    left open. `yes` and `no` are voters × tags.
    """
    relief = ridge[:, None] - np.select([no, yes], [_REJECTION_RIDGE, RIDGE], ridge[:, None])
    special = np.flatnonzero((relief > 1e-6).any(axis=0))
    system = between + np.diag(ridge).astype(between.dtype)
    if not len(special):
        return np.broadcast_to(np.linalg.solve(system, to_query)[:, None], yes.shape)
    inverse = np.linalg.inv(system)
    common = inverse @ to_query
    weights = np.repeat(common[:, None], yes.shape[1], axis=1)
    for tag in special:  # Woodbury's identity: only a few entries of the diagonal differ.
        firm = np.flatnonzero(relief[:, tag] > 1e-6)
        inner = np.diag(1 / relief[firm, tag]) - inverse[np.ix_(firm, firm)]
        weights[:, tag] += inverse[:, firm] @ np.linalg.solve(inner, common[firm])
    return weights


def gram(vectors: Matrix, ridge: Vector | float) -> Matrix:
    """Return the kernel between all pairs, with the ridge on its diagonal."""
    similarities = kernel(vectors @ vectors.T)
    similarities[np.diag_indices_from(similarities)] += ridge
    return similarities
