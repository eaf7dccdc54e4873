"""The exposure time, as "1/250". A scan has none."""

import re

from phototagger.media.fields.field import Field, TextOf


def _read(text_of: TextOf) -> str | None:
    keys = "Exif.Photo.ExposureTime", "Exif.Image.ExposureTime", "Xmp.exif.ExposureTime"
    for text in map(text_of, keys):
        if ratio := re.fullmatch(r"([1-9]\d{0,9})/([1-9]\d{0,9})", text):
            seconds = int(ratio[1]) / int(ratio[2])
            return f"1/{1 / seconds:.0f}" if seconds < 0.3 else f"{round(seconds, 1):g}"
    return None


SHUTTER = Field("shutter", _read, lambda value, typed: value == typed)
