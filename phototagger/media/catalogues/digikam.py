"""digiKam's `digikam4.db`."""

import os
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import platformdirs

from phototagger.core.disks.volumes import volumes
from phototagger.media.catalogues.copying import start_of
from phototagger.media.catalogues.manager import (
    REJECTED,
    ForeignCatalogue,
    ForeignPhoto,
    Manager,
    OpenCopy,
    attach,
    clock_times,
    paths_in,
    settings_folders,
    stars,
    text_of,
)
from phototagger.media.keyword_lists import ListedTag

ON_MYSQL = (
    "digiKam keeps this catalogue in MySQL, which cannot be read. Copy it to SQLite with digiKam's"
    " Settings ▸ Database Migration, and import that."
)
_DATABASE, _SETTINGS = "digikam4.db", "digikamrc"
_REJECTED = "_Digikam_Internal_Tags_", "Pick Label Rejected"

# Statuses 3 and 4 are the trash and the deleted. Categories 1 and 2 are pictures and videos.
# Without a date in the file, digiKam takes the file's time for it.
_PHOTOS = """
    SELECT Images.id, albumRoot, relativePath, name, fileSize, width, height,
        nullif(creationDate, Images.modificationDate), rating
    FROM Images JOIN Albums ON Albums.id = album
        LEFT JOIN ImageInformation ON imageid = Images.id
    WHERE status < 3 AND category IN (1, 2)
"""
# A face that is only suggested has another property, and no row among the tags.
_TAGGED = """
    SELECT imageid, tagid FROM ImageTags
    UNION SELECT imageid, tagid FROM ImageTagProperties WHERE property = 'tagRegion'
"""
# It makes "People" itself, for the faces without a name.
_NOT_TAGS = """
    WITH own AS (
        SELECT tagid FROM TagProperties
        WHERE property IN ('internalTag', 'unknownPerson', 'unconfirmedPerson', 'ignoredPerson')
    )
    SELECT tagid FROM own
    UNION SELECT pid FROM Tags WHERE id IN own AND pid NOT IN (SELECT tagid FROM ImageTags)
"""
# The last stands, so the default language comes last.
_CAPTIONS = """
    SELECT imageid, comment FROM ImageComments WHERE type = 1 AND comment != ''
    ORDER BY language = 'x-default', id DESC
"""


def uses_mysql(path: Path) -> bool:
    """Tell whether this is the settings, the server's folder or a dump of a digiKam on MySQL."""
    if path.name == _SETTINGS:
        return _setting(path, "Database Type") == "QMYSQL"
    is_dump = re.search(rb"-- (MySQL|MariaDB) dump", start_of(path, 300))
    return bool(is_dump) or ".mysql.digikam" in path.parts or (path / ".mysql.digikam").is_dir()


def _read(db: sqlite3.Connection, path: Path, open_copy: OpenCopy) -> ForeignCatalogue:
    roots, elsewhere = _roots(db, path)
    photos = {
        photo: ForeignPhoto(
            roots[root] + album, name, size, width, height, clock_times(taken), stars(rating)
        )
        for photo, root, album, name, size, width, height, taken, rating in db.execute(_PHOTOS)
        if root in roots
    }
    attach(photos, db.execute(_TAGGED))
    for photo, caption in db.execute(_CAPTIONS):
        if photo in photos:
            photos[photo].caption = caption

    rows = db.execute("SELECT id, pid, name FROM Tags WHERE id > 0")
    paths = paths_in({tag: (parent, name) for tag, parent, name in rows})
    rejected = next((tag for tag, levels in paths.items() if levels == _REJECTED), None)
    for each in photos.values():
        if rejected in each.tags:
            each.rating = REJECTED
    own = {tag for (tag,) in db.execute(_NOT_TAGS)}
    return ForeignCatalogue(
        [*photos.values()],
        {tag: ListedTag(levels) for tag, levels in paths.items() if tag not in own},
        elsewhere,
    )


def _roots(db: sqlite3.Connection, path: Path) -> tuple[dict[int, str], dict[str, list[Path]]]:
    """Return each collection's folder, and where else it may be.

    Most are stored as a volume's id and a path on that volume. Ids change with the system, so the
    path is tried on every volume instead. The database itself often lies in a collection, too.
    """
    rows = db.execute(
        "SELECT id, identifier, coalesce(specificPath, '') FROM AlbumRoots"
    ).fetchall()
    roots, elsewhere = {}, {}
    for root, identifier, inside in rows:
        inside = inside.rstrip("/")
        stated = re.findall(r"[?&](?:mount)?path=([^&]*)", identifier or "")
        places = [unquote(each).rstrip("/") + inside for each in stated]
        name = places[0] if places else inside
        if not places and sum(other.rstrip("/") == inside for *_, other in rows) > 1:
            name = f"{re.sub(r'^.*?=|&.*', '', identifier or '')}:{inside}"
        guesses = [*map(Path, places[1:])] if places else [Path(v + inside) for v in _volumes()]
        roots[root], elsewhere[name or "/"] = name, [*guesses, path.parent]
    return roots, elsewhere


def _volumes() -> list[str]:
    disks = (each for each in volumes() if not each.device or each.device.startswith("/"))
    return [*dict.fromkeys(["", *(each.top.as_posix().rstrip("/") for each in disks)])]


def _usual_places() -> Iterator[Path]:
    for folder in settings_folders("org.kde.digikam", "digikam"):
        if uses_mysql(settings := folder / _SETTINGS):
            yield settings
        elif stated := _setting(settings, "Database Name"):
            yield Path(os.path.expandvars(stated), _DATABASE)
    yield platformdirs.user_pictures_path() / _DATABASE


def _setting(settings: Path, name: str) -> str:
    found = re.search(rf"^{name}(?:\[\$e\])?=(.*)", text_of(settings), re.MULTILINE)
    return found[1].strip().replace("\\\\", "\\") if found else ""


DIGIKAM = Manager(
    "digiKam", frozenset({"AlbumRoots", "Images", "ImageTags"}), (_DATABASE,), _usual_places, _read
)
