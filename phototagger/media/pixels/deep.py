"""Decoding, through OpenCV, what has more bits than Pillow keeps."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from phototagger.core.errors import UnreadableFile
from phototagger.media.binary import Content, Directory
from phototagger.media.formats import format_of
from phototagger.media.formats.format import ColourSpace, Declaration
from phototagger.media.formats.png import PNG
from phototagger.media.formats.tiff import TIFF
from phototagger.media.pixels.colour import encode_srgb, linear_space, srgb_levels
from phototagger.media.pixels.finishing import Decoded, check_size, finish, reduced_size
from phototagger.media.pixels.spaces import LINEAR

_WIDTH, _HEIGHT, _BITS, _ORIENTATION, _SAMPLE_FORMAT, _PROFILE = 256, 257, 258, 274, 339, 34675
_MODEL, _RGB, _LAB = 262, 2, 8


def is_deep(content: Content) -> bool:
    if (found := format_of(content)) is TIFF:
        return Directory(content).numbers(_BITS)[:1] in ([16], [32])
    return found is PNG and content[24] == 16


def linear_picture(content: Content) -> Image.Image | None:
    """Decode linear light, and put sRGB's curve on it. Cut to 8 bits first, shadows would band."""
    with suppress(UnreadableFile):  # Pillow has salvaged what it could.
        pixels = _samples(content, deep=True)
        if pixels.dtype == np.uint16 or pixels.dtype.kind == "f":
            return _image(pixels, linear=True)
    return None


def decode_unusual_tiff(content: Content, max_pixels: int | None) -> Decoded:
    """Decode what Pillow has no mode for, such as 16-bit Lab and floating-point colour."""
    directory = Directory(content)
    check_size((directory.numbers(_WIDTH)[0], directory.numbers(_HEIGHT)[0]))
    turns = directory.numbers(_ORIENTATION)[:1]
    if directory.numbers(_MODEL) == [_LAB]:
        lab = _lab_picture(directory)
        return Decoded([finish(lab, reduced_size(lab.size, max_pixels))], lab.size, turns)
    is_float = directory.numbers(_SAMPLE_FORMAT)[:1] == [3]
    pixels = _samples(content, deep=is_float)
    declared: list[Declaration] = [directory.value(_PROFILE)]
    # Floats hold linear light, unless their profile says otherwise.
    space = linear_space([*declared, ColourSpace(curve=LINEAR)]) if is_float else None
    image = _image(pixels, linear=bool(space))
    finished = finish(image, reduced_size(image.size, max_pixels), [space] if space else declared)
    return Decoded([finished], image.size, turns)


def _lab_picture(directory: Directory) -> Image.Image:
    """Get the plain samples, by calling them RGB. libtiff's own conversion shifts the tones."""
    as_rgb = directory.with_values({_MODEL: _RGB.to_bytes(2, directory.order)})
    image = _image(_samples(as_rgb, deep=True)[..., :3], linear=False)
    return Image.frombytes("LAB", image.size, image.tobytes())


def _samples(content: Content, deep: bool) -> NDArray[np.generic]:
    """Return grey, BGR or BGRA. As from Pillow, a TIFF comes upright and a PNG as it is stored."""
    import cv2

    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    flags = cv2.IMREAD_UNCHANGED if deep else cv2.IMREAD_COLOR
    if (pixels := cv2.imdecode(np.frombuffer(content, np.uint8), flags)) is None:
        raise UnreadableFile("The TIFF file is damaged, or of a kind that cannot be decoded.")
    return pixels


def _image(pixels: NDArray[np.generic], linear: bool) -> Image.Image:
    bands = []
    for at, band in enumerate(np.moveaxis(np.atleast_3d(pixels), 2, 0)):
        is_light = linear and at < 3  # Opacity has no curve.
        if band.dtype.kind == "f":
            band = np.nan_to_num(band.astype(np.float32))
            band = encode_srgb(band) if is_light else (band.clip(0, 1) * 255).round()
        elif band.dtype == np.uint16:
            band = srgb_levels()[band] if is_light else band >> 8
        bands.append(Image.fromarray(band.astype(np.uint8)))
    return Image.merge({1: "L", 3: "RGB", 4: "RGBA"}[len(bands)], bands[2::-1] + bands[3:])
