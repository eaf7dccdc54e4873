"""The lens, as the camera or an editor names it."""

import re

from phototagger.media.fields.field import Field, TextOf

_KEYS = (
    "Xmp.exifEX.LensModel",
    "Exif.Photo.LensModel",
    "Xmp.aux.Lens",
    # Older cameras name it only in their maker notes.
    "Exif.Canon.LensModel",
    "Exif.OlympusEq.LensModel",
    "Exif.Panasonic.LensType",
)
# A lens without contacts is written as "----" or "0.0 mm f/0.0".
_UNKNOWN = re.compile(r"[-0. mf/]*|unknown.*|n/a|no-lens", re.IGNORECASE)


def _read(text_of: TextOf) -> str | None:
    return next((text for text in map(text_of, _KEYS) if not _UNKNOWN.fullmatch(text)), None)


LENS = Field("lens", _read)
