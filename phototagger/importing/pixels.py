"""What workers make of a picture: its thumbnail, its vector, and pixels for the loupe."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from phototagger.core.arrays import Ints, Vector
from phototagger.descriptors import DESCRIPTORS
from phototagger.store.derived import Thumbnails

# Enough for a sharp grid cell, and for the descriptors, which read thumbnails and not originals.
_THUMBNAIL_PIXELS = 100_000
_THUMBNAIL_QUALITY = 88


def describe_thumbnail(
    descriptor: str, thumbnails: Thumbnails, photo: tuple[int, str]
) -> Vector | None:
    """Return the vector of a photo, given as its id and its thumbnail's digest."""
    jpeg = thumbnails.read(photo[1])
    return DESCRIPTORS[descriptor].describe(Image.open(io.BytesIO(jpeg))) if jpeg else None


def describe_file(descriptor: str, path: Path) -> tuple[Vector, dict[str, str | None]]:
    """Return the vector and the fields of a photo that is not in the library, as if it were."""
    from phototagger.media.metadata.fields import read_fields

    values = DESCRIPTORS[descriptor].describe(Image.open(io.BytesIO(thumbnail(path)[0])))
    sidecars = path.with_name(f"{path.name}.xmp"), path.with_name(f"{path.stem}.xmp")
    return values, read_fields(path, sidecars)


def pixels(path: Path, max_pixels: int, orientation: int | None = None) -> Ints:
    from phototagger.media.decode import decode

    return np.asarray(decode(path, max_pixels, orientation).image)


def thumbnail(path: Path, orientation: int | None = None) -> tuple[bytes, dict[str, Any]]:
    """Return a JPEG, and the picture's fingerprint and size."""
    from phototagger.media.decode import decode

    picture = decode(path, _THUMBNAIL_PIXELS, orientation)._asdict()
    picture.pop("image").save(jpeg := io.BytesIO(), "JPEG", quality=_THUMBNAIL_QUALITY)
    return jpeg.getvalue(), picture
