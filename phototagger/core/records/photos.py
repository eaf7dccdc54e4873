"""Photos, and the ways of finding them."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from phototagger.core.arrays import Ints
from phototagger.core.records.reranking import Timing


@dataclass(frozen=True)
class Photo:
    id: int
    path: Path
    tags: tuple[str, ...]
    rejected: tuple[str, ...]
    width: int | None
    """As displayed. None until the file has been read."""
    height: int | None
    missing: bool
    taken_at: datetime | None
    rating: int = 0
    """1 to 5 stars, 0 for none, or -1 where another program marked the photo as rejected."""
    label: str | None = None
    """A colour, such as `red`, or the text of a label that names none."""
    title: str | None = None
    caption: str | None = None
    camera: str | None = None
    lens: str | None = None
    exposure: str | None = None
    """Such as "1/250 s  f/2.8  ISO 200  50 mm"."""
    place: str | None = None
    """The names that the file gives it, from the spot to the country."""
    position: tuple[float, float] | None = None
    """Latitude and longitude."""
    folder: Path | None = None
    video: bool = False
    """A Live Photo is not one."""


@dataclass(frozen=True)
class Neighbour:
    id: int
    path: Path
    distance: float
    moved: int
    """How many places re-ranking moved it up."""
    shared: tuple[str, ...] = ()
    """Those of its tags that the photo has too, or would probably be given."""


@dataclass(frozen=True)
class Neighbours:
    path: Path
    neighbours: list[Neighbour]
    timing: Timing | None
    """Of the re-ranking, if there was one."""
    tags: list[str] = field(default_factory=list)
    """The photo's own. Where tags count, also those that it probably deserves."""


@dataclass(frozen=True)
class Match:
    """A photo that fits a description."""

    id: int
    path: Path
    score: float
    """The cosine between the two: about 0.1 for a good fit, and below 0 for none."""


class Completion(NamedTuple):
    """A whole query that another could become."""

    query: str
    label: str
    """What is new in it, in plain words."""


class QueryPart(NamedTuple):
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
    parts: tuple[QueryPart, ...] = ()
    ranked: bool = False
    """Whether a description put them in order, best first, in place of the sort."""
