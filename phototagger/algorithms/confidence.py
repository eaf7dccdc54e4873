"""Logistic regression, which turns evidence into the chance that a tag is right."""

import numpy as np

from phototagger.core.arrays import Mask, Matrix, Vector


def probability(terms: Matrix, weights: Vector) -> Vector:
    return _logistic(terms @ weights)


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


def _logistic(odds: Vector) -> Vector:
    """As SciPy's `expit`, whose import would slow every command by a fifth of a second."""
    chances: Vector = np.exp(-np.logaddexp(0, -odds))
    return chances
