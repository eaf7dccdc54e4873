"""Turning faces on and off, and scanning the pictures that an import did not."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path

from phototagger.core.errors import PhototaggerError, UnreadableFile, naming_file, reason
from phototagger.core.files import File
from phototagger.core.progress import Progress, quiet
from phototagger.core.records import Failure
from phototagger.core.records.found_faces import FACES_OFF, MOST_FACES, FaceBox, FoundFace
from phototagger.core.wording import counted
from phototagger.core.workers import (
    SECONDS_A_FILE,
    Wanted,
    Worker,
    WorkerLost,
    wanted_first,
    work_in_batches,
)
from phototagger.descriptors import faces
from phototagger.importing.faces.worker import face_in_box, scan_file
from phototagger.importing.pixels import sidecars_beside
from phototagger.media.attributes import ONLINE_ONLY, is_online_only
from phototagger.snapshot.index import Index
from phototagger.store.folder import Store
from phototagger.store.journal import Edit
from phototagger.store.tables.files import load_files, load_shown
from phototagger.store.tables.settings import load_settings, save_settings


def turn_on(
    index: Index, folder: Path | None = None, progress: Progress = quiet, wanted: Wanted = tuple
) -> list[Failure]:
    """Install the model, from its files in `folder` if one is given, and scan what is there."""
    faces.install(progress, folder)
    if not index.catalog().settings.faces:
        with index.store.database.writing() as db:
            save_settings(db, faces=True)
    return scan_all(index, wanted, progress)


def turn_off(index: Index) -> None:
    """Delete every face. Scans save under the same lock, so none can bring a face back."""
    with index.store.database.writing() as db:
        index.store.faces.clear()
        save_settings(db, faces=False)


def unscanned(index: Index) -> int:
    """Count the photos that a scan would look at. With faces off there are none."""
    return len(_unscanned(index))


def can_scan(store: Store) -> bool:
    """Tell whether faces are wanted, and can be found with what is installed."""
    with store.reading() as db:
        wanted = load_settings(db).faces and not store.faces.read_only
    return wanted and not faces.missing() and faces.is_installed()


def scan_all(index: Index, wanted: Wanted, progress: Progress) -> list[Failure]:
    """Scan the photos that have not been. Those that fail are tried again the next time."""
    store, failures = index.store, []
    if store.faces.read_only or not (lacking := _unscanned(index)):
        return []
    if obstacle := _obstacle():
        return [Failure(store.faces.folder, obstacle)]
    faces.install(progress)
    with store.reading() as db:
        shown = load_shown(db, lacking)
    if online := {file for file in shown if _is_online_only(file)}:
        waiting = f"The faces of {counted(len(online), 'photo')} wait, starting with this one."
        failures.append(Failure(Path(min(online).path), f"{waiting} {ONLINE_ONLY}"))
    is_on = True

    def save(batch: list[tuple[File, list[FoundFace] | Exception]]) -> None:
        nonlocal is_on
        found = {}
        for file, outcome in batch:
            if not isinstance(outcome, Exception):
                found[file.thumbnail or ""] = outcome
            elif _is_fault_of_model(outcome):
                raise outcome
            elif not isinstance(outcome, FileNotFoundError):
                failures.append(Failure(Path(file.path), reason(outcome)))
        if found:
            with store.editing("faces") as edit:
                is_on = save_scans(edit, store, found)

    one_a_picture = {
        file.thumbnail: file for file in shown if file.thumbnail and file not in online
    }
    work = {file.photo_id: [file] for file in one_a_picture.values()}
    ordered = takewhile(lambda _: is_on, wanted_first(work, wanted))
    work_in_batches(scan_file, ordered, save, "Finding faces", len(work), progress)
    return failures


def save_scans(edit: Edit, store: Store, found: Mapping[str, Sequence[FoundFace]]) -> bool:
    """Store the faces of these thumbnails, if faces are still on. Tell whether they are."""
    if is_on := load_settings(edit.db).faces:
        store.faces.add(found, only_unscanned=True)
        edit.touch([None])
    return is_on


def describe_box(index: Index, photo_id: int, box: FaceBox) -> int:
    """Add a face that the user drew, and return its number."""
    store, (left, top, right, bottom) = index.store, box
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise PhototaggerError("A face's box is its left, top, right and bottom, each from 0 to 1.")
    if obstacle := _obstacle() if index.catalog().settings.faces else FACES_OFF:
        raise PhototaggerError(obstacle)
    faces.install()
    with store.reading() as db:
        file = next(iter(load_shown(db, [photo_id])), None)
    if not (file and (picture := file.thumbnail)):
        raise PhototaggerError("This photo has no picture to mark a face in.")
    if _is_online_only(file):
        raise PhototaggerError(f"{file.path}: {ONLINE_ONLY}")
    with naming_file(Path(file.path)), Worker() as worker:
        # Adding a face marks the picture as scanned, so it must be.
        is_scanned = picture in store.faces.scanned()
        found = [] if is_scanned else worker.call(scan_file, file, timeout=SECONDS_A_FILE)
        face = worker.call(face_in_box, file, box, timeout=SECONDS_A_FILE)
    with store.editing("faces") as edit:
        if not save_scans(edit, store, {picture: found}):
            raise PhototaggerError(FACES_OFF)
        if (number := store.faces.add({picture: []}).get(picture, 0)) == MOST_FACES:
            raise PhototaggerError(f"A photo can have at most {MOST_FACES:,} faces.")
        store.faces.add({picture: [face]})
    return number


def drop_unused(store: Store) -> None:
    """Delete the faces of pictures that no file has any more."""
    if not store.faces.folder.exists():
        return
    with store.editing("faces") as edit:  # Under the lock, no import adds a picture meanwhile.
        if store.faces.keep_only(file.thumbnail or "" for file in load_files(edit.db)):
            edit.touch([None])


def _is_online_only(file: File) -> bool:
    """Sidecars count, since the faces that they mark are searched too."""
    return any(map(is_online_only, (path := Path(file.path), *sidecars_beside(path))))


def _obstacle() -> str | None:
    """Say why no face can be found. Only turning faces on may download."""
    if lacking := faces.missing():
        return lacking
    if faces.download_bytes():
        return "The face model is not on this computer: get it with `phototagger faces on`."
    return None


def _is_fault_of_model(error: Exception) -> bool:
    return isinstance(error, PhototaggerError) and not isinstance(
        error, WorkerLost | UnreadableFile
    )


def _unscanned(index: Index) -> list[int]:
    catalog = index.catalog()
    if not catalog.settings.faces:
        return []
    photos, scanned = catalog.photos, index.store.faces.scanned()
    lacking = {photo for photo, digest in photos.thumbnails.items() if digest not in scanned}
    return sorted(lacking.difference(photos.missing.tolist(), photos.unreadable.tolist()))
