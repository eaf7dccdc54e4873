"""Photos that look alike have the same tags. The vote may mix in other kinds of nearness."""

from functools import partial

import numpy as np

from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.snapshot.decisions import column_counts
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.evidence.source import Evidence, Reason, Source
from phototagger.suggesting.vote import Vote

_USUAL = 10
_PRIOR_UNTAGGED = 30  # Added to the tagged photos, so that a few cannot make a tag seem universal.


def _weigh(voters: Voters, vote: Vote) -> Evidence:
    catalog, hidden = voters.catalog, vote.question.hidden
    whole = voters.whole_examples - column_counts(catalog.decisions.whole, hidden)
    rate = np.maximum(
        vote.examples / max(len(voters.space.ids), 1),
        np.minimum((whole + 0.5) / (voters.derived(_covered) + _PRIOR_UNTAGGED), 1),
    )
    share, supported = np.clip(vote.shares, 0, 1), np.zeros(len(rate), bool)
    closest = np.zeros(len(rate))
    for branch in vote.branches:
        supported[branch.backed] = True
        if [*branch.ways] == [None] and len(branch.nearest):  # With context, it overrates bursts.
            closest[branch.tags], closest[branch.backed] = _lead(branch.ways[None], branch.says)
    terms = {
        "intercept": np.ones_like(share),
        "vote": share,
        "vote_cubed": share**3,
        "log_vote": np.log(share + 0.02),
        "log_rate": np.log(rate),
        "closest": closest,
        # A review leaves many true photos in the background, where they vote against the tag.
        "reviewed_vote": share * voters.reviewed,
    }
    return Evidence(terms, supported, partial(reason, voters, vote))


def _lead(similar: Vector, says: Matrix) -> tuple[float, Vector]:
    """Return by how much the farthest voter, and each tag's nearest, lead the usual near voter.

    The vote is a sum, so it does not show whether one example is very like the photo.
    """
    cosines = np.log(similar) / 2
    best = np.sort(cosines)[-_USUAL:]
    leads = cosines - (best[0] + best[-1]) / 2
    return leads.min(), np.where(says != 0, leads[:, None], leads.min()).max(axis=0)


def reason(voters: Voters, vote: Vote, tag: int) -> Reason:
    """Name the kind of nearness that did most for a tag, with the voters that have it."""
    backers, pulls = vote.backers(tag)
    if pulls.pop(None, 0) >= max(pulls.values(), default=0):
        return Reason("looks like", backers.tolist())
    # The ways come in the order of how much they tell, and a folder always pulls hardest.
    way = next(way for way in pulls if way and pulls[way] >= max(pulls.values()) / 2)
    own, contexts = vote.question.context, voters.catalog.photos.contexts.all
    closest = backers[way.distances(own, contexts.take(backers))[0].argsort(kind="stable")]
    return Reason(way.words(own, contexts.take(closest[:1])), closest.tolist())


def _covered(voters: Voters) -> Ints:
    """Count, for each tag, the photos that were tagged in its branch."""
    return voters.count("covered")[voters.catalog.vocabulary.branch]


LOOKS = Source(
    {
        "intercept": (0.6, 1.5),  # Of the whole fit, and here because every library has looks.
        "vote": (3.0, 1.5),
        "vote_cubed": (0.0, 1.5),
        "log_vote": (1.2, 0.5),
        "log_rate": (0.4, 0.3),
        "closest": (0.0, 2.0),
        "reviewed_vote": (3.0, 0.5),
    },
    _weigh,
)
