"""From thumbnails to vectors."""

from phototagger.core.arrays import Vector
from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.progress import Progress
from phototagger.core.records import Failure
from phototagger.core.workers import WorkerLost, work_in_batches
from phototagger.descriptors.registry import Descriptor, descriptor_named
from phototagger.importing.worker import DescribeTask, Wanted, describe_thumbnail, wanted_first
from phototagger.snapshot.index import Index
from phototagger.store.journal import Edit
from phototagger.store.settings import save_settings


def describe_all(
    index: Index, name: str | None, wanted: Wanted, progress: Progress
) -> list[Failure]:
    """Describe the photos that lack a vector, and make this descriptor the library's.

    A library that changes its descriptor keeps using the old one until the new vectors are whole.
    """
    store, catalog = index.store, index.catalog()
    descriptor = descriptor_named(name or catalog.settings.descriptor or _best_at_hand())
    if not catalog.settings.descriptor:
        _adopt(index, descriptor)
    vectors = store.vectors(descriptor.identity, descriptor.size)
    thumbnails = catalog.photos.thumbnails
    described = set(vectors.described(thumbnails).tolist())
    jobs = {
        photo: [DescribeTask(photo, thumbnail, store.thumbnails, descriptor.name)]
        for photo, thumbnail in thumbnails.items()
        if photo not in described
    }
    failures = []

    def save(batch: list[tuple[DescribeTask, Vector | Exception | None]]) -> None:
        rows = {}
        for job, outcome in batch:
            if isinstance(outcome, PhototaggerError) and not isinstance(outcome, WorkerLost):
                raise outcome  # The model is at fault, not this photo.
            if isinstance(outcome, Exception):
                failures.append(Failure(catalog.photos.path(job.photo), reason(outcome)))
            elif outcome is not None:
                rows[job.photo] = outcome, job.thumbnail
        vectors.write(rows)
        with store.database.writing() as db:
            Edit(db, "Describe photos", undoable=False).touch(rows)

    if jobs:
        _prepare(descriptor, progress)
        ordered = wanted_first(jobs, wanted)
        work_in_batches(describe_thumbnail, ordered, save, "Describing photos", len(jobs), progress)
    _adopt(index, descriptor)
    return failures


def require_available(name: str | None) -> None:
    """Refuse a descriptor that would need a download."""
    if name == "siglip" and _best_at_hand() != "siglip":
        raise PhototaggerError(
            "The siglip model is not on this computer: get it with `phototagger download`."
        )


def _best_at_hand() -> str:
    from phototagger.descriptors import siglip

    return "siglip" if siglip.has_weights() else "classic"


def _prepare(descriptor: Descriptor, progress: Progress) -> None:
    if descriptor.name == "siglip":
        from phototagger.descriptors import siglip

        require_available(descriptor.name)
        if not siglip.is_installed():
            siglip.install(progress)


def _adopt(index: Index, descriptor: Descriptor) -> None:
    if index.catalog().settings.descriptor != descriptor.name:
        with index.store.database.writing() as db:
            save_settings(db, descriptor=descriptor.name)
