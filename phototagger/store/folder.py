"""The layout of a library folder. Only the database is irreplaceable."""

from pathlib import Path

from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.records import Restored
from phototagger.store import backups
from phototagger.store.database import Database
from phototagger.store.derived import Thumbnails, VectorFile

DATABASE_NAME = "phototagger.sqlite"


class Store:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = "it is a file, not a folder" if folder.is_file() else reason(error)
            raise PhototaggerError(f"{folder} cannot hold a library: {cause}.") from error
        self.folder = folder
        self.database = Database(folder / DATABASE_NAME)
        self.thumbnails = Thumbnails(folder / "thumbnails")
        self.visual_words = folder / "cache" / "visual-words.npz"

    def vectors(self, identity: str, size: int) -> VectorFile:
        return VectorFile(self.folder / "vectors" / f"{identity}.rows", size)

    def model(self, identity: str) -> Path:
        return self.folder / "models" / f"{identity}.npz"

    def space(self, identity: str, learned: bool) -> Path:
        return self.folder / "cache" / f"space-{identity}-{'learned' if learned else 'plain'}.npz"

    def survey(self, identity: str) -> Path:
        return self.folder / "cache" / f"survey-{identity}.npz"

    def names(self, identity: str) -> Path:
        return self.folder / "cache" / f"names-{identity}.npz"


def restore(folder: Path, backup: Path | None) -> Restored:
    if backup and backup.exists():
        folder.mkdir(parents=True, exist_ok=True)
    restored = Restored(*backups.restore(folder / DATABASE_NAME, backup))
    drop_snapshots(folder)
    return restored


def drop_snapshots(folder: Path) -> None:
    """Delete the caches that speak of one moment of the journal."""
    for snapshot in *folder.glob("cache/survey-*"), *folder.glob("cache/space-*"):
        snapshot.unlink()
