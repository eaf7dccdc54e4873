"""Copies of the database, which is all of a library that cannot be rebuilt.

A backup's name has its time in UTC, and a number that keeps the order if the clock is set back.
"""

import logging
import re
import sqlite3
import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from phototagger.core.atomic import delete, open_patiently, patiently, replacing, sweep_drafts, sync
from phototagger.core.disks.volumes import require_possible_name
from phototagger.core.errors import (
    DiskFull,
    PhototaggerError,
    naming_file,
    naming_full_disk,
    reason,
)
from phototagger.core.records import Failure, Restored
from phototagger.store.connections import Access, is_disk_full, open_file, open_to_read
from phototagger.store.locks import is_in_use, on_this_computer

_SMALL_BYTES = 50_000_000  # Up to here a copy is quick enough to make after every change.
_HOUR, _DAY = 3600, 86_400
# Besides the newest three, keep the last of each of so many periods of so many seconds.
_KEPT = ((_HOUR, 3), (_DAY, 7), (30 * _DAY, 6))
_TIME = "%Y-%m-%d-%H%M%SZ"
_NAME = re.compile(r"(?P<time>\d{4}-\d\d-\d\d-\d{6}Z)-(?P<number>\d+)-")


def copy_database(source: Path, target: Path) -> None:
    """Copy through SQLite, which includes what is still in the log, and verify the copy."""
    try:
        target.parent.stat()  # For an absent folder, SQLite gives no cause.
        with naming_full_disk(target.parent), replacing(target) as draft:
            _copy(source, draft)
    except (sqlite3.Error, OSError) as error:
        raise PhototaggerError(
            f"{source} could not be copied to {target}: {reason(error)}."
        ) from error


def list_backups(database: Path) -> list[Path]:
    """Return the backups inside a library, newest first."""
    return sorted(_folder(database).glob("*.sqlite"), key=_recency, reverse=True)


def made_at(backup: Path) -> float:
    if named := _NAME.match(backup.name):
        with suppress(ValueError):
            return datetime.strptime(named["time"], _TIME).replace(tzinfo=UTC).timestamp()
    return backup.stat().st_mtime


def back_up(database: Path, occasion: str) -> Path:
    with naming_full_disk(folder := _folder(database)):
        folder.mkdir(exist_ok=True)
    sweep_drafts(folder)
    number = max(map(_number, folder.glob("*.sqlite")), default=0) + 1
    target = folder / f"{_now()}-{number:05}-{occasion}.sqlite"
    copy_database(database, target)
    return target


def back_up_if_due(database: Path) -> None:
    """Make an automatic backup, at most hourly of a large library, and thin out the old ones."""
    try:
        earlier = [path for path in list_backups(database) if path.stem.endswith("-automatic")]
        is_large = database.stat().st_size > _SMALL_BYTES
        if not (is_large and earlier and 0 <= time.time() - made_at(earlier[0]) < _HOUR):
            _thin_out([back_up(database, "automatic"), *earlier])
    except (PhototaggerError, OSError) as error:  # It must not make the change look failed.
        log = logging.getLogger(__name__)
        log.warning("Your changes are saved, but not backed up. %s", reason(error))


def restore(database: Path, backup: Path | None) -> Restored:
    """Put a backup, by default the newest sound one, in the place of the database."""
    if not (candidates := [backup] if backup else list_backups(database)):
        raise PhototaggerError(f"The library at {database.parent} has no backup.")
    if is_in_use(database, patience=1):
        raise PhototaggerError("The library is in use: close its window first.")
    passed_over = []
    with on_this_computer(database), naming_file(database), replacing(database) as draft:
        for candidate in candidates:
            if not (fault := _fetch(candidate, draft)):
                break
            passed_over.append(Failure(candidate, fault))
        else:
            faults = (f"{each.path} is no sound backup. {each.reason}" for each in passed_over)
            raise PhototaggerError(" ".join(faults))
        aside = database.with_name(f"set-aside-{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}Z.sqlite")
        for ending in "", "-wal", "-shm":
            with suppress(FileNotFoundError):
                patiently(partial(Path(f"{database}{ending}").rename, f"{aside}{ending}"))
    return Restored(candidate, aside if aside.exists() else None, passed_over)


def copy_out(database: Path, target: Path) -> Path:
    """Copy the database to a new file, or into a folder."""
    if target.is_dir():
        target /= f"phototagger-{_now()}.sqlite"
    require_possible_name(target)
    if target.exists():
        raise PhototaggerError(f"{target} exists; choose another name.")
    copy_database(database, target)
    return target


def _copy(source: Path, draft: Path, *, thorough: bool = False) -> None:
    with closing(open_to_read(source)) as original:
        original.execute("SELECT version_num FROM alembic_version").fetchall()
        with closing(sqlite3.connect(draft)) as copy:
            try:
                copy.execute("PRAGMA journal_mode = OFF")  # A draft needs no rolling back.
                copy.execute("PRAGMA locking_mode = EXCLUSIVE")
                original.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")  # One file, whoever opens it.
            except sqlite3.Error as error:
                if is_disk_full(error, draft.parent):
                    raise DiskFull(draft.parent) from error
                raise
            check = "integrity_check" if thorough else "quick_check"
            if (answer := copy.execute(f"PRAGMA {check}").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(answer.splitlines()[-1])
            if thorough and copy.execute("PRAGMA foreign_key_check").fetchone():
                raise sqlite3.DatabaseError("its tables contradict each other")
    with open_patiently(draft, "r+b") as file:
        sync(file)


def _fetch(backup: Path, draft: Path) -> str | None:
    """Copy a backup, or say what is wrong with it. A full disk is not its fault, and raises."""
    delete(draft)
    try:
        if not backup.stat().st_size:
            return "It is empty."
        _copy(backup, draft, thorough=True)
    except sqlite3.Error as error:
        if "alembic_version" in str(error):
            return "It is not a database of phototagger's."
        return f"It is damaged or unreadable ({error})."
    except OSError as error:
        if is_disk_full(error, draft.parent):
            raise DiskFull(draft.parent) from error
        return f"{reason(error)}."
    return None


def _thin_out(backups: list[Path]) -> None:
    """They come newest first, which need not be the order of their times."""
    kept = set(backups[:3])
    for seconds, count in _KEPT:
        last: dict[float, Path] = {}
        for path in backups:
            last.setdefault(made_at(path) // seconds, path)
        kept.update([*last.values()][:count])
    for path in set(backups) - kept:
        delete(path)


def _recency(backup: Path) -> tuple[float, ...]:
    """The first release named backups in local time, so those go by their latest edit."""
    if number := _number(backup):
        return number, made_at(backup)
    edited_at = written_at = 0.0
    with suppress(OSError, sqlite3.Error, TypeError, ValueError):
        edited_at = written_at = backup.stat().st_mtime
        with closing(open_file(backup, Access.FROZEN)) as db:
            edited_at = float(db.execute("SELECT at FROM edits ORDER BY id DESC").fetchone()[0])
    return 0, edited_at, written_at


def _number(backup: Path) -> int:
    return int(named["number"]) if (named := _NAME.match(backup.name)) else 0


def _now() -> str:
    return datetime.fromtimestamp(time.time(), UTC).strftime(_TIME)


def _folder(database: Path) -> Path:
    return database.with_name("backups")
