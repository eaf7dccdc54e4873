"""Which of several similarities explains a tag: the one that keeps its examples together."""

import numpy as np
from scipy.sparse import csr_array

from phototagger.core.arrays import Matrix, Vector

_NEVER_SURE = 0.03
_TEMPER = 0.5  # Each pair is counted from both ends.
_SIBLINGS_NEEDED = 2.0  # To weigh as much as the guess that is made without any.
_ROUNDS, _SETTLED = 50, 1e-5
_LEAST_SHARE = 0.05


def pair_odds(distances: Matrix, counts: Vector) -> Matrix:
    """Return, for each pair of examples, the log-odds that a photo as near as that has the tag.

    `distances` is examples × photos, with the examples first, and each photo stands for `counts`.
    """
    size = len(distances)
    pairs = np.where(np.eye(size, dtype=bool), np.nan, distances[:, :size])
    having = (pairs[:, None] <= pairs[..., None]) @ counts[:size]
    lacking = (distances[:, None, size:] <= pairs[..., None]) @ counts[size:]
    if np.isnan(distances[:, size:]).all():
        return pairs * np.nan
    share = having / np.where(having, having + lacking, np.nan)
    odds: Matrix = np.log((share + _NEVER_SURE) / (1 - share + _NEVER_SURE))
    return odds


def log_likelihoods(gains: Matrix, credits: Vector, handicaps: Vector) -> Matrix:
    """Return tags × bases, from gains in `pair_odds`, which are tags × bases × examples²."""
    known = ~np.isnan(gains)
    means = np.nansum(gains, axis=(2, 3)) / np.maximum(known.sum(axis=(2, 3)), 1)
    others = np.maximum(known.any(axis=(1, 3)).sum(axis=1, keepdims=True) - 1, 0)
    likelihoods: Matrix = _TEMPER * others * (credits * means - handicaps)
    return likelihoods


def posteriors(priors: Matrix, likelihoods: Matrix) -> Matrix:
    joint = priors * np.exp(likelihoods - likelihoods.max(axis=1, keepdims=True))
    return _normalised(joint)


def without_least(shares: Matrix) -> Matrix:
    """Drop the shares that are too small to be worth a vote."""
    return _normalised(np.where(shares < _LEAST_SHARE, 0, shares))


def sibling_priors(guess: Vector, likelihoods: Matrix, groups: csr_array) -> Matrix:
    """Return each tag's prior: the mean posterior of the others in its group, found by iteration.

    `groups` is tags × groups. Only tags whose examples say something count.
    """
    priors, counted = np.tile(guess, (len(likelihoods), 1)), likelihoods.any(axis=1, keepdims=True)
    for _ in range(_ROUNDS):
        own = posteriors(priors, likelihoods) * counted
        totals = np.maximum(groups @ (groups.T @ own) - own, 0) + _SIBLINGS_NEEDED * guess
        before, priors = priors, _normalised(totals)
        if np.allclose(before, priors, 0, _SETTLED):
            break
    return priors


def _normalised(rows: Matrix) -> Matrix:
    shares: Matrix = rows / rows.sum(axis=1, keepdims=True)
    return shares
