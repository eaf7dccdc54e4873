"""Converting to sRGB from whatever a file declares: an ICC profile, or a colour space."""

import functools
import io
import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
from PIL import Image, ImageCms

from phototagger.core.arrays import Ints, Matrix
from phototagger.media.formats.format import ColourSpace, Declaration
from phototagger.media.pixels import spaces

_BAND_PIXELS = 200_000
_D50 = 0.3457, 0.3585
_LINEAR_GREY = 188  # What half the light is in sRGB.
_MODES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}
_HDR_TAG = re.compile(rb"cicp\0{4}(.)([\x10\x12])", re.DOTALL)


def to_srgb(image: Image.Image, declared: Iterable[Declaration]) -> Image.Image:
    """Return an L, RGB or CMYK image as sRGB, by the first declaration that is of use."""
    for each in map(_plainest, declared):
        if isinstance(each, bytes):
            if (transform := _transform(each)) and _suits(transform.input_mode, image):
                return transform.apply(image.convert(transform.input_mode))
        elif image.mode != "CMYK" and (matrix := spaces.to_srgb_primaries(each)) is not None:
            return _convert(image.convert("RGB"), each, matrix)
    return image.convert("RGB")


def linear_space(declared: Iterable[Declaration]) -> ColourSpace | None:
    """If values are declared to be linear light, return their space with the curve of sRGB."""
    for each in map(_plainest, declared):
        if not isinstance(each, bytes):
            return ColourSpace(each.primaries) if spaces.gamma_of(each) == 1 else None
        if transform := _transform(each):
            if transform.input_mode == "CMYK" or abs(_grey(transform, 128) - _LINEAR_GREY) > 2:
                return None
            if transform.input_mode == "L":
                return ColourSpace()
            profile = ImageCms.ImageCmsProfile(io.BytesIO(each)).profile
            colorants = profile.red_colorant, profile.green_colorant, profile.blue_colorant
            points = [value for one in colorants if one for value in one[1][:2]]
            return ColourSpace((*_D50, *points)) if len(points) == 6 else None
    return None


def encode_srgb(light: Matrix) -> Ints:
    """Return sRGB bytes for linear light."""
    levels: Ints = srgb_levels()[(light.clip(0, 1) * 65535 + 0.5).astype(np.uint16)]
    return levels


@functools.cache
def srgb_levels() -> Ints:
    """Return the sRGB byte for each 16-bit level of linear light."""
    light = np.linspace(0, 1, 65536)
    signal = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return (255 * signal).round().astype(np.uint8)


def _plainest(declared: Declaration) -> Declaration:
    """A profile cannot describe HDR, so one that stands for it carries the space's numbers."""
    tag = _HDR_TAG.search(declared) if isinstance(declared, bytes) else None
    return ColourSpace(ord(tag[1]), ord(tag[2])) if tag else declared


@functools.lru_cache(maxsize=8)
def _transform(profile: bytes) -> ImageCms.ImageCmsTransform | None:
    """Return None if the profile is damaged, or turns white dark as some damaged ones do."""
    if mode := _MODES.get(profile[16:20]):
        with suppress(ImageCms.PyCMSError, OSError):
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
            return transform if mode == "CMYK" or _grey(transform, 255) > 128 else None
    return None


def _grey(transform: ImageCms.ImageCmsTransform, level: int) -> int:
    patch = Image.new("L", (1, 1), level).convert(transform.input_mode)
    return transform.apply(patch).convert("L").tobytes()[0]


def _suits(mode: str, image: Image.Image) -> bool:
    """Tell whether a profile for this mode is the image's. Some decoders give grey as RGB."""
    if (mode, image.mode) == ("L", "RGB"):
        return bool(np.ptp(np.asarray(image), axis=2).max() <= 2)
    return (mode == "CMYK") == (image.mode == "CMYK")


def _convert(image: Image.Image, space: ColourSpace, matrix: Matrix) -> Image.Image:
    """Convert an RGB image in place, a band at a time."""
    levels = spaces.decode_curve(np.linspace(0, 1, 256), space).astype(np.float32)
    if np.allclose(matrix, np.eye(3), atol=0.002) and (encode_srgb(levels) == range(256)).all():
        return image
    rows = max(1, _BAND_PIXELS // image.width)
    for top in range(0, image.height, rows):
        band = np.asarray(image.crop((0, top, image.width, min(top + rows, image.height))))
        light = levels[band].reshape(-1, 3) @ matrix.T.astype(np.float32)
        pixels = encode_srgb(spaces.fit_to_screen(light, space.curve))
        image.paste(Image.fromarray(pixels.reshape(band.shape)), (0, top))
    return image
