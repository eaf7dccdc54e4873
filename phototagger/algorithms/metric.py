"""Training from end to end: LCE, then pRCA, then as much of the result as is shown to help."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from phototagger.algorithms.checks import require
from phototagger.algorithms.held_out import HeldOut, Quality, is_gain, unit_tags
from phototagger.algorithms.lce import LCE
from phototagger.algorithms.prca import PRCA, summed_products
from phototagger.core.arrays import Ints, Matrix, small_matrices, unit_rows
from phototagger.core.progress import Progress, quiet, timed
from phototagger.core.workers.threads import in_blocks

_MAX_CHUNKLETS = 500
_PHOTOS_A_CHUNKLET = 10
_MAX_TAGS = 2000
_SHRINKAGES = (0.1, 0.5, 2.5)
_BLENDS = (0.5, 0.8)  # More would lose the detail that tells a photo's rarer tags.
_PAPER_SHRINKAGE = 1e-4  # Just enough to invert the scatter of fewer photos than dimensions.
_FEWEST_HELD_OUT = 10
_LEAST_GAIN, _LEAST_GAIN_IN_VOTE = 2.5, 2  # In standard errors.
_MOST_TRIED = 4
_BLOCK = 2500


@dataclass(frozen=True)
class LearnedMetric:
    """The outcome of training. Rows are those of the vectors that it was given."""

    transform: Matrix | None
    """Search by `unit_rows(vectors @ transform)`. None means that the plain metric won."""
    blend: float
    """The learned metric's share beside the plain one."""
    held_out: Ints
    """The rows that the transform was not fitted to."""
    before: float | None
    """Held-out P@1 of the weighted vote under the plain metric; None with too few photos."""
    after: float | None
    trained: Ints
    """All other rows."""
    memberships: Matrix
    """Trained photos × chunklets."""
    relations: Matrix
    """Chunklets × chunklets."""
    seconds: dict[str, float]
    """How long each stage took."""


@dataclass(frozen=True, eq=False)
class _Blend:
    transform: Matrix | None
    blend: float

    def place(self, vectors: Matrix) -> Matrix:
        if (transform := self.transform) is None:
            return vectors
        placed = in_blocks(lambda rows: unit_rows(vectors[rows] @ transform), len(vectors), _BLOCK)
        return np.concatenate([*placed])


_PLAIN = _Blend(None, 0.0)


@small_matrices()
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

    chosen, blends, before, after = _PLAIN, [], None, None
    with timed(seconds, "prca"):
        if paper:
            chosen = _whitening(vectors[trained], lce.memberships_, progress)
        elif can_validate:
            blends = [*_blends(vectors[trained], tags[trained], lce.memberships_, progress)]

    @cache
    def vote(blend: _Blend) -> Quality:
        return held_out.validate(blend.place(vectors), tags, progress)

    if can_validate:
        with timed(seconds, "validation"):
            for blend in _surely_better(blends, vectors, tags, held_out, progress):
                gains = vote(blend).precision - vote(_PLAIN).precision
                if is_gain(gains, held_out.shots, _LEAST_GAIN_IN_VOTE):
                    chosen = blend
                    break
            before, after = (float(vote(each).hits.mean()) for each in (_PLAIN, chosen))

    return LearnedMetric(
        chosen.transform,
        chosen.blend,
        held_out=held_out.rows,
        before=before,
        after=after,
        trained=trained,
        memberships=lce.memberships_.astype(np.float32),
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
    return LCE(chunklet_count(photos), random_state=rng).fit(tags, words, progress)


def _whitening(vectors: Matrix, memberships: Matrix, progress: Progress) -> _Blend:
    prca = PRCA(shrinkage=_PAPER_SHRINKAGE, weighted=False).fit(vectors, memberships, progress)
    return _Blend(prca.components_.T.astype(np.float32), 1.0)


def _blends(
    vectors: Matrix, tags: csr_array, memberships: Matrix, progress: Progress
) -> Iterator[_Blend]:
    """Yield roots of (1 − a)·I + a·AAᵀ, where A is the learned map, scaled to keep lengths near 1.

    pRCA tells how photos vary within chunklets, which A whitens. It then keeps each whitened
    direction as far as that goes with the tags.
    """
    prca = PRCA(shrinkage=_SHRINKAGES[0]).fit(vectors, memberships, progress)
    centred = vectors - (mean := vectors.mean(axis=0))
    total, with_tags = summed_products(centred, centred), unit_tags(tags).T @ centred
    moments, tag_scatter = total / len(vectors) + np.outer(mean, mean), with_tags.T @ with_tags
    unit = np.eye(len(total)) * np.trace(total) / len(total)
    # Chunklets are fitted to these very photos, so alone they would make the noise seem too small.
    noise = (np.linalg.inv(prca.metric_) - prca.shrinkage * unit + total) / 2

    def blended(shrinkage: float) -> Iterator[_Blend]:
        whitening = np.linalg.inv(np.linalg.cholesky(noise + shrinkage * unit))
        strengths, directions = np.linalg.eigh(whitening @ tag_scatter @ whitening.T)
        learned = whitening.T @ directions * np.maximum(strengths, 0) ** 0.25
        gains, axes = np.linalg.eigh(square := learned @ learned.T)
        if (mean_square := np.vdot(square, moments)) > 1e-12:
            for blend in _BLENDS:
                root = axes * np.sqrt(1 - blend + blend * np.maximum(gains, 0) / mean_square)
                # Rotated back to the original axes, the values are alike in size and round well.
                yield _Blend((root @ axes.T).astype(np.float32), blend)

    count = len(_SHRINKAGES) if unit.any() else 0
    for blends in in_blocks(lambda at: [*blended(_SHRINKAGES[at.start])], count, 1):
        yield from blends


def _surely_better(
    blends: list[_Blend], vectors: Matrix, tags: csr_array, held_out: HeldOut, progress: Progress
) -> list[_Blend]:
    """Return the blends under which neighbours' tags surely agree more, best first."""
    plain, gains = held_out.agreement(vectors, tags), {}
    for done, blend in enumerate(blends):
        progress("Comparing metrics", done, len(blends))
        gain = held_out.agreement(blend.place(vectors), tags) - plain
        if is_gain(gain, held_out.shots, _LEAST_GAIN):
            gains[blend] = gain.mean()
    return sorted(gains, key=lambda blend: -gains[blend])[:_MOST_TRIED]
