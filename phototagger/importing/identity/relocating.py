"""Pointing a folder's photos at their new place, after making sure that they are the same."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from phototagger.core.disks.paths import as_listed, real_path
from phototagger.core.errors import PhototaggerError
from phototagger.core.files import File
from phototagger.core.progress import Progress, quiet
from phototagger.core.records.relocating import Relocation
from phototagger.core.tags import name_key
from phototagger.core.workers import work_in_batches
from phototagger.importing.identity.folders import held
from phototagger.importing.identity.pictures import replace_files
from phototagger.importing.identity.verifying import holds_picture
from phototagger.importing.worker import stamp
from phototagger.media.attributes import is_stub, is_there
from phototagger.media.scan import FoundFile, scan
from phototagger.store.folder import Store
from phototagger.store.tables import files, roots
from phototagger.store.tables.places import Places, rearrange


class _CheckedPlaces(NamedTuple):
    report: Relocation
    places: dict[File, tuple[str, bool]]
    """Each file's new path, and whether it is missing there."""


def plan_relocation(store: Store, old: Path, new: Path, progress: Progress = quiet) -> Relocation:
    """Say what `relocate` would do."""
    return _plan(store, old, new, progress).report


def relocate(store: Store, old: Path, new: Path, progress: Progress = quiet) -> Relocation:
    report, places = _plan(store, old, new, progress)
    if not report.found:
        raise PhototaggerError(report.summary())
    with store.editing("relocate", f"Relocate “{report.old.name}”") as edit:
        before, excluded = [], []
        for root in roots.load_roots(edit.db):
            if root.path.is_relative_to(report.old) or report.old.is_relative_to(root.path):
                before.append((str(root.path), [*map(str, root.excluded)]))
                inside = (path for path in root.excluded if path.is_relative_to(report.old))
                excluded += [str(report.new / path.relative_to(report.old)) for path in inside]
        rearrange(
            edit,
            Places(before, [(file.id, file.path, file.missing) for file in places]),
            Places([(str(report.new), excluded)], [(f.id, *to) for f, to in places.items()]),
        )
    with store.editing("join") as edit:  # With those that were imported at the new place before.
        moved = {file.id for file, (_, missing) in places.items() if not missing}
        there = [file for file in files.files_inside(edit.db, report.new) if not file.missing]
        firsts = {file.path: file for file in there if file.id in moved}
        seconds = (file for file in there if file.id not in moved and file.path in firsts)
        replace_files(edit, {file: firsts[file.path] for file in seconds})
    return report


def _plan(store: Store, old: Path, new: Path, progress: Progress) -> _CheckedPlaces:
    target = as_listed(real_path(new))
    with store.reading() as db:
        folder, inside = held(db, old)
    exactly = {each.place: each for each in scan(target, progress).files}
    loosely = {name_key(path): each for path, each in exactly.items()}
    start, prefix = len(files.folder_prefix(folder)), files.folder_prefix(target)
    paths = {file: prefix + file.path[start:] for file in inside}
    namesakes = {
        file: there
        for file, path in paths.items()
        if (there := exactly.get(path) or loosely.get(name_key(path)))
    }
    same = _same_pictures(store, namesakes, progress)

    places = {file: (namesakes[file].place, False) for file in same}
    # One that is still where it was, and not at the new place, has no reason to move.
    places |= {
        file: (path, True)
        for file, path in paths.items()
        if file not in same and (file.missing or not is_there(file.path))
    }
    found = {file.photo_id for file in same}
    different = {file.photo_id for file in namesakes} - found
    absent = {file.photo_id for file in inside} - found - different
    return _CheckedPlaces(
        Relocation(folder, target, len(found), len(different), len(absent)), places
    )


def _same_pictures(store: Store, namesakes: dict[File, FoundFile], progress: Progress) -> set[File]:
    """Only files whose size or time differs are opened, and none that is only in the cloud."""
    same = {
        file
        for file, there in namesakes.items()
        if stamp(file) == stamp(there)
        or not file.fingerprint
        or (there.online_only and (file.size == there.size or is_stub(there.path)))
    }

    def note(batch: list[tuple[tuple[File, FoundFile], bool | Exception]]) -> None:
        same.update(file for (file, _), verdict in batch if verdict is True)

    doubtful = [pair for pair in namesakes.items() if not (pair[0] in same or pair[1].online_only)]
    work = partial(holds_picture, store.thumbnails)
    work_in_batches(work, doubtful, note, "Checking photos", len(doubtful), progress)
    return same
