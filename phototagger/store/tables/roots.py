"""The folders that the user added. Files are stored relative to these, which never nest."""

from pathlib import Path
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select, update

from phototagger.store.database import Transaction
from phototagger.store.schema import exclusions, files, roots


class Root(NamedTuple):
    id: int
    path: Path
    excluded: tuple[Path, ...]

    def relative(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()

    def excludes(self, path: Path) -> bool:
        return any(path.is_relative_to(folder) for folder in self.excluded)


def load_roots(db: Transaction) -> list[Root]:
    excluded = db.execute(select(exclusions)).all()
    return [
        Root(
            root.id,
            Path(root.path),
            tuple(Path(root.path, row.path) for row in excluded if row.root_id == root.id),
        )
        for root in db.execute(select(roots).order_by(roots.c.path))
    ]


def root_of(db: Transaction, path: Path) -> Root | None:
    return next((root for root in load_roots(db) if path.is_relative_to(root.path)), None)


def ensure_root(db: Transaction, folder: Path) -> Root:
    """Return the root that holds a folder. A new root takes over those inside it."""
    if root := root_of(db, folder):
        return root
    inner = [root for root in load_roots(db) if root.path.is_relative_to(folder)]
    added = db.execute(insert(roots).values(path=str(folder)).returning(roots.c.id))
    outer = Root(added.scalar_one(), folder, ())
    for root in inner:
        held = db.execute(select(files.c.id, files.c.path).where(files.c.root_id == root.id))
        place_files(db, outer, {file: root.path / path for file, path in held})
        for excluded in root.excluded:
            exclude(db, outer, excluded)
        delete_root(db, root)
    return ensure_root(db, folder)


def place_files(db: Transaction, root: Root, paths: dict[int, Path]) -> None:
    """Record where these files now are."""
    if paths:
        rows = [{"file": file, "path": root.relative(path)} for file, path in paths.items()]
        db.execute(
            update(files).where(files.c.id == bindparam("file")).values(root_id=root.id), rows
        )


def move_root(db: Transaction, root: Root, folder: Path) -> set[int]:
    """Record that a root and all in it are now in another place. Return its photos."""
    db.execute(update(roots).where(roots.c.id == root.id).values(path=str(folder)))
    return set(db.scalars(select(files.c.photo_id).where(files.c.root_id == root.id)))


def sample(db: Transaction, root: Root, count: int) -> list[tuple[str, int]]:
    """Return the relative paths and sizes of a few files, from all over a root."""
    ids = select(func.min(files.c.id), func.max(files.c.id)).where(files.c.root_id == root.id)
    first, last = (each or 0 for each in db.execute(ids).one())
    # With "+ 0", SQLite goes by the id and not through all of the root.
    read = select(*files.c["path", "size"]).where(files.c.root_id + 0 == root.id, files.c.size > 0)
    step = (last - first) // count + 1
    rows = (
        db.execute(read.where(files.c.id.between(start, start + step - 1)).limit(1)).first()
        for start in range(first, last + 1, step)
    )
    return [(row.path, row.size) for row in rows if row]


def exclude(db: Transaction, root: Root, folder: Path) -> None:
    entry = insert(exclusions).values(root_id=root.id, path=root.relative(folder))
    db.execute(entry.prefix_with("OR IGNORE"))


def include(db: Transaction, folder: Path) -> None:
    """Make a folder part of the library, lifting any exclusion that covers it."""
    root = ensure_root(db, folder)
    for excluded in root.excluded:
        if folder.is_relative_to(excluded):
            here = exclusions.c.root_id == root.id, exclusions.c.path == root.relative(excluded)
            db.execute(delete(exclusions).where(*here))


def delete_root(db: Transaction, root: Root) -> None:
    db.execute(delete(roots).where(roots.c.id == root.id))
