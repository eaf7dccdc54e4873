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

_CURVE, _CURVE_DEVIATIONS = np.array([-3.5, 7.0]), np.array([1.5, 3.0])
_FEWEST_TO_CALIBRATE = 8


@dataclass(frozen=True, eq=False)
class TagFit:
    examples: Matrix
    weights: Vector
    curve: Vector
    """The intercept and slope that turn a score into log-odds."""
    calibrated: bool

    @classmethod
    def of(cls, examples: Matrix, yes: Mask, ridge: Vector, priors: Vector) -> Self:
        """Fit the answers less `priors`, the scores that the tag's name gives the examples."""
        inverse = np.linalg.inv(gram(examples, ridge))
        weights = inverse @ (yes - priors).astype(np.float32)
        answered = ridge < UNKNOWN_RIDGE
        if min(yes.sum(), (answered & ~yes).sum()) >= _FEWEST_TO_CALIBRATE:
            left_out = yes - weights / inverse.diagonal()  # Leave-one-out scores.
            curve = fit_logistic(_terms(left_out), yes, answered * 1.0, _CURVE, _CURVE_DEVIATIONS)
            if curve[1] > 0:
                return cls(examples, weights, curve, True)
        return cls(examples, weights, _CURVE, False)

    def scores(self, vectors: Matrix, priors: Vector) -> Vector:
        scores: Vector = kernel(vectors @ self.examples.T) @ self.weights + priors
        return scores

    def confidence(self, scores: Vector) -> Vector:
        return probability(_terms(scores), self.curve)


def _terms(scores: Vector) -> Matrix:
    return np.stack([np.ones_like(scores), scores], axis=1)
