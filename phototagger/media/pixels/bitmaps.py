"""Decoding every still format but RAW."""

import functools
import io
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from phototagger.media.binary import Content
from phototagger.media.formats import FORMATS, format_of
from phototagger.media.formats.format import Declaration
from phototagger.media.formats.jpeg import JPEG
from phototagger.media.formats.jxl import JXL, read_header
from phototagger.media.formats.tiff import TIFF
from phototagger.media.pixels.colour import linear_space
from phototagger.media.pixels.deep import decode_unusual_tiff, is_deep, linear_picture
from phototagger.media.pixels.finishing import Decoded, Size, check_size, finish, reduced_size
from phototagger.media.pixels.previews import preview_of
from phototagger.media.pixels.spaces import exif_spaces
from phototagger.media.regions.frame import Frame, is_sideways

Image.MAX_IMAGE_PIXELS = None  # It refuses a 200-megapixel phone photo; `check_size` does not.


def decode_bitmap(
    file: BinaryIO, content: Content, max_pixels: int | None, otherwise: Sequence[Declaration] = ()
) -> Decoded:
    """Decode a file, given also as its content. `otherwise` has its colours if it declares none."""
    found = format_of(content)
    if found is JXL:
        check_size(read_header(content).size)  # Its plugin decodes as it opens.
        file = io.BytesIO(b"".join(JXL.picture(content)))  # Its EXIF has no say in how it looks.
    preview = None
    with warnings.catch_warnings(action="ignore"):  # Pillow warns about odd metadata.
        try:
            image = _open(file)
            if found is JPEG and max_pixels:
                preview = preview_of(image, content, reduced_size(image.size, max_pixels))
            full_size, turns = (image.size, []) if preview else _load(image, max_pixels)
        except (OSError, ValueError, SyntaxError, EOFError) as error:
            if getattr(error, "errno", None):
                raise
            if found is TIFF and isinstance(error, UnidentifiedImageError):
                return decode_unusual_tiff(content, max_pixels)
            image, full_size, turns = _salvage(file, max_pixels)
        profile = image.info.get("icc_profile")
        own = found.colours(content, profile if isinstance(profile, bytes) else b"")
        declared = [*own, *exif_spaces(image), *otherwise]
        orientation, turns = _orientation(image), turns + found.turns(content)
    space = linear_space(declared) if is_deep(content) else None
    if space and (encoded := linear_picture(content)):
        image, declared = encoded, [space]
    image = finish(preview or image, reduced_size(full_size, max_pixels), declared)
    return Decoded([image], full_size, turns).turned(orientation)


def bitmap_frame(file: BinaryIO, content: Content) -> Frame:
    """Return the stored size and the turns, from the header where that tells them."""
    found = format_of(content)
    if found is not JXL:  # Its plugin decodes as it opens.
        with warnings.catch_warnings(action="ignore"), suppress(UnidentifiedImageError):
            image = Image.open(file, formats=_formats())
            turns, own = found.turns(content), _orientation(image)
            # The size that the decoder gives is after the turns that it makes by itself.
            is_turned = is_sideways([own] if image.format == "TIFF" else turns)
            return Frame(image.size[::-1] if is_turned else image.size, [*turns, own])
    _, size, turns = decode_bitmap(file, content, 1)
    return Frame(size[::-1] if is_sideways(turns) else size, turns)


def stored_size(data: bytes) -> Size:
    """Return the size of an image before any turn, without decoding it."""
    with warnings.catch_warnings(action="ignore"):
        return Image.open(io.BytesIO(data), formats=_formats()).size


@functools.cache
def _formats() -> tuple[str, ...]:
    """Return the decoders to use. Some of Pillow's others would start outside programs."""
    import pillow_heif
    import pillow_jxl  # noqa: F401 (importing registers it)

    pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
    return tuple(dict.fromkeys(each.decoder for each in FORMATS if each.decoder))


def _open(file: BinaryIO) -> Image.Image:
    file.seek(0)
    image = Image.open(file, formats=_formats())
    check_size(image.size)
    return image


def _load(image: Image.Image, max_pixels: int | None) -> tuple[Size, list[int]]:
    """Decode an image. Return its full size, and the turn that Pillow gave it."""
    full_size = image.size
    drafted = max_pixels and image.draft(None, reduced_size(full_size, max_pixels))
    turns = [_orientation(image)] if image.format == "TIFF" else []
    image.load()  # A TIFF turns upright here, and drops its orientation.
    return full_size if drafted else image.size, turns


def _salvage(file: BinaryIO, max_pixels: int | None) -> tuple[Image.Image, Size, list[int]]:
    """Decode as much as there is of a damaged file."""
    before, ImageFile.LOAD_TRUNCATED_IMAGES = ImageFile.LOAD_TRUNCATED_IMAGES, True
    try:
        full_size, turns = _load(image := _open(file), max_pixels)
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = before
    extrema = np.reshape(image.getextrema(), (-1, 2))
    if (extrema[:, 0] == extrema[:, 1]).all():
        raise EOFError("No pixel could be decoded.")
    return image, full_size, turns


def _orientation(image: Image.Image) -> int:
    with suppress(Exception):  # Damaged EXIF fails in many ways, and the picture is still good.
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    return 1
