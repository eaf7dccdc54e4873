"""How far other photos' tags agree with one photo's, where either may not be tagged yet.

This is the local, non-linear part of the metric: a photo's voters also vote on its neighbours.
"""

import numpy as np

from phototagger.algorithms.nearest import largest
from phototagger.core.arrays import Ints, Mask, Matrix, Vector
from phototagger.finding.neighbours import Agreement, Target
from phototagger.snapshot.decisions import dense_columns, row, with_any
from phototagger.snapshot.index import Index
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.evidence import BASES, WAYS
from phototagger.suggesting.evidence.name import name_shifts
from phototagger.suggesting.suggester import Suggester, TagScores, suggester_for
from phototagger.suggesting.vote import Question

_SHARE_UNDER_HEADING = 0.85
_MOST_TAGS, _PLAUSIBLE, _LIKELY = 32, 0.01, 0.5
_ALIKE, _NEAR = 500, 100  # How many photos' tags are predicted: by looks, and in each other way.
# Log-odds for each log-unit of the vote, and for each standard deviation of a name's score.
_BY_VOTE, _BY_BOUND_VOTE, _BY_NAME = 1.7, 4, 1.1


def agreement(
    index: Index, learned: bool, under: str | None, target: Target, others: Ints, looks: Vector
) -> Agreement | None:
    """Return the agreement in the tags `under` one, or in all if training found that to help."""
    model = index.model()
    if not (share := _SHARE_UNDER_HEADING if under else learned and model and model.tag_share):
        return None
    suggester = suggester_for(index, learned=learned)
    vocabulary, counted = (
        suggester.voters.catalog.vocabulary,
        suggester.voters.catalog.decisions.offered,
    )
    if under:
        counted = counted & with_any(vocabulary.lineage, [vocabulary.require(under)])
    question = Question(target.id, target.vector, target.context, np.array([target.id]))
    return Agreement(share, *expected_cosines(suggester, question, counted, others, looks))


def expected_cosines(
    suggester: Suggester, question: Question, counted: Mask, others: Ints, looks: Vector
) -> tuple[Vector, Ints]:
    """Return the cosine between its tags and each other photo's, and its likely tags.

    A tag that is not known counts by its chance. `looks` has the cosines of the vectors.
    """
    voters, scores = suggester.voters, suggester.score(question)
    decisions = voters.catalog.decisions
    carried, every = decisions.carried, np.arange(len(counted))
    own = scores.confidence * _is_open(voters, np.array([question.photo]), every)[0]
    own[given := row(carried, question.photo)] = 1
    own *= counted
    # Tags that it lacks may be likely on its neighbours, and make those less like it.
    about = np.maximum(own, scores.confidence * counted)
    tags = np.sort(largest(about, min(_MOST_TAGS + len(given), int((about > _PLAUSIBLE).sum()))))
    weights = np.zeros(len(own), np.float32)
    weights[tags] = own[tags] / np.sqrt(max(own.sum(), 1))
    is_all = counted is decisions.offered
    products = (weights[tags] @ decisions.carriers[tags])[others]
    sizes = (decisions.offered_on if is_all else carried @ counted.astype(np.float32))[others]

    near = _near(voters, question, others, looks)
    is_open = _is_open(voters, others[near], tags)
    near, is_open = near[is_open.any(axis=1)], is_open[is_open.any(axis=1)]
    chances = _chances(voters, question, scores, others[near], tags) * is_open
    products[near] += chances @ weights[tags]
    sizes[near] += chances.sum(axis=1)
    return products / np.sqrt(np.maximum(sizes, 1)), tags[own[tags] >= _LIKELY]


def _near(voters: Voters, question: Question, others: Ints, looks: Vector) -> Ints:
    """Return the places of the photos that are near enough, in any way, to be voted on."""
    found = [largest(looks, _ALIKE)]
    for way in WAYS:
        if way.least_reach and way.knows(question.context).all():
            apart = way.distances(question.context, voters.catalog.photos.contexts.all)[0][others]
            close = np.flatnonzero(apart <= way.least_reach)
            found.append(close[largest(looks[close], _NEAR)])
    return np.unique(np.concatenate(found))


def _is_open(voters: Voters, photos: Ints, tags: Ints) -> Mask:
    """Return photos × tags: where a tag is undecided, and the photo has none in its branch."""
    decisions = voters.catalog.decisions
    heads, branch = np.unique(voters.catalog.vocabulary.branch[tags], return_inverse=True)
    settled = dense_columns(decisions.covered[photos], heads)[:, branch]
    for decided in decisions.carried, decisions.no:
        settled |= dense_columns(decided[photos], tags)
    return ~settled


def _chances(
    voters: Voters, question: Question, scores: TagScores, photos: Ints, tags: Ints
) -> Matrix:
    """Return photos × tags: the photo's own odds, moved as far as the vote and the name move."""
    vectors, confidence = voters.space.vectors(photos), scores.confidence[tags].clip(1e-4, 0.99)
    odds = np.tile(np.log(confidence / (1 - confidence)), (len(photos), 1))
    by_name = _BY_NAME * name_shifts(voters, tags, vectors - question.vector)
    leading = np.argmax([each.shares[tags] for each in scores.verdicts], axis=0)
    for at, (basis, _, vote, *_) in enumerate(scores.verdicts):
        for branch in vote.branches:
            if branch.elsewhere and (theirs := (leading == at) & branch.tags[tags]).any():
                there = branch.elsewhere(photos, vectors, tags[theirs]).clip(0) + 0.02
                gain = np.log(there / (vote.shares[tags[theirs]].clip(0) + 0.02))
                bound = BASES[basis].bound
                odds[:, theirs] += (
                    _BY_BOUND_VOTE * gain if bound else _BY_VOTE * gain + by_name[:, theirs]
                )
    chances: Matrix = 1 / (1 + np.exp(-odds))
    return chances
