"""Importing, as a row of stages. Each does only what is left to do, so repeating it resumes it."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from phototagger.core.errors import PhototaggerError
from phototagger.core.progress import Progress, quiet
from phototagger.core.records import Failure, ImportReport
from phototagger.core.workers import Wanted, sharing_workers
from phototagger.descriptors import available
from phototagger.importing import tables
from phototagger.importing.describing import Describer
from phototagger.importing.faces.stage import scan_all
from phototagger.importing.identity import drives
from phototagger.importing.identity.sidecars import Ownership
from phototagger.importing.listing import list_new
from phototagger.importing.order import by_use
from phototagger.importing.reader import Reader
from phototagger.importing.scanning import register
from phototagger.importing.schedule import Schedule
from phototagger.importing.worker import sources_of
from phototagger.media.scan import FoundFile, scan
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.index import Index
from phototagger.store import journal
from phototagger.store.database import Transaction
from phototagger.store.tables import roots
from phototagger.store.tables.files import files_inside, folder_prefix, outermost
from phototagger.store.tables.keywords import load_sources

_STALE = "An earlier photo of this name left it, so it is not read."
_WORTH_WAITING_FOR = 1000  # Pictures.


def import_folders(
    index: Index,
    folders: Sequence[Path] = (),
    table: Path | None = None,
    encoding: str | None = None,
    descriptor: str | None = None,
    folder_tags: bool = False,
    wanted: Wanted = tuple,
    progress: Progress = quiet,
    describe: bool = True,
    catch_up: bool = True,
) -> ImportReport:
    """Bring the library up to date with these folders, or with all of its own if none is given.

    Without `describe`, it does only what a catalogue needs in order to match its photos.
    """
    # Mistakes in the request should show now, not after an hour of reading.
    chosen = available(descriptor) if descriptor else None
    notes = drives.follow(index.store, folders)
    store, before = index.store, index.catalog()
    rows = tables.read(table, encoding, notes.append) if table else []
    given = [_checked(before, folder) for folder in folders]
    tops = outermost(given or [root.path for root in before.roots])

    known = {each for f in (*given, *map(Path, before.photos.folders)) for each in (f, *f.parents)}
    scans = {top: scan(top, progress, is_known=known.__contains__) for top in tops}
    found = {file.place: file for each in scans.values() for file in each.files}
    earlier_roots, settings, size = before.roots, before.settings, len(before.photos)
    del before  # It is large, and an import may take hours.
    with store.editing("scan", from_files=True) as edit:
        for folder in given:
            roots.include(edit.db, folder)
        if roots.load_roots(edit.db) != earlier_roots:
            edit.touch([None])
        news = {top: register(edit, top, scans[top].files) for top in tops}
    drives.remember_disks(store, [top for top in tops if scans[top].files])
    for top, (_, paths) in news.items():
        list_new(store, top, [path for path in paths if not found[path].online_only], progress)

    with sharing_workers(settings.gentle), closing(Describer(index, chosen, wanted)) as describer:
        meanwhile = describer if describe else None
        schedule = Schedule(progress, wanted, meanwhile, lambda ids: by_use(index.catalog(), ids))
        (reader := Reader(store, schedule, tops)).skim(found)
        unread = index.catalog().photos.unread
        if chosen and 2 * unread > len(index.catalog().photos):
            describer.finish(progress)  # So that a change of descriptor need not wait for hours.
        # Tags from elsewhere wait for the pictures, unless that would take long.
        is_long = unread > _WORTH_WAITING_FOR
        tags_first = is_long and bool(table or folder_tags or not describe)
        reader.run(tops, found, skimmed=not tags_first)

        before_tagging = index.catalog().head
        unmatched = tables.apply(index, table, rows, notes.append) if table else []
        for top in tops if folder_tags else ():
            tables.tag_by_folder(index, top)
        with store.reading() as db:
            tagged = journal.news_since(db, before_tagging).decided
        if tags_first and describe:
            reader.run(tops, found, skimmed=True)
        added, updated = reader.counts()
        with store.reading() as db:
            unreadable = _problems(db, tops, found)

        undescribed = describer.finish(progress) if describe else []
        undescribed += scan_all(index, wanted, progress) if describe and catch_up else []
    switched = settings.descriptor not in (None, index.catalog().settings.descriptor)

    moved = {photo for photos, _ in news.values() for photo in photos}
    out_of_reach = [Failure(*entry) for each in scans.values() for entry in each.unreadable]
    photos, prefixes = index.catalog().photos, tuple(map(folder_prefix, tops))
    return ImportReport(
        added=len(added),
        updated=len((updated | moved | tagged) - added),
        missing=sum(photos[photo].path.startswith(prefixes) for photo in photos.missing),
        failed=out_of_reach + unreadable + undescribed,
        videos=sum(each.videos for each in scans.values()),
        unmatched=unmatched,
        notes=notes,
        online_only=sum(found[path].online_only for _, paths in news.values() for path in paths),
        switched=size * switched,
    )


def _checked(catalog: Catalog, given: Path) -> Path:
    """Return a folder as the library spells it. It may be absent only if the library knows it."""
    folder = drives.spelled(given, catalog.roots)
    if folder.is_dir() or len(catalog.photos.under(folder)):
        return folder
    raise PhototaggerError(f"{given} {'is not a folder' if folder.exists() else 'does not exist'}.")


def _problems(db: Transaction, folders: list[Path], on_disk: dict[str, FoundFile]) -> list[Failure]:
    """Return every file and sidecar that could not be read, this time or before."""
    troubled = files_inside(db, *folders, troubled=True)
    known = [file for file in troubled if file.path in on_disk and not file.missing]
    sources = load_sources(db, [file.id for file in known], only_problems=True)
    problems = dict.fromkeys(Ownership(db, folders, on_disk).stale.values(), _STALE)
    for file in known:
        for kind, source in sources[file.id].items():
            if place := sources_of(on_disk[file.path]).get(kind):
                problems[place.path] = f"Its keywords cannot be read. {source.problem}"
        if file.problem:
            problems[Path(file.path)] = file.problem
    return [Failure(*entry) for entry in sorted(problems.items())]
