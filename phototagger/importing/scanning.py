"""Comparing a folder with the library, by names, sizes and times alone."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from phototagger.core.disks.paths import is_respelled
from phototagger.core.files import GONE, REGIONS, File, KeywordSource, SourceKind
from phototagger.core.progress import Progress
from phototagger.core.tags import Origin, name_key
from phototagger.importing.identity import sidecars
from phototagger.importing.worker import ReadTask, sources_of, stamp
from phototagger.media.attributes import is_there
from phototagger.media.fields import FIELDS
from phototagger.media.scan import FoundFile
from phototagger.store.database import Transaction
from phototagger.store.derived import Thumbnails
from phototagger.store.folder import Store
from phototagger.store.journal import Edit
from phototagger.store.tables import files, roots
from phototagger.store.tables.details import load_edited
from phototagger.store.tables.keywords import load_sources
from phototagger.store.tables.stamps import load_paths, load_stamps, stamps_text
from phototagger.store.tables.tags import load_decisions

_A_BATCH = 2000
_STAGE = "Looking for changes"


def register(edit: Edit, folder: Path, found: list[FoundFile]) -> tuple[set[int], list[str]]:
    """Record which files are gone or back. Return the photos that moved, and the new files."""
    root = roots.ensure_root(edit.db, folder)
    is_excluded = cache(lambda parent: root.excludes(Path(parent)))
    on_disk = {
        each.place: each
        for each in found
        if not (root.excluded and is_excluded(each.place.rpartition(os.sep)[0]))
    }
    at_hand, changed, gone, lost = set(), [], list[File](), defaultdict[str, list[File]](list)
    for path, file_id, missing in load_paths(edit.db, folder):
        if missing == (path in on_disk):
            changed.append(file_id)
        elif not missing:
            at_hand.add(on_disk[path].place)  # That text is in memory already.
    for file in files.load_files(edit.db, ids=changed):
        (lost[file.path] if file.missing else gone).append(file)
    # Several cards may have had their turn at one path. Reading tells, if the time does not.
    back = [
        max(theirs, key=lambda file: (stamp(file) == stamp(on_disk[path]), file.id))
        for path, theirs in lost.items()
        if path not in at_hand
    ]
    new = [each for path, each in on_disk.items() if path not in at_hand and path not in lost]

    times = {each.mtime_ns for each in new}
    moves = _evident_moves(files.load_files(edit.db, times=times), new) if new else {}
    moved = {file.id for file in moves.values()}
    respelled = {name_key(file.path): file for file in gone if new and file.id not in moved}
    for each in new if respelled else ():
        if each.place not in moves and name_key(each.place) in respelled:
            moves[each.place] = respelled.pop(name_key(each.place))
            moved.add(moves[each.place].id)
    gone = [file for file in gone if file.id not in moved]
    departed = (file for to, file in moves.items() if name_key(to) != name_key(file.path))
    sidecars.forget_removed(edit.db)
    sidecars.note_departures(edit.db, [*gone, *departed])
    roots.place_files(edit.db, root, {file.id: Path(path) for path, file in moves.items()})
    files.set_missing(edit, [*back, *moves.values()], False)
    _mark_missing(edit, gone)

    unknown = [each.place for each in new if each.place not in moves]
    return {file.photo_id for file in moves.values()}, unknown


def tasks_for(
    store: Store,
    folders: Collection[Path],
    found: Mapping[str, FoundFile],
    skimmed: bool,
    progress: Progress,
) -> list[ReadTask]:
    """Return what must be read. Since this follows from what is stored, an import can resume.

    Without `skimmed`, leave out the files that lack nothing but their picture.
    """
    tasks = []
    with store.reading() as db:
        own = sidecars.Ownership(db, folders, found)
        doubtful, outdated = _doubtful(db, store.thumbnails, folders, found, own, progress)
        for start in range(0, len(doubtful), _A_BATCH):
            if start:
                progress(_STAGE, start, len(doubtful))
            batch = files.load_files(db, ids=doubtful[start : start + _A_BATCH])
            sources = load_sources(db, [file.id for file in batch])
            for file in batch:
                lasts = sources[file.id].items()
                if not (each := _at_hand(own[file.path], sources[file.id])):
                    continue
                has_thumbnail = file.thumbnail and file.thumbnail in store.thumbnails
                # What an older release could not read, this one may.
                is_hopeless = file.problem and file.shot is not None
                picture = stamp(file) != stamp(each) or not (has_thumbnail or is_hopeless)
                stored = {kind: stamp(last) for kind, last in lasts if last.was_there}
                present = {kind: stamp(now) for kind, now in sources_of(each).items()}
                is_as_skimmed = file.is_skimmed and (stamp(file), stored) == (stamp(each), present)
                if is_as_skimmed and not skimmed:
                    continue
                if picture or stored != present or file.id in outdated or file.shot is None:
                    tasks.append(ReadTask(file, each, picture))
    return sorted(tasks, key=lambda task: task.found.order)


def new_tasks(
    db: Transaction, folders: Collection[Path], found: Mapping[str, FoundFile]
) -> list[ReadTask]:
    """Return the part of `tasks_for` whose files have never been opened."""
    unopened = files.files_inside(db, *folders, unopened=True)
    if not (new := [file for file in unopened if not file.missing and file.path in found]):
        return []
    own = sidecars.Ownership(db, folders, found)
    tasks = (ReadTask(file, each, True) for file in new if (each := _at_hand(own[file.path], {})))
    return sorted(tasks, key=lambda task: task.found.order)


def _doubtful(
    db: Transaction,
    thumbnails: Thumbnails,
    folders: Collection[Path],
    found: Mapping[str, FoundFile],
    own: sidecars.Ownership,
    progress: Progress,
) -> tuple[list[int], set[int]]:
    """Return the found files that are not plainly as they were read, and those that lack fields."""
    doubtful, outdated, fields = [], set(), [*FIELDS, REGIONS]
    stored = cache(partial(_digests_beside, thumbnails))
    rows = (row for top in files.outermost(folders) for row in load_stamps(db, top, fields))
    for done, (path, file, missing, thumbnail, lacks_fields, stamps) in enumerate(rows, 1):
        if done % _A_BATCH == 0:
            progress(_STAGE, min(done, len(found)), len(found))
        if missing or path not in found:
            continue
        sources = {kind: stamp(each) for kind, each in sources_of(own[path]).items()}
        is_shown = thumbnail and thumbnail in stored(thumbnail[:2])
        if lacks_fields or not is_shown or stamps != stamps_text(stamp(found[path]), sources):
            doubtful.append(file)
        if lacks_fields:
            outdated.add(file)
    return sorted(doubtful), outdated


def _digests_beside(thumbnails: Thumbnails, start: str) -> set[str]:
    """Listing a folder of thumbnails is ten times as quick as asking for each."""
    try:
        names = os.listdir(thumbnails.path(start).parent)  # noqa: PTH208 (no `Path` for each)
    except OSError:
        return set()
    return {name.removesuffix(".jpg") for name in names}


def _at_hand(found: FoundFile, last: Mapping[SourceKind, KeywordSource]) -> FoundFile | None:
    """Leave out the sidecars that are only online, or the whole file if it cannot be read so."""
    if not (found.online_only or any(each.online_only for each in found.sidecars)):
        return found
    online = {kind for kind, source in sources_of(found).items() if source.online_only}
    if found.online_only or any(last.get(kind, GONE).was_there for kind in online):
        return None
    return replace(found, sidecars=tuple(each for each in found.sidecars if not each.online_only))


def _evident_moves(known: list[File], new: list[FoundFile]) -> dict[str, File]:
    """Match new files to vanished ones of the same name, size and time, without reading them."""
    candidates = defaultdict(list)
    for file in known:
        candidates[file.path.rpartition(os.sep)[2], stamp(file)].append(file)
    moves = {}
    for each in new:
        alike = candidates.get((each.place.rpartition(os.sep)[2], stamp(each)), [])
        left = (f for f in alike if not is_there(f.path) or is_respelled(f.path, each.place))
        if vanished := next(left, None):
            alike.remove(vanished)
            moves[each.place] = vanished
    return moves


def _mark_missing(edit: Edit, gone: list[File]) -> None:
    """Mark files as missing. Delete those that were neither read nor edited here."""
    unread = [file.photo_id for file in gone if not file.fingerprint]
    decisions = load_decisions(edit.db, unread)
    edited = {photo for (photo, _), made in decisions.items() if made.origin != Origin.FILE}
    edited |= load_edited(edit.db, unread).keys()
    kept = {file.id: file for file in gone if file.fingerprint or file.photo_id in edited}
    files.set_missing(edit, list(kept.values()), True)
    files.delete_files(edit, [file for file in gone if file.id not in kept])
