"""Copying photos into a folder. Workers draft them out of sight, and only whole ones move in."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import takewhile
from pathlib import Path

from phototagger.core.atomic import delete, draft_in, patiently
from phototagger.core.disks.paths import DiskPath, windows_stem
from phototagger.core.disks.volumes import has_windows_names, require_possible_name
from phototagger.core.errors import PhototaggerError, naming_file, reason
from phototagger.core.progress import Progress
from phototagger.core.records import Exported, Failure
from phototagger.core.tags import PhotoRef, name_key, tag_key
from phototagger.core.workers import work_in_batches
from phototagger.exporting.copy_worker import CopyTask, Drafts, draft_copies
from phototagger.exporting.faces import FaceWriting, FileFaces
from phototagger.exporting.pending import Difference, as_paths, wanted_ids
from phototagger.exporting.xmp import uses_short_names
from phototagger.importing.identity.sidecars import Ownership
from phototagger.media.bundles import require_outside
from phototagger.media.fields import EDITABLE
from phototagger.media.formats import SIDECAR, suffix_of
from phototagger.media.scan import scan
from phototagger.snapshot.index import Index
from phototagger.store.tables.details import load_values
from phototagger.store.tables.files import load_files
from phototagger.store.tables.tags import load_tags, tag_paths

_A_BATCH = 100


def export(
    index: Index, folder: Path, photos: Iterable[PhotoRef], size: int | None, progress: Progress
) -> Exported:
    if size is not None and size < 1:
        raise PhototaggerError("The size must be at least 1 pixel.")
    for new in takewhile(lambda each: not DiskPath(each).is_dir(), (folder, *folder.parents)):
        require_possible_name(new)
    catalog, folder = index.catalog(), DiskPath(folder.absolute())
    ids = [*dict.fromkeys(map(catalog.require, photos))]
    require_outside(folder)
    folders = {Path(file.path).parent for photo in ids for file in catalog.photos.files(photo)}
    found = {f.place: f for each in folders for f in scan(each, progress, deep=False).files}
    with index.store.reading() as db:
        short_names, own = uses_short_names(db, catalog.settings), Ownership(db, folders, found)

    def task(files: list[Difference], hidden: Path) -> CopyTask:
        beside = {each.file.path: own[each.file.path] for each in files if each.file.path in found}
        stem = stems.take(files[0].file.path)
        return CopyTask(files, beside, index.store.thumbnails, hidden, stem, size, short_names)

    with naming_file(folder):
        folder.mkdir(parents=True, exist_ok=True)
        stems = Stems(folder)
        # On the folder's own drive, so that moving a copy in cannot fail halfway.
        # Not by `tempfile`: on Windows the copies would keep the rights of its private folder.
        (hidden := draft_in(folder)).mkdir()
    done: dict[int, Drafts] = {}

    def move_in(batch: list[tuple[CopyTask, Drafts | Exception]]) -> None:
        for task, drafts in batch:
            first = task.files[0].file
            try:
                if isinstance(drafts, Exception):
                    raise drafts
                done[first.photo_id] = drafts._replace(files=_move_in(drafts.files, folder))
            except Exception as error:
                done[first.photo_id] = Drafts([], [Failure(Path(first.path), reason(error))])

    try:
        tasks = (task(files, hidden) for files in _files_of(index, ids))
        work_in_batches(draft_copies, tasks, move_in, "Copying photos", len(ids), progress)
    finally:
        with suppress(OSError):
            patiently(partial(shutil.rmtree, hidden))
    outcomes = [done[photo] for photo in ids if photo in done]
    made = [file for each in outcomes for file in each.files]
    return Exported(
        folder,
        sum(bool(each.files) for each in outcomes),
        [file for file in made if file.suffix != SIDECAR],
        [file for file in made if file.suffix == SIDECAR],
        [failure for each in outcomes for failure in each.failed],
    )


class Stems:
    """Gives each photo a name that no file in a folder has, with whatever extension.

    Beside a stranger's IMG.CR2 or IMG.xmp, a copy named IMG.jpg would be taken to belong to it.
    """

    def __init__(self, folder: Path) -> None:
        names = [*folder.iterdir()]
        names += [name.with_suffix("") for name in names if suffix_of(name.name) == SIDECAR]
        self._taken = {name_key(name.stem) for name in names}
        self._tries = Counter[str]()
        self._possible = windows_stem if has_windows_names(folder) else str

    def take(self, path: str) -> str:
        stem = own = self._possible(Path(path).stem)
        while name_key(stem) in self._taken:
            self._tries[own] += 1
            stem = f"{own}-{self._tries[own] + 1}"
        self._taken.add(name_key(stem))
        return stem


def _files_of(index: Index, photos: list[int]) -> Iterator[list[Difference]]:
    """Yield each photo's files, with what they are to hold. The one that shows it comes first."""
    names, faces = [field.name for field in EDITABLE], FaceWriting.of(index)
    for start in range(0, len(photos), _A_BATCH):
        batch = photos[start : start + _A_BATCH]
        with index.store.reading() as db:
            paths = tag_paths(rows := load_tags(db))
            ids, values = wanted_ids(db, batch, paths), load_values(db, batch, names)
            files = sorted(load_files(db, batch), key=lambda file: file.precedence)
            tags, named = as_paths(ids, paths), faces.load(db, files, ids, rows)
        headings = frozenset(tag_key(paths[tag]) for tag in rows if rows[tag].heading)
        for photo in filter(values.__contains__, batch):  # Others were forgotten meanwhile.
            details = {n: v for n, v in zip(names, values[photo], strict=True) if v is not None}
            theirs = [file for file in files if file.photo_id == photo]
            present = [file for file in theirs if not file.missing] or theirs[:1]
            yield [
                Difference(
                    file, tags[photo], {}, headings, details, named.get(file.id, FileFaces())
                )
                for file in present
            ]


def _move_in(drafts: list[Path], folder: Path) -> list[Path]:
    """Move all of a photo's files or none. Each name is claimed first, as a move overwrites."""
    targets = [folder / draft.name for draft in drafts]
    with ExitStack() as on_failure:
        for draft, target in zip(drafts, targets, strict=True):
            target.touch(exist_ok=False)
            on_failure.callback(delete, target)
            patiently(partial(draft.replace, target))
        on_failure.pop_all()
    return targets
