"""Handing confirmed tags, ratings, captions and faces back to the files, for other programs."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import partial
from itertools import filterfalse
from pathlib import Path

from phototagger.core.atomic import sweep_drafts
from phototagger.core.disks.paths import DiskPath
from phototagger.core.errors import reason
from phototagger.core.files import SourceKind
from phototagger.core.progress import Progress
from phototagger.core.records import Written
from phototagger.core.settings import Settings
from phototagger.core.tags import name_key
from phototagger.core.workers import work_in_batches
from phototagger.exporting.faces import FaceWriting, with_unwritten_faces
from phototagger.exporting.pending import as_paths, differences, wanted_ids
from phototagger.exporting.worker import FAILED, WriteResult, WriteTask, write_photo
from phototagger.importing.identity.sidecars import Ownership
from phototagger.importing.reader import refresh
from phototagger.media.bundles import owner_of
from phototagger.media.formats import SIDECAR, can_embed, suffix_of
from phototagger.snapshot.index import Index
from phototagger.store.database import Transaction
from phototagger.store.journal import Edit
from phototagger.store.tables import details, files, keywords
from phototagger.store.tables.marks import Mark, load_marks
from phototagger.store.tables.regions import save_fields
from phototagger.store.tables.tags import load_tags, tag_paths

_MarksByPhoto = Mapping[int, list[Mark]]


def write(
    index: Index, settings: Settings, everything: bool, dry_run: bool, progress: Progress
) -> list[Written]:
    """Write the photos edited since their last write, or with `everything` all that differ.

    One with a named face that its files lack counts as edited.
    A dry run leaves the files alone, but not the store: give it a sandbox.
    """
    store, lacking = index.store, set() if everything else with_unwritten_faces(index)
    with store.reading() as db:
        chosen = files.load_files(
            db, None if everything else {*keywords.load_unwritten(db), *lacking}
        )
    folders = {Path(file.path).parent for file in chosen}
    for folder in () if dry_run else filterfalse(owner_of, folders):
        sweep_drafts(DiskPath(folder))
    # What other programs changed is taken in first, so that a write never undoes it.
    found = refresh(store, folders, progress)

    with store.reading() as db:  # Before the faces, so that no mark made meanwhile is missed.
        marks = load_marks(db, {file.photo_id for file in chosen})
    faces = FaceWriting.of(index)
    with store.database.writing() as db:
        photos = {file.photo_id for file in files.load_files(db, ids=[f.id for f in chosen])}
        needed = differences(db, photos, settings.embed, faces)
        _mark_written(db, photos - {each.file.photo_id for each in needed}, marks)
        details.keep_originals(db, {each.file.photo_id for each in needed if each.details})
        short_names, own = uses_short_names(db, settings), Ownership(db, folders, found)
        stems, sharers = defaultdict(set), defaultdict(set)
        for file in files.files_inside(db, *folders):
            if file.path in found and not file.missing:
                stems[_stem(file.path)].add(file.photo_id)
                for sidecar in own[file.path].sidecars:
                    sharers[sidecar.place].add(file.photo_id)

    # A photo's files may share a sidecar, so one worker takes them all.
    tasks: dict[int, list[WriteTask]] = defaultdict(list)
    for each in needed:
        path = DiskPath(each.file.path)
        present = each.file.path in found and not each.file.missing
        beside = own[each.file.path].sidecars if present else ()
        # IMG.xmp beside the unrelated IMG.jpg and IMG.png would give one the other's tags.
        sidecars = [one.path for one in beside if len(sharers[one.place]) == 1]
        is_short = short_names and len(stems[_stem(each.file.path)]) == 1
        is_short = is_short and not each.needs_own_sidecar
        new = path.with_name(f"{path.stem if is_short else path.name}{SIDECAR}")
        tasks[each.file.photo_id].append(
            WriteTask(
                each,
                present,
                settings.embed and can_embed(path),
                [sidecar for sidecar in sidecars if suffix_of(sidecar.name) == SIDECAR],
                new,
                own.stale.get(name_key(str(new))),
                [one.path for one in beside],
            )
        )
    report: list[Written] = []

    def save(batch: list[tuple[list[WriteTask], WriteResult | Exception]]) -> None:
        outcomes = [(theirs, _or_failure(theirs, outcome)) for theirs, outcome in batch]
        report.extend(line for _, outcome in outcomes for line in outcome.lines)
        with store.editing("write") as edit:
            _record(edit, outcomes, marks)

    work = partial(write_photo, dry_run)
    stage = "Reading files" if dry_run else "Writing keywords"
    work_in_batches(work, tasks.values(), save, stage, len(tasks), progress)
    return sorted(report, key=lambda line: (line.path, line.target))


def _stem(path: str) -> tuple[Path, str]:
    return Path(path).parent, name_key(Path(path).stem)


def uses_short_names(db: Transaction, settings: Settings) -> bool:
    if settings.sidecar_names != "auto":
        return settings.sidecar_names == SourceKind.SHORT_SIDECAR
    counts = keywords.count_kinds(db)
    return counts[SourceKind.SHORT_SIDECAR] > counts[SourceKind.SIDECAR]


def _or_failure(tasks: list[WriteTask], outcome: WriteResult | Exception) -> WriteResult:
    if not isinstance(outcome, Exception):
        return outcome
    paths = (Path(task.difference.file.path) for task in tasks)
    return WriteResult([Written(path, path, FAILED, reason(outcome)) for path in paths], {}, {})


def _mark_written(db: Transaction, photos: Collection[int], marks: _MarksByPhoto) -> None:
    """Leave out those whose faces were edited since they had these `marks`."""
    now = load_marks(db, photos)
    keywords.mark_written(db, [photo for photo in photos if now.get(photo) == marks.get(photo)])


def _record(
    edit: Edit, outcomes: list[tuple[list[WriteTask], WriteResult]], marks: _MarksByPhoto
) -> None:
    """Remember what the files now hold, so that a rescan does not take it for someone else's."""
    ids = [task.difference.file.id for tasks, _ in outcomes for task in tasks]
    known = {file.id: file for file in files.load_files(edit.db, ids=ids)}
    paths = tag_paths(load_tags(edit.db))
    wanted = as_paths(wanted_ids(edit.db, {f.photo_id for f in known.values()}, paths), paths)
    edited = details.load_edited(edit.db, wanted)
    for tasks, outcome in outcomes:
        readings = {file: sources for file, sources in outcome.readings.items() if file in known}
        keywords.save_sources(edit.db, readings)
        save_fields(
            edit, {known[file]: its for file, its in outcome.fields.items() if file in known}
        )
        for file, sources in readings.items():
            if inside := sources.get(SourceKind.EMBEDDED):
                files.update_files(edit, [known[file]], size=inside.size, mtime_ns=inside.mtime_ns)
        photo, written = tasks[0].difference.file.photo_id, tasks[0].difference
        problems = [line.note for line in outcome.lines if line.status == FAILED and line.note]
        if problems and photo in wanted:
            keywords.mark_failed(edit.db, photo, problems[0])
        elif (wanted.get(photo), edited.get(photo, {})) == (written.tags, written.details):
            _mark_written(edit.db, [photo], marks)  # Else it was edited again meanwhile.
    edit.touch([None])
