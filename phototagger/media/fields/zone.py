"""The time zone of the camera's clock, as "+0200"."""

import re
from collections.abc import Callable

from phototagger.media.fields.field import Field

_OFFSET = re.compile(r"([-+](?:0\d|1[0-4])):([0-5]\d)$")


def _read(text_of: Callable[[str], str]) -> str | None:
    text = text_of("Exif.Photo.OffsetTimeOriginal")
    # Editors copy an EXIF time to XMP with the computer's zone, which need not be the camera's.
    if not text and not text_of("Exif.Photo.DateTimeOriginal"):
        text = text_of("Xmp.exif.DateTimeOriginal") or text_of("Xmp.photoshop.DateCreated")
    offset = _OFFSET.search(text.replace("Z", "+00:00"))
    return offset[1] + offset[2] if offset else None


ZONE = Field("zone", _read)
