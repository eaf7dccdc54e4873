"""Fitting confidence, on photos that the jury judges as if it had never seen them."""

from typing import NamedTuple

import numpy as np

from phototagger.algorithms.confidence import UNFITTED, fit_confidence, probability
from phototagger.algorithms.held_out import NEAR_DUPLICATE
from phototagger.algorithms.voting import WEIGHTED_VOTERS
from phototagger.core.arrays import Ints, Mask, Matrix, Vector, small_matrices
from phototagger.core.progress import Progress
from phototagger.snapshot.decisions import row
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.voters import Vote, Voters

_MOST_PHOTOS = 3000
_FEWEST_ANSWERS = 20
_SAMPLED_BELOW = 0.02  # Nearly all tags are plainly wrong for a photo: a sample of those will do.


class Cases(NamedTuple):
    """Tags whose truth is known, one a row."""

    tags: Ints
    terms: Matrix
    right: Mask
    counts: Vector
    """How many such cases each row stands for."""


@small_matrices()
def held_out_cases(jury: Voters, photos: Ints, progress: Progress) -> Cases:
    """Judge these decided photos, and the background, each without itself and its near copies."""
    rng, decisions = np.random.default_rng(0), jury.catalog.decisions
    # A review shows only the likeliest photos. What happens to the rest, background must tell.
    reviewed = 1 - jury.whole_examples / np.maximum(jury.examples, 1)
    reviewed[jury.examples == 0] = 0
    background = jury.background if reviewed.any() else photos[:0]
    chosen = np.union1d(stable_sample(photos, _MOST_PHOTOS), np.setdiff1d(background, jury.decided))
    parts = [Cases(chosen[:0], np.empty((0, len(UNFITTED))), np.empty(0, bool), np.empty(0))]
    for done, photo in enumerate(chosen.tolist()):
        progress("Fitting confidence", done, len(chosen))
        hearing = hear_blind(jury, photo)
        expected = probability(hearing.terms, UNFITTED)
        right = np.zeros(len(reviewed), bool)
        right[row(decisions.yes, photo)] = True
        if decisions.complete[photo]:
            counts = np.ones(len(reviewed))
        else:
            # Nobody said no to a bystander: it counts as one only as far as that is likely.
            counts = reviewed * (photo in background) * (1 - expected) ** 2
            counts[right] = counts[row(decisions.no, photo)] = 1
        counts *= hearing.examples > 0  # A tag that only this photo has would give itself away.
        odds = np.clip(expected / _SAMPLED_BELOW, 0.02, 1)
        odds[right] = 1
        kept = np.flatnonzero((counts > 0) & (rng.random(len(odds)) < odds))
        parts.append(Cases(kept, hearing.terms[kept], right[kept], (counts / odds)[kept]))
    return Cases(*map(np.concatenate, zip(*parts, strict=True)))


def hear_blind(jury: Voters, photo: int) -> Vote:
    query = jury.space.vector(photo)
    nearest, cosines = jury.space.nearest(query, 2 * WEIGHTED_VOTERS, jury.eligible)
    voters = nearest[(cosines < NEAR_DUPLICATE) & (nearest != photo)][:WEIGHTED_VOTERS]
    return jury.hear(query, photo, voters)


def fitted_confidence(cases: Cases) -> Vector | None:
    """Return the weights of the evidence, or None if there is too little to fit them."""
    if min(cases.right.sum(), (~cases.right).sum()) < _FEWEST_ANSWERS:
        return None
    return fit_confidence(cases.terms, cases.right, cases.counts)
