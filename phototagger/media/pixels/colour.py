"""Converting to sRGB from an ICC profile, or from the numbered colour spaces of HEIC and AVIF."""

import functools
import io
from contextlib import suppress

import numpy as np
from PIL import Image, ImageCms, ImageFilter

from phototagger.core.arrays import Matrix

Codes = tuple[int, int]
"""Primaries and transfer curve, as numbered in ITU-T H.273."""

_P3 = [[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]]
_BT2020 = [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
_TO_SRGB_PRIMARIES = {9: _BT2020, 11: _P3, 12: _P3}
_PQ, _HLG = 16, 18
_WHITE_NITS = 203
_KNEE = 0.6  # Above this, HDR highlights are compressed rather than clipped.
_TABLE_SIZE = 52  # A node every five levels.


def to_srgb(image: Image.Image, profile: object, codes: Codes | None) -> Image.Image:
    """Return an L, RGB or CMYK image as sRGB. With no usable description, take it as it is."""
    if isinstance(profile, bytes) and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    if image.mode != "RGB":
        image = image.convert("RGB")
    if codes and (codes[0] in _TO_SRGB_PRIMARIES or codes[1] in (_PQ, _HLG)):
        return image.filter(_table(*codes))
    return image


def encode_srgb(light: Matrix) -> Matrix:
    """Return sRGB values from 0 to 1 for linear light."""
    light = light.clip(0, 1)
    return np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


@functools.lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """Return None if the profile is damaged or meant for another mode."""
    with suppress(ImageCms.PyCMSError, OSError):
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    return None


@functools.lru_cache(maxsize=8)
def _table(primaries: int, transfer: int) -> ImageFilter.Color3DLUT:
    levels = _light(np.linspace(0, 1, _TABLE_SIZE), transfer)
    blue, green, red = np.meshgrid(levels, levels, levels, indexing="ij")
    matrix = np.array(_TO_SRGB_PRIMARIES.get(primaries, np.eye(3)))
    light = np.stack([red, green, blue], axis=-1) @ matrix.T
    if transfer in (_PQ, _HLG):
        excess = (light - _KNEE).clip(0) / (1 - _KNEE)
        light = light.clip(max=_KNEE) + (1 - _KNEE) * excess / (1 + excess)
    return ImageFilter.Color3DLUT(_TABLE_SIZE, encode_srgb(light).astype(np.float32).ravel())


def _light(signal: Matrix, transfer: int) -> Matrix:
    """Return linear light, in which 1 is diffuse white. The HDR curves are ITU-R BT.2100's."""
    if transfer == _PQ:
        power = signal ** (1 / 78.84375)
        ratio = (power - 0.8359375).clip(0) / (18.8515625 - 18.6875 * power)
        light: Matrix = ratio ** (1 / 0.1593017578125) * 10_000 / _WHITE_NITS
    elif transfer == _HLG:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = np.where(signal <= 0.5, signal**2 / 3, upper) ** 1.2 * 1000 / _WHITE_NITS
    else:
        light = np.where(signal < 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    return light
