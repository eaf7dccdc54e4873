"""The layout of a library folder. Only the database is irreplaceable."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from phototagger.core.atomic import delete
from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.records import Restored
from phototagger.store import backups
from phototagger.store.database import Database
from phototagger.store.derived import Thumbnails, VectorFile
from phototagger.store.faces import FaceFile
from phototagger.store.journal import Edit

DATABASE_NAME = "phototagger.sqlite"


class Store:
    def __init__(self, folder: Path, original: Path | None = None) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = "it is a file, not a folder" if folder.is_file() else reason(error)
            raise PhototaggerError(f"{folder} cannot hold a library: {cause}.") from error
        self.folder = folder
        self.database = Database(folder / DATABASE_NAME)
        self.reading = self.database.reading
        self._home = original or folder
        self.thumbnails = Thumbnails(self._home / "thumbnails", read_only=bool(original))
        self.faces = FaceFile(self._home / "faces", read_only=bool(original))

    @contextmanager
    def editing(self, action: str, caption: str = "", from_files: bool = False) -> Iterator[Edit]:
        """Make one `Edit`, which is on disk when the block ends."""
        with self.database.writing() as db:
            yield Edit(db, action, caption, from_files=from_files)

    @contextmanager
    def sandbox(self) -> Iterator["Store"]:
        """Yield a copy whose changes are thrown away. It reads this library's large files."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            self.database.copy_to(Path(scratch, DATABASE_NAME))
            for cache in self.folder.glob("cache/*.npz"):
                Path(scratch, "cache").mkdir(exist_ok=True)
                shutil.copyfile(cache, Path(scratch, "cache", cache.name))
            copy = Store(Path(scratch), self.folder)
            try:
                yield copy
            finally:
                copy.database.close(back_up=False)

    def vectors(self, identity: str, size: int) -> VectorFile:
        return VectorFile(self._home / "vectors" / f"{identity}.rows", size)

    def model(self, identity: str) -> Path:
        return self._home / "models" / f"{identity}.npz"

    def cache(self, *words: str) -> Path:
        return self.folder / "cache" / f"{'-'.join(words)}.npz"


def restore(folder: Path, backup: Path | None) -> Restored:
    if backup and backup.exists():
        folder.mkdir(parents=True, exist_ok=True)
    restored = backups.restore(folder / DATABASE_NAME, backup)
    drop_snapshots(folder)
    return restored


def drop_snapshots(folder: Path) -> None:
    """Delete the caches that refer to a position in the journal."""
    for name in "survey-*", "space-*", "catalog.npz", "details.npz":
        for snapshot in folder.glob(f"cache/{name}"):
            delete(snapshot)
