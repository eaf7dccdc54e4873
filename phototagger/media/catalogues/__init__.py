"""Other photo managers' catalogues. To read one more, list its `Manager` in `MANAGERS`."""

import os
import zipfile
from functools import partial
from pathlib import Path

from phototagger.core.errors import PhototaggerError, UnreadableFile, naming_file
from phototagger.core.progress import Progress
from phototagger.core.records import FoundCatalogue
from phototagger.media.attributes import is_online_only
from phototagger.media.catalogues.copying import is_database, open_copy
from phototagger.media.catalogues.darktable import DARKTABLE
from phototagger.media.catalogues.digikam import DIGIKAM, ON_MYSQL, uses_mysql
from phototagger.media.catalogues.lightroom import LIGHTROOM
from phototagger.media.catalogues.manager import ForeignCatalogue, tables_of
from phototagger.media.catalogues.shotwell import SHOTWELL

MANAGERS = DIGIKAM, DARKTABLE, SHOTWELL, LIGHTROOM

_ANY = f"{', '.join(each.name for each in MANAGERS[:-1])} or {MANAGERS[-1].name}"


def find_catalogues() -> list[FoundCatalogue]:
    """Return those in their programs' usual places, the one that was used last first."""
    found = {
        os.path.realpath(path): FoundCatalogue(manager.name, path, problem)
        for manager in MANAGERS
        for path in manager.usual_places()
        if (problem := ON_MYSQL if uses_mysql(path) else None) or _seems_database(path)
    }
    return sorted(found.values(), key=lambda each: -each.path.stat().st_mtime)


def is_catalogue(path: Path) -> bool:
    """Tell at a glance whether a file is meant as a catalogue."""
    return path.suffix.lower() == ".lrcat" or is_database(path)


def read_catalogue(given: Path, progress: Progress) -> tuple[FoundCatalogue, ForeignCatalogue]:
    """Read a database, or the one in a folder. Its program is known by its tables."""
    path = _database(Path(os.path.abspath(given.expanduser())))  # noqa: PTH100 (links stay)
    with naming_file(path), path.open("rb"):
        if zipfile.is_zipfile(path) and not is_database(path):
            raise UnreadableFile(
                "This is a ZIP archive. Unpack it, and import the catalogue in it."
            )
        if not is_database(path):
            raise UnreadableFile(f"This is no catalogue of {_ANY}, or its beginning is damaged.")
    with open_copy(path, progress) as db:
        tables = tables_of(db)
        for manager in MANAGERS:
            if manager.tables <= tables:
                contents = manager.read(db, path, partial(open_copy, progress=progress))
                return FoundCatalogue(manager.name, path), contents
        raise UnreadableFile(f"This is an SQLite database, but no catalogue of {_ANY}.")


def _seems_database(path: Path) -> bool:
    """Looking into one that is only in the cloud would download gigabytes."""
    return path.exists() if is_online_only(path) else is_database(path)


def _database(given: Path) -> Path:
    if given.name == "data.db" and (library := given.with_name("library.db")).is_file():
        return library
    patterns = [pattern for manager in MANAGERS for pattern in manager.file_names]
    inside = sorted(
        path for each in patterns for path in given.glob(each) if not path.name.startswith("._")
    )
    if len(inside) > 1:
        names = ", ".join(path.name for path in inside)
        raise PhototaggerError(f"{given} holds several catalogues. Choose one of {names}.")
    if not inside and uses_mysql(given):
        raise PhototaggerError(f"{given}: {ON_MYSQL}")
    if not inside and given.is_dir():
        raise PhototaggerError(f"{given} holds no catalogue of {_ANY}.")
    return inside[0] if inside else given
