"""Taking a folder out of the library. Nothing on disk is touched."""

import os
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from phototagger.core.disks.paths import as_listed
from phototagger.core.errors import PhototaggerError
from phototagger.core.files import File
from phototagger.importing.faces.stage import drop_unused
from phototagger.store.database import Transaction
from phototagger.store.folder import Store
from phototagger.store.joining import hand_over
from phototagger.store.tables import files, roots


def forget(store: Store, given: Path) -> int:
    """Take a folder's photos out of the library. Their tags live on only in copies elsewhere."""
    with store.editing("forget") as edit:
        folder, inside = held(edit.db, given)
        owners = {file.fingerprint: file.photo_id for file in inside if file.fingerprint}
        leaving = {file.photo_id for file in inside}
        copies = files.load_files(edit.db, fingerprints=owners)
        heirs = {(owners[f.fingerprint or ""], f.photo_id) for f in copies}
        hand_over(edit, [pair for pair in heirs if pair[1] not in leaving])
        files.delete_files(edit, inside)
        edit.touch([None])
        for root in roots.load_roots(edit.db):
            if root.path.is_relative_to(folder):
                roots.delete_root(edit.db, root)
            elif folder.is_relative_to(root.path):
                roots.exclude(edit.db, root, folder)
    drop_unused(store)
    return len({file.photo_id for file in inside if file.thumbnail or not file.problem})


def held(db: Transaction, given: Path) -> tuple[Path, list[File]]:
    """Return a folder as the library spells it, and its files."""
    for folder in _spellings(given):
        inside = list(files.files_inside(db, folder))
        # On Windows, paths are equal whatever their case.
        own = [root.path for root in roots.load_roots(db) if root.path == folder]
        if inside or own:
            return (own[0] if own else folder), inside
    raise PhototaggerError(f"The library has no photos in {given}.")


def _spellings(given: Path) -> Iterator[Path]:
    for spelling in os.path.abspath, os.path.realpath:
        whole = spelling(given)
        forms = whole, str(as_listed(Path(whole))), normalize("NFC", whole), normalize("NFD", whole)
        yield from map(Path, forms)
    if given.name:  # A library from another system has paths that are not absolute on this one.
        yield given
