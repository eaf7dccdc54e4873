"""A tag's confidence: what each basis says of it, weighted by how well that explains the tag."""

from typing import NamedTuple

import numpy as np

from phototagger.algorithms.confidence import probability
from phototagger.core.arrays import Matrix, Vector
from phototagger.finding.neighbours import Reorder
from phototagger.snapshot.model import Weights
from phototagger.snapshot.voters import Voters
from phototagger.suggesting import evidence
from phototagger.suggesting.bases import tag_bases
from phototagger.suggesting.evidence import BASES, WAYS
from phototagger.suggesting.evidence.source import Evidence
from phototagger.suggesting.vote import Question, Vote
from phototagger.suggesting.vote.poll import Poll


class Verdict(NamedTuple):
    """What one basis says of one photo. Arrays are indexed by tag id."""

    basis: str
    shares: Vector
    """Its share of each tag: 0 where the photo lies too far from the tag's examples."""
    vote: Vote
    evidence: list[Evidence]
    terms: Matrix

    def confidence(self, weights: Weights | None, offsets: Vector) -> Vector:
        """Return its part of each tag's confidence."""
        chances = probability(self.terms, evidence.in_order(weights, self.basis), offsets)
        return self.shares * chances


def verdicts(
    voters: Voters,
    question: Question,
    k: int | None = None,
    reorder: Reorder | None = None,
    held_out: bool = False,
) -> list[Verdict]:
    bases, poll = voters.derived(tag_bases), Poll(voters, question, WAYS, k, reorder, held_out)
    found = []
    for name, shares, reaches in zip(
        BASES, bases.without(question.hidden).T, bases.reaches.T, strict=True
    ):
        if shares.any():
            vote = poll.vote(BASES[name], shares > 0)
            in_reach = np.where(vote.gaps > reaches, 0, shares)
            found.append(Verdict(name, in_reach, vote, *evidence.weigh(voters, vote)))
    return found
