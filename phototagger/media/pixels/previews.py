"""The preview that a camera puts after a JPEG, which is decoded in a fraction of the time."""

import io
import math
from contextlib import suppress

import numpy as np
from PIL import ExifTags, Image

from phototagger.core.arrays import Matrix
from phototagger.media.binary import Content
from phototagger.media.formats.jpeg import jpeg_previews, jpeg_top
from phototagger.media.pixels.finishing import Size

_SPARE = 2  # A preview is compressed hard, so it must have this many times the pixels wanted.
_SHAPE_TOLERANCE = 0.006  # Cameras round their previews' sides to a multiple of eight.
_TOP = 0.1
_GRID = 32, 3
_MOST_DIFFERENCE = 6  # In any cell of that grid, in levels of 255.


def preview_of(image: Image.Image, content: Content, size: Size) -> Image.Image | None:
    """Return a loaded preview to reduce to `size`, if one surely shows this unloaded JPEG.

    An editor may leave the camera's preview in place. So the file must say that it is unedited,
    and the top of its picture, which is all that can be had cheaply, must match.
    """
    with suppress(Exception):  # Whatever is wrong with a preview, the picture itself will do.
        for jpeg in sorted(jpeg_previews(content), key=len):
            preview = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
            shapes = preview.width / preview.height, image.width / image.height
            if (
                math.prod(preview.size) >= _SPARE * math.prod(size)
                and math.isclose(*shapes, rel_tol=_SHAPE_TOLERANCE)
                and _is_unedited(image.getexif())
            ):
                preview.draft(None, size)
                return preview if _has_same_top(preview, content, image.height) else None
    return None


def _is_unedited(exif: Image.Exif) -> bool:
    taken = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
    return bool(taken) and exif.get(ExifTags.Base.DateTime) == taken


def _has_same_top(preview: Image.Image, content: Content, height: int) -> bool:
    rows = round(height * _TOP)
    top = Image.open(io.BytesIO(jpeg_top(content, rows)), formats=["JPEG"])
    top.draft(None, _GRID)
    difference = _coarse(top, top.height) - _coarse(preview, preview.height * rows / height)
    return bool(np.abs(difference).max() <= _MOST_DIFFERENCE)


def _coarse(image: Image.Image, rows: float) -> Matrix:
    small = image.resize(_GRID, Image.Resampling.BILINEAR, (0, 0, image.width, rows))
    return np.asarray(small, np.float32)
