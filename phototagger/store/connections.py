"""Opening a SQLite file, also one whose disk is read-only or full."""

import os
import shutil
import sqlite3
import time
from enum import StrEnum
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection, Engine, QueuePool, create_engine, event

from phototagger.core.errors import is_out_of_space

BUSY_SECONDS = 120
_LITTLE_ROOM = 1 << 20


class Access(StrEnum):
    """How a database is opened, as SQLite's options."""

    USUAL = "mode=rwc"
    EXISTING = "mode=rw"
    FROZEN = "immutable=1"
    """A folder that takes no log files is read only on the promise that nothing changes."""
    WITHOUT_ROOM = "mode=ro&readonly_shm=1"
    """Even a reader must store the log's index, unless it keeps one in its own memory."""


def connect(path: Path, access: Access = Access.USUAL, *, foreign_keys: bool = True) -> Engine:
    def create() -> sqlite3.Connection:
        connection = open_file(path, access)
        try:
            if access == Access.USUAL:
                _use_log(connection)
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")  # Or macOS stops at the drive's cache.
            connection.execute(f"PRAGMA foreign_keys = {foreign_keys:d}")
        except BaseException:
            connection.close()
            raise
        return connection

    engine = create_engine("sqlite://", creator=create, poolclass=QueuePool, max_overflow=-1)

    @event.listens_for(engine, "begin")
    def begin(db: Connection) -> None:
        # A reader that later writes fails at once when another writer is busy; this one waits.
        writer = db.get_execution_options().get("writer")
        db.exec_driver_sql("BEGIN IMMEDIATE" if writer else "BEGIN")

    return engine


def open_file(path: Path, access: Access, timeout: float = BUSY_SECONDS) -> sqlite3.Connection:
    # With its slashes quoted, SQLite does not take the server of a UNC path for a URI's host.
    address = f"file:{quote(os.fsencode(path.absolute()), safe='')}?{access}"
    # Without an isolation level we send BEGIN ourselves, so that it covers DDL too.
    return sqlite3.connect(
        address, timeout, isolation_level=None, check_same_thread=False, uri=True
    )


def open_to_read(path: Path) -> sqlite3.Connection:
    connection = open_file(path, Access.EXISTING)
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        connection.close()
        if not is_disk_full(error, path.parent):
            raise
        return open_file(path, access_without_room(path))
    return connection


def access_without_room(path: Path) -> Access:
    """A disk that does not even take empty files has no log, and so no writer."""
    return Access.WITHOUT_ROOM if Path(f"{path}-wal").exists() else Access.FROZEN


def is_disk_full(error: BaseException | None, folder: Path) -> bool:
    """Tell whether this is why SQLite failed. For its log and index it only says "I/O error"."""
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
        return folder.is_dir() and shutil.disk_usage(folder).free < _LITTLE_ROOM
    return name == "SQLITE_FULL" or is_out_of_space(error)


def _use_log(connection: sqlite3.Connection) -> None:
    """Switch to a write-ahead log. Unlike other statements, this does not wait for its turn."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
