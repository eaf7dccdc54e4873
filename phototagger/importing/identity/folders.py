"""Changing which folders the library holds. Nothing on disk is touched."""

import os
from pathlib import Path

from phototagger.core.errors import PhototaggerError
from phototagger.core.files import File
from phototagger.store.database import Transaction
from phototagger.store.folder import Store
from phototagger.store.journal import Edit
from phototagger.store.tables import files, roots


def relocate(store: Store, old: Path, new: Path) -> int:
    """Point the photos of a folder at its new place. Return how many photos are found there."""
    target = Path(os.path.realpath(new))
    with store.database.writing() as db:
        folder, inside = _held(db, old)
        places = {file: target / Path(file.path).relative_to(folder) for file in inside}
        found = [file for file, path in places.items() if path.is_file()]
        if not found:
            raise PhototaggerError(f"None of the photos of {old} are in {new}.")
        edit = Edit(db, "relocate")
        already_there = {file.path: file for file in files.files_inside(db, target)}
        excluded = [path for root in roots.load_roots(db) for path in root.excluded]
        root = roots.ensure_root(db, target)
        roots.place_files(db, root, {file.id: path for file, path in places.items()})
        files.update_files(edit, inside, missing=True)
        files.update_files(edit, found, missing=False)
        for file, path in places.items():
            if (twin := already_there.get(str(path))) and twin not in places:
                files.merge_file(edit, twin.id, file.id)
        for path in excluded:
            if path.is_relative_to(folder):
                roots.exclude(db, root, target / path.relative_to(folder))
        for other in roots.load_roots(db):
            if other.path.is_relative_to(folder) and other.id != root.id:
                roots.delete_root(db, other)
    return len({file.photo_id for file in found})


def forget(store: Store, given: Path) -> int:
    """Take a folder's photos, and their tags, out of the library. Return how many there were."""
    with store.database.writing() as db:
        folder, inside = _held(db, given)
        edit = Edit(db, "forget")
        files.delete_files(edit, inside)
        edit.touch([None])
        for root in roots.load_roots(db):
            if root.path.is_relative_to(folder):
                roots.delete_root(db, root)
            elif folder.is_relative_to(root.path):
                roots.exclude(db, root, folder)
    return len({file.photo_id for file in inside if file.thumbnail or not file.problem})


def _held(db: Transaction, given: Path) -> tuple[Path, list[File]]:
    """Return a folder as the library spells it, and its files."""
    for spelling in os.path.abspath, os.path.realpath:
        folder = Path(spelling(given))
        inside = list(files.files_inside(db, folder))
        if inside or any(root.path == folder for root in roots.load_roots(db)):
            return folder, inside
    raise PhototaggerError(f"The library has no photos in {given}.")
