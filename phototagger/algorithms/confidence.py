"""Logistic regression, which turns evidence into the chance that a tag is right."""

import numpy as np

from phototagger.core.arrays import Ints, Mask, Matrix, Vector

_ROUNDS = 3
_OFFSET_DEVIATION = 0.6


def probability(terms: Matrix, weights: Vector, offsets: Vector | float = 0) -> Vector:
    return _logistic(terms @ weights + offsets)


def fit_offsets(groups: Ints, chances: Vector, right: Mask, counts: Vector) -> Vector:
    """Return the log-odds by which each group's chances are too low: one Newton step."""
    surprise = np.bincount(groups, counts * (right - chances))
    certainty = np.bincount(groups, counts * chances * (1 - chances)) + _OFFSET_DEVIATION**-2
    return surprise / certainty


def fit_logistic(
    terms: Matrix, right: Mask, counts: Vector, prior: Vector, deviations: Vector
) -> Vector:
    """Return the likeliest weights under a Gaussian prior, which steadies a fit to few photos.

    scikit-learn can only pull weights towards 0.
    """
    from scipy.optimize import minimize

    scaled, start = terms * deviations, terms @ prior

    def loss(moves: Vector) -> tuple[float, Vector]:
        odds = start + scaled @ moves
        misfit = counts @ (np.logaddexp(0, odds) - right * odds)
        return float(misfit + moves @ moves / 2), (
            counts * (_logistic(odds) - right)
        ) @ scaled + moves

    def curvature(moves: Vector) -> Matrix:
        chances = _logistic(start + scaled @ moves)
        bend: Matrix = (scaled.T * (counts * chances * (1 - chances))) @ scaled
        return bend + np.eye(len(moves))

    best = minimize(loss, np.zeros(len(prior)), jac=True, hess=curvature, method="trust-exact")
    weights: Vector = prior + deviations * best.x
    return weights


def fit_mixture(
    shares: Matrix, terms: Matrix, right: Mask, counts: Vector, priors: Matrix, deviations: Vector
) -> Matrix:
    """Fit one logistic model a column of `shares`, by expectation–maximisation.

    `terms` is cases × models × terms. What a case's shares lack of 1 is a certain no.
    """
    weights, used = priors.copy(), np.flatnonzero(shares.any(axis=0))
    for _ in range(_ROUNDS if len(used) > 1 else 1):
        chances = _logistic(np.einsum("cmt,mt->cm", terms, weights))
        joint = shares * np.where(right[:, None], chances, 1 - chances)
        total = joint.sum(axis=1) + ~right * (1 - shares.sum(axis=1))
        for model in used:
            own = joint[:, model] > 0
            owed = counts[own] * joint[own, model] / total[own]
            weights[model] = fit_logistic(
                terms[own, model], right[own], owed, priors[model], deviations
            )
    return weights


def _logistic(odds: Vector) -> Vector:
    """As SciPy's `expit`, whose import would slow every command by a fifth of a second."""
    chances: Vector = np.exp(-np.logaddexp(0, -odds))
    return chances
