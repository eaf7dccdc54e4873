"""Connections to a library's SQLite file."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    QueuePool,
    create_engine,
    event,
    func,
    select,
)
from sqlalchemy.exc import DatabaseError, IntegrityError

from phototagger.core.errors import DamagedLibrary, PhototaggerError
from phototagger.store.backups import back_up_if_due, list_backups
from phototagger.store.schema import changes, metadata

SCHEMA_VERSION = "0003"
_BUSY_SECONDS = 120
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")

Transaction = Connection


class Database:
    """One SQLite file, for any number of threads and processes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # SQLite reads a folder that takes no log files only if promised that nothing changes.
        frozen = path.exists() and not _is_writable(path) and not Path(f"{path}-wal").exists()
        self._engine = connect(path, frozen=frozen)
        self._changed = False
        self._next, self._writing = threading.Lock(), threading.Lock()
        try:
            if list_backups(path) and not (path.exists() and path.stat().st_size):
                raise self._damage("its database is gone")
            with self.reading() as db:
                version = schema_version(db)
            if version is None:
                self._create()
            elif version != SCHEMA_VERSION:
                self._upgrade(version)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """See one consistent state, without holding up any writer."""
        with self._explaining(), self._engine.begin() as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """Make changes that are on disk, all or none, when the block ends."""
        if not _is_writable(self.path):
            raise PhototaggerError(f"The library at {self.path.parent} is read-only.")
        writer = self._engine.execution_options(writer=True)
        with self._turn(), self._explaining(), writer.begin() as db:
            before = head(db)
            yield db
            self._changed |= head(db) != before

    def is_at(self, change: int) -> bool:
        """Tell whether the journal still ends there. A click asks ten times, so this is raw SQL."""
        with self._explaining(), self._engine.connect() as db, suppress(sqlite3.Error):
            (latest,) = db.connection.cursor().execute("SELECT max(id) FROM changes").fetchall()
            return bool(latest[0] == change)
        return False

    def verify(self) -> None:
        with self.reading() as db:
            answer = db.exec_driver_sql("PRAGMA integrity_check").scalar()
            if answer != "ok" or db.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise self._damage("its tables contradict each other")

    def back_up_changes(self) -> None:
        if self._changed:
            self._changed = False
            back_up_if_due(self.path)

    def copy_to(self, path: Path) -> None:
        with self.reading() as db, closing(sqlite3.connect(path)) as copy:
            db.connection.backup(copy)

    def close(self, back_up: bool = True) -> None:
        if back_up:
            self.back_up_changes()
        self._engine.dispose()

    def _create(self) -> None:
        with self._explaining(), self._engine.execution_options(writer=True).begin() as db:
            if schema_version(db) is None:  # Another process may have been quicker.
                metadata.create_all(db)
                db.exec_driver_sql("CREATE TABLE alembic_version (version_num TEXT PRIMARY KEY)")
                db.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (SCHEMA_VERSION,))

    def _upgrade(self, version: str) -> None:
        from phototagger.store.migrations import upgrade  # Alembic is slow to import.

        if not _is_writable(path := self.path):  # It is read through an upgraded copy.
            self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
            self.copy_to(path := Path(self._scratch.name, path.name))
            self._engine.dispose()
            self._engine = connect(path)
        # With foreign keys on, rebuilding a table would delete the rows that refer to it.
        with self._explaining():
            upgrade(path, connect(path, foreign_keys=False), version, self.path.parent)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Let a waiting thread write next. With SQLite's polling, a busy writer starves it."""
        with self._next:
            self._writing.acquire()
        try:
            yield
        finally:
            self._writing.release()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except DatabaseError as error:
            if getattr(error.orig, "sqlite_errorname", "").startswith(_DAMAGE):
                raise self._damage(str(error.orig)) from error
            message = f"The library at {self.path.parent} cannot be used: {error.orig}."
            raise PhototaggerError(message) from error

    def _damage(self, cause: str) -> DamagedLibrary:
        message = f"The library at {self.path.parent} is damaged ({cause}), and was left as it is."
        if not (backups := list_backups(self.path)):
            return DamagedLibrary(f"{message} It has no backup.")
        made = datetime.fromtimestamp(backups[0].stat().st_mtime)
        return DamagedLibrary(
            f"{message} `phototagger restore` puts back its backup of {made:%Y-%m-%d %H:%M}."
        )


def connect(path: Path, *, foreign_keys: bool = True, frozen: bool = False) -> Engine:
    address = path.absolute().as_uri() + "?immutable=1" * frozen

    def create() -> sqlite3.Connection:
        # Without an isolation level we send BEGIN ourselves, so that it covers DDL too.
        connection = sqlite3.connect(
            address, _BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        try:
            if not frozen:
                _use_log(connection)
            connection.execute("PRAGMA synchronous = FULL")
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


def _use_log(connection: sqlite3.Connection) -> None:
    """Switch to a write-ahead log. Unlike other statements, this does not wait for its turn."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def schema_version(db: Connection) -> str | None:
    if not db.dialect.has_table(db, "alembic_version"):
        return None
    version: str | None = db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return version


def head(db: Transaction) -> int:
    """Return the id of the journal's latest change."""
    return db.scalar(select(func.max(changes.c.id))) or 0


def among(column: ColumnElement[Any], values: Iterable[int | str]) -> ColumnElement[bool]:
    """`column IN values` with one parameter, since SQLite limits their number."""
    listed = func.json_each(json.dumps(list(values), default=int)).table_valued("value")
    return column.in_(select(listed.c.value))
