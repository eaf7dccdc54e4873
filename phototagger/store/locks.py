"""Keeping a database's writers apart, and its users on one computer."""

import logging
import platform
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote

from filelock import FileLock, Timeout

from phototagger.core.disks.volumes import shared_place
from phototagger.core.errors import PhototaggerError, naming_file
from phototagger.core.wording import shared_library
from phototagger.store.connections import BUSY_SECONDS, Access, open_file


class Turns:
    """Lets one thread of one process write at a time.

    SQLite's own lock does not cover the checkpoint after a commit. Before version 3.51.3, another
    writer's commit at that moment can be lost: https://sqlite.org/wal.html#the_wal_reset_bug
    """

    def __init__(self, database: Path) -> None:
        self._next, self._writing = threading.Lock(), threading.Lock()
        self._path = database.with_name("writing.lock")
        self._processes = FileLock(self._path, BUSY_SECONDS)

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._next:  # A waiting thread goes next. With polling, a busy writer starves it.
            self._writing.acquire()
        try:
            with naming_file(self._path):
                self._wait_for_processes()
            try:
                yield
            finally:
                self._processes.release()
        finally:
            self._writing.release()

    def _wait_for_processes(self) -> None:
        try:
            self._processes.acquire(poll_interval=0.005)
        except Timeout:
            message = f"The library at {self._path.parent} is busy: another program is writing."
            raise PhototaggerError(message) from None


@contextmanager
def on_this_computer(database: Path) -> Iterator[None]:
    """Where other computers reach a library, leave word that it is open, and heed theirs.

    The users of a write-ahead log share memory, so those on two computers would damage it.
    """
    if not (place := shared_place(library := database.parent)):
        yield
        return
    folder = library / "open-on"
    if not folder.exists():
        logging.getLogger(__name__).warning(shared_library(place))
    ours = folder / f"{quote(platform.node().partition('.')[0].lower(), safe='')}.computer"
    if theirs := min(set(folder.glob("[!.]*.computer")) - {ours}, default=None):
        raise PhototaggerError(
            f"The library at {library} is open on the computer “{unquote(theirs.stem)}”, or was"
            f" not closed there. Open and close it there, or if that cannot be, delete {theirs}."
        )
    with suppress(OSError):  # On a full disk it can still be read.
        folder.mkdir(exist_ok=True)
        ours.touch()
    try:
        yield
    finally:
        with suppress(OSError):
            if not is_in_use(database, 0):
                ours.unlink()


def is_in_use(database: Path, patience: float) -> bool:
    try:
        with closing(open_file(database, Access.EXISTING, patience)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        return error.sqlite_errorname == "SQLITE_BUSY"
    return False
