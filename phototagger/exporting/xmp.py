"""Handing confirmed tags back to the files, for other programs to read."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from phototagger.core.atomic import sweep_drafts
from phototagger.core.errors import reason
from phototagger.core.files import SourceKind
from phototagger.core.progress import Progress
from phototagger.core.records import Written
from phototagger.core.settings import Settings
from phototagger.core.workers import work_in_batches
from phototagger.exporting.pending import Difference, differences, wanted_tags
from phototagger.exporting.worker import FAILED, WriteResult, WriteTask, carry_out
from phototagger.importing.reader import Reader
from phototagger.importing.scanning import tasks_for
from phototagger.importing.worker import kind_of, nothing_wanted
from phototagger.media.file_types import can_embed
from phototagger.media.scan import FoundFile, scan
from phototagger.store import files, keywords
from phototagger.store.database import Transaction
from phototagger.store.folder import Store
from phototagger.store.journal import Edit
from phototagger.store.keywords import count_kinds, save_sources
from phototagger.store.tags import load_tags, tag_paths


class _OnDisk(NamedTuple):
    found: dict[str, FoundFile]
    owners: dict[tuple[Path, str], set[int]]
    """The photos that have each name, extension aside, in each folder."""


def write(
    store: Store, settings: Settings, everything: bool, dry_run: bool, progress: Progress
) -> list[Written]:
    """Write the photos edited since their last write, or with `everything` all that differ."""
    with store.database.reading() as db:
        chosen = files.load_files(db, None if everything else keywords.load_unwritten(db))
    on_disk = _read_again(store, {Path(file.path).parent for file in chosen}, progress)
    with store.database.writing() as db:
        photos = files.existing_photos(db, {file.photo_id for file in chosen})
        needed = differences(db, photos, settings.embed)
        short_names = _uses_short_names(db, settings)
        if not dry_run:
            keywords.mark_written(db, photos - {each.file.photo_id for each in needed})

    # A photo's files may share a sidecar, so one worker takes them all.
    tasks: dict[int, list[WriteTask]] = defaultdict(list)
    for each in needed:
        tasks[each.file.photo_id].append(_task(each, on_disk, settings.embed, short_names, dry_run))
    report: list[Written] = []

    def save(batch: list[tuple[list[WriteTask], WriteResult | Exception]]) -> None:
        outcomes = [(theirs, _or_failure(theirs, outcome)) for theirs, outcome in batch]
        report.extend(line for _, outcome in outcomes for line in outcome.lines)
        if not dry_run:
            with store.database.writing() as db:
                _record(Edit(db, "Write keywords", undoable=False), outcomes)

    work_in_batches(carry_out, tasks.values(), save, "Writing keywords", len(tasks), progress)
    return sorted(report, key=lambda line: (line.path, line.target))


def _read_again(store: Store, folders: set[Path], progress: Progress) -> _OnDisk:
    """Take in what other programs changed in these folders, so that a write never undoes it."""
    for folder in folders:
        sweep_drafts(folder)
    found = [file for folder in folders for file in scan(folder, progress, deep=False).files]
    with store.database.reading() as db:
        tasks = tasks_for(db, folders, found, store.thumbnails)
    Reader(store).run(tasks, nothing_wanted, progress)
    with store.database.reading() as db:
        photos = {file.path: file.photo_id for file in files.files_inside(db, *folders)}
    owners = defaultdict(set)
    for each in found:
        if photo := photos.get(each.place):
            path = each.path
            owners[path.parent, path.stem.casefold()].add(photo)
    return _OnDisk({each.place: each for each in found}, owners)


def _uses_short_names(db: Transaction, settings: Settings) -> bool:
    if settings.sidecar_names != "auto":
        return settings.sidecar_names == SourceKind.SHORT_SIDECAR
    counts: Counter[SourceKind] = count_kinds(db)
    return counts[SourceKind.SHORT_SIDECAR] > counts[SourceKind.SIDECAR]


def _task(
    each: Difference, on_disk: _OnDisk, embed: bool, short_names: bool, dry_run: bool
) -> WriteTask:
    path = Path(each.file.path)
    found = None if each.file.missing else on_disk.found.get(each.file.path)
    # IMG.xmp beside IMG.jpg and IMG.png would hand the tags of one to the other.
    shared = len(on_disk.owners.get((path.parent, path.stem.casefold()), ())) > 1
    sidecars = [
        sidecar.path
        for sidecar in (found.sidecars if found else ())
        if not (shared and kind_of(path, sidecar.path) == SourceKind.SHORT_SIDECAR)
    ]
    stem = path.stem if short_names and not shared else path.name
    spare = path.with_name(f"{stem}.xmp")
    return WriteTask(each, found is not None, embed and can_embed(path), sidecars, spare, dry_run)


def _or_failure(tasks: list[WriteTask], outcome: WriteResult | Exception) -> WriteResult:
    if not isinstance(outcome, Exception):
        return outcome
    paths = (Path(task.difference.file.path) for task in tasks)
    return WriteResult([Written(path, path, FAILED, reason(outcome)) for path in paths], {})


def _record(edit: Edit, outcomes: list[tuple[list[WriteTask], WriteResult]]) -> None:
    """Remember what the files now hold, so that a rescan does not take it for someone else's."""
    ids = [task.difference.file.id for tasks, _ in outcomes for task in tasks]
    known = {file.id: file for file in files.load_files(edit.db, ids=ids)}
    paths = tag_paths(load_tags(edit.db))
    wanted = wanted_tags(edit.db, {file.photo_id for file in known.values()}, paths)
    for tasks, outcome in outcomes:
        readings = {file: sources for file, sources in outcome.readings.items() if file in known}
        save_sources(edit.db, readings)
        for file, sources in readings.items():
            if inside := sources.get(SourceKind.EMBEDDED):
                files.update_files(edit, [known[file]], size=inside.size, mtime_ns=inside.mtime_ns)
        photo, written = tasks[0].difference.file.photo_id, tasks[0].difference.tags
        problems = [line.note for line in outcome.lines if line.status == FAILED and line.note]
        if problems and photo in wanted:
            keywords.mark_failed(edit.db, photo, problems[0])
        elif wanted.get(photo) == written:  # Else it was edited again meanwhile.
            keywords.mark_written(edit.db, [photo])
    edit.touch([None])
