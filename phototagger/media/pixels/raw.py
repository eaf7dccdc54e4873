"""Decoding a camera RAW: its embedded preview if that will do, else the sensor's data."""

import io
import math
from typing import Any, BinaryIO

import rawpy
from PIL import Image

from phototagger.media.formats import digest, fingerprint
from phototagger.media.pixels.bitmaps import decode_bitmap, stored_size
from phototagger.media.pixels.finishing import Size, check_size, finish, reduced_size, upright_size

# LibRaw's flip as an EXIF orientation.
_ORIENTATIONS = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}
# Anything smaller is a thumbnail: too coarse to show, or to tell two frames of a burst apart.
_PREVIEW_PIXELS = 300_000


def decode_raw(file: BinaryIO, max_pixels: int | None) -> tuple[Image.Image, Size, str]:
    """Return the finished image, its full size and its fingerprint."""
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
                image = _develop(raw, sensor, max_pixels, orientation)
            except rawpy.LibRawError:
                if not preview:
                    raise
        if image is None:
            is_turned = (preview_size[0] < preview_size[1]) != (sensor[0] < sensor[1])
            turn = 1 if is_turned and orientation > 4 else orientation
            image, _size = decode_bitmap(io.BytesIO(preview), max_pixels, turn)
        return image, upright_size(sensor, orientation), mark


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


def _develop(raw: Any, sensor: Size, max_pixels: int | None, orientation: int) -> Image.Image:
    half_will_do = max_pixels is not None and 4 * max_pixels <= math.prod(sensor)
    pixels = raw.postprocess(use_camera_wb=True, half_size=half_will_do, user_flip=0)
    image = Image.fromarray(pixels.squeeze())
    return finish(image, reduced_size(image.size, max_pixels), orientation)
