"""Where a photo was taken, as "latitude,longitude" in degrees."""

import re

from phototagger.media.fields.field import Field, TextOf

_NUMBER = re.compile(r"(\d+(?:\.\d+)?)(?:/(\d+))?")


def _read(text_of: TextOf) -> str | None:
    # XMP comes first, since a program that places a photo on a map may leave the camera's fix.
    for family in "Xmp.exif.GPS", "Exif.GPSInfo.GPS":
        north, east = (
            _degrees(text_of(f"{family}{axis}"), text_of(f"{family}{axis}Ref"))
            for axis in ("Latitude", "Longitude")
        )
        # A receiver without a fix writes zeros, or its last position with the status "void".
        is_void = family.startswith("Exif") and text_of("Exif.GPSInfo.GPSStatus") == "V"
        if north is None or east is None or is_void or not (north or east):
            continue
        if abs(north) <= 90 and abs(east) <= 180:
            return f"{north:.5f},{east:.5f}"
    return None


def _degrees(text: str, side: str) -> float | None:
    """Read XMP's "48,51.502N", or with a side EXIF's "48/1 51/1 3012/100" or Apple's "48.8584"."""
    if not (parts := _NUMBER.findall(text)[:3]):
        return None
    values = (float(above) / (float(below or 1) or 1) for above, below in parts)
    degrees = sum(value / 60**place for place, value in enumerate(values))
    side = text[-1] if text[-1].isalpha() else side[:1]
    return -degrees if side.upper() in ("S", "W") or text.startswith("-") else float(degrees)


POSITION = Field("position", _read, by_source=True)
