"""Reading and describing one file. Workers run this, and only they load the decoders and exiv2."""

import io
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from phototagger.core.arrays import Ints, Vector
from phototagger.core.errors import PhototaggerError, UnreadableFile, reason
from phototagger.core.files import File, KeywordSource, SourceKind
from phototagger.descriptors import DESCRIPTORS
from phototagger.media.scan import FoundFile
from phototagger.store.derived import Thumbnails

# Enough for a sharp grid cell, and for the descriptors, which read thumbnails and not originals.
_THUMBNAIL_PIXELS = 100_000
_THUMBNAIL_QUALITY = 88


class ReadTask(NamedTuple):
    """A file to read: its keywords and fields, and perhaps its picture."""

    file: File
    found: FoundFile
    picture: bool


class Reading(NamedTuple):
    sources: dict[SourceKind, KeywordSource]
    columns: dict[str, Any]
    """What the library is to store of the file."""
    thumbnail: bytes | None = None


def read(task: ReadTask) -> Reading:
    from phototagger.media.metadata import read_fields

    found = task.found
    sources = {kind: read_source(source) for kind, source in sources_of(found).items()}
    seen = {"size": found.size, "mtime_ns": found.mtime_ns}
    try:
        fields = read_fields(found.path, [sidecar.path for sidecar in found.sidecars])
        taken_at = datetime.fromisoformat(date) if (date := fields["date"]) else None
        columns = {"fields": fields, "taken_at": taken_at}
        if not task.picture:
            return Reading(sources, columns)
        jpeg, picture = _thumbnail(found.path)
    except UnreadableFile as error:
        return Reading(sources, seen | {"problem": str(error)})
    except OSError as error:  # Without a size the file is tried again: the fault may pass.
        return Reading(sources, {"size": None, "problem": reason(error)})
    return Reading(sources, seen | picture | columns | {"problem": None}, jpeg)


def sources_of(found: FoundFile) -> dict[SourceKind, FoundFile]:
    """Return the places that may hold a file's keywords."""
    sidecars = {kind_of(found.path, sidecar.path): sidecar for sidecar in found.sidecars[::-1]}
    return {SourceKind.EMBEDDED: found, **dict(sorted(sidecars.items()))}


def kind_of(photo: Path, sidecar: Path) -> SourceKind:
    is_short = sidecar.name.count(".") == photo.name.count(".")
    return SourceKind.SHORT_SIDECAR if is_short else SourceKind.SIDECAR


def read_source(found: FoundFile) -> KeywordSource:
    from phototagger.media.metadata import read_details, read_keywords, read_withdrawn

    try:
        keywords, withdrawn = read_keywords(found.path), read_withdrawn(found.path)
        return KeywordSource(keywords, *stamp(found), None, withdrawn, read_details(found.path))
    except PhototaggerError as error:
        return KeywordSource([], found.size, found.mtime_ns, str(error))
    except OSError as error:  # Without a size it is tried again: the fault may pass.
        return KeywordSource([], problem=reason(error))


def describe_thumbnail(
    descriptor: str, thumbnails: Thumbnails, photo: tuple[int, str]
) -> Vector | None:
    """Return the vector of a photo, given as its id and its thumbnail's digest."""
    jpeg = thumbnails.read(photo[1])
    return DESCRIPTORS[descriptor].describe(Image.open(io.BytesIO(jpeg))) if jpeg else None


def describe_file(descriptor: str, path: Path) -> tuple[Vector, dict[str, str | None]]:
    """Return the vector and the fields of a photo that is not in the library, as if it were."""
    from phototagger.media.metadata import read_fields

    values = DESCRIPTORS[descriptor].describe(Image.open(io.BytesIO(_thumbnail(path)[0])))
    sidecars = path.with_name(f"{path.name}.xmp"), path.with_name(f"{path.stem}.xmp")
    return values, read_fields(path, sidecars)


def pixels(path: Path, max_pixels: int) -> Ints:
    from phototagger.media.decode import decode

    return np.asarray(decode(path, max_pixels).image)


def _thumbnail(path: Path) -> tuple[bytes, dict[str, Any]]:
    """Return a JPEG, and the picture's fingerprint and size."""
    from phototagger.media.decode import decode

    picture = decode(path, _THUMBNAIL_PIXELS)._asdict()
    picture.pop("image").save(jpeg := io.BytesIO(), "JPEG", quality=_THUMBNAIL_QUALITY)
    return jpeg.getvalue(), picture


def stamp(of: File | FoundFile | KeywordSource) -> tuple[int | None, int | None]:
    return of.size, of.mtime_ns


def stamp_on_disk(path: Path) -> tuple[int | None, int | None]:
    try:
        status = path.stat()
    except OSError:
        return None, None
    return status.st_size, status.st_mtime_ns
