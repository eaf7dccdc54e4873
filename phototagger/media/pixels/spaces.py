"""Colour spaces without a profile: their primaries, their curves, and how EXIF declares them."""

from contextlib import suppress

import numpy as np
from PIL import ExifTags, Image

from phototagger.core.arrays import Matrix
from phototagger.media.formats.format import ColourSpace

_D65, _C = (0.3127, 0.329), (0.31, 0.316)
_P3 = 0.68, 0.32, 0.265, 0.69, 0.15, 0.06
_NTSC = 0.63, 0.34, 0.31, 0.595, 0.155, 0.07
# By their numbers in ITU-T H.273: x and y of white, red, green and blue.
_PRIMARIES = {
    1: (*_D65, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06),
    4: (*_C, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08),
    5: (*_D65, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06),
    6: (*_D65, *_NTSC),
    7: (*_D65, *_NTSC),
    8: (*_C, 0.681, 0.319, 0.243, 0.692, 0.145, 0.049),
    9: (*_D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046),
    11: (0.314, 0.351, *_P3),
    12: (*_D65, *_P3),
    22: (*_D65, 0.63, 0.34, 0.295, 0.605, 0.155, 0.077),
}
LINEAR, PQ, HLG = 8, 16, 18
# Any other curve is taken for sRGB's, as browsers take that of BT.709.
_GAMMAS = {4: 2.2, 5: 2.8, LINEAR: 1.0, 17: 2.6}
_BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)
_WHITE_NITS = 203
_KNEE = 0.6  # Above this, HDR highlights are compressed rather than clipped.

ADOBE_RGB = ColourSpace((*_D65, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06), gamma=563 / 256)
_SRGB_MARK, _ADOBE_MARK = 1, 2


def exif_spaces(image: Image.Image) -> list[ColourSpace]:
    """Return the colour space that a picture's EXIF declares, if it is not sRGB."""
    tags = ExifTags.Base
    with suppress(Exception):  # Damaged EXIF fails in many ways, and the picture is still good.
        shot = (exif := image.getexif()).get_ifd(ExifTags.IFD.Exif)
        if is_adobe_rgb(exif):
            return [ADOBE_RGB]
        if shot.get(tags.ColorSpace) != _SRGB_MARK and tags.PrimaryChromaticities in exif:
            points = *exif.get(tags.WhitePoint, _D65), *exif[tags.PrimaryChromaticities]
            gamma = float(shot.get(tags.Gamma, 0))
            return [ColourSpace(tuple(map(float, points)), gamma=gamma if gamma > 0 else None)]
    return []


def is_adobe_rgb(exif: Image.Exif) -> bool:
    """Cameras embed no profile for it. Most write DCF's mark R03, and some a colour space of 2."""
    shot = exif.get_ifd(ExifTags.IFD.Exif)
    stated = shot.get(ExifTags.Base.ColorSpace)
    if stated in (_SRGB_MARK, _ADOBE_MARK) or ExifTags.IFD.Interop not in shot:
        return bool(stated == _ADOBE_MARK)  # An editor that converts to sRGB leaves R03 behind.
    return exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex) == "R03"


def gamma_of(space: ColourSpace) -> float | None:
    return space.gamma or _GAMMAS.get(space.curve)


def to_srgb_primaries(space: ColourSpace) -> Matrix | None:
    """Return the matrix for linear light, which keeps white white. None if the space is absurd."""
    points = space.primaries
    own = _to_cones(_PRIMARIES.get(points, _PRIMARIES[1]) if isinstance(points, int) else points)
    srgb = _to_cones(_PRIMARIES[1])
    return None if own is None or srgb is None else np.linalg.solve(srgb, own)


def _to_cones(points: tuple[float, ...]) -> Matrix | None:
    """Return the matrix to Bradford's cone responses, each relative to that of white."""
    if len(points) != 8 or not all(-1 <= each <= 2 for each in points):
        return None
    x, y = np.reshape(points, (4, 2)).T
    cones = _BRADFORD @ [x, y, 1 - x - y]
    white, primaries = cones[:, 0], cones[:, 1:]
    if white.min() <= 0 or abs(np.linalg.det(primaries)) < 0.01:
        return None
    matrix: Matrix = primaries * np.linalg.solve(primaries, white) / white[:, None]
    return matrix


def decode_curve(signal: Matrix, space: ColourSpace) -> Matrix:
    """Return linear light, in which 1 is diffuse white. HLG's is still that of the scene."""
    if space.limited:
        signal = ((255 * signal - 16) / 219).clip(0, 1)
    light: Matrix
    if gamma := gamma_of(space):
        light = signal**gamma
    elif space.curve == PQ:
        power = signal ** (1 / 78.84375)
        ratio = (power - 0.8359375).clip(0) / (18.8515625 - 18.6875 * power)
        light = ratio ** (1 / 0.1593017578125) * 10_000 / _WHITE_NITS
    elif space.curve == HLG:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = np.where(signal <= 0.5, signal**2 / 3, upper)
    else:
        light = np.where(signal < 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    return light


def fit_to_screen(light: Matrix, curve: int) -> Matrix:
    """Bring HDR light in sRGB's primaries into the range of an ordinary screen."""
    if curve == HLG:  # As ITU-R BT.2100's display of 1,000 nits shows the scene.
        luminance = (light @ np.array([[0.2126], [0.7152], [0.0722]], np.float32)).clip(0)
        light = light * (luminance**0.2 * (1000 / _WHITE_NITS))
    if curve in (PQ, HLG):
        excess = (light - _KNEE).clip(0) / (1 - _KNEE)
        light = light.clip(max=_KNEE) + (1 - _KNEE) * excess / (1 + excess)
    return light
