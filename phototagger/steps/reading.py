"""Reading one file's picture and keywords. This runs in worker processes, which may crash."""

import io
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from phototagger.core.errors import UnreadableFile, reason
from phototagger.core.files import File, Kind, Source
from phototagger.media.scan import FoundFile, FoundSidecar

# Enough for a sharp grid cell, and for the descriptors, which read thumbnails and not originals.
_THUMBNAIL_PIXELS = 100_000
_THUMBNAIL_QUALITY = 88


class Task(NamedTuple):
    """A file to read: its keywords, and perhaps its picture."""

    file: File
    found: FoundFile
    picture: bool


class Look(NamedTuple):
    """What decoding a file tells the library."""

    fingerprint: str
    width: int
    height: int
    taken_at: datetime | None


class Reading(NamedTuple):
    sources: dict[Kind, Source]
    picture: tuple[Look, bytes] | Exception | None
    """With its thumbnail. None if only the keywords were asked for."""


def read(task: Task) -> Reading:
    found = sources_of(task.found)
    sources = {kind: read_source(source) for kind, source in found.items()}
    try:
        return Reading(sources, read_picture(task.found.path) if task.picture else None)
    except (UnreadableFile, OSError) as error:
        return Reading(sources, error)


def sources_of(found: FoundFile) -> dict[Kind, FoundFile | FoundSidecar]:
    """Return the places that may hold a file's keywords."""
    sidecars = {kind_of(found.path, sidecar.path): sidecar for sidecar in found.sidecars[::-1]}
    return {Kind.EMBEDDED: found, **dict(sorted(sidecars.items()))}


def kind_of(photo: Path, sidecar: Path) -> Kind:
    is_short = sidecar.name.count(".") == photo.name.count(".")
    return Kind.SHORT_SIDECAR if is_short else Kind.SIDECAR


def read_picture(path: Path) -> tuple[Look, bytes]:
    from phototagger.media.decode import decode  # Only workers load the decoders.

    picture = decode(path, _THUMBNAIL_PIXELS)
    picture.image.info.clear()
    jpeg = io.BytesIO()
    picture.image.save(jpeg, "JPEG", quality=_THUMBNAIL_QUALITY)
    look = Look(picture.fingerprint, picture.width, picture.height, picture.taken_at)
    return look, jpeg.getvalue()


def read_source(found: FoundFile | FoundSidecar) -> Source:
    from phototagger.media.keywords import read_keywords, read_withdrawn

    try:
        keywords, withdrawn = read_keywords(found.path), read_withdrawn(found.path)
        return Source(keywords, found.size, found.mtime_ns, None, withdrawn)
    except UnreadableFile as error:
        return Source([], found.size, found.mtime_ns, str(error))
    except OSError as error:  # Without a size it is tried again: the fault may pass.
        return Source([], problem=reason(error))
