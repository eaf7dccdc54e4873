"""The faces of each picture, by its thumbnail's digest.

They have a SQLite file of their own, so that no backup holds a face. Each call opens it afresh, so
nothing keeps a deleted file alive. A damaged file is deleted, for the next scan to make again.
"""

import json
import os
import secrets
import shutil
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phototagger.core.atomic import delete
from phototagger.core.errors import DiskFull, PhototaggerError, naming_full_disk, reason
from phototagger.core.records.found_faces import (
    FACE_IDENTITY,
    FACE_SIZE,
    MOST_FACES,
    FaceRows,
    FoundFace,
)
from phototagger.store.connections import Access, is_disk_full, open_file

_TABLES = (
    "CREATE TABLE pictures (thumbnail TEXT PRIMARY KEY, faces INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE TABLE faces (id INTEGER PRIMARY KEY, thumbnail TEXT, number INTEGER,"
    " packed BLOB, checksum INTEGER, UNIQUE (thumbnail, number))",
    # Apart, so that loading the vectors does not read past them.
    "CREATE TABLE crops (id INTEGER PRIMARY KEY, jpeg BLOB)",
)
_PACKED = np.dtype(
    [("thumbnail", "S16"), ("number", "<i4"), ("box", "<f4", 4), ("vector", "<f4", FACE_SIZE)]
)
_A_BATCH = 2000
_SECONDS_TO_LET_GO = 10


class _DamagedFaces(Exception):
    pass


@dataclass(frozen=True)
class FaceFile:
    folder: Path
    read_only: bool = False
    """Changes are then dropped, as a sandbox's must be."""

    def add(
        self, found: Mapping[str, Sequence[FoundFace]], only_unscanned: bool = False
    ) -> dict[str, int]:
        """Mark pictures as scanned and append their faces. Return how many each has now."""
        for _ in range(0 if self.read_only or not found else 2):  # Once more after damage.
            with suppress(_DamagedFaces), self._writing() as db:
                return {
                    thumbnail: _append(db, thumbnail, faces, only_unscanned)
                    for thumbnail, faces in found.items()
                }
        return {}

    def load(self, after: int = 0) -> FaceRows:
        """Return the faces that were added since a cursor."""
        with suppress(_DamagedFaces), self._reading() as db:
            if db:
                return _load(db, after)
        return _unpack(bytearray(), 0, 0)

    def crop(self, thumbnail: str, number: int) -> bytes | None:
        query = "SELECT jpeg FROM faces JOIN crops USING (id) WHERE thumbnail = ? AND number = ?"
        with suppress(_DamagedFaces), self._reading() as db:
            if row := db and db.execute(query, (thumbnail, int(number))).fetchone():
                return row[0] if isinstance(row[0], bytes) else None
        return None

    def scanned(self) -> set[str]:
        with suppress(_DamagedFaces), self._reading() as db:
            if db:
                return {thumbnail for (thumbnail,) in db.execute("SELECT thumbnail FROM pictures")}
        return set()

    def keep_only(self, thumbnails: Iterable[str]) -> bool:
        """Delete the faces of all other pictures. Tell whether there were such pictures."""
        if self.read_only or not (unused := self.scanned().difference(thumbnails)):
            return False
        theirs = "WHERE thumbnail IN (SELECT value FROM json_each(?))"
        listed = (json.dumps(list(unused)),)
        with suppress(_DamagedFaces), self._writing() as db:
            db.execute(f"DELETE FROM pictures {theirs}", listed)
            db.execute(f"DELETE FROM crops WHERE id IN (SELECT id FROM faces {theirs})", listed)
            if db.execute(f"DELETE FROM faces {theirs}", listed).rowcount:
                _start_generation(db)
        return True

    def verify(self) -> None:
        """Meet any damage now, so that the file is made again."""
        with suppress(_DamagedFaces), self._reading() as db:
            if db and db.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise _DamagedFaces
        self.load()

    def clear(self) -> None:
        """Delete every face, whichever model described it."""
        deadline = time.monotonic() + _SECONDS_TO_LET_GO
        while self.folder.exists() and not self.read_only:
            try:
                shutil.rmtree(self.folder)
            except OSError as error:  # Windows deletes no file while a reader has it open.
                if time.monotonic() > deadline or not os.access(self.folder.parent, os.W_OK):
                    message = f"The faces in {self.folder} cannot be deleted: {reason(error)}."
                    raise PhototaggerError(message) from error
                time.sleep(0.05)

    @property
    def _path(self) -> Path:
        return self.folder / f"{FACE_IDENTITY}.sqlite"

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection | None]:
        """Yield one consistent state, or None if nothing is stored."""
        try:
            db = open_file(self._path, Access.EXISTING)
        except sqlite3.OperationalError:
            yield None
            return
        with self._explaining(), closing(db):
            db.execute("BEGIN")
            yield db if _generation(db) else None

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with naming_full_disk(self.folder.parent):
            self.folder.mkdir(exist_ok=True)
        with self._explaining(), closing(open_file(self._path, Access.USUAL)) as db:
            db.execute("PRAGMA page_size = 16384")  # The usual page would hold only one crop.
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            if not _generation(db):
                for table in _TABLES:
                    db.execute(table)
                _start_generation(db)
            yield db
            db.execute("COMMIT")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, _DamagedFaces, UnicodeDecodeError) as error:
            if is_disk_full(error, self.folder):
                raise DiskFull(self.folder) from error
            # Damage shows as errors of many kinds, so list those that are something else.
            passing = ("BUSY", "LOCKED", "IOERR", "CANTOPEN", "READONLY", "PERM", "NOMEM")
            if getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").startswith(passing):
                message = f"The faces in {self.folder} cannot be used: {error}."
                raise PhototaggerError(message) from error
            if not self.read_only:
                with suppress(OSError):
                    delete(self._path)
            raise _DamagedFaces from error


def _generation(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _start_generation(db: sqlite3.Connection) -> None:
    """A count would start again with a new file, and pass for the old one."""
    db.execute(f"PRAGMA user_version = {1 + secrets.randbits(30)}")


def _append(
    db: sqlite3.Connection, thumbnail: str, faces: Sequence[FoundFace], only_unscanned: bool
) -> int:
    row = db.execute("SELECT faces FROM pictures WHERE thumbnail = ?", (thumbnail,)).fetchone()
    count = row[0] if row else 0
    if not isinstance(count, int):
        raise _DamagedFaces
    for face in () if row and only_unscanned else faces[: MOST_FACES - count]:
        packed = np.array((thumbnail, count, face.box, face.vector), _PACKED).tobytes()
        values = thumbnail, count, packed, zlib.crc32(packed)
        added = db.execute("INSERT INTO faces VALUES (NULL, ?, ?, ?, ?)", values).lastrowid
        db.execute("INSERT INTO crops VALUES (?, ?)", (added, face.crop))
        count += 1
    db.execute("REPLACE INTO pictures VALUES (?, ?)", (thumbnail, count))
    return count


def _load(db: sqlite3.Connection, cursor: int) -> FaceRows:
    query = "SELECT id, packed, checksum FROM faces WHERE id > ? ORDER BY id"
    whole = bytearray()
    # An open cursor keeps the file open, and Windows would not delete it if it is damaged.
    with closing(db.execute(query, (int(cursor),))) as rows:
        while batch := rows.fetchmany(_A_BATCH):
            for _, packed, checksum in batch:
                if not isinstance(packed, bytes) or zlib.crc32(packed) != checksum:
                    raise _DamagedFaces
                whole += packed
            cursor = batch[-1][0]
    return _unpack(whole, cursor, _generation(db))


def _unpack(packed: bytearray, cursor: int, generation: int) -> FaceRows:
    rows = np.frombuffer(packed, _PACKED)
    thumbnail, box, vector = (rows[name].copy() for name in ("thumbnail", "box", "vector"))
    return FaceRows(cursor, thumbnail, rows["number"].astype(np.int64), box, vector, generation)
