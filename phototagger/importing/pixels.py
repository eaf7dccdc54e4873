"""What workers make of a picture: its thumbnail, its vector, and pixels for the loupe."""

import io
import re
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from PIL import Image

from phototagger.core.arrays import Ints, Vector, unit_rows
from phototagger.core.disks.paths import DiskPath
from phototagger.core.errors import PhototaggerError
from phototagger.descriptors import DESCRIPTORS
from phototagger.media.attributes import ONLINE_ONLY, is_online_only
from phototagger.store.derived import Thumbnails

if TYPE_CHECKING:
    from phototagger.descriptors.providers.known import Provider
    from phototagger.media.decode import Picture

# Enough for a sharp grid cell, and for the descriptors, which read thumbnails and not originals.
_THUMBNAIL_PIXELS = 100_000
_THUMBNAIL_QUALITY = 88
_BETWEEN_FRAMES = re.compile(rb"(?<=\xff\xd9)(?=\xff\xd8)")


class DescribeTask(NamedTuple):
    descriptor: str
    thumbnails: Thumbnails
    photo: int
    thumbnail: str


Described = Vector | Exception | None
"""A photo's vector, or what is wrong with its thumbnail, or None if that is gone."""


def describe_thumbnails(provider: "Provider", tasks: list[DescribeTask]) -> list[Described]:
    """Describe a batch on a device. What this raises is the device's fault."""
    from phototagger.descriptors.providers.running import describe_on

    outcomes: list[Described] = [None] * len(tasks)
    frames = {}
    for at, task in enumerate(tasks):
        try:
            if jpeg := task.thumbnails.read(task.thumbnail):
                frames[at] = [frame.convert("RGB") for frame in _frames(jpeg)]
        except OSError as error:
            outcomes[at] = error
    if frames:
        vectors = iter(describe_on(provider, tasks[0].descriptor, chain(*frames.values())))
        for at, its in frames.items():
            outcomes[at] = unit_rows(np.mean([*islice(vectors, len(its))], axis=0))
    return outcomes


def describe_thumbnail(task: DescribeTask) -> Vector | None:
    jpeg = task.thumbnails.read(task.thumbnail)
    return _describe(task.descriptor, jpeg) if jpeg else None


def describe_file(descriptor: str, path: Path) -> tuple[Vector, dict[str, str | None]]:
    """Return the vector and the fields of a photo that is not in the library, as if it were."""
    from phototagger.media.metadata.fields import read_fields
    from phototagger.media.metadata.orientation import read_orientation

    sidecars = sidecars_beside(path)
    jpeg, _ = thumbnail(path, read_orientation(path, sidecars))
    return _describe(descriptor, jpeg), read_fields(path, sidecars)


def sidecars_beside(path: Path) -> tuple[Path, Path]:
    """Return where a photo's sidecars would be, without a scan of its folder."""
    return path.with_name(f"{path.name}.xmp"), path.with_name(f"{path.stem}.xmp")


def pixels(path: Path, max_pixels: int, orientation: int | None = None) -> Ints:
    from phototagger.media.decode import decode

    if is_online_only(path):  # Or merely leafing through photos would download them.
        raise PhototaggerError(ONLINE_ONLY)
    return np.asarray(decode(DiskPath(path), max_pixels, orientation).image)


def thumbnail(path: Path, orientation: int | None = None) -> tuple[bytes, dict[str, Any]]:
    """Return a JPEG, and the picture's fingerprint and size.

    A video's is its poster. Its other frames follow as further JPEGs, which viewers ignore.
    """
    from phototagger.media.decode import decode

    return _encoded(decode(path, _THUMBNAIL_PIXELS, orientation))


def thumbnail_of(picture: "Picture") -> tuple[bytes, dict[str, Any]]:
    """As `thumbnail`, for a picture that is decoded already, perhaps larger."""
    from phototagger.media.pixels.finishing import reduced_size

    size = reduced_size(picture.image.size, _THUMBNAIL_PIXELS)
    image = picture.image.resize(size, Image.Resampling.LANCZOS, reducing_gap=1.5)
    return _encoded(picture._replace(image=image))


def _encoded(picture: "Picture") -> tuple[bytes, dict[str, Any]]:
    facts, jpeg = picture._asdict(), io.BytesIO()
    for image in facts.pop("image"), *facts.pop("frames"):
        image.save(jpeg, "JPEG", quality=_THUMBNAIL_QUALITY)
    return jpeg.getvalue(), facts


def _frames(jpeg: bytes) -> list[Image.Image]:
    return [Image.open(io.BytesIO(frame)) for frame in _BETWEEN_FRAMES.split(jpeg)]


def _describe(name: str, jpeg: bytes) -> Vector:
    """Return the vector of a thumbnail: for a video, the mean over its frames."""
    descriptor = DESCRIPTORS[name]
    vectors = [*map(descriptor.describe, _frames(jpeg))]
    mean: Vector = np.mean(vectors, axis=0)
    # A mean of unit vectors is shorter, and would fit every description less well than a photo.
    return mean if len(vectors) == 1 or descriptor.standardise else unit_rows(mean)
