"""The vote of a photo's nearest voters: what is asked, and what comes of it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from phototagger.algorithms.nearest import largest
from phototagger.core.arrays import Ints, Mask, Matrix, Vector
from phototagger.snapshot.contexts import Context
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.vote.nearness import Nearness


class Question(NamedTuple):
    """A photo whose tags are sought."""

    photo: int
    """0 for a photo from outside the library."""
    vector: Vector
    context: Context
    hidden: Ints
    """The photos whose tags must not be used: itself, and in training also its day or its trip."""
    faces: Matrix | None = None
    """The vectors of the faces in a photo from outside the library."""

    @classmethod
    def about(cls, voters: Voters, photo: int) -> "Question":
        context = voters.catalog.photos.contexts.all.take([photo])
        return cls(photo, voters.space.vector(photo), context, np.array([photo]))


class BranchVote(NamedTuple):
    tags: Mask
    nearest: Ints
    weights: Vector
    """Each voter's weight for a tag that none of them has decided."""
    backed: Ints
    """The tags that some voter has, in order."""
    says: Matrix
    """Voters × those tags: the weight of each yes."""
    ways: dict[Nearness | None, Vector]
    """Each voter's similarity to the photo, by its parts. None is looks."""
    whole: Mask
    """The voters whose lack of a tag counts as a no."""
    elsewhere: Callable[[Ints, Matrix, Ints], Matrix] | None = None
    """Given other photos, their vectors and some tags, returns the same voters' vote on those."""


class Vote(NamedTuple):
    """Arrays over tags are indexed by id. The tags of hidden photos are not counted."""

    question: Question
    wanted: Mask
    """The tags that it was taken for. What it says of others is not used."""
    branches: list[BranchVote]
    shares: Vector
    examples: Ints
    """How many photos have each tag."""
    gaps: Vector
    """How far each tag's nearest voter is, in the way that bounds the basis. NaN if unknown."""

    def backers(self, tag: int) -> tuple[Ints, dict[Nearness | None, float]]:
        """Return the voters that have a tag, weightiest first, and the pull of each way."""
        for each in self.branches:
            if each.tags[tag]:
                says = each.says[:, each.backed == tag].sum(axis=1)
                backing = np.flatnonzero(says)
                pulls = {way: float(says.clip(0) @ near) for way, near in each.ways.items()}
                return each.nearest[backing[largest(says[backing], len(backing))]], pulls
        return np.empty(0, int), {}
