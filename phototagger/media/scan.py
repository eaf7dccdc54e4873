"""Finding the photos under a folder, and their sidecars, without opening any file."""

import errno
import os
import stat
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from phototagger.core.disks.paths import DiskPath
from phototagger.core.errors import reason
from phototagger.core.files import stamp_of
from phototagger.core.progress import Progress, quiet
from phototagger.media.attributes import is_clutter, is_hidden, is_link, is_placeholder, stubbed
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
    online_only: bool = False
    """Opening it would download it. The size and the time may then be a stub's, not its own."""

    @property
    def path(self) -> Path:
        return DiskPath(self.place)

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


def scan(
    folder: Path,
    progress: Progress = quiet,
    *,
    deep: bool = True,
    is_known: Callable[[Path], bool] = lambda _: False,
) -> Scan:
    """Return the photos in `folder`, and if `deep` at any depth under it, sorted by path.

    A subfolder that is hidden, or is some program's own, is entered only if it `is_known`.
    """
    found = Scan()
    visited: set[object] = set()
    waiting = deque[Path]([DiskPath(folder)])
    while waiting:
        progress(_STAGE, len(found.files), 0)
        current = waiting.pop()
        try:
            entries = _first_visit(current, visited)
        except OSError as error:
            found.unreadable.append((current, _refusal(error)))
            continue
        subfolders, files = _sort_out(current, entries, found)
        _add_files(current, files, found, progress)
        for subfolder, status in subfolders.items() if deep else ():
            if _is_for_photos(subfolder, status) or is_known(subfolder):
                # Links go last, so that a folder with two names is found under its real one.
                (waiting.appendleft if is_link(status) else waiting.append)(subfolder)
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


def _refusal(error: OSError) -> str:
    if sys.platform == "darwin" and error.errno == errno.EPERM:  # Plain rights give EACCES.
        return (
            "macOS keeps this folder private. Allow it under System Settings ▸ Privacy & Security"
            " ▸ Files and Folders, or Full Disk Access, for the program that starts phototagger."
        )
    return reason(error)


def _sort_out(
    folder: Path, entries: list[os.DirEntry[str]], found: Scan
) -> tuple[dict[Path, os.stat_result], dict[str, os.DirEntry[str]]]:
    """Return the subfolders, and the photos and sidecars by name. Count the videos."""
    subfolders, files = {}, {}
    for entry in entries:
        try:
            if entry.is_dir():
                subfolders[folder / entry.name] = entry.stat(follow_symlinks=False)
                continue
        except OSError as error:
            if not entry.name.startswith("."):
                found.unreadable.append((folder / entry.name, reason(error)))
            continue
        name = stubbed(entry.name) or entry.name
        if name.startswith("."):  # Such as `._IMG.jpg`, where macOS keeps attributes on FAT.
            continue
        if (suffix := suffix_of(name)) in PHOTOS or suffix in (SIDECAR, TAKEOUT):
            if name == entry.name or name not in files:  # The file itself beats its stub.
                files[name] = entry
        elif suffix in VIDEOS:
            found.videos += 1
    return subfolders, files


def _is_for_photos(folder: Path, status: os.stat_result) -> bool:
    name = folder.name.lower()
    if name.startswith(".") or name in _SKIPPED_FOLDERS or is_hidden(status):
        return False
    return holds_photos(folder.parent.name, name)


def _add_files(
    folder: Path, files: dict[str, os.DirEntry[str]], found: Scan, progress: Progress
) -> None:
    facts, prefix = {}, str(folder / "_")[:-1]  # An entry's own path may have Windows' long form.
    for count, (name, entry) in enumerate(files.items(), 1):
        if count % 1000 == 0:
            progress(_STAGE, len(found.files), 0)
        try:
            status = entry.stat()
        except OSError as error:
            if suffix_of(name) != TAKEOUT:  # Most JSON has nothing to do with photos.
                found.unreadable.append((folder / name, reason(error)))
            continue
        if name != entry.name:
            facts[name] = FoundFile(prefix + name, *stamp_of(status), (), True)
        elif stat.S_ISREG(status.st_mode) and not is_clutter(status):
            facts[name] = FoundFile(prefix + name, *stamp_of(status), (), is_placeholder(status))
    suffixes = {name: suffix_of(name) for name in facts}
    photos = [name for name in facts if suffixes[name] in PHOTOS]
    xmp = match_sidecars(photos, [name for name in facts if suffixes[name] == SIDECAR])
    times = {name: file.mtime_ns for name, file in facts.items() if suffixes[name] == TAKEOUT}
    takeout = match_takeout(photos, times)
    for name in photos:
        own = tuple(facts[each] for each in [*xmp.get(name, ()), takeout.get(name)] if each)
        found.files.append(replace(facts[name], sidecars=own) if own else facts[name])
