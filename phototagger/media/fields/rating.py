"""The stars, from "1" to "5", or "-1" for a photo that was rejected."""

import re

from phototagger.media.fields.field import Field, TextOf


def percent_of(stars: str) -> int:
    """Return what Windows writes for a rating."""
    return {"1": 1, "2": 25, "3": 50, "4": 75, "5": 99}.get(stars, 0)


def _read(text_of: TextOf) -> str | None:
    for key in "Xmp.xmp.Rating", "Xmp.acdsee.rating", "Exif.Image.Rating":
        if stars := re.fullmatch(r"(-1|[0-5])(\.\d+)?", text_of(key)):
            return "" if stars[1] == "0" else stars[1]
    for key in "Xmp.MicrosoftPhoto.Rating", "Exif.Image.RatingPercent":
        if re.fullmatch(r"[0-9]{1,2}|100", percent := text_of(key)):
            return str((int(percent) + 37) // 25) if int(percent) else ""
    return None


RATING = Field(
    "rating", _read, lambda value, typed: value == typed.replace("rejected", "-1"), by_source=True
)
