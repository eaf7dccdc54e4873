"""Groups of faces, by average linkage on squared distances.

Between two groups that is the squared distance of their means plus both spreads, so a group needs
only those. Unlike linking near pairs, it does not chain from one person to the next. All pairs of
300,000 faces would take too long, so groups are merged within blocks, which are cut anew each pass.
"""

from collections.abc import Iterator

import numpy as np

from phototagger.algorithms.faces import squared_lengths
from phototagger.core.arrays import Ints, Mask, Matrix, Vector
from phototagger.core.progress import Progress, quiet

_REACH = 0.47**2
_A_BLOCK, _PASSES = 2000, 8
_STAGE = "Grouping faces"


def group(vectors: Matrix, progress: Progress = quiet) -> Ints:
    """Return the number of each face's group."""
    rng, labels = np.random.default_rng(0), np.arange(len(vectors))
    means, spreads = vectors.copy(), np.zeros(len(vectors), np.float32)
    sizes = np.ones(len(vectors))
    for done in range(_PASSES):
        into, is_last = np.arange(len(means)), len(means) <= _A_BLOCK
        for block in _blocks(means, np.arange(len(means)), rng):
            progress(_STAGE, done, _PASSES)
            _merge(means, spreads, sizes, block, into)
        while (into != into[into]).any():
            into = into[into]
        kept, numbers = np.unique(into, return_inverse=True)
        means, spreads, sizes, labels = means[kept], spreads[kept], sizes[kept], numbers[labels]
        if is_last:
            break
    return labels


def halves(vectors: Matrix, rng: np.random.Generator | None = None) -> Mask:
    """Cut two or more faces in two by 2-means, starting from the widest pair or a random one."""
    if rng:
        ends = vectors[rng.choice(len(vectors), 2, replace=False)]
    else:
        far = vectors[squared_lengths(vectors - vectors.mean(axis=0)).argmax()]
        ends = np.array([far, vectors[squared_lengths(vectors - far).argmax()]])
    for _ in range(4):
        side: Mask = vectors @ (axis := ends[0] - ends[1]) > ends.mean(axis=0) @ axis
        if side.all() or not side.any():  # They are all the same.
            return np.arange(len(vectors)) % 2 > 0
        weights = np.array([side / side.sum(), ~side / (~side).sum()], np.float32)
        ends = weights @ vectors
    return side


def _blocks(means: Matrix, chosen: Ints, rng: np.random.Generator) -> Iterator[Ints]:
    if len(chosen) <= _A_BLOCK:
        yield chosen
        return
    side = halves(means[chosen], rng)
    for part in side, ~side:
        yield from _blocks(means, chosen[part], rng)


def _merge(means: Matrix, spreads: Vector, sizes: Vector, open_: Ints, into: Ints) -> None:
    """Merge groups that are each other's nearest, in place, until none is within reach."""
    while len(open_) > 1:
        centres = means[open_]
        own = squared_lengths(centres) + spreads[open_]
        apart = centres @ (-2 * centres.T)
        apart += own
        np.fill_diagonal(apart, np.inf)
        nearest, places = apart.argmin(axis=1), np.arange(len(open_))
        gaps = apart[places, nearest] + own
        # Merging others never brings a group nearer than the nearer of them was.
        in_reach = gaps < _REACH
        if not in_reach.any():
            return
        first = in_reach & (nearest[nearest] == places) & (places < nearest)
        if not first.any():  # Rounding has broken a tie both ways.
            first[gaps.argmin()] = True
        kept, gone = open_[first], open_[nearest[first]]
        share = sizes[gone] / (sizes[kept] + sizes[gone])
        step = means[gone] - means[kept]
        spreads[kept] += share * (
            spreads[gone] - spreads[kept] + (1 - share) * squared_lengths(step)
        )
        means[kept] += share[:, None] * step
        sizes[kept] += sizes[gone]
        into[gone], in_reach[nearest[first]] = kept, False
        open_ = open_[in_reach]
