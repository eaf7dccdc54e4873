"""Probabilistic relevant component analysis (Wu et al. 2009, section 5)."""

from contextlib import suppress
from functools import partial, reduce
from operator import iadd
from typing import Self

import numpy as np
from numba import njit
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from phototagger.algorithms.checks import ArrayOrSparse, as_matrix, require, require_count
from phototagger.core.arrays import Matrix, Vector, small_matrices
from phototagger.core.progress import Progress, quiet
from phototagger.core.workers.threads import in_blocks

_BLOCK = 1200
_SINGULAR = "The chunklets do not vary in every direction, so shrinkage must be higher."


class PRCA(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Learn a metric M under which soft groups of photos are tight.

    Algorithm 1 takes turns at M, the memberships P and the centres μ. It minimises equation (6)
    with the constraint (7) as a penalty, and here with a ridge ε:

        Σ p_ik ‖x_i − μ_k‖²_M + ε·tr(M) − log|M| + γ/2 · ‖P − P0‖².

    Args:
        gamma: How firmly P is held to the given memberships P0. Infinity fixes it, which for
            memberships of 0 and 1 is RCA.
        shrinkage: ε as a multiple of the photos' mean scatter along an axis. The paper has none,
            and so needs more photos than dimensions.
        weighted: Whether `transform` keeps each direction only as far as it tells chunklets
            apart. Otherwise it is the paper's whitening, which also inflates noise.
        max_iter: The most rounds of the three steps.
        tol: Stop once a round lowers the objective by less than this for each dimension.

    Attributes:
        components_: Dimensions × dimensions; `transform` multiplies by its transpose.
        metric_: M, without the weighting.
        memberships_: Photos × chunklets, the final P.
        centres_: Chunklets × dimensions. An empty chunklet lies at the mean of all photos.
        objective_: The objective after each round. It never rises.
    """

    def __init__(
        self,
        gamma: float = 0.5,
        *,
        shrinkage: float = 0.1,
        weighted: bool = True,
        max_iter: int = 20,
        tol: float = 1e-3,
    ) -> None:
        self.gamma = gamma
        self.shrinkage = shrinkage
        self.weighted = weighted
        self.max_iter = max_iter
        self.tol = tol

    @small_matrices()
    def fit(
        self, vectors: ArrayOrSparse, memberships: ArrayOrSparse, progress: Progress = quiet
    ) -> Self:
        """Learn from photos × dimensions, and from P0: photos × chunklets, with rows of sum 1.

        With a label for each photo, as in a scikit-learn pipeline, each class is a chunklet.
        """
        self._check_settings()
        points, prior = as_matrix(vectors, "vectors"), _as_memberships(memberships)
        require(len(points) == len(prior), "Vectors and memberships must be of the same photos.")
        require(dimensions := points.shape[1], "vectors must have at least one column.")
        points = points - (mean := points.mean(axis=0))
        total = summed_products(points, points)
        total += np.eye(dimensions) * self.shrinkage * (np.trace(total) / dimensions or 1)

        # Algorithm 1 starts from P = P0.
        shares, penalty = prior.copy(), 0.0
        centres, between = _chunklet_means(points, shares)
        objective: list[float] = []
        while True:
            progress("Learning the metric", len(objective), self.max_iter)
            # Step 1: M is the inverse of the scatter within chunklets, and equals WᵀW.
            root = _cholesky(total - between)
            whitening = np.linalg.inv(root)
            # Under that M, the distances of (6) and ε·tr(M) add up to the number of dimensions.
            objective.append(dimensions + 2 * np.log(root.diagonal()).sum() + penalty)
            if self._finished(objective, dimensions):
                break

            # Step 2: P solves (9), which is a problem (10) for each photo.
            pulls = centres @ whitening.T @ whitening / self.gamma
            step = partial(_membership_step, points, centres, pulls, prior, shares)
            penalty = self.gamma / 2 * sum(in_blocks(step, len(points), _BLOCK))

            # Step 3: μ is each chunklet's weighted mean.
            centres, between = _chunklet_means(points, shares)

        self.components_ = _weighted(whitening, between) if self.weighted else whitening
        self.metric_: Matrix = whitening.T @ whitening
        self.memberships_ = shares
        self.centres_: Matrix = centres + mean
        self.objective_: Vector = np.array(objective)
        self.n_iter_, self.n_features_in_ = len(objective), dimensions
        return self

    def transform(self, vectors: ArrayOrSparse) -> Matrix:
        """Map vectors to a space where the learned metric is Euclidean."""
        check_is_fitted(self)
        points = as_matrix(vectors, "vectors")
        expected = self.n_features_in_
        require(points.shape[1] == expected, f"vectors must have {expected} columns, as in fit.")
        return points @ self.components_.T

    def _finished(self, objective: list[float], dimensions: int) -> bool:
        settled = len(objective) > 1 and objective[-2] - objective[-1] < self.tol * dimensions
        return settled or len(objective) == self.max_iter or self.gamma == np.inf

    def _check_settings(self) -> None:
        require(self.gamma > 0, "gamma must be above 0.")
        require(0 <= self.shrinkage < np.inf, "shrinkage must be at least 0.")
        require(self.tol >= 0, "tol must be at least 0.")
        require_count(self.max_iter, "max_iter")


@njit(nogil=True, cache=True, fastmath={"reassoc", "nsz"})
def project_to_simplex(point: Vector) -> None:
    """Move a point, in place, to the nearest probability vector.

    That is equation (12): the point less a threshold ρ/γ, cut off at 0. Proposition 1 sorts the
    distances to find ρ, which is right only for a uniform P0. Here the threshold rises until it
    drops no more entries, which takes a few passes.
    """
    point -= point.max()
    threshold, kept = -1.0, len(point) + 1
    while True:
        mass, above = 0.0, 0
        for index in range(len(point)):
            mass += point[index] if point[index] > threshold else 0.0
            above += point[index] > threshold
        if above >= kept:
            break
        threshold, kept = (mass - 1) / above, above
    for index in range(len(point)):
        point[index] = max(point[index] - threshold, 0.0)


def summed_products(left: Matrix, right: Matrix) -> Matrix:
    """Return leftᵀ · right, on all cores."""
    parts = in_blocks(lambda rows: left[rows].T @ right[rows], len(left), _BLOCK)
    return reduce(iadd, parts)


def _membership_step(
    points: Matrix, centres: Matrix, pulls: Matrix, prior: Matrix, shares: Matrix, rows: slice
) -> float:
    """Renew some rows of P, given each Mμ/γ. Return their ‖P − P0‖²."""
    np.matmul(points[rows], 2 * pulls.T, out=shares[rows])
    return _update_memberships(shares[rows], np.einsum("kd,kd->k", pulls, centres), prior[rows])


@njit(nogil=True, cache=True, fastmath={"reassoc", "nsz"})
def _update_memberships(products: Matrix, lengths: Vector, prior: Matrix) -> float:
    """Turn 2·xᵀMμ/γ into the best P, in place, given ‖μ‖²_M/γ. Return ‖P − P0‖².

    A row is the projection of p0 − ‖x − μ‖²_M/γ. The term ‖x‖²_M shifts it all alike, so drops out.
    """
    moved = 0.0
    for photo in range(len(prior)):
        row = products[photo]
        for k in range(len(row)):
            row[k] += prior[photo, k] - lengths[k]
        project_to_simplex(row)
        for k in range(len(row)):
            moved += (row[k] - prior[photo, k]) ** 2
    return moved


def _as_memberships(values: ArrayOrSparse) -> Matrix:
    with suppress(ValueError, TypeError):  # A ragged table gets its message below.
        if (labels := np.asarray(values)).ndim == 1:
            values = labels[:, None] == np.unique(labels)
    memberships = as_matrix(values, "memberships")
    sums = memberships.sum(axis=1, keepdims=True)
    valid = np.allclose(sums, 1, atol=1e-3) and memberships.min() >= 0
    require(valid, "Each row of memberships must hold probabilities that sum to 1.")
    exact: Matrix = memberships / sums
    return exact


def _chunklet_means(points: Matrix, shares: Matrix) -> tuple[Matrix, Matrix]:
    """Return the chunklets' means, and the scatter between them, of centred points.

    The paper's μ = PᵀX leaves out the division by each chunklet's size.
    """
    sizes = np.maximum(shares.sum(axis=0), 1e-12)[:, None]
    centres = summed_products(shares, points) / sizes
    scaled = centres * np.sqrt(sizes)
    return centres, scaled.T @ scaled


def _cholesky(scatter: Matrix) -> Matrix:
    try:
        root = np.linalg.cholesky(scatter)
    except np.linalg.LinAlgError:
        root = np.zeros_like(scatter)
    # A singular matrix can pass, with a pivot that is only rounding error.
    require((root.diagonal() ** 2 > 1e-12 * np.abs(scatter.diagonal())).all(), _SINGULAR)
    return root


def _weighted(whitening: Matrix, between: Matrix) -> Matrix:
    """Scale each whitened direction by the root of the share of its scatter that is signal."""
    ratios, directions = np.linalg.eigh(whitening @ between @ whitening.T)
    ratios = np.maximum(ratios, 0)
    strongest_first = (directions * np.sqrt(ratios / (1 + ratios))).T[::-1]
    components: Matrix = strongest_first @ whitening
    return components
