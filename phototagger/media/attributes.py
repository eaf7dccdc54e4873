"""What Windows and macOS say of a file without opening it: hidden, linked, or only in the cloud."""

import os
import stat
from pathlib import Path

from phototagger.core.disks.paths import DiskPath

ONLINE_ONLY = "It is only in the cloud. Download it, or have it kept on this computer."

# `stat` has no names for these.
_RECALL_ON_OPEN, _RECALL_ON_DATA_ACCESS, _SF_DATALESS = 0x40000, 0x400000, 0x40000000
_JUNCTION_TAG = 0xA0000003
_STUB = ".icloud"


def is_hidden(status: os.stat_result) -> bool:
    """The system attribute does not count: Windows gives it to any folder with its own icon."""
    return _has(status, stat.FILE_ATTRIBUTE_HIDDEN, stat.UF_HIDDEN)


def is_clutter(status: os.stat_result) -> bool:
    """Tell whether Windows keeps a file for itself, as it does album art.

    Hidden alone is not enough: people hide their sidecars, and some of their photos.
    """
    return is_hidden(status) and _has(status, stat.FILE_ATTRIBUTE_SYSTEM, 0)


def is_placeholder(status: os.stat_result) -> bool:
    """Tell whether a file has a name, a size and a time here, but its content elsewhere."""
    recalled = stat.FILE_ATTRIBUTE_OFFLINE | _RECALL_ON_OPEN | _RECALL_ON_DATA_ACCESS
    return _has(status, recalled, _SF_DATALESS)


def is_link(status: os.stat_result) -> bool:
    """Tell whether `lstat` saw a symbolic link or a junction."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION_TAG


def stubbed(name: str) -> str | None:
    """Return `IMG.jpg` for `.IMG.jpg.icloud`, which iCloud leaves in its place before macOS 14."""
    fits = name.endswith(_STUB) and name.startswith(".") and not name.startswith("._.")
    return name[1 : -len(_STUB)] if fits else None


def is_online_only(path: Path) -> bool:
    try:
        return is_placeholder(DiskPath(path).stat())
    except OSError:
        return is_stub(path)


def is_stub(path: Path) -> bool:
    """Tell whether iCloud has left only a stub, which not even reading downloads."""
    return os.path.lexists(path.parent / f".{path.name}{_STUB}") and not os.path.lexists(path)


def is_there(place: str) -> bool:
    """Tell whether a file still has this path, if only as a stub."""
    return os.path.lexists(path := DiskPath(place)) or is_stub(path)


def _has(status: os.stat_result, windows: int, macos: int) -> bool:
    attributes, flags = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    return bool(attributes & windows or flags & macos)
