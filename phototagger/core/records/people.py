"""Faces, and whose they are."""

from dataclasses import dataclass
from typing import NamedTuple

from phototagger.core.records.found_faces import FaceBox


@dataclass(frozen=True)
class Face:
    id: int
    photo: int
    box: FaceBox
    """Left, top, right and bottom, as fractions of the upright picture."""
    person: str | None = None
    """The tag of the photo that this face carries."""
    suggested: str | None = None
    """Who a face without a name probably is, at `confidence`."""
    confidence: float = 0
    ignored: bool = False


@dataclass(frozen=True)
class FaceGroup:
    faces: list[int]
    """Their ids, the most typical first."""
    person: str | None = None
    """Whose they are, or for unnamed faces whose they probably are."""


class FaceStatus(NamedTuple):
    on: bool
    missing: str | None
    """What this computer lacks to find faces, and how to get it."""
    faces: int
    unscanned: int
    """The photos that have not been searched yet."""
