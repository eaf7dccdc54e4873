"""Making photos of new files at once, so that they can be seen and tagged before they are read."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from phototagger.core.progress import Progress
from phototagger.media.formats import is_raw, is_video, suffix_of
from phototagger.store.folder import Store
from phototagger.store.journal import Edit
from phototagger.store.tables import files, roots

_A_BATCH = 2000
_RAW_COMPANIONS = (".jpg", ".jpeg", ".heic", ".heif", ".hif")


def list_new(store: Store, top: Path, paths: list[str], progress: Progress) -> None:
    """Add files under `top` a few folders at a time, so that the user's edits fit in between."""
    done = 0
    for batch in _in_whole_folders(paths):
        progress("Listing photos", done, len(paths))
        with store.editing("scan", from_files=True) as edit:
            if root := roots.root_of(edit.db, top):  # Unless it was removed meanwhile.
                _add(edit, root, batch)
        done += sum(map(len, batch.values()))


def _in_whole_folders(paths: list[str]) -> Iterator[dict[str, list[str]]]:
    """Yield whole folders, so that a RAW and its JPEG are in one batch."""
    by_folder = defaultdict(list)
    for path in paths:
        by_folder[_folder(path)].append(path)
    batch, size = {}, 0
    for folder, inside in by_folder.items():
        batch[folder], size = inside, size + len(inside)
        if size >= _A_BATCH:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


def _add(edit: Edit, root: roots.Root, batch: dict[str, list[str]]) -> None:
    """Add files, each as a photo of its own unless it is half of a RAW and JPEG pair."""
    folders = [Path(folder) for folder in batch if not root.excludes(Path(folder))]
    photo = {
        file.path: file.photo_id
        for file in files.files_inside(edit.db, *folders)
        if not file.missing and _folder(file.path) in batch
    }
    # Another import may have added some since they were found.
    new = [path for folder in folders for path in batch[str(folder)] if path not in photo]
    shots = defaultdict(list)
    for path in [*photo, *new]:
        if is_raw(path) or suffix_of(path) in _RAW_COMPANIONS:
            folder, _, name = path.rpartition(os.sep)
            shots[folder, name.rpartition(".")[0].casefold()].append(path)
    leader = {path: path for path in new}
    for paths in shots.values():
        if set(map(is_raw, paths)) == {True, False}:
            leader |= {path: paths[0] for path in paths if path in leader}

    firsts = [path for path in new if leader[path] == path]
    photo.update(zip(firsts, files.add_photos(edit, len(firsts)), strict=True))
    files.add_files(edit, root, [(photo[leader[p]], p, is_raw(p), is_video(p)) for p in new])


def _folder(path: str) -> str:
    return os.path.dirname(path)  # noqa: PTH120 (200,000 `Path` objects take seconds to make)
