"""Finding the photos under a folder, and their sidecars, without opening any file."""

import os
import stat
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from phototagger.core.errors import reason
from phototagger.core.files import stamp_of
from phototagger.core.progress import Progress, quiet
from phototagger.media.bundles import holds_photos
from phototagger.media.formats import PHOTOS, SIDECAR, VIDEOS, suffix_of
from phototagger.media.sidecars.takeout import TAKEOUT, match_takeout
from phototagger.media.sidecars.xmp import match_sidecars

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
    """`IMG.ext.xmp`, then `IMG.xmp`, then Google Takeout's JSON."""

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
        elif (suffix := suffix_of(name)) in PHOTOS or suffix in (SIDECAR, TAKEOUT):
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
            if suffix_of(name) != TAKEOUT:  # Most JSON has nothing to do with photos.
                found.unreadable.append((folder / name, reason(error)))
            continue
        if stat.S_ISREG(status.st_mode):
            facts[name] = stamp_of(status)
    suffixes = {name: suffix_of(name) for name in facts}
    photos = [name for name in facts if suffixes[name] in PHOTOS]
    xmp = match_sidecars(photos, [name for name in facts if suffixes[name] == SIDECAR])
    times = {name: time for name, (_, time) in facts.items() if suffixes[name] == TAKEOUT}
    takeout = match_takeout(photos, times)
    for name in photos:
        own = filter(None, [*xmp.get(name, ()), takeout.get(name)])
        sidecars = tuple(FoundFile(files[each].path, *facts[each]) for each in own)
        found.files.append(FoundFile(files[name].path, *facts[name], sidecars))
