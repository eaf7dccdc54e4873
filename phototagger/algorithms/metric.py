"""Training from end to end: LCE, then pRCA, then as much of the result as is shown to help."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from phototagger.algorithms.checks import as_counts, require
from phototagger.algorithms.held_out import HeldOut, Quality
from phototagger.algorithms.lce import LCE
from phototagger.algorithms.prca import PRCA
from phototagger.core.arrays import Ints, Matrix, unit_rows
from phototagger.core.progress import Progress, quiet, timed

_MAX_CHUNKLETS = 500
_PHOTOS_A_CHUNKLET = 10
_WORDS_A_PHOTO = 48
_MAX_TAGS = 2000
_SHRINKAGES = (0.1, 0.5, 2.5)
_BLENDS = (0.5, 0.8, 0.95)
_PAPER_SHRINKAGE = 1e-4  # Just enough to invert the scatter of fewer photos than dimensions.
_FEWEST_HELD_OUT = 10
_LEAST_GAIN = 2.5  # In standard errors.


@dataclass(frozen=True)
class LearnedMetric:
    """The outcome of training. Rows are those of the vectors that it was given."""

    transform: Matrix | None
    """Search by `unit_rows(vectors @ transform)`. None means that the plain metric won."""
    blend: float
    """The learned metric's share beside the plain one."""
    shrinkage: float
    held_out: Ints
    """The rows that the transform was not fitted to."""
    before: float | None
    """Held-out P@1 of the weighted vote under the plain metric; None with too few photos."""
    after: float | None
    trained: Ints
    """All other rows."""
    memberships: Matrix
    """Trained photos × chunklets."""
    tag_distributions: Matrix
    """Chunklets × tags."""
    relations: Matrix
    """Chunklets × chunklets."""
    seconds: dict[str, float]
    """How long each stage took."""


class _Blend(NamedTuple):
    transform: Matrix | None
    blend: float
    shrinkage: float


_PLAIN = _Blend(None, 0.0, 0.0)


def learn_metric(
    vectors: Matrix,
    tags: csr_array,
    words: csr_array,
    *,
    paper: bool = False,
    seed: int = 0,
    progress: Progress = quiet,
) -> LearnedMetric:
    """Learn from the unit vectors, 0/1 tags and visual word counts of tagged photos.

    With `paper`, the result is the paper's whitening, whether or not it helps.
    """
    require(len(vectors), "Training needs at least one tagged photo.")
    rng = np.random.default_rng(seed)
    seconds = dict.fromkeys(["lce", "prca", "validation"], 0.0)
    with timed(seconds, "validation"):
        held_out = HeldOut.choose(vectors, rng, progress)
    trained = np.setdiff1d(np.arange(len(vectors)), held_out.rows)
    can_validate = len(held_out.rows) >= _FEWEST_HELD_OUT

    with timed(seconds, "lce"):
        common = np.argsort(-tags[trained].sum(axis=0), kind="stable")[:_MAX_TAGS]
        lce = _find_chunklets(tags[trained][:, common], words[trained], paper, rng, progress)
        tag_distributions = np.zeros((lce.n_chunklets, tags.shape[1]), np.float32)
        tag_distributions[:, common] = lce.tag_distributions_

    candidates = [_PLAIN]
    with timed(seconds, "prca"):
        if paper:
            candidates.append(_whitening(vectors[trained], lce.memberships_, progress))
        elif can_validate:
            candidates += _blends(vectors[trained], lce.memberships_, progress)

    chosen, before, after = len(candidates) - 1, None, None
    if can_validate:
        with timed(seconds, "validation"):
            qualities = [
                held_out.validate(
                    vectors if transform is None else unit_rows(vectors @ transform),
                    tags,
                    _part(progress, index, len(candidates)),
                )
                for index, (transform, _, _) in enumerate(candidates)
            ]
        if not paper:
            chosen = _best(qualities, held_out)
        before, after = float(qualities[0].hits.mean()), float(qualities[chosen].hits.mean())

    return LearnedMetric(
        *candidates[chosen],
        held_out=held_out.rows,
        before=before,
        after=after,
        trained=trained,
        memberships=lce.memberships_.astype(np.float32),
        tag_distributions=tag_distributions,
        relations=lce.relations_.astype(np.float32),
        seconds=seconds,
    )


def chunklet_count(photos: int) -> int:
    """Return how many chunklets to look for among this many photos."""
    return min(math.ceil(photos / _PHOTOS_A_CHUNKLET), _MAX_CHUNKLETS)


def _find_chunklets(
    tags: csr_array, words: csr_array, paper: bool, rng: np.random.Generator, progress: Progress
) -> LCE:
    photos = tags.shape[0]
    if paper:
        lce = LCE(min(photos, _MAX_CHUNKLETS), tag_share=0, random_state=rng)
        return lce.fit(tags, words, progress)
    # A sample of each photo's words finds chunklets as good as all of them do, in half the time.
    sample = as_counts(words, "words")
    shares = _WORDS_A_PHOTO / np.maximum(sample.sum(axis=1), _WORDS_A_PHOTO)
    sample.data = rng.binomial(sample.data, np.repeat(shares, np.diff(sample.indptr)))
    return LCE(chunklet_count(photos), random_state=rng).fit(tags, sample, progress)


def _whitening(vectors: Matrix, memberships: Matrix, progress: Progress) -> _Blend:
    prca = PRCA(shrinkage=_PAPER_SHRINKAGE, weighted=False).fit(vectors, memberships, progress)
    return _Blend(prca.components_.T.astype(np.float32), 1.0, _PAPER_SHRINKAGE)


def _blends(vectors: Matrix, memberships: Matrix, progress: Progress) -> Iterator[_Blend]:
    """Yield roots of (1 − a)·I + a·AAᵀ, where A is pRCA's map, scaled to keep lengths near 1."""
    for index, shrinkage in enumerate(_SHRINKAGES):
        prca = PRCA(shrinkage=shrinkage)
        prca.fit(vectors, memberships, _part(progress, index, len(_SHRINKAGES)))
        gains, axes = np.linalg.eigh(prca.components_.T @ prca.components_)
        mean_square = np.square(vectors @ axes).mean(axis=0) @ gains
        if mean_square > 1e-12:
            for blend in _BLENDS:
                root = axes * np.sqrt(1 - blend + blend * np.maximum(gains, 0) / mean_square)
                # Rotated back to the original axes, the values are alike in size and round well.
                yield _Blend((root @ axes.T).astype(np.float32), blend, shrinkage)


def _best(qualities: list[Quality], held_out: HeldOut) -> int:
    """Return the candidate that tags best, of those that surely beat the first, else the first."""
    plain = qualities[0]

    def merit(index: int) -> float:
        gain = qualities[index].precision - plain.precision
        if gain.mean() <= _LEAST_GAIN * held_out.standard_error(gain):
            return 0
        return float(gain.mean())

    return max(range(len(qualities)), key=merit)


def _part(progress: Progress, index: int, parts: int) -> Progress:
    """Report one of several equal runs as its part of a single stage."""
    return lambda stage, done, total: progress(stage, index * total + done, parts * total)
