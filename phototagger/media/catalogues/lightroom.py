"""Lightroom Classic's `.lrcat`. Its columns have no types, so a name may be stored as a number."""

import os
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import platformdirs

from phototagger.media.catalogues.manager import (
    REJECTED,
    ForeignCatalogue,
    ForeignPhoto,
    Manager,
    OpenCopy,
    attach,
    clock_times,
    paths_in,
    stars,
    tables_of,
    text_of,
)
from phototagger.media.keyword_lists import ListedTag

_PHOTOS = """
    SELECT photo.id_local,
        absolutePath || '/' || coalesce(pathFromRoot, ''), baseName || '.' || extension,
        CAST(fileWidth AS INTEGER), CAST(fileHeight AS INTEGER),
        captureTime, originalCaptureTime, rating, pick = -1,
        coalesce(caption, '') || '', masterImage IS NOT NULL, coalesce(sidecarExtensions, '')
    FROM Adobe_images AS photo
        JOIN AgLibraryFile AS file ON file.id_local = rootFile
        JOIN AgLibraryFolder AS folder ON folder.id_local = file.folder
        JOIN AgLibraryRootFolder AS root ON root.id_local = rootFolder
        LEFT JOIN AgLibraryIPTC ON image = photo.id_local
"""
# The keyword at the top of the tree has no name.
_KEYWORDS = """
    SELECT id_local, parent, name || '', NOT includeOnExport FROM AgLibraryKeyword
    WHERE name IS NOT NULL
"""
_SYNONYMS = "SELECT keyword, name || '' FROM AgLibraryKeywordSynonym WHERE name IS NOT NULL"
_CONFIRMED_FACES = """
    SELECT image, tag FROM AgLibraryKeywordFace JOIN AgLibraryFace ON AgLibraryFace.id_local = face
    WHERE userPick AND NOT coalesce(userReject, 0)
"""
_ROOTS = """
    SELECT absolutePath, relativePathFromCatalog FROM AgLibraryRootFolder
    WHERE relativePathFromCatalog IS NOT NULL
"""


def _read(db: sqlite3.Connection, path: Path, open_copy: OpenCopy) -> ForeignCatalogue:
    photos, companions = {}, []
    for row in db.execute(_PHOTOS):
        photo, folder, name, width, height, *times, rating, rejected, caption, is_copy, others = row
        facts = None, width, height, clock_times(*times), REJECTED if rejected else stars(rating)
        photos[photo] = each = ForeignPhoto(folder, name, *facts, caption, secondary=bool(is_copy))
        for suffix in re.findall(r"\w+", others):  # The JPEG of a RAW shares its list of tags.
            if suffix.lower() != "xmp":
                other = f"{name.rpartition('.')[0]}.{suffix}"
                companions.append(replace(each, name=other, width=0, height=0, secondary=True))
    attach(photos, db.execute("SELECT image, tag FROM AgLibraryKeywordImage"))
    if "AgLibraryKeywordFace" in tables_of(db):  # Since Lightroom 6.
        attach(photos, db.execute(_CONFIRMED_FACES))

    rows = db.execute(_KEYWORDS).fetchall()
    paths = paths_in({tag: (parent, name) for tag, parent, name, _ in rows})
    synonyms = defaultdict(list)
    for tag, synonym in db.execute(_SYNONYMS):
        synonyms[tag].append(synonym)
    return ForeignCatalogue(
        [*photos.values(), *companions],
        {tag: ListedTag(paths[tag], (*synonyms[tag],), bool(unsent)) for tag, *_, unsent in rows},
        {root: [Path(os.path.normpath(path.parent / way))] for root, way in db.execute(_ROOTS)},
    )


def _usual_places() -> Iterator[Path]:
    preferences = platformdirs.user_data_path(roaming=True) / "Adobe/Lightroom/Preferences"
    for file in preferences.glob("*Startup Preferences.agprefs"):
        for stated in re.findall(r'libraryToLoad20 = "(.+)"', text_of(file)):
            yield Path(stated.replace("\\\\", "\\"))
    yield from platformdirs.user_pictures_path().glob("Lightroom/*.lrcat")


LIGHTROOM = Manager(
    "Lightroom Classic",
    frozenset({"Adobe_images", "AgLibraryFile", "AgLibraryKeyword"}),
    ("*.lrcat",),
    _usual_places,
    _read,
)
