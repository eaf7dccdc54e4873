"""Reading another program's SQLite database while that program has it open.

SQLite never opens the original. Even to read, it would wait for the program's lock, make files
beside it, and refuse a journal that a crash left. A copy with its log or journal is what a power
cut would leave, and SQLite recovers from that.
"""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from phototagger.core.errors import PhototaggerError, UnreadableFile, naming_file, reason
from phototagger.core.locations import cache_folder
from phototagger.core.progress import Progress

_SIGNATURE = b"SQLite format 3\0"
_PARTS = "", "-wal", "-journal"
_TRIES, _PAUSE_SECONDS = 20, 0.25
_PIECE = 2**22
# SQLite stores nothing in the bytes that it locks, and Windows lets nobody else read them.
_LOCKED_AT, _LOCKED_BYTES = 2**30, 512


def is_database(path: Path) -> bool:
    return start_of(path).startswith(_SIGNATURE)


def start_of(path: Path, size: int = 100) -> bytes:
    """Return the first bytes of a regular file, or none if it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(size)
    return b""


@contextmanager
def open_copy(path: Path, progress: Progress) -> Iterator[sqlite3.Connection]:
    """Yield a sound copy of what was last committed. It is deleted afterwards."""
    # The system's temporary folder is often in memory, and a catalogue can have gigabytes.
    (cache := cache_folder()).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=cache, ignore_cleanup_errors=True) as scratch, naming_file(path):
        _copy_at_rest(Path(os.path.realpath(path)), copy := Path(scratch, "copy"), progress)
        with closing(sqlite3.connect(copy)) as db:
            db.text_factory = lambda stored: stored.decode("utf-8", "surrogateescape")
            try:
                if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise sqlite3.DatabaseError("its pages contradict each other")
                yield db
            except sqlite3.OperationalError as error:
                raise UnreadableFile(f"This version's database cannot be read: {error}.") from error
            except sqlite3.DatabaseError as error:
                raise UnreadableFile(f"The database is damaged: {error}.") from error


def _copy_at_rest(path: Path, copy: Path, progress: Progress) -> None:
    for _ in range(_TRIES):
        before = _state(path)
        for part in _PARTS:
            Path(f"{copy}{part}").unlink(missing_ok=True)
            with suppress(FileNotFoundError):
                _copy(Path(f"{path}{part}"), Path(f"{copy}{part}"), progress)
        if _state(path) == before:
            return
        time.sleep(_PAUSE_SECONDS)
    raise UnreadableFile("Its program keeps writing to it. Try again when that has finished.")


def _state(path: Path) -> tuple[object, ...]:
    """The log may grow during a copy, but not begin anew, which changes its header."""
    status, log, journal = path.stat(), Path(f"{path}-wal"), Path(f"{path}-journal")
    return status.st_size, status.st_mtime_ns, start_of(path), start_of(log, 32), start_of(journal)


def _copy(path: Path, target: Path, progress: Progress) -> None:
    with path.open("rb", buffering=0) as source, target.open("wb") as copy:
        size, is_locked = os.fstat(source.fileno()).st_size, is_database(path)
        while (done := source.tell()) < size:
            progress("Reading the catalogue", done, size)
            if is_locked and done == _LOCKED_AT:
                copy.seek(done := source.seek(_LOCKED_AT + _LOCKED_BYTES))
            if not (piece := source.read(_PIECE - done % _PIECE)):
                break
            try:
                copy.write(piece)
            except OSError as error:
                where = f"{path} cannot be copied into {cache_folder()} to be read"
                raise PhototaggerError(f"{where}: {reason(error)}.") from error
