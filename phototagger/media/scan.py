"""Finding the photos under a folder, and their sidecars, without opening any file."""

import os
import stat
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from phototagger.core.errors import reason
from phototagger.core.files import stamp_of
from phototagger.core.progress import Progress, quiet
from phototagger.media.bundles import holds_photos
from phototagger.media.formats import PHOTOS, SIDECAR, VIDEOS, suffix_of

_STAGE = "Finding photos"
_LIBRARY_MARK = "phototagger.sqlite"
_SKIPPED_FOLDERS = {
    *("$recycle.bin", "recycler", "#recycle", "@recycle", "trash", "network trash folder"),
    *("@eadir", "#snapshot", "@recently-snapshot", "__macosx"),
    *("lost+found", "system volume information"),
}


@dataclass(frozen=True, slots=True)
class FoundFile:
    """A photo or a sidecar."""

    place: str
    """The path as text: 200,000 `Path` objects take seconds to make, and stall all to free."""
    size: int
    mtime_ns: int
    sidecars: tuple["FoundFile", ...] = ()
    """`IMG.ext.xmp` comes before `IMG.xmp`."""

    @property
    def path(self) -> Path:
        return Path(self.place)

    @property
    def order(self) -> str:
        """Sorts as the path's parts do."""
        return self.place.replace(os.sep, "\0")


@dataclass
class Scan:
    files: list[FoundFile] = field(default_factory=list)
    videos: int = 0
    unreadable: list[tuple[Path, str]] = field(default_factory=list)
    """Folders and files that could not be looked at, the scanned folder included, with why."""


def scan(folder: Path, progress: Progress = quiet, *, deep: bool = True) -> Scan:
    """Return the photos in `folder`, and if `deep` at any depth under it, sorted by path."""
    found = Scan()
    visited: set[object] = set()
    waiting = deque([folder])
    while waiting:
        progress(_STAGE, len(found.files), 0)
        current = waiting.pop()
        try:
            entries = _first_visit(current, visited)
        except OSError as error:
            found.unreadable.append((current, reason(error)))
            continue
        subfolders, files = _sort_out(current, entries, found)
        _add_files(current, files, found, progress)
        for subfolder in subfolders if deep else ():
            # Links go last, so that a folder with two names is found under its real one.
            (waiting.appendleft if subfolder.is_symlink() else waiting.append)(subfolder)
    found.files.sort(key=lambda file: file.order)
    found.unreadable.sort()
    return found


def _first_visit(folder: Path, visited: set[object]) -> list[os.DirEntry[str]]:
    """List a folder, unless it was listed before or is a library of ours."""
    status = folder.stat()
    # Some network drives number every folder 0.
    identity = (status.st_dev, status.st_ino) if status.st_ino else folder.resolve()
    if identity in visited:
        return []
    visited.add(identity)
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    return [] if any(entry.name == _LIBRARY_MARK for entry in entries) else entries


def _sort_out(
    folder: Path, entries: list[os.DirEntry[str]], found: Scan
) -> tuple[list[Path], dict[str, os.DirEntry[str]]]:
    """Return the subfolders to visit, and the photos and sidecars by name. Count the videos."""
    subfolders, files = [], {}
    for entry in entries:
        name = entry.name.lower()
        if name.startswith("."):
            continue
        try:
            is_folder = entry.is_dir()
        except OSError as error:
            found.unreadable.append((folder / entry.name, reason(error)))
            continue
        if is_folder:
            if name not in _SKIPPED_FOLDERS and holds_photos(folder.name, name):
                subfolders.append(folder / entry.name)
        elif (suffix := suffix_of(name)) in PHOTOS or suffix == SIDECAR:
            files[entry.name] = entry
        elif suffix in VIDEOS:
            found.videos += 1
    return subfolders, files


def _add_files(
    folder: Path, files: dict[str, os.DirEntry[str]], found: Scan, progress: Progress
) -> None:
    facts = {}
    for count, (name, entry) in enumerate(files.items(), 1):
        if count % 1000 == 0:
            progress(_STAGE, len(found.files), 0)
        try:
            status = entry.stat()
        except OSError as error:
            found.unreadable.append((folder / name, reason(error)))
            continue
        if stat.S_ISREG(status.st_mode):
            facts[name] = stamp_of(status)
    by_owner = _by_owner(facts)
    for name, fact in facts.items():
        if suffix_of(name) != SIDECAR:
            own = _sidecar_names(name, by_owner)
            sidecars = tuple(FoundFile(files[each].path, *facts[each]) for each in own)
            found.files.append(FoundFile(files[name].path, *fact, sidecars))


def _by_owner(names: Iterable[str]) -> dict[str, list[str]]:
    """Group the sidecars among `names` by what comes before `.xmp`."""
    groups = defaultdict(list)
    for name in sorted(names):
        if suffix_of(name) == SIDECAR:
            groups[unicodedata.normalize("NFC", name[: -len(SIDECAR)])].append(name)
    return groups


def _sidecar_names(photo: str, by_owner: dict[str, list[str]]) -> list[str]:
    stem, _dot, extension = unicodedata.normalize("NFC", photo).rpartition(".")
    owners = dict.fromkeys([f"{stem}.{extension}", stem])
    return [name for owner in owners for name in by_owner.get(owner, ())]
