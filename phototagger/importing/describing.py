"""From thumbnails to vectors."""

from functools import partial

from phototagger.core.arrays import Vector
from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.progress import Progress
from phototagger.core.records import Failure
from phototagger.core.workers import Wanted, WorkerLost, wanted_first, work_in_batches
from phototagger.descriptors import available
from phototagger.descriptors.descriptor import Descriptor
from phototagger.importing.pixels import describe_thumbnail
from phototagger.snapshot.index import Index
from phototagger.store.tables.settings import save_settings


def describe_all(
    index: Index, chosen: Descriptor | None, wanted: Wanted, progress: Progress
) -> list[Failure]:
    """Describe the photos that lack a vector, and make a chosen descriptor the library's.

    A library that changes its descriptor keeps using the old one until the new vectors are whole.
    """
    store, catalog = index.store, index.catalog()
    descriptor = chosen or (catalog.descriptor if catalog.settings.descriptor else available(None))
    if not catalog.settings.descriptor:
        _adopt(index, descriptor)
    vectors = store.vectors(descriptor.identity, descriptor.size)
    thumbnails = catalog.photos.thumbnails
    described = set(vectors.described(thumbnails).tolist())
    lacking = {each[0]: [each] for each in thumbnails.items() if each[0] not in described}
    failures = []

    def save(batch: list[tuple[tuple[int, str], Vector | Exception | None]]) -> None:
        rows = {}
        for (photo, thumbnail), outcome in batch:
            if isinstance(outcome, PhototaggerError) and not isinstance(outcome, WorkerLost):
                raise outcome  # The model is at fault, not this photo.
            if isinstance(outcome, Exception):
                failures.append(Failure(catalog.photos.path(photo), reason(outcome)))
            elif outcome is not None:
                rows[photo] = outcome, thumbnail
        vectors.write(rows)
        with store.editing("describe") as edit:
            edit.touch(rows)

    if lacking:
        if not available(descriptor.name).is_installed():
            descriptor.install(progress, None)
        work = partial(describe_thumbnail, descriptor.name, store.thumbnails)
        ordered = wanted_first(lacking, wanted)
        work_in_batches(work, ordered, save, "Describing photos", len(lacking), progress)
    _adopt(index, descriptor)
    return failures


def _adopt(index: Index, descriptor: Descriptor) -> None:
    if index.catalog().settings.descriptor != descriptor.name:
        with index.store.database.writing() as db:
            save_settings(db, descriptor=descriptor.name)
