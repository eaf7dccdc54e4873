"""Following the library's folders to another drive letter or mount point, or to a new spelling."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from phototagger.core.disks.paths import DiskPath, as_listed, real_path
from phototagger.core.disks.volumes import identity, volume_of, volumes
from phototagger.store.derived import load_arrays, save_arrays
from phototagger.store.folder import Store
from phototagger.store.tables import roots
from phototagger.store.tables.roots import Root

_SAMPLED = 20


def follow(store: Store, given: Collection[Path]) -> list[str]:
    """Point each root at where it now is, before a scan. Return what the user should know.

    A backup has the same files, so another disk is taken only if it is among the `given` folders.
    """
    with store.reading() as db:
        samples = {root: roots.sample(db, root, _SAMPLED) for root in roots.load_roots(db)}
    disks, chosen = _load_disks(store), {*map(real_path, given)}
    moves, notes = {}, []
    for root, sample in samples.items():
        if _holds(root.path, sample) or not sample:
            if root.path.is_absolute() and str(listed := as_listed(root.path)) != str(root.path):
                moves[root] = listed
            continue
        disk = disks.get(str(root.path))
        has_left = disk and disk != _disk(root.path)  # Else what looks like the folder is a copy.
        places = [place for place in _elsewhere(root.path, disk) if _holds(place, sample)]
        sure = [each for each in places if each in chosen or (has_left and _disk(each) == disk)]
        if sure:
            moves[root] = as_listed(real_path(sure[0]))
        elif places and not given:
            notes.append(
                f"The photos of {root.path} are not there, but seem to be in {places[0]}."
                " If that is not a backup, add that folder to go on with it."
            )
    if moves := _without_overlaps(moves, samples):
        with store.editing("scan", from_files=True) as edit:
            for root, place in moves.items():
                edit.touch([None, *roots.move_root(edit.db, root, place)])
    return notes


def remember_disks(store: Store, scanned: Collection[Path]) -> None:
    """Note which disks the roots are on, given the folders in which a scan found photos."""
    with store.reading() as db:
        tops = {root.path for folder in scanned if (root := roots.root_of(db, folder))}
    before, now = _load_disks(store), {str(top): _disk(top) or "" for top in tops}
    if (disks := before | now) != before:
        with suppress(OSError):
            save_arrays(store.cache("disks"), {"roots": [*disks], "disks": [*disks.values()]})


def spelled(given: Path, known: Collection[Root]) -> Path:
    """Return a folder as the library spells it, or would. Links inside a root stay as they are."""
    typed, real = as_listed(Path(os.path.abspath(given))), as_listed(real_path(given))  # noqa: PTH100
    for folder in typed, real:
        if root := next((root for root in known if folder.is_relative_to(root.path)), None):
            return root.path / folder.relative_to(root.path)
    return real


def _load_disks(store: Store) -> dict[str, str]:
    saved = load_arrays(store.cache("disks"))
    return dict(zip(saved["roots"].tolist(), saved["disks"].tolist(), strict=True)) if saved else {}


def _disk(folder: Path) -> str | None:
    return identity(volume_of(folder))


def _elsewhere(old: Path, disk: str | None) -> Iterator[Path]:
    """Yield each ending of a path on each disk. The path may be another system's."""
    names = [name for name in re.split(r"[\\/]", str(old)) if name and not name.endswith(":")]
    for volume in volumes():
        if volume.kind == "autofs" or (volume.is_remote and volume.device != disk):
            continue  # Another server may take minutes to answer.
        with suppress(OSError):  # Most letters have no disk.
            volume.top.stat()
            endings = (volume.top.joinpath(*names[start:]) for start in range(len(names) + 1))
            yield from (place for place in endings if place != old)


def _holds(folder: Path, sample: list[tuple[str, int]]) -> bool:
    """Tell whether any of these files is there, by size: FAT's times shift with the zone."""
    with suppress(OSError):
        DiskPath(folder).stat()
        for name, size in sample:
            with suppress(FileNotFoundError, NotADirectoryError):
                if DiskPath(folder, name).stat().st_size == size:
                    return True
    return False


def _without_overlaps(moves: dict[Root, Path], every: Collection[Root]) -> dict[Root, Path]:
    """Roots never nest. Where two would, the scan finds the files one by one instead."""

    def overlaps(root: Root) -> bool:
        new, others = moves[root], (moves.get(each, each.path) for each in every if each != root)
        return any(other.is_relative_to(new) or new.is_relative_to(other) for other in others)

    while clashing := [*filter(overlaps, moves)]:
        moves = {root: place for root, place in moves.items() if root not in clashing}
    return moves
