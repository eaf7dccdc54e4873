"""The aperture as "2.8", the sensitivity as "200", and the focal length in millimetres as "50"."""

import re
from collections.abc import Mapping
from operator import eq

from phototagger.media.fields.field import Field, TextOf

_NUMBER = re.compile(r"(\d{1,10}(?:\.\d+)?)(?:/(\d{1,10}))?")
_UNITS = {"shutter": "{} s", "aperture": "f/{}", "iso": "ISO {}", "focal": "{} mm"}


def exposure_line(values: Mapping[str, str]) -> str:
    """Return a photo's exposure as "1/250 s  f/2.8  ISO 200  50 mm", as far as it is known."""
    return "  ".join(unit.format(values[name]) for name, unit in _UNITS.items() if name in values)


def _number(name: str, *tags: str) -> Field:
    groups = "Exif.Photo", "Exif.Image", "Xmp.exif"
    keys = [tag if "." in tag else f"{group}.{tag}" for tag in tags for group in groups]

    def read(text_of: TextOf) -> str | None:
        for found in filter(None, map(_NUMBER.match, map(text_of, dict.fromkeys(keys)))):
            above, below = float(found[1]), float(found[2] or 1)
            # Zero stands for unknown, and 65535 for more than the field can hold.
            if above and below and found[0] != "65535":
                return f"{above / below:.{2 if above < below else 1}f}".rstrip("0").rstrip(".")
        return None

    return Field(name, read, eq)


APERTURE = _number("aperture", "FNumber")
ISO = _number(
    "iso",
    "ISOSpeedRatings",
    "Xmp.exifEX.PhotographicSensitivity",
    "Exif.Photo.RecommendedExposureIndex",
)
FOCAL = _number("focal", "FocalLength")
