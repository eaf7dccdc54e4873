"""darktable's `library.db`, whose tags have their names in `data.db`."""

import re
import sqlite3
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from phototagger.core.errors import UnreadableFile
from phototagger.media.catalogues.manager import (
    REJECTED,
    ForeignCatalogue,
    ForeignPhoto,
    Manager,
    OpenCopy,
    attach,
    clock_times,
    settings_folders,
    stars,
    text_of,
)
from phototagger.media.keyword_lists import ListedTag

_LIBRARY, _DATA = "library.db", "data.db"
_STARS, _REJECTED, _REJECTED_BEFORE_3_0 = 7, 8, 6
_LAST_TIME = (datetime.max - datetime.min) // timedelta(microseconds=1)

# Flag 256 marks a photo that is being removed, and key 3 is the description.
_PHOTOS = """
    SELECT images.id, folder, filename, width, height, datetime_taken, coalesce(flags, 0),
        coalesce(value, '')
    FROM images JOIN film_rolls ON film_rolls.id = film_id
        LEFT JOIN meta_data ON meta_data.id = images.id AND key = 3
    WHERE NOT coalesce(flags, 0) & 256 AND filename IS NOT NULL
    GROUP BY images.id ORDER BY version
"""
# Flag 1 marks a category.
_TAGS = "SELECT id, name, coalesce(synonyms, ''), flags & 1 FROM tags WHERE name IS NOT NULL"


def _read(db: sqlite3.Connection, path: Path, open_copy: OpenCopy) -> ForeignCatalogue:
    photos, files = {}, set()
    for photo, folder, name, width, height, taken, flags, caption in db.execute(_PHOTOS):
        facts = None, width, height, _times(taken), _rating(flags), caption
        photos[photo] = ForeignPhoto(folder, name, *facts, secondary=(folder, name) in files)
        files.add((folder, name))
    attach(photos, db.execute("SELECT imgid, tagid FROM tagged_images"))
    with open_copy(_data_of(path)) as data:
        return ForeignCatalogue(
            [*photos.values()],
            {
                tag: ListedTag(tuple(name.split("|")), tuple(synonyms.split(",")), bool(category))
                for tag, name, synonyms, category in data.execute(_TAGS)
            },
        )


def _rating(flags: int) -> int:
    is_rejected = flags & _REJECTED or flags & _STARS == _REJECTED_BEFORE_3_0
    return REJECTED if is_rejected else stars(flags & _STARS)


def _times(taken: object) -> list[datetime]:
    """Since darktable 4.0 a time is microseconds from the year 1. Before, it was text."""
    if isinstance(taken, int) and 0 < taken < _LAST_TIME:
        return [datetime.min + timedelta(seconds=taken // 10**6)]
    return clock_times(taken)


def _data_of(library: Path) -> Path:
    """Any other `data.db` would give the tags wrong names."""
    settings = [folder for folder in _settings() if _library_of(folder) == library]
    for folder in *settings, library.parent:
        if (folder / _DATA).is_file():
            return folder / _DATA
    raise UnreadableFile(f"darktable keeps the tags' names in {_DATA}, which must lie beside it.")


def _settings() -> Iterator[Path]:
    return (each / "darktable" for each in settings_folders("org.darktable.Darktable", "darktable"))


def _library_of(settings: Path) -> Path:
    stated = re.search(r"^database=(.+)", text_of(settings / "darktablerc"), re.MULTILINE)
    return settings / (stated[1].strip() if stated else _LIBRARY)


DARKTABLE = Manager(
    "darktable",
    frozenset({"film_rolls", "images", "tagged_images"}),
    (_LIBRARY,),
    lambda: map(_library_of, _settings()),
    _read,
)
