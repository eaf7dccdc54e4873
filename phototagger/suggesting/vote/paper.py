"""The vote of Wu et al., which goes by looks alone."""

import numpy as np

from phototagger.algorithms.nearest import largest
from phototagger.algorithms.voting import PAPER_VOTERS, paper_vote
from phototagger.finding.neighbours import Reorder, reranked
from phototagger.snapshot.decisions import dense_columns
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.vote import BranchVote, Question, Vote


def vote_as_paper(
    voters: Voters, question: Question, k: int | None = None, reorder: Reorder | None = None
) -> Vote:
    """Take the paper's vote, as a share of the most that it can give."""
    space, yes = voters.space, voters.catalog.decisions.yes
    among = voters.tagged[voters.tagged != question.photo]
    cosines = space.products(question.vector, among)
    ranked = reranked(space, question.vector, among, cosines, reorder)[0] if reorder else cosines
    best = largest(ranked, k or PAPER_VOTERS)
    nearest, cosines = among[best], cosines[best]
    backed = np.unique(yes[nearest].indices)
    votes, weights = dense_columns(yes[nearest], backed), 2 + cosines
    shares = np.zeros(voters.catalog.vocabulary.size)
    shares[backed] = paper_vote(cosines, votes) / max(len(nearest), 1)
    whole = BranchVote(
        shares > 0, nearest, weights, backed, votes * weights[:, None], {None: weights}, weights > 0
    )
    return Vote(question, shares > 0, [whole], shares, voters.examples, shares * np.nan)
