"""Shotwell's `photo.db`."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any

import platformdirs

from phototagger.core.tags import TagPath, name_key
from phototagger.media.catalogues.manager import (
    REJECTED,
    ForeignCatalogue,
    ForeignPhoto,
    Manager,
    OpenCopy,
    attach,
    stars,
    tables_of,
)
from phototagger.media.fields.date.moment import Moment
from phototagger.media.keyword_lists import ListedTag
from phototagger.media.keywords import PEOPLE

# Flag 4 marks a photo in the trash, and flag 1 a video there. Videos get negative ids here.
_COLUMNS = "filename, filesize, width, height, exposure_time, rating, comment, title, backlinks"
_PHOTOS = f"SELECT id, {_COLUMNS} FROM PhotoTable WHERE NOT coalesce(flags, 0) & 4"
_VIDEOS = f"SELECT -id, {_COLUMNS} FROM VideoTable WHERE NOT coalesce(flags, 0) & 1"
_TAGS = "SELECT id, name, photo_id_list FROM TagTable"
_OTHER_FILES = """
    SELECT photo.id, filepath, other.filesize, other.width, other.height
    FROM PhotoTable AS photo JOIN BackingPhotoTable AS other
    ON other.id IN (editable_id, develop_shotwell_id, develop_camera_id, develop_embedded_id)
"""
_FACES = "SELECT photo_id, name FROM FaceLocationTable JOIN FaceTable ON FaceTable.id = face_id"
_CHARSET = re.compile(r'^charset="?\w+"? ?')  # Some versions keep exiv2's label on a comment.


def _read(db: sqlite3.Connection, path: Path, open_copy: OpenCopy) -> ForeignCatalogue:
    photos, rows = {}, chain(_rows(db, _PHOTOS), _rows(db, _VIDEOS))
    for photo, file, *facts, taken, rating, comment, title, links in rows:
        folder, _, name = file.rpartition("/")
        photos[photo] = each = ForeignPhoto(folder, name, *facts)
        each.times, each.rating = _times(taken), REJECTED if rating == -1 else stars(rating)
        each.caption, each.title = _CHARSET.sub("", comment or ""), title or ""
        # A photo whose file is missing leaves its tags' lists, and remembers them here.
        for linked in re.findall(r"^tag=(.*)", links or "", re.MULTILINE):
            each.tags += map(int, re.findall(r"\d+", linked))

    paths: dict[Hashable, TagPath] = {}
    for tag, name, listed in _rows(db, _TAGS):
        paths[tag] = tuple(name[1:].split("/")) if name.startswith("/") else (name,)
        attach(photos, ((photo, tag) for photo in _ids(listed or "")))
    _add_people(_rows(db, _FACES), photos, paths)
    for each in photos.values():  # Shotwell lists a photo under every parent of its tags.
        parents = {paths[tag][:-1] for tag in each.tags if tag in paths}
        each.tags = [tag for tag in each.tags if tag in paths and paths[tag] not in parents]

    others = []
    for photo, file, size, width, height in _rows(db, _OTHER_FILES):
        if photo in photos:
            folder, _, name = file.rpartition("/")
            other = replace(photos[photo], folder=folder, name=name, secondary=True)
            others.append(replace(other, size=size, width=width, height=height))
    tags = {tag: ListedTag(levels) for tag, levels in paths.items()}
    return ForeignCatalogue([*photos.values(), *others], tags)


def _rows(db: sqlite3.Connection, query: str) -> Iterable[Any]:
    """Shotwell makes each table only when it first needs it."""
    return db.execute(query) if {*re.findall(r"\w+Table", query)} <= tables_of(db) else ()


def _ids(listed: str) -> Iterator[int]:
    for kind, number in re.findall(r"(thumb|video-)([0-9a-f]+)", listed):
        yield int(number, 16) * (1 if kind == "thumb" else -1)
    yield from map(int, re.findall(r"(?:^|,)(\d+)(?=,|$)", listed))  # As early versions wrote them.


def _times(seconds: object) -> list[datetime]:
    """Shotwell 0.30 takes the camera's clock for local time, and later versions for UTC."""
    if not (isinstance(seconds, int) and seconds):
        return []
    moments = Moment.at(seconds), Moment.at(seconds, UTC)
    return [moment.clock for moment in moments if moment]


def _add_people(
    faces: Iterable[tuple[int, str]],
    photos: dict[int, ForeignPhoto],
    paths: dict[Hashable, TagPath],
) -> None:
    """Faces are apart from tags. A person gets the one tag of that name, or else a new one."""
    named = defaultdict(list)
    for tag, levels in paths.items():
        named[name_key(levels[-1])].append(tag)
    for photo, name in faces:
        namesakes = named[name_key(name)]
        if photo not in photos or not name.strip() or {*namesakes} & {*photos[photo].tags}:
            continue
        person = namesakes[0] if len(namesakes) == 1 else name
        paths.setdefault(person, (PEOPLE, name))
        photos[photo].tags.append(person)


def _usual_places() -> list[Path]:
    home = Path.home()
    folders = (
        platformdirs.user_data_path() / "shotwell",
        home / ".var/app/org.gnome.Shotwell/data/shotwell",
        home / "snap/shotwell/current/.local/share/shotwell",
        home / ".shotwell",
    )
    return [folder / "data/photo.db" for folder in folders]


SHOTWELL = Manager(
    "Shotwell",
    frozenset({"PhotoTable"}),
    ("photo.db", "data/photo.db"),
    _usual_places,
    _read,
)
