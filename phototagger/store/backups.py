"""Copies of the database, which is all of a library that cannot be rebuilt."""

import os
import sqlite3
import time
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from phototagger.core.atomic import replacing
from phototagger.core.errors import PhototaggerError, reason

_SMALL_BYTES = 50_000_000  # Up to here a copy is quick enough to make after every change.
_HOUR, _DAY = 3600, 86_400
# Besides the newest three, keep the last of each of so many periods of so many seconds.
_KEPT = ((_HOUR, 3), (_DAY, 7), (30 * _DAY, 6))


def copy_database(source: Path, target: Path) -> None:
    """Copy through SQLite, which includes what is still in the log, and verify the copy."""
    try:
        with replacing(target) as draft:
            with (
                closing(_open_existing(source)) as original,
                closing(sqlite3.connect(draft)) as copy,
            ):
                original.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")  # One file, whoever opens it.
                copy.execute("SELECT version_num FROM alembic_version")
                if (answer := copy.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                    raise sqlite3.DatabaseError(answer.splitlines()[-1])
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
    except (sqlite3.Error, OSError) as error:
        raise PhototaggerError(
            f"{source} could not be copied to {target}: {reason(error)}."
        ) from error


def list_backups(database: Path) -> list[Path]:
    """Return the backups inside a library, newest first."""
    found = database.with_name("backups").glob("*.sqlite")
    return sorted(found, key=lambda path: path.name, reverse=True)


def back_up(database: Path, occasion: str) -> Path:
    target = (
        database.with_name("backups") / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}-{occasion}.sqlite"
    )
    target.parent.mkdir(exist_ok=True)
    copy_database(database, target)
    return target


def back_up_if_due(database: Path) -> None:
    """Make an automatic backup, at most hourly of a large library, and thin out the old ones."""
    # The change is already saved, so a failed backup must not make it look failed.
    with suppress(PhototaggerError, OSError):
        earlier = [path for path in list_backups(database) if path.stem.endswith("-automatic")]
        is_large = database.stat().st_size > _SMALL_BYTES
        if is_large and earlier and time.time() - earlier[0].stat().st_mtime < _HOUR:
            return
        made = {path: path.stat().st_mtime for path in (back_up(database, "automatic"), *earlier)}
        kept = set([*made][:3])
        for seconds, count in _KEPT:
            last = {made[path] // seconds: path for path in reversed(made)}
            kept.update(last[period] for period in sorted(last)[-count:])
        for path in made.keys() - kept:
            path.unlink()


def restore(database: Path, backup: Path | None) -> tuple[Path, Path | None]:
    """Put a backup, by default the newest sound one, in the place of the database.

    Return the backup, and where the database was set aside.
    """
    if not (candidates := [backup] if backup else list_backups(database)):
        raise PhototaggerError(f"The library at {database.parent} has no backup.")
    _require_unused(database)
    with replacing(database) as draft:
        for candidate in candidates:
            try:
                copy_database(candidate, draft)
                break
            except PhototaggerError as error:
                if candidate is candidates[-1]:
                    raise PhototaggerError(
                        f"{candidate} is no sound backup: {reason(error.__cause__ or error)}."
                    ) from error
        aside = database.with_name(f"set-aside-{datetime.now():%Y-%m-%d-%H%M%S-%f}.sqlite")
        for ending in "", "-wal", "-shm":
            with suppress(FileNotFoundError):
                Path(f"{database}{ending}").rename(f"{aside}{ending}")
    return candidate, aside if aside.exists() else None


def _require_unused(database: Path) -> None:
    try:
        with closing(_open_existing(database, timeout=1)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise PhototaggerError("The library is in use: close its window first.") from error


def _open_existing(path: Path, timeout: float = 120) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", timeout, uri=True)


def copy_out(database: Path, target: Path) -> Path:
    """Copy the database to a new file, or into a folder."""
    if target.is_dir():
        target /= f"phototagger-{datetime.now():%Y-%m-%d-%H%M%S}.sqlite"
    if target.exists():
        raise PhototaggerError(f"{target} exists; choose another name.")
    copy_database(database, target)
    return target
