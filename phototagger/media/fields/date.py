"""When a photo was taken, by the camera's own clock."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from phototagger.media.fields.field import Field

_TIME_KEYS = (
    "Exif.Photo.DateTimeOriginal",
    "Exif.Image.DateTimeOriginal",
    "Xmp.exif.DateTimeOriginal",
    "Xmp.photoshop.DateCreated",
    "Exif.Photo.DateTimeDigitized",
    "Xmp.xmp.CreateDate",
)
_TIME = re.compile(r"\s*(\d{4})[-:/](\d\d)[-:/](\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?")


def _read(text_of: Callable[[str], str]) -> str | None:
    for key in _TIME_KEYS:
        if time := _TIME.match(text_of(key)):
            year, month, day, hour, minute, second = map(int, time.groups("0"))
            with suppress(ValueError):  # A camera whose clock was never set writes zeros.
                return datetime(year, month, day, hour, minute, second).isoformat()
    return None


DATE = Field("date", _read)
