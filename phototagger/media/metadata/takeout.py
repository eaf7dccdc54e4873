"""Reading the JSON file that Google Takeout puts beside each photo."""

import json
import re
from pathlib import Path
from typing import Any

from phototagger.core.errors import UnreadableFile
from phototagger.media.text import decode_text

TAKEOUT = ".json"
_MAX_BYTES = 1_000_000
_MARK = re.compile(rb'"(photoTakenTime|imageViews|geoDataExif|googlePhotosOrigin)"')


def read_people(path: Path) -> list[str]:
    """Return the names of those whom Google Photos shows in a photo."""
    people = _record(path).get("people")
    names = (_member(each, "name") for each in people) if isinstance(people, list) else ()
    return [name for name in names if isinstance(name, str) and name.strip()]


def _record(path: Path) -> dict[str, Any]:
    """Return what a file says of a photo: nothing, if it is an album's or another program's."""
    with path.open("rb") as file:
        data = file.read(_MAX_BYTES)
    if not _MARK.search(data.replace(b"\0", b"")):
        return {}
    try:
        record = json.loads(decode_text(data), strict=False)
    except (ValueError, RecursionError):
        # Damage must not pass for the removal of its people.
        raise UnreadableFile("Google Takeout's JSON is damaged or cut short.") from None
    return record if isinstance(record, dict) else {}


def _member(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else None
