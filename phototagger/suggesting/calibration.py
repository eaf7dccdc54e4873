"""Fitting confidence on decided photos, each scored as if the library did not hold it."""

from typing import NamedTuple

import numpy as np

from phototagger.algorithms.confidence import fit_logistic, probability
from phototagger.algorithms.held_out import NEAR_DUPLICATE
from phototagger.algorithms.voting import WEIGHTED_VOTERS
from phototagger.core.arrays import Ints, Mask, Matrix, Vector, small_matrices
from phototagger.core.progress import Progress
from phototagger.snapshot.decisions import row
from phototagger.snapshot.model import Weights
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.voters import Voters
from phototagger.suggesting import evidence
from phototagger.suggesting.vote import weighted_vote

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
def held_out_cases(voters: Voters, photos: Ints, progress: Progress) -> Cases:
    """Score these decided photos, and the background, each without itself and its near copies."""
    rng, decisions = np.random.default_rng(0), voters.catalog.decisions
    # A review shows only the likeliest photos. The background stands for the rest.
    reviewed = 1 - voters.complete_examples / np.maximum(voters.examples, 1)
    reviewed[voters.examples == 0] = 0
    background = voters.background if reviewed.any() else photos[:0]
    chosen = np.union1d(
        stable_sample(photos, _MOST_PHOTOS), np.setdiff1d(background, voters.decided)
    )
    guesses = evidence.in_order(None)
    parts = [Cases(chosen[:0], np.empty((0, len(guesses))), np.empty(0, bool), np.empty(0))]
    for done, photo in enumerate(chosen.tolist()):
        progress("Fitting confidence", done, len(chosen))
        vector = voters.space.vector(photo)
        nearest, cosines = voters.space.nearest(vector, 2 * WEIGHTED_VOTERS, voters.eligible)
        others = nearest[(cosines < NEAR_DUPLICATE) & (nearest != photo)][:WEIGHTED_VOTERS]
        vote = weighted_vote(voters, photo, vector, others)
        _, terms = evidence.weigh(voters, vote)
        expected = probability(terms, guesses)
        right = np.zeros(len(reviewed), bool)
        right[row(decisions.yes, photo)] = True
        if decisions.complete[photo]:
            counts = np.ones(len(reviewed))
        else:
            # Nobody rejected a background photo, so it is a no only as far as that is likely.
            counts = reviewed * (photo in background) * (1 - expected) ** 2
            counts[right] = counts[row(decisions.no, photo)] = 1
        counts *= vote.examples > 0  # Leave out the tags that only this photo has.
        odds = np.clip(expected / _SAMPLED_BELOW, 0.02, 1)
        odds[right] = 1
        kept = np.flatnonzero((counts > 0) & (rng.random(len(odds)) < odds))
        parts.append(Cases(kept, terms[kept], right[kept], (counts / odds)[kept]))
    return Cases(*map(np.concatenate, zip(*parts, strict=True)))


def fitted_weights(cases: Cases) -> Weights | None:
    """Return the weights of the evidence, or None if there is too little to fit them."""
    if min(cases.right.sum(), (~cases.right).sum()) < _FEWEST_ANSWERS:
        return None
    prior, deviations = np.array([*evidence.priors().values()]).T
    fitted = fit_logistic(cases.terms, cases.right, cases.counts, prior, deviations)
    return dict(zip(evidence.priors(), fitted.tolist(), strict=True))
