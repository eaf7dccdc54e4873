"""What the library knows of a file. Workers get these without loading the database's code."""

import os
from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from phototagger.core.tags import TagPath


class File(NamedTuple):
    path: str
    """Absolute. Text, since 200,000 `Path` objects take seconds to make."""
    id: int
    photo_id: int
    raw: bool
    missing: bool
    size: int | None
    mtime_ns: int | None
    problem: str | None
    fingerprint: str | None
    thumbnail: str | None
    width: int | None
    height: int | None
    taken_at: datetime | None
    video: bool = False
    orientation: int | None = None
    """As a sidecar states it, in place of the file's own."""
    shot: str | None = None
    """A `Shot`, as text. None until it is read."""

    @property
    def is_skimmed(self) -> bool:
        """Whether its keywords and fields have been read, and its picture not yet."""
        return self.size is not None and not (self.fingerprint or self.problem)

    @property
    def precedence(self) -> tuple[bool, ...]:
        """A photo is shown by its least file: if it can be, a readable still that is not RAW."""
        return self.missing, bool(self.problem), self.video, self.raw


def stamp_of(status: os.stat_result) -> tuple[int, int]:
    """Return a file's size and time. Only equality counts, so times past 64 bits wrap around."""
    return status.st_size, (status.st_mtime_ns + 2**63) % 2**64 - 2**63


class SourceKind(StrEnum):
    EMBEDDED = "embedded"
    SIDECAR = "IMG.ext.xmp"
    SHORT_SIDECAR = "IMG.xmp"
    TAKEOUT = "takeout"
    """Google Takeout's JSON, which is only ever read."""


def kind_of(photo: Path, sidecar: Path) -> SourceKind:
    if sidecar.suffix.lower() == ".json":
        return SourceKind.TAKEOUT
    is_short = sidecar.name.count(".") == photo.name.count(".")
    return SourceKind.SHORT_SIDECAR if is_short else SourceKind.SIDECAR


class KeywordSource(NamedTuple):
    keywords: list[TagPath]
    size: int | None = None
    """None for a sidecar that is gone, and for a source that the drive failed to deliver."""
    mtime_ns: int | None = None
    problem: str | None = None
    withdrawn: Sequence[TagPath] = ()
    """Keywords inside the photo that this sidecar says were removed."""
    details: Mapping[str, str] = {}
    """The rating and the caption, where it states them."""
    people: Sequence[TagPath] = ()
    """Those of the keywords that it only names as people, as on a face. They are not stored."""

    @property
    def was_there(self) -> bool:
        return self.size is not None or self.problem is not None


GONE = KeywordSource([])
"""The reading of a source that is not there. A sidecar's tags outlast it, as a photo's do."""

REGIONS, BY_SOURCE = "regions", "regions by source"
"""What is stored among a file's fields: its named faces, and every face of each source."""


class Maker(StrEnum):
    """Our part in a face region."""

    OTHER = "other"
    NAMED = "named"
    """Another program drew it, and we gave it its name or took that away."""
    COPIED = "copied"
    """We carried it from the photo into this sidecar."""
    DRAWN = "drawn"
