"""Decoding every format but RAW."""

import functools
import io
import warnings
from contextlib import suppress
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageFile

from phototagger.core.errors import UnreadableFile
from phototagger.media.binary import Content, Directory
from phototagger.media.formats import FORMATS
from phototagger.media.pixels.colour import Codes, encode_srgb
from phototagger.media.pixels.finishing import Size, check_size, finish, reduced_size, upright_size

Image.MAX_IMAGE_PIXELS = None  # It refuses a 200-megapixel phone photo; `check_size` does not.


def decode_bitmap(
    file: BinaryIO,
    max_pixels: int | None,
    orientation: int | None = None,
    codes: Codes | None = None,
) -> tuple[Image.Image, Size]:
    """Return the finished image and its full size. `orientation` overrides the file's own."""
    with warnings.catch_warnings(action="ignore"):  # Pillow warns about odd metadata.
        try:
            image, full_size = _load(file, max_pixels)
        except (OSError, ValueError, SyntaxError, EOFError) as error:
            if getattr(error, "errno", None):
                raise
            image, full_size = _salvage(file, max_pixels)
        orientation = orientation or _orientation(image)
        size = reduced_size(full_size, max_pixels)
        return finish(image, size, orientation, codes), upright_size(full_size, orientation)


def decode_unusual_tiff(content: Content, max_pixels: int | None) -> tuple[Image.Image, Size]:
    """Decode what Pillow has no mode for, such as 16-bit Lab and floating-point colour."""
    import cv2

    directory = Directory(content)
    check_size((directory.numbers(256)[0], directory.numbers(257)[0]))
    is_float = directory.numbers(339)[:1] == [3]
    flags = cv2.IMREAD_COLOR | (cv2.IMREAD_ANYDEPTH if is_float else 0)
    pixels = cv2.imdecode(np.frombuffer(content, np.uint8), flags)  # This comes upright.
    if pixels is None:
        raise UnreadableFile("The TIFF file is damaged, or of a kind that cannot be decoded.")
    if is_float:  # Floats hold linear light, and so does their profile.
        pixels = (encode_srgb(np.nan_to_num(pixels.astype(np.float32, copy=False))) * 255).round()
    image = Image.fromarray(pixels[..., ::-1].astype(np.uint8))
    if not is_float:
        image.info["icc_profile"] = directory.value(34675)
    return finish(image, reduced_size(image.size, max_pixels), 1), image.size


def stored_size(data: bytes) -> Size:
    """Return the size of an image before any turn, without decoding it."""
    with warnings.catch_warnings(action="ignore"):
        return Image.open(io.BytesIO(data), formats=_formats()).size


@functools.cache
def _formats() -> tuple[str, ...]:
    """Return the decoders to use. Some of Pillow's others would start outside programs."""
    import pillow_heif

    pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
    return tuple(dict.fromkeys(each.decoder for each in FORMATS if each.decoder))


def _load(file: BinaryIO, max_pixels: int | None) -> tuple[Image.Image, Size]:
    file.seek(0)
    image = Image.open(file, formats=_formats())
    full_size = image.size
    check_size(full_size)
    drafted = max_pixels and image.draft(None, reduced_size(full_size, max_pixels))
    image.load()  # A TIFF turns upright here, and drops its orientation.
    return image, full_size if drafted else image.size


def _salvage(file: BinaryIO, max_pixels: int | None) -> tuple[Image.Image, Size]:
    """Decode as much as there is of a damaged file."""
    before, ImageFile.LOAD_TRUNCATED_IMAGES = ImageFile.LOAD_TRUNCATED_IMAGES, True
    try:
        image, full_size = _load(file, max_pixels)
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = before
    extrema = np.reshape(image.getextrema(), (-1, 2))
    if (extrema[:, 0] == extrema[:, 1]).all():
        raise EOFError("No pixel could be decoded.")
    return image, full_size


def _orientation(image: Image.Image) -> int:
    with suppress(Exception):  # Damaged EXIF fails in many ways, and the picture is still good.
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    return 1
