"""Ranking photos for one tag, by a kernel ridge fit to its answers so far."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phototagger.algorithms.confidence import fit_logistic, probability
from phototagger.algorithms.voting import gram, kernel
from phototagger.core.arrays import Mask, Matrix, Vector

# Rejected photos look much like right ones, so a higher ridge keeps them from hiding those.
YES_RIDGE, NO_RIDGE, UNKNOWN_RIDGE = 0.6, 1.5, 3.0
NAME_WEIGHT = 0.1

# Log-odds, fitted to simulated reviews. Scores are low while examples are few, so those add to it.
_INTERCEPT, _SLOPE, _WHILE_FEW = -5.2, 9.2, 2.9
_BY_MATCH, _BY_MISMATCH = 1.2, -2.2
_FEW = 3
_DEVIATIONS = np.array([0.5, 0.5])
_FEWEST_TO_CALIBRATE = 8


@dataclass(frozen=True, eq=False)
class TagFit:
    examples: Matrix
    weights: Vector
    curve: Vector
    """The intercept and slope that turn a score into log-odds."""
    calibrated: bool
    fewness: float
    """1 without examples, and towards 0 with many."""

    @classmethod
    def of(cls, examples: Matrix, yes: Mask, ridge: Vector, priors: Vector, counts: Vector) -> Self:
        """Fit the answers less `priors`, the scores that the tag's name gives the examples.

        `counts` tells for how many answers each stands in the curve.
        """
        inverse = np.linalg.inv(gram(examples, ridge))
        weights = inverse @ (yes - priors).astype(np.float32)
        fewness = _FEW / (_FEW + int(yes.sum()))
        guess = np.array([_INTERCEPT + _WHILE_FEW * fewness, _SLOPE])
        if min(yes.sum(), np.count_nonzero(counts[~yes])) >= _FEWEST_TO_CALIBRATE:
            left_out = yes - weights / inverse.diagonal()  # Leave-one-out scores.
            curve = fit_logistic(_terms(left_out), yes, counts, guess, _DEVIATIONS)
            return cls(examples, weights, curve, True, fewness)
        return cls(examples, weights, guess, False, fewness)

    def scores(self, vectors: Matrix, priors: Vector) -> Vector:
        scores: Vector = kernel(vectors @ self.examples.T) @ self.weights + priors
        return scores

    def confidence(self, scores: Vector, matches: Vector | None) -> Vector:
        """Return chances that fall as the scores do, which come best first.

        `matches` tells how well the name fits each photo beside other names, from 0 to 1.
        """
        from scipy.optimize import isotonic_regression

        by_name = 0 if matches is None else _BY_MATCH * matches + _BY_MISMATCH * (1 - matches)
        chances = probability(_terms(scores + self.fewness * by_name / self.curve[1]), self.curve)
        return isotonic_regression(chances, increasing=False).x if len(chances) else chances


def _terms(scores: Vector) -> Matrix:
    return np.stack([np.ones_like(scores), scores], axis=1)
