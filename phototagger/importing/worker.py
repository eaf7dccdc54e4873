"""Reading and describing one file. Worker processes run this, so it loads no database code."""

import io
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from PIL import Image

from phototagger.core.arrays import Vector
from phototagger.core.errors import PhototaggerError, UnreadableFile, reason
from phototagger.core.files import File, KeywordSource, SourceKind
from phototagger.core.workers import SECONDS_A_FILE, map_in_workers
from phototagger.descriptors.registry import Descriptor, descriptor_named
from phototagger.media.scan import FoundFile, FoundSidecar
from phototagger.store.derived import Thumbnails

# Enough for a sharp grid cell, and for the descriptors, which read thumbnails and not originals.
_THUMBNAIL_PIXELS = 100_000
_THUMBNAIL_QUALITY = 88

Item = TypeVar("Item")


class ReadTask(NamedTuple):
    """A file to read: its keywords, and perhaps its picture."""

    file: File
    found: FoundFile
    picture: bool


class PictureFacts(NamedTuple):
    """What decoding a file tells the library."""

    fingerprint: str
    width: int
    height: int
    taken_at: datetime | None


class Reading(NamedTuple):
    sources: dict[SourceKind, KeywordSource]
    picture: tuple[PictureFacts, bytes] | Exception | None
    """With its thumbnail. None if only the keywords were asked for."""


def read(task: ReadTask) -> Reading:
    found = sources_of(task.found)
    sources = {kind: read_source(source) for kind, source in found.items()}
    try:
        return Reading(sources, read_picture(task.found.path) if task.picture else None)
    except (UnreadableFile, OSError) as error:
        return Reading(sources, error)


def sources_of(found: FoundFile) -> dict[SourceKind, FoundFile | FoundSidecar]:
    """Return the places that may hold a file's keywords."""
    sidecars = {kind_of(found.path, sidecar.path): sidecar for sidecar in found.sidecars[::-1]}
    return {SourceKind.EMBEDDED: found, **dict(sorted(sidecars.items()))}


def kind_of(photo: Path, sidecar: Path) -> SourceKind:
    is_short = sidecar.name.count(".") == photo.name.count(".")
    return SourceKind.SHORT_SIDECAR if is_short else SourceKind.SIDECAR


def read_picture(path: Path) -> tuple[PictureFacts, bytes]:
    from phototagger.media.decode import decode  # Only workers load the decoders.

    picture = decode(path, _THUMBNAIL_PIXELS)
    picture.image.info.clear()
    jpeg = io.BytesIO()
    picture.image.save(jpeg, "JPEG", quality=_THUMBNAIL_QUALITY)
    facts = PictureFacts(picture.fingerprint, picture.width, picture.height, picture.taken_at)
    return facts, jpeg.getvalue()


def read_source(found: FoundFile | FoundSidecar) -> KeywordSource:
    from phototagger.media.keywords import read_keywords, read_withdrawn

    try:
        keywords, withdrawn = read_keywords(found.path), read_withdrawn(found.path)
        return KeywordSource(keywords, found.size, found.mtime_ns, None, withdrawn)
    except UnreadableFile as error:
        return KeywordSource([], found.size, found.mtime_ns, str(error))
    except OSError as error:  # Without a size it is tried again: the fault may pass.
        return KeywordSource([], problem=reason(error))


Wanted = Callable[[], Iterable[int]]
"""Returns the ids of the photos that should be done next, such as those on screen."""


def nothing_wanted() -> Iterable[int]:
    return ()


def wanted_first(work: Mapping[int, list[Item]], wanted: Wanted) -> Iterator[Item]:
    """Yield each photo's items in order, but let the photos wanted just now jump the queue."""
    left = OrderedDict(work)
    while left:
        urgent = next((photo for photo in wanted() if photo in left), None)
        yield from left.popitem(last=False)[1] if urgent is None else left.pop(urgent)


class DescribeTask(NamedTuple):
    photo: int
    thumbnail: str
    thumbnails: Thumbnails
    descriptor: str


def describe_outsiders(paths: Iterable[Path], descriptor: Descriptor) -> dict[Path, Vector]:
    """Describe photos that are not in the library, exactly as if they were."""
    described = {}
    work = map_in_workers(partial(_describe_file, descriptor.name), paths, timeout=SECONDS_A_FILE)
    with closing(work):
        for path, outcome in work:
            if isinstance(outcome, Exception):
                raise PhototaggerError(f"{path}: {reason(outcome)}") from outcome
            described[path] = outcome
    return described


def describe_thumbnail(job: DescribeTask) -> Vector | None:
    jpeg = job.thumbnails.read(job.thumbnail)
    return _describe(jpeg, job.descriptor) if jpeg else None


def _describe_file(descriptor: str, path: Path) -> Vector:
    _look, jpeg = read_picture(path)
    return _describe(jpeg, descriptor)


def _describe(jpeg: bytes, descriptor: str) -> Vector:
    return descriptor_named(descriptor).describe(Image.open(io.BytesIO(jpeg)))


def pixels(path: Path, max_pixels: int) -> tuple[bytes, int, int]:
    """Return upright RGB bytes, with their width and height."""
    from phototagger.media.decode import decode

    image = decode(path, max_pixels).image.convert("RGB")
    return image.tobytes(), *image.size
