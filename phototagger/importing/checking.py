"""Verifying a library, and rebuilding whatever in it is derived."""

import time

from phototagger.core.progress import Progress
from phototagger.core.records import Checkup
from phototagger.importing.stages import Request, import_folders
from phototagger.importing.worker import nothing_wanted
from phototagger.snapshot.index import Index
from phototagger.store.files import load_files
from phototagger.store.folder import Store, drop_snapshots

_SECONDS_TO_BE_SURE = 3600  # A younger thumbnail may belong to an import that is running.


def check(index: Index, progress: Progress) -> Checkup:
    store, catalog = index.store, index.catalog()
    progress("Checking the database", 0, 0)
    store.database.verify()
    thumbnails = _drop_bad_thumbnails(store, progress)
    wanted = catalog.photos.thumbnails
    vectors = len(wanted) - len(index.vectors(catalog).described(wanted))
    model = store.model(index.descriptor().identity).exists() and index.model() is None
    drop_snapshots(store.folder)
    failed = (
        import_folders(index, Request(), nothing_wanted, progress).failed
        if thumbnails or vectors
        else []
    )
    if model and index.catalog().decisions.given.nnz:
        from phototagger.suggesting.training import train

        train(index, False, progress)
    return Checkup(len(catalog.photos), thumbnails, vectors, model, failed)


def _drop_bad_thumbnails(store: Store, progress: Progress) -> int:
    """Delete those that are damaged or unused. Return how many must be made again."""
    with store.database.reading() as db:
        used = {file.thumbnail for file in load_files(db) if file.thumbnail}
    bad = 0
    for done, digest in enumerate(used):
        progress("Checking thumbnails", done, len(used))
        bad += store.thumbnails.read(digest) is None
    for path in store.thumbnails.folder.glob("*/*"):
        if path.stem not in used and time.time() - path.stat().st_mtime > _SECONDS_TO_BE_SURE:
            path.unlink()
    return bad
