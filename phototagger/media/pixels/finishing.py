"""From whatever a decoder gives to upright 8-bit sRGB of the wanted size: all in one place."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PIL import Image

from phototagger.core.errors import UnreadableFile
from phototagger.media.formats.format import Declaration
from phototagger.media.pixels.colour import to_srgb
from phototagger.media.regions.frame import undoing

MAX_PIXELS = 500_000_000
Size = tuple[int, int]

_BAND_PIXELS = 4_000_000
_BACKGROUND = "white"
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class Decoded(NamedTuple):
    images: list[Image.Image]
    """Finished. Only a video has more than one."""
    size: Size
    """In full, as displayed."""
    turns: list[int]
    """The EXIF orientations that took the stored pixels here, in their order."""

    def turned(self, orientation: int) -> "Decoded":
        if orientation not in _TURNS:
            return self
        images = [image.transpose(_TURNS[orientation]) for image in self.images]
        size = self.size[::-1] if orientation > 4 else self.size
        return Decoded(images, size, [*self.turns, orientation])

    def turned_instead(self, orientation: int) -> "Decoded":
        """Return the stored pixels, turned only by this orientation."""
        stored = self
        for turn in reversed(self.turns):
            stored = stored.turned(undoing(turn))
        return stored._replace(turns=[]).turned(orientation)


def check_size(size: Size) -> None:
    """Refuse a picture that is past the limit, before any memory goes to it."""
    if math.prod(size) > MAX_PIXELS:
        raise UnreadableFile(
            f"At {size[0]:,}×{size[1]:,} pixels, the picture is past the limit of"
            f" {MAX_PIXELS // 10**6} megapixels."
        )


def reduced_size(size: Size, max_pixels: int | None) -> Size:
    """Return the size of the same shape that has at most about `max_pixels`."""
    width, height = size
    scale = min(1, math.sqrt(max_pixels / (width * height))) if max_pixels else 1
    return max(1, round(width * scale)), max(1, round(height * scale))


def finish(image: Image.Image, size: Size, declared: Iterable[Declaration] = ()) -> Image.Image:
    """Reduce a decoded image to `size`, then convert it to sRGB."""
    image = to_srgb(_reduce(image, size), declared)
    image.info = {}  # Or the orientation and the profile could be applied a second time.
    return image


def _reduce(image: Image.Image, size: Size) -> Image.Image:
    """Flatten and shrink a band at a time, so that a huge image is never in memory twice."""
    width, height = image.size
    factor = max(1, min(width // size[0], height // size[1]) // 3)
    rows = max(1, _BAND_PIXELS // width // factor) * factor
    white = _white_level(image)
    shrunk = None
    for top in range(0, height, rows):
        band = _flatten(image.crop((0, top, width, min(top + rows, height))), white)
        shrunk = shrunk or Image.new(band.mode, (-(-width // factor), -(-height // factor)))
        shrunk.paste(band.reduce(factor), (0, top // factor))
    assert shrunk
    if shrunk.size == size:
        return shrunk
    return shrunk.resize(size, Image.Resampling.LANCZOS, (0, 0, width / factor, height / factor))


def _white_level(image: Image.Image) -> float:
    """Return the value that stands for white. Wide integers and floats do not say: guess."""
    if image.mode.startswith("I;16"):
        return 4095 if getattr(image, "tag_v2", {}).get(258) == (12,) else 65535
    if image.mode not in ("I", "F"):
        return 255
    top = image.getextrema()[1]
    assert not isinstance(top, tuple)
    # Highlights in floats overshoot 1 a little.
    return 1 if not 4 < top < math.inf else next(n for n in (255, 65535, top) if top <= n)


def _flatten(image: Image.Image, white: float) -> Image.Image:
    """Return opaque 8-bit L, RGB or CMYK, still in the colours of the image's own profile."""
    if image.mode.startswith(("I", "F")):
        levels = np.nan_to_num(np.asarray(image, np.float32)).clip(0, white) * (255 / white)
        return Image.fromarray(levels.round().astype(np.uint8))
    mode = "L" if image.mode in ("1", "L", "LA") else "CMYK" if image.mode == "CMYK" else "RGB"
    if not image.has_transparency_data:
        return image.convert(mode)
    translucent = image.convert("RGBA")
    opaque = Image.new("RGB", image.size, _BACKGROUND)
    opaque.paste(translucent, mask=translucent)
    return opaque.convert(mode)
