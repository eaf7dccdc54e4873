"""A photo looks like what a tag's name says, as far as that name fits the tag's own photos."""

import numpy as np

from phototagger.core.arrays import Ints, Mask, Matrix, Vector
from phototagger.snapshot.decisions import row
from phototagger.snapshot.names import NameDirections
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.evidence.source import Evidence, Reason, Source
from phototagger.suggesting.vote import Question, Vote

_NEARBY, _LEAST_COSINE = 8, 0.3
_EXPECTED_FIT = 1.5  # How well a name fits its photos until they show otherwise, in deviations.


def name_fit(total: Vector, examples: Ints) -> Vector:
    """Return how well names fit their tags, from the sum of their scores over the examples."""
    fit: Vector = np.maximum((total + _EXPECTED_FIT) / (examples + 1), 0)
    return fit


def name_trust(fit: Vector) -> Vector:
    """Return a name's weight: 1 for "zebra", and near 0 for "Anna" or "portfolio"."""
    trust: Vector = np.minimum(fit / _EXPECTED_FIT, 1)
    return trust


def _weigh(voters: Voters, vote: Vote) -> Evidence:
    (axes, offsets), named, totals = voters.derived(_score_examples)
    photo, score = vote.question.photo, np.zeros(len(offsets))
    wanted = np.flatnonzero(vote.wanted & named)
    asked, found = voters.memory.get(_weigh, (None, None))
    if asked is not vote.question:  # Each basis asks the same.
        moves = vote.question.vector, _towards_nearest(voters, vote.question)
        found = np.array([axes @ each for each in moves])  # BLAS would copy them for one product.
        voters.memory[_weigh] = vote.question, found
    score[wanted] = found[0, wanted] - offsets[wanted]
    # What the voters share with the name is in the vote already.
    of_voters = np.zeros_like(score)
    for tags, nearest, weights, *_ in vote.branches:
        centre, theirs = weights @ voters.space.vectors(nearest), wanted[tags[wanted]]
        of_voters[theirs] = _products(axes, theirs, centre) - weights.sum() * offsets[theirs]
    nearby = np.zeros_like(score)
    if any(None in branch.ways for branch in vote.branches):
        nearby[wanted] = found[1, wanted]
    own, rest = row(voters.catalog.decisions.yes, photo), totals.copy()
    rest[own] -= score[own]
    count = voters.examples.copy()
    count[own] -= 1
    fit = name_fit(rest, count) * named
    trust = name_trust(fit)
    terms = {
        "name": trust * score,
        "name_on_voters": trust * of_voters,
        # These two give the score's log-likelihood ratio, if a tag's photos score `fit` on average.
        "name_by_fit": fit * score,
        "fit_squared": fit**2,
        "name_nearby": fit * nearby,
    }
    return Evidence(terms, trust * score > 1, lambda tag: Reason("by its name"))


def name_shifts(voters: Voters, tags: Ints, moves: Matrix) -> Matrix:
    """Return moves × tags: how the score of each name changes with a move, as far as it counts."""
    (axes, _), named, totals = voters.derived(_score_examples)
    trust = name_trust(name_fit(totals[tags], voters.examples[tags])) * named[tags]
    shifts: Matrix = moves @ axes[tags].T * trust
    return shifts


def _towards_nearest(voters: Voters, question: Question) -> Vector:
    """Return the move to the mean of a photo's nearest, which show the same with other noise."""
    space, others = voters.space, voters.derived(_sample)
    nearest, cosines = space.nearest(question.vector, _NEARBY, others[others != question.photo])
    alike = space.vectors(nearest[cosines > _LEAST_COSINE])
    move: Vector = (alike - question.vector).sum(axis=0) / max(len(alike), 1)
    return move


def _sample(voters: Voters) -> Ints:
    return stable_sample(voters.space.among(voters.catalog.photos.exists))


def _products(axes: Matrix, tags: Ints, vector: Vector) -> Vector:
    """Copying many rows would cost more than using them all."""
    products: Vector = axes[tags] @ vector if 3 * len(tags) < len(axes) else (axes @ vector)[tags]
    return products


def _score_examples(voters: Voters) -> tuple[NameDirections, Mask, Vector]:
    """Return each name's direction, whether it was read, and its total score on its own photos."""
    names = voters.catalog.vocabulary.wordings
    directions = voters.names.directions(names)
    named, means = np.asarray(directions.axes.any(axis=1)), np.zeros(len(names))
    for tag in np.flatnonzero(named).tolist():
        means[tag] = voters.names.mean_score(voters.space, names[tag], voters.carriers(tag))
    return directions, named, means * voters.examples


NAME = Source(
    {
        "name": (0.9, 0.4),
        "name_on_voters": (-0.7, 0.4),
        "name_by_fit": (0.2, 0.1),
        "fit_squared": (-0.2, 0.1),
        "name_nearby": (0.2, 0.15),
    },
    _weigh,
)
