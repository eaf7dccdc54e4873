"""Reading the JSON file that Google Takeout puts beside each photo."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from phototagger.core.errors import UnreadableFile
from phototagger.core.files import stamp_of
from phototagger.media.sidecars.takeout import JsonName, uploads
from phototagger.media.text import decode_text

_MAX_BYTES = 1_000_000
_MARK = re.compile(rb'"(photoTakenTime|imageViews|geoDataExif|googlePhotosOrigin)"')
_UPLOAD_SECONDS = 60
_ROUNDING_DEGREES = 0.001


class TakeoutRecord(NamedTuple):
    """What Google Photos knows of a photo."""

    people: tuple[str, ...] = ()
    texts: Mapping[str, str] = {}
    """The caption, rating and position, under the keys of XMP."""
    taken: float | None = None
    """Unix time."""
    is_upload_time: bool = False
    """Whether `taken` is only the upload, which Google gives a photo that it cannot date."""
    was_moved: bool = False
    """Whether the position is not the one that Google found in the file."""

    def text_of(self, key: str) -> str:
        return self.texts.get(key, "")


def read_people(path: Path, photo: str = "") -> list[str]:
    """Return the names of those whom Google Photos shows in a photo."""
    return [*read_takeout(path, photo).people]


def read_takeout(path: Path, photo: str = "") -> TakeoutRecord:
    """Return what a JSON file says: nothing, if it is an album's or another program's.

    A file whose name was cut is only believed given the name of the `photo`.
    """
    own = _among_cut(path, photo) if JsonName.parse(path.name).is_cut else path
    record = _load(own) if own else {}
    people = record.get("people")
    names = (_text(each, "name") for each in people) if isinstance(people, list) else ()
    texts = {"Xmp.dc.description": _text(record, "description")}
    if record.get("favorited") is True:
        texts["Xmp.xmp.Rating"] = "5"
    shown, in_file = _position(record.get("geoData")), _position(record.get("geoDataExif"))
    for axis, degrees in zip(("Latitude", "Longitude"), shown or in_file, strict=False):
        texts[f"Xmp.exif.GPS{axis}"] = f"{degrees:.7f}"
    taken = _number(record.get("photoTakenTime"), "timestamp")
    uploaded = _number(record.get("creationTime"), "timestamp")
    return TakeoutRecord(
        tuple(filter(None, names)),
        texts,
        taken if math.isfinite(taken) and taken not in (0, -1) else None,
        abs(taken - uploaded) < _UPLOAD_SECONDS,
        any(abs(a - b) > _ROUNDING_DEGREES for a, b in zip(shown, in_file, strict=False)),
    )


def _among_cut(path: Path, photo: str) -> Path | None:
    """Return which of the files that share a cut name is a photo's, going by their titles."""
    titles = _titles(path, stamp_of(path.stat()))
    for upload in uploads(photo):
        # A file that is not there may be this photo's, so it keeps its place in the count.
        alike = [file for file, title in titles if title is None or upload.has_title(title)]
        if upload.number < len(alike) and alike[upload.number].exists():
            return alike[upload.number]
    return None


@lru_cache(maxsize=8)
def _titles(path: Path, _stamp: tuple[int, int]) -> list[tuple[Path, str | None]]:
    """Return the files that differ from one in their number alone, in order, with their titles."""
    name, titles = JsonName.parse(path.name), list[tuple[Path, str | None]]()
    for number in count():
        file = path if number == name.number else path.with_name(name.with_number(number))
        if file.is_file():
            titles.append((file, _text(_load(file), "title")))
        elif number < name.number:
            titles.append((file, None))
        else:
            break
    return titles


def _load(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        data = file.read(_MAX_BYTES)
    plain = data.replace(b"\0", b"")
    was_emptied = not plain and "." in path.stem  # A plain IMG.json may be anyone's.
    if not (was_emptied or _MARK.search(plain)):
        return {}
    try:
        record = json.loads(decode_text(data), strict=False)
    except (ValueError, RecursionError):
        # Damage must not pass for the removal of its people.
        raise UnreadableFile("Google Takeout's JSON is damaged or cut short.") from None
    return record if isinstance(record, dict) else {}


def _position(place: Any) -> tuple[float, ...]:
    """Return the latitude and longitude, or nothing: Google writes zeros for no position."""
    degrees = _number(place, "latitude"), _number(place, "longitude")
    return degrees if any(degrees) and all(map(math.isfinite, degrees)) else ()


def _text(members: Any, name: str) -> str:
    value = members.get(name) if isinstance(members, dict) else None
    return value.strip() if isinstance(value, str) else ""


def _number(members: Any, name: str) -> float:
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        return float(members[name])
    return math.nan
