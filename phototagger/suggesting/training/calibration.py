"""Fitting confidence on decided photos, each scored without itself, its day or its whole trip."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phototagger.algorithms.confidence import fit_mixture, fit_offsets, probability
from phototagger.algorithms.context import DAY
from phototagger.core.arrays import Ints, Mask, Matrix, Vector, small_matrices
from phototagger.core.progress import Progress
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import row, with_any
from phototagger.snapshot.model import CLAIM, Weights
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.voters import Voters
from phototagger.suggesting import evidence
from phototagger.suggesting.evidence import BASES
from phototagger.suggesting.mixture import verdicts
from phototagger.suggesting.training.asking import answers
from phototagger.suggesting.vote import Question

_MOST_PHOTOS = (
    1000  # On Corel, three times as many lower the log-loss on other photos by only 0.3%.
)
_FEWEST_ANSWERS = 20
_SAMPLED_BELOW = 0.02  # Nearly all tags are plainly wrong for a photo: a sample of those will do.
_PRESUMED = 0.05  # The weight of a photo that nobody rejected, and that may well deserve the tag.
_UNMEASURED = 0.05  # The share of guesses that may be of a kind that was not measured.
_TRIP = 7 * DAY  # To either side.


class Cases(NamedTuple):
    """Tags whose truth is known or likely, one a row."""

    tags: Ints
    shares: Matrix
    """Cases × `BASES`."""
    terms: Matrix
    """Cases × `BASES` × terms."""
    right: Mask
    counts: Vector
    """How many such cases each row stands for."""
    decided: Mask
    """False where a tag is only presumed to be wrong."""
    same_day: Mask
    """Whether another photo of that day was tagged in the same branch."""

    def confidence(self, weights: Weights | None) -> Vector:
        """Without the tags' own offsets, which were fitted to these very cases."""
        parts = [
            self.shares[:, at] * probability(self.terms[:, at], evidence.in_order(weights, basis))
            for at, basis in enumerate(BASES)
        ]
        total: Vector = np.sum(parts, axis=0)
        return total


@small_matrices()
def held_out_cases(voters: Voters, photos: Ints, progress: Progress) -> Cases:
    """Score these decided photos, and a sample of the others."""
    decisions, branch = voters.catalog.decisions, voters.catalog.vocabulary.branch
    # A review shows only the likeliest photos. The background stands for the rest.
    reviewed = _PRESUMED * voters.reviewed
    backgrounds = {head: voters.branch(head).background for head in np.unique(branch[reviewed > 0])}
    undecided = np.setdiff1d(np.concatenate([photos[:0], *backgrounds.values()]), voters.decided)
    chosen = np.union1d(stable_sample(photos, _MOST_PHOTOS), stable_sample(undecided, 600))

    def cases_of(own: Voters, turn: int) -> Cases:
        photo, parts = int(chosen[turn]), []
        rng = np.random.default_rng(photo)
        complete = np.isin(branch, branch[row(decisions.whole, photo)])
        sampled = np.isin(branch, [head for head in backgrounds if photo in backgrounds[head]])
        questions = [*_questions(own, photo)]
        if len(chosen) >= _MOST_PHOTOS:  # So many need only one kind of question each.
            questions = [questions[turn % len(questions)]]
        for question in questions:
            cases, examples = _ask(own, question)
            cases.right[row(decisions.yes, photo)] = True
            cases.decided[:] = complete | cases.right
            cases.decided[row(decisions.no, photo)] = True
            expected = cases.confidence(None)
            # Nobody rejected a background photo, so it is a no only as far as that is likely.
            counts = np.where(cases.decided, 1, reviewed * sampled * (1 - expected) ** 2)
            counts *= (examples > 0) & ~decisions.headings
            odds = np.where(cases.right, 1, np.clip(expected / _SAMPLED_BELOW, 0.02, 1))
            kept = (counts > 0) & (rng.random(len(odds)) < odds)
            cases.counts[:] = counts / odds / len(questions)
            parts.append(Cases._make(each[kept] for each in cases))
        return _joined(parts)

    return _joined(answers(voters, cases_of, range(len(chosen)), "Fitting confidence", progress))


def _joined(parts: Iterable[Cases]) -> Cases:
    return Cases(*map(np.concatenate, zip(_unanswered(0), *parts, strict=True)))


def _questions(voters: Voters, photo: int) -> Iterator[Question]:
    """Ask about a photo without its own tags, then without its day's, then without its trip's."""
    yield (question := Question.about(voters, photo))
    contexts = voters.catalog.photos.contexts
    if not np.isnan(time := question.context.time[0]):
        same_day = voters.derived(_days) == contexts.days[photo]
        for hidden in same_day, abs(voters.contexts.time - time) <= _TRIP:
            yield question._replace(hidden=voters.eligible[hidden])


def _ask(voters: Voters, question: Question) -> tuple[Cases, Ints]:
    """Return a case for every tag, and how many examples each had left."""
    catalog, found = voters.catalog, verdicts(voters, question, held_out=True)
    cases, days = _unanswered(catalog.vocabulary.size), catalog.photos.contexts.days
    for each in found:
        at = [*BASES].index(each.basis)
        cases.shares[:, at], cases.terms[:, at] = each.shares, each.terms
    others = voters.eligible[voters.derived(_days) == days[question.photo]]
    heads = catalog.decisions.covered[np.setdiff1d(others, question.hidden)].indices
    cases.same_day[:] = np.isin(catalog.vocabulary.branch, heads)
    return cases, found[0].vote.examples


def _days(voters: Voters) -> Vector:
    return voters.catalog.photos.contexts.days[voters.eligible]


def _unanswered(tags: int) -> Cases:
    right, decided, same_day = np.zeros((3, tags), bool)
    terms = np.zeros((tags, len(BASES), len(evidence.priors())), np.float32)
    shares = np.zeros((tags, len(BASES)))
    return Cases(np.arange(tags), shares, terms, right, np.zeros(tags), decided, same_day)


def fitted_weights(cases: Cases) -> Weights | None:
    """Return the weights of the bases that have enough cases, or None if none has."""
    if min(cases.right.sum(), (~cases.right).sum()) < _FEWEST_ANSWERS:
        return None
    priors = np.array([evidence.in_order(None, basis) for basis in BASES])
    deviations = np.array([deviation for _, deviation in evidence.priors().values()])
    fitted = fit_mixture(cases.shares, cases.terms, cases.right, cases.counts, priors, deviations)
    yeses = cases.right @ (cases.shares > 0).astype(int)
    shared = {
        name: weight
        for basis, weights, count in zip(BASES, fitted.tolist(), yeses, strict=True)
        for name, weight in zip(evidence.weight_names(basis), weights, strict=True)
        if count >= _FEWEST_ANSWERS
    }
    # People apply some tags more faithfully than others.
    offsets = fit_offsets(cases.tags, cases.confidence(shared), cases.right, cases.counts)
    return shared | evidence.named_offsets(offsets) if shared else None


def claims(voters: Voters, cases: Cases, weights: Weights | None) -> NDArray[Any]:
    """Return the held-out suggestions that were likely, for quoting their precision later."""
    confidence, branch = cases.confidence(weights), voters.catalog.vocabulary.branch
    outcome = cases.right, cases.decided, cases.counts
    columns = [branch[cases.tags], cases.same_day, confidence, *outcome]
    return np.rec.fromarrays(columns, CLAIM)[confidence >= 0.5]


def like_precision(
    catalog: Catalog, claims: NDArray[Any] | None, head: int, photos: Ints, threshold: float
) -> float | None:
    """Return how often held-out suggestions were right that are like those for these photos.

    They are in the same branch, as confident, and as often on a day that has tagged photos.
    """
    if claims is None:
        return None
    days, tagged = catalog.photos.contexts.days, with_any(catalog.decisions.covered, [head])
    same_day = np.isin(days[photos], days[np.flatnonzero(tagged)])
    claims = claims[(claims["head"] == head) & (claims["confidence"] >= threshold)]
    precisions, shares = [], []
    for kind in True, False:
        like = claims[claims["same_day"] == kind]
        if like["decided"].sum() >= _FEWEST_ANSWERS:
            precisions.append(np.average(like["right"], weights=like["count"]))
            shares.append(np.mean(same_day == kind))
    return float(np.average(precisions, weights=shares)) if sum(shares) > 1 - _UNMEASURED else None
