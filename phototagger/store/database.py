"""Connections to a library's SQLite file."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select
from sqlalchemy.exc import DatabaseError, IntegrityError

from phototagger.core.atomic import delete, draft_in
from phototagger.core.errors import DamagedLibrary, DamagedValue, DiskFull, PhototaggerError
from phototagger.store.backups import back_up_if_due, list_backups, made_at
from phototagger.store.connections import Access, access_without_room, connect, is_disk_full
from phototagger.store.damage.cells import damaged_cells, describe
from phototagger.store.locks import Turns, on_this_computer
from phototagger.store.schema import changes, metadata

SCHEMA_VERSION = "0003"
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
# How a damaged cell shows: in SQLite's JSON functions, or in the code that uses its value.
_UNREADABLE = ("malformed JSON", "Could not decode to UTF-8")
_MISREAD = (ValueError, TypeError, LookupError, AttributeError, RecursionError)

Transaction = Connection


class Database:
    """One SQLite file, for any number of threads and processes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_refused = not _takes_files(path.parent)
        frozen = path.exists() and not self._is_writable() and not Path(f"{path}-wal").exists()
        self._engine = connect(path, Access.FROZEN if frozen else Access.USUAL)
        self._changed = self._lacks_room = False
        self._turns, self._until_closed = Turns(path), ExitStack()
        try:
            self._until_closed.enter_context(on_this_computer(path))
            if not (path.exists() and path.stat().st_size) and list_backups(path):
                raise self._damage("its database is gone")
            self._open()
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
        if not self._is_writable():
            raise PhototaggerError(f"The library at {self.path.parent} is read-only.")
        with self._turns.take():
            if self._lacks_room:
                self._look_for_room()
            with self._explaining(), self._engine.execution_options(writer=True).begin() as db:
                before = head(db)
                yield db
                changed = head(db) != before
            self._changed |= changed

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
            try:
                db.connection.backup(copy)
            except sqlite3.Error as error:
                if is_disk_full(error, path.parent):
                    raise DiskFull(path.parent) from error
                raise self._explained(error) from error

    def close(self, back_up: bool = True) -> None:
        if back_up:
            self.back_up_changes()
        self._engine.dispose()
        self._until_closed.close()

    def _is_writable(self) -> bool:
        allowed = os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)
        return allowed and not self._is_refused

    def _open(self) -> None:
        """On a full disk, open it only to read, so that the tags can be taken elsewhere."""
        try:
            self._bring_up_to_date()
        except DiskFull:
            if not (self.path.exists() and self.path.stat().st_size):
                raise
            self._engine.dispose()
            self._engine, self._lacks_room = (
                connect(self.path, access_without_room(self.path)),
                True,
            )
            self._bring_up_to_date()

    def _look_for_room(self) -> None:
        self._engine.dispose()
        self._engine, self._lacks_room = connect(self.path), False
        self._open()
        if self._lacks_room:
            raise DiskFull(self.path.parent)

    def _bring_up_to_date(self) -> None:
        with self.reading() as db:
            version = schema_version(db)
        if version is None and self._lacks_room:
            raise DiskFull(self.path.parent)
        if version is None:
            self._create()
        elif version != SCHEMA_VERSION:
            self._upgrade(version)

    def _create(self) -> None:
        with self._explaining(), self._engine.execution_options(writer=True).begin() as db:
            if schema_version(db) is None:  # Another process may have been quicker.
                metadata.create_all(db)
                db.exec_driver_sql("CREATE TABLE alembic_version (version_num TEXT PRIMARY KEY)")
                db.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (SCHEMA_VERSION,))

    def _upgrade(self, version: str) -> None:
        from phototagger.store.migrations import upgrade  # Alembic is slow to import.

        path = self.path
        if not self._is_writable() or self._lacks_room:  # An upgraded copy is read.
            self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
            self.copy_to(path := Path(self._scratch.name, path.name))
            self._engine.dispose()
            self._engine = connect(path)
        # With foreign keys on, rebuilding a table would delete the rows that refer to it.
        with self._explaining():
            upgrade(path, connect(path, foreign_keys=False), version, self.path.parent)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (IntegrityError, PhototaggerError):
            raise
        except DatabaseError as error:
            raise self._explained(error.orig or error) from error
        except _MISREAD as error:
            if damaged := self._damaged_value():
                raise damaged from error
            raise

    def _explained(self, error: BaseException) -> PhototaggerError:
        if is_disk_full(error, self.path.parent):
            return DiskFull(self.path.parent)
        if getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
            return self._damage(str(error))
        if str(error).startswith(_UNREADABLE):
            return self._damaged_value() or self._damage("some of its text is unreadable")
        return PhototaggerError(f"The library at {self.path.parent} cannot be used: {error}.")

    def _damaged_value(self) -> DamagedValue | None:
        with suppress(DatabaseError, ValueError), self._engine.begin() as db:
            if cell := next(damaged_cells(db), None):
                return DamagedValue(
                    f"The library at {self.path.parent} has damage in {describe(db, cell)}."
                    " Run `phototagger check` to mend it."
                )
        return None

    def _damage(self, cause: str) -> DamagedLibrary:
        message = f"The library at {self.path.parent} is damaged ({cause}), and was left as it is."
        if not (backups := list_backups(self.path)):
            return DamagedLibrary(f"{message} It has no backup.")
        made = datetime.fromtimestamp(made_at(backups[0]))
        return DamagedLibrary(
            f"{message} `phototagger restore` puts back its backup of {made:%Y-%m-%d %H:%M}."
        )


def _takes_files(folder: Path) -> bool:
    """Only trying tells: on Windows, `os.access` knows nothing of rights or read-only shares."""
    try:
        (probe := draft_in(folder)).touch()
        delete(probe)
    except OSError as error:
        return not isinstance(error, PermissionError)
    return True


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
