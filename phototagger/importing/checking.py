"""Verifying a library, mending its database, and rebuilding its thumbnails and vectors."""

import time

from phototagger.core.progress import Progress
from phototagger.core.records import Checkup
from phototagger.importing.faces.stage import drop_unused, unscanned
from phototagger.importing.stages import import_folders
from phototagger.snapshot.index import Index
from phototagger.store.damage.mending import mend
from phototagger.store.folder import Store, drop_snapshots
from phototagger.store.tables.files import load_files

_SECONDS_TO_BE_SURE = 3600  # A younger thumbnail may belong to an import that is running.


def check(index: Index, progress: Progress) -> Checkup:
    store = index.store
    progress("Checking the database", 0, 0)
    store.database.verify()
    mending = mend(store.database)
    catalog = index.catalog()
    thumbnails = _drop_bad_thumbnails(store, progress)
    vectors = len(_undescribed(index))
    model = store.model(catalog.descriptor.identity).exists() and index.model() is None
    drop_snapshots(store.folder)
    drop_unused(store)
    store.faces.verify()
    failed, lacking = [], 0
    if thumbnails or vectors or unscanned(index):
        failed, photos = import_folders(index, progress=progress).failed, index.catalog().photos
        unseen = {p for p, digest in photos.thumbnails.items() if digest not in store.thumbnails}
        lacking = len((unseen | _undescribed(index)) - set(photos.missing.tolist()))
    return Checkup(len(catalog.photos), thumbnails, vectors, model, failed, *mending, lacking)


def _undescribed(index: Index) -> set[int]:
    wanted = (catalog := index.catalog()).photos.thumbnails
    return set(wanted).difference(index.vectors(catalog).described(wanted).tolist())


def _drop_bad_thumbnails(store: Store, progress: Progress) -> int:
    """Delete those that are damaged or unused. Return how many must be made again."""
    with store.reading() as db:
        used = {file.thumbnail for file in load_files(db) if file.thumbnail}
    bad = 0
    for done, digest in enumerate(used):
        progress("Checking thumbnails", done, len(used))
        bad += store.thumbnails.read(digest) is None
    for path in store.thumbnails.folder.glob("*/*"):
        if path.stem not in used and time.time() - path.stat().st_mtime > _SECONDS_TO_BE_SURE:
            path.unlink()
    return bad
