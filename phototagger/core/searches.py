"""What a search returns."""

from typing import NamedTuple

from phototagger.core.arrays import Ints


class Completion(NamedTuple):
    """A whole query that another could become."""

    query: str
    label: str
    """What is new in it, in plain words."""


class Part(NamedTuple):
    """How some words of a query were read."""

    label: str
    without: str = ""
    """The query with this part left out."""
    others: tuple[Completion, ...] = ()
    """The query with this part read in each other way."""
    note: str = ""
    """A sentence for the user, if these words named nothing and were taken as a description."""


class Found(NamedTuple):
    ids: Ints
    parts: tuple[Part, ...] = ()
    ranked: bool = False
    """Whether a description put them in order, best first, in place of the sort."""
