"""What a search returns."""

from typing import NamedTuple

from phototagger.core.arrays import Ints


class Part(NamedTuple):
    """How some words of a query were read."""

    label: str


class Found(NamedTuple):
    ids: Ints
    parts: tuple[Part, ...] = ()
    ranked: bool = False
    """Whether a description put them in order, best first, in place of the sort."""


class Completion(NamedTuple):
    query: str
    label: str
