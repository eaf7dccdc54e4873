"""Decoding a camera RAW: its embedded preview if that will do, else the sensor's data."""

import io
import math
import warnings
from contextlib import suppress
from typing import Any, BinaryIO

import rawpy
from PIL import ExifTags, Image

from phototagger.media.formats import digest, fingerprint
from phototagger.media.formats.format import ColourSpace
from phototagger.media.pixels.bitmaps import decode_bitmap, stored_size
from phototagger.media.pixels.finishing import (
    Decoded,
    Size,
    check_size,
    finish,
    reduced_size,
)
from phototagger.media.pixels.spaces import ADOBE_RGB, is_adobe_rgb
from phototagger.media.regions.frame import Frame, undoing

# LibRaw's flip as an EXIF orientation.
_ORIENTATIONS = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}
# Anything smaller is a thumbnail: too coarse to show, or to tell two frames of a burst apart.
_PREVIEW_PIXELS = 300_000


def decode_raw(file: BinaryIO, max_pixels: int | None) -> tuple[Decoded, str]:
    """Return the picture and its fingerprint."""
    with rawpy.imread(file) as raw:
        sizes = raw.sizes
        sensor = _square_pixels(sizes.width, sizes.height, sizes.pixel_aspect)
        check_size(sensor)
        orientation = _ORIENTATIONS.get(sizes.flip, 1)
        preview = _preview(raw)
        preview_size = stored_size(preview) if preview else (0, 0)
        area = math.prod(preview_size)
        if area >= _PREVIEW_PIXELS:
            mark = digest([b"raw", fingerprint(preview).encode()])
        else:
            mark = digest([raw.raw_image.tobytes()])

        image = None
        # Previews lack the sensor's margins, so one of most of the area counts as full size.
        if area < max(_PREVIEW_PIXELS, 0.5 * min(max_pixels or math.inf, 1.6 * math.prod(sensor))):
            try:
                image = _develop(raw, sensor, max_pixels)
            except rawpy.LibRawError:
                if not preview:
                    raise
        if image is None:
            is_turned = (preview_size[0] < preview_size[1]) != (sensor[0] < sensor[1])
            shown = decode_bitmap(io.BytesIO(preview), preview, max_pixels, _preview_colours(file))
            # Some previews are stored upright: lay those as the sensor does.
            back = undoing(orientation) if is_turned and orientation > 4 else 1
            (image,) = shown.turned_instead(back).images
        return Decoded([image], sensor, []).turned(orientation), mark


def raw_frame(file: BinaryIO) -> Frame:
    with rawpy.imread(file) as raw:
        sizes = raw.sizes
    sensor = _square_pixels(sizes.width, sizes.height, sizes.pixel_aspect)
    return Frame(sensor, [_ORIENTATIONS.get(sizes.flip, 1)])


def _preview_colours(file: BinaryIO) -> list[ColourSpace]:
    """A camera set to Adobe RGB says so in the RAW, not in the preview. A DNG's is made anew."""
    exif = Image.Exif()
    with suppress(Exception), warnings.catch_warnings(action="ignore"):  # Not every RAW is a TIFF.
        file.seek(0)
        exif.load_from_fp(file)
        return [ADOBE_RGB] if is_adobe_rgb(exif) and ExifTags.Base.DNGVersion not in exif else []
    return []


def _square_pixels(width: int, height: int, aspect: float) -> Size:
    return (round(width * aspect), height) if aspect >= 1 else (width, round(height / aspect))


def _preview(raw: Any) -> bytes:
    """Return the largest embedded picture as an image file, or nothing."""
    try:
        preview = raw.extract_thumb()
        if preview.format == rawpy.ThumbFormat.JPEG:
            stored_size(preview.data)
            return bytes(preview.data)
        file = io.BytesIO()
        Image.fromarray(preview.data.squeeze()).save(file, "PPM")
    except (rawpy.LibRawError, OSError, NotImplementedError):
        return b""
    return file.getvalue()


def _develop(raw: Any, sensor: Size, max_pixels: int | None) -> Image.Image:
    half_will_do = max_pixels is not None and 4 * max_pixels <= math.prod(sensor)
    pixels = raw.postprocess(use_camera_wb=True, half_size=half_will_do, user_flip=0)
    image = Image.fromarray(pixels.squeeze())
    return finish(image, reduced_size(image.size, max_pixels))
