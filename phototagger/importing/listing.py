"""Making photos of new files at once, so that they can be seen and tagged before they are read."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from phototagger.core.progress import Progress
from phototagger.importing.identity.pairs import base_name
from phototagger.media.formats import is_raw, is_video, suffix_of
from phototagger.store.folder import Store
from phototagger.store.journal import Edit
from phototagger.store.tables import files, roots

_A_BATCH = 2000
_COMPANIONS = (".jpg", ".jpeg", ".heic", ".heif", ".hif")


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
    """Add files. A JPEG and the RAW or clip of its name are one photo until they have been read."""
    folders = [Path(folder) for folder in batch if not root.excludes(Path(folder))]
    # Another import may have added some since they were found.
    known = {file.path for file in files.files_inside(edit.db, *folders) if not file.missing}
    new = [path for folder in folders for path in batch[str(folder)] if path not in known]
    shots = defaultdict(list)
    for path in new:
        if is_raw(path) or is_video(path) or suffix_of(path) in _COMPANIONS:
            shots[_folder(path), base_name(path)].append(path)
    leader = {path: path for path in new}
    for paths in shots.values():
        if len({(is_raw(path), is_video(path)) for path in paths}) == len(paths):
            leader |= dict.fromkeys(paths, paths[0])

    firsts = [path for path in new if leader[path] == path]
    photo = dict(zip(firsts, files.add_photos(edit, len(firsts)), strict=True))
    files.add_files(edit, root, [(photo[leader[p]], p, is_raw(p), is_video(p)) for p in new])


def _folder(path: str) -> str:
    return os.path.dirname(path)  # noqa: PTH120 (200,000 `Path` objects take seconds to make)
