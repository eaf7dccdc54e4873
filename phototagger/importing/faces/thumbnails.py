"""Keeping a picture's thumbnail, and so its faces, however the picture is decoded the next time.

With faces on, a new photo is decoded larger, and its thumbnail differs in ways that nobody sees.
"""

import io
from collections.abc import Iterable

import numpy as np
from PIL import Image

from phototagger.core.arrays import Matrix
from phototagger.store.derived import Thumbnails

_GRID = 24, 24
_UNSEEN = 1.5
"""The mean difference over that grid, in levels of 255."""


def keep_or_add(thumbnails: Thumbnails, jpeg: bytes, earlier: Iterable[str]) -> str:
    """Return an `earlier` thumbnail of the same picture that looks the same, or add this one."""
    for digest in sorted(earlier):
        if (known := thumbnails.read(digest)) and (known == jpeg or _look_the_same(known, jpeg)):
            return digest
    return thumbnails.add(jpeg)


def _look_the_same(first: bytes, second: bytes) -> bool:
    """One picture looks different after a change to its orientation or its colour profile."""
    ours, theirs = (Image.open(io.BytesIO(jpeg)) for jpeg in (first, second))
    is_same_size = np.allclose(ours.size, theirs.size, atol=1)  # It may be rounded either way.
    return is_same_size and bool(np.abs(_coarse(ours) - _coarse(theirs)).mean() < _UNSEEN)


def _coarse(image: Image.Image) -> Matrix:
    return np.asarray(image.convert("RGB").resize(_GRID, Image.Resampling.BILINEAR), np.float32)
