"""Importing, as a row of stages. Each does only what is left to do, so repeating it resumes it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from phototagger.core.errors import PhototaggerError
from phototagger.core.progress import Progress
from phototagger.core.records import Failure, ImportReport
from phototagger.core.settings import Settings
from phototagger.finding.matching import photos_inside
from phototagger.importing import describing, tables
from phototagger.importing.listing import list_new
from phototagger.importing.reader import Reader
from phototagger.importing.scanning import register, tasks_for
from phototagger.importing.worker import Wanted, sources_of
from phototagger.media.scan import FoundFile, scan
from phototagger.snapshot.index import Index
from phototagger.store import journal, roots
from phototagger.store.database import Transaction
from phototagger.store.files import files_inside, folder_prefix, outermost
from phototagger.store.journal import Edit
from phototagger.store.keywords import load_sources


class Request(NamedTuple):
    folders: Sequence[Path] = ()
    table: Path | None = None
    descriptor: str | None = None
    folder_tags: bool = False


def import_folders(
    index: Index, request: Request, wanted: Wanted, progress: Progress
) -> ImportReport:
    """Bring the library up to date with these folders, or with all of its own if none is given."""
    store, (folders, table, descriptor, folder_tags) = index.store, request
    # Mistakes in the request should show now, not after an hour of reading.
    describing.require_available(Settings(descriptor).descriptor)
    rows = tables.read(table) if table else []
    given = [_checked(index, folder) for folder in folders]
    earlier_roots = index.catalog().roots
    chosen = outermost(given or [root.path for root in earlier_roots])

    scans = {folder: scan(folder, progress) for folder in chosen}
    found = [file for each in scans.values() for file in each.files]
    with store.database.writing() as db:
        edit = Edit(db, "Scan folders", undoable=False, from_files=True)
        for folder in given:
            roots.include(db, folder)
        if roots.load_roots(db) != earlier_roots:
            edit.touch([None])
        news = {folder: register(edit, folder, scans[folder].files) for folder in chosen}
    moved = {photo for photos, _ in news.values() for photo in photos}
    for folder, (_, paths) in news.items():
        list_new(store.database, folder, paths, progress)
    with store.database.reading() as db:
        tasks = tasks_for(db, chosen, found, store.thumbnails)

    reader = Reader(store)
    reader.run(tasks, wanted, progress)
    before_tagging = index.catalog().head
    unmatched = tables.apply(index, table, rows) if table else []
    for folder in chosen if folder_tags else ():
        tables.tag_by_folder(index, folder)
    with store.database.reading() as db:
        tagged = journal.news_since(db, before_tagging).decided
    undescribed = describing.describe_all(index, descriptor, wanted, progress)

    with store.database.reading() as db:
        unreadable = _problems(db, chosen, found)
    out_of_reach = [Failure(*entry) for each in scans.values() for entry in each.unreadable]
    photos, prefixes = index.catalog().photos, tuple(map(folder_prefix, chosen))
    return ImportReport(
        added=len(reader.added),
        updated=len((reader.updated | moved | tagged) - reader.added),
        missing=sum(photos[photo].path.startswith(prefixes) for photo in photos.missing),
        failed=out_of_reach + unreadable + undescribed,
        videos=sum(each.videos for each in scans.values()),
        unmatched=unmatched,
    )


def _checked(index: Index, given: Path) -> Path:
    """Return a folder as the library spells it. It may be absent only if the library knows it."""
    folder = Path(os.path.realpath(given))
    as_typed = Path(os.path.abspath(given))  # noqa: PTH100 (links inside a root stay as they are)
    catalog = index.catalog()
    if any(as_typed.is_relative_to(root.path) for root in catalog.roots):
        folder = as_typed
    if folder.is_dir() or photos_inside(catalog, folder):
        return folder
    raise PhototaggerError(f"{given} {'is not a folder' if folder.exists() else 'does not exist'}.")


def _problems(db: Transaction, folders: list[Path], found: list[FoundFile]) -> list[Failure]:
    """Return every file and sidecar that could not be read, this time or before."""
    on_disk = {each.place: each for each in found}
    troubled = files_inside(db, *folders, troubled=True)
    known = [file for file in troubled if file.path in on_disk and not file.missing]
    sources = load_sources(db, [file.id for file in known], only_problems=True)
    problems = {}
    for file in known:
        for kind, source in sources[file.id].items():
            if place := sources_of(on_disk[file.path]).get(kind):
                problems[place.path] = f"Its keywords cannot be read. {source.problem}"
        if file.problem:
            problems[Path(file.path)] = file.problem
    return [Failure(*entry) for entry in sorted(problems.items())]
