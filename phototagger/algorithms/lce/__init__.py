"""Latent chunklet estimation (Wu et al. 2009, section 4)."""

from concurrent.futures import ThreadPoolExecutor
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from phototagger.algorithms.checks import ArrayOrSparse, as_counts, require, require_count
from phototagger.algorithms.lce.chain import Chain
from phototagger.core.arrays import Ints, Matrix
from phototagger.core.progress import Progress, quiet


class LCE(BaseEstimator):  # type: ignore[misc]
    """Find chunklets: soft groups of photos that share tags and visual words.

    This is LDA with one mixture of chunklets a photo and two vocabularies, fitted by collapsed
    Gibbs sampling on up to 16 cores. Estimates are averaged over the second half of the sweeps.

    Args:
        n_chunklets: How many chunklets to find.
        n_sweeps: How often each token is sampled.
        alpha: The Dirichlet prior on a photo's chunklets.
        tag_beta: The Dirichlet prior on a chunklet's tags.
        word_beta: The Dirichlet prior on a chunklet's visual words.
        tag_share: Tags are repeated until they make up about this share of all tokens, since
            fifty visual words would outweigh three tags. With 0 they count once, as in the paper.
        random_state: A seed or a generator, for the same result on any number of cores.

    Attributes:
        memberships_: Photos × chunklets, the paper's P0. Rows sum to 1, here and in the next two.
        tag_distributions_: Chunklets × tags.
        word_distributions_: Chunklets × visual words.
        relations_: Chunklets × chunklets, the probability of meeting both in a photo. Sums to 1.
    """

    def __init__(
        self,
        n_chunklets: int = 500,
        *,
        n_sweeps: int = 60,
        alpha: float = 0.05,
        tag_beta: float = 0.01,
        word_beta: float = 0.1,
        tag_share: float = 0.75,
        random_state: int | np.random.Generator | None = None,
    ) -> None:
        self.n_chunklets = n_chunklets
        self.n_sweeps = n_sweeps
        self.alpha = alpha
        self.tag_beta = tag_beta
        self.word_beta = word_beta
        self.tag_share = tag_share
        self.random_state = random_state

    def fit(
        self, tag_counts: ArrayOrSparse, word_counts: ArrayOrSparse, progress: Progress = quiet
    ) -> Self:
        """Learn from photos × tags and photos × words counts, dense or sparse."""
        self._check_settings()
        tags, words = as_counts(tag_counts, "tag_counts"), as_counts(word_counts, "word_counts")
        n_photos, n_chunklets = tags.shape[0], self.n_chunklets
        require(words.shape[0] == n_photos, "Tags and words must be given for the same photos.")
        rng = np.random.default_rng(self.random_state)

        tables, betas = [self._repeated(tags, words), words], [self.tag_beta, self.word_beta]
        chain = Chain(tables, betas, n_chunklets, self.alpha, rng)
        by_photo, by_term = np.zeros((n_photos, n_chunklets)), np.zeros(chain.terms.counts.shape)
        # Section 4.2, whose equations have no numbers. Each sweep draws P(z_w,i = j | z_w,−i, w)
        # for every tag, and P(z_a,i = j | z_a,−i, a) for every visual word.
        burn_in = self.n_sweeps // 2
        with ThreadPoolExecutor() as threads:
            for done in range(self.n_sweeps):
                progress("Finding chunklets", done, self.n_sweeps)
                chain.sweep(threads, by_photo if done >= burn_in else None)
                if done >= burn_in:
                    by_term += chain.terms.counts
        progress("Finding chunklets", self.n_sweeps, self.n_sweeps)

        # Its estimates: P(z | x, d), then Φ_w and Φ_a, then the relations P(z_i, z_j).
        samples, (by_tag, by_word) = self.n_sweeps - burn_in, np.split(by_term, [tags.shape[1]])
        self.memberships_ = _shares(by_photo, samples * self.alpha)
        self.tag_distributions_ = _shares(by_tag.T, samples * self.tag_beta)
        self.word_distributions_ = _shares(by_word.T, samples * self.word_beta)
        self.relations_: Matrix = self.memberships_.T @ self.memberships_ / n_photos
        return self

    def fit_transform(
        self, tag_counts: ArrayOrSparse, word_counts: ArrayOrSparse, progress: Progress = quiet
    ) -> Matrix:
        """Fit, and return `memberships_`."""
        return self.fit(tag_counts, word_counts, progress).memberships_

    def top_tags(self, n: int = 10) -> Ints:
        """Return the columns of each chunklet's `n` likeliest tags, best first."""
        check_is_fitted(self)
        require_count(n, "n")
        return np.argsort(-self.tag_distributions_, axis=1, kind="stable")[:, :n]

    def _repeated(self, tags: csr_array, words: csr_array) -> csr_array:
        wanted = words.data.sum() * self.tag_share / (1 - self.tag_share)
        repeats: int = max(round(wanted / max(tags.data.sum(), 1)), 1)
        return tags * repeats

    def _check_settings(self) -> None:
        require_count(self.n_chunklets, "n_chunklets")
        require_count(self.n_sweeps, "n_sweeps")
        require(0 < self.alpha < np.inf, "alpha must be above 0.")
        require(0 < self.tag_beta < np.inf, "tag_beta must be above 0.")
        require(0 < self.word_beta < np.inf, "word_beta must be above 0.")
        require(0 <= self.tag_share < 1, "tag_share must be at least 0 and below 1.")


def _shares(counts: Matrix, prior: float) -> Matrix:
    counts += prior
    counts /= counts.sum(axis=1, keepdims=True)
    return counts
