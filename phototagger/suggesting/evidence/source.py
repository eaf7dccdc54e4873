"""What a source of evidence provides."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from phototagger.core.arrays import Mask, Vector
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.vote import Vote


class Reason(NamedTuple):
    words: str
    """With photos, it leads up to them: "200 m from"."""
    photos: Sequence[int] = ()
    """Weightiest first."""
    faces: Sequence[int] = ()
    """The ids of those photos' faces, where it is they that speak."""


class Evidence(NamedTuple):
    """What one source says of every tag, for one photo. Arrays are indexed by tag id."""

    terms: Mapping[str, Vector]
    """The inputs of the logistic fit that gives confidence, by name."""
    supported: Mask
    """The tags that it speaks for. A tag that no source speaks for is never suggested."""
    reason: Callable[[int], Reason]
    """Returns why it speaks for a tag."""


class Source(NamedTuple):
    priors: dict[str, tuple[float, float]]
    """For each term: its weight before any fit, and the standard deviation of that guess."""
    weigh: Callable[[Voters, Vote], Evidence]
    """Returns the evidence for the photo that was voted on.

    It must not use the tags of `vote.question.hidden`, or training would see the answers. It runs
    once for each photo, so what is the same for all belongs in `Voters.derived`.
    """
