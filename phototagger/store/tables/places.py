"""Moving files from one folder to another in the library's mind, as an undo can take it back."""

from pathlib import Path
from typing import NamedTuple

from sqlalchemy import select

from phototagger.store.journal import Edit
from phototagger.store.schema import files as files_table
from phototagger.store.tables import files, roots

PLACES = "places"
"""What the journal calls such a change."""


class Places(NamedTuple):
    """Where some files are. It is all text and numbers, for the journal to hold."""

    roots: list[tuple[str, list[str]]]
    """The folders that hold them, each with those that are excluded from it."""
    files: list[tuple[int, str, bool]]
    """Each one's id and path, and whether it is missing."""


def rearrange(edit: Edit, old: Places, new: Places) -> None:
    """Move the files that are still at their old places, and drop the roots that this empties."""
    for top, excluded in new.roots:
        root = roots.ensure_root(edit.db, Path(top))
        for folder in excluded:
            roots.exclude(edit.db, root, Path(folder))
    before = {file: path for file, path, _ in old.files}
    moving = {f.id: f for f in files.load_files(edit.db, ids=before) if f.path == before[f.id]}
    for root in roots.load_roots(edit.db):
        prefix = files.folder_prefix(root.path)
        inside = {f: Path(to) for f, to, _ in new.files if f in moving and to.startswith(prefix)}
        roots.place_files(edit.db, root, inside)
    for state in True, False:
        theirs = [moving[f] for f, _, missing in new.files if f in moving and missing == state]
        files.set_missing(edit, theirs, state)
    left = {top for top, _ in old.roots} - {top for top, _ in new.roots}
    for root in roots.load_roots(edit.db):
        held = select(files_table).where(files_table.c.root_id == root.id).exists()
        if str(root.path) in left and not edit.db.scalar(select(held)):
            roots.delete_root(edit.db, root)
    edit.log([(None, None, old, new)], PLACES)
