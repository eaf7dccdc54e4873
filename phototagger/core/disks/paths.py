"""Paths on systems that limit their length, reserve names, or ignore case and accents' form."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import name_key

_LONGEST = 247  # Windows takes 259 characters for a file, and 12 fewer for a folder.
_DEVICES = r"(?i:CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(?:COM|LPT)[1-9¹²³])"
_FORBIDDEN = re.compile(r'[\x00-\x1f"*/:<>?\\|]')
_DEVICE = re.compile(rf"^{_DEVICES}(?= *(\.|$))")
# Windows drops a name's last dots and spaces, and takes AUX.jpg for a device.
_MISREAD = re.compile(rf"[^.\\][. ]+(\\|$)|\\{_DEVICES} *(\.|\\|$)")
_LONG_FORM = re.compile(r"^\\\\\?\\(?=\w:)|(?<=^\\)\\\?\\UNC")  # What `unabridged` adds.


def unabridged(path: str) -> str:
    """Return a Windows path in the form that has no limit and is taken literally, if it must be."""
    needs_it = len(path) > _LONGEST or _MISREAD.search(path)
    if not needs_it or path.startswith(("\\\\?\\", "\\\\.\\")) or "\\..\\" in path:
        return path
    if path.startswith("\\\\"):
        return rf"\\?\UNC{path[1:]}"
    return rf"\\?\{path}" if PureWindowsPath(path).is_absolute() else path


if sys.platform == "win32":
    from pathlib import WindowsPath

    class DiskPath(WindowsPath):
        """A path that reaches its file whatever its length and name. It prints as any other."""

        def __fspath__(self) -> str:
            return unabridged(str(self))
else:
    DiskPath = Path


def real_path(path: Path) -> Path:
    """Return a path without links or mapped letters, as far as its disk will tell."""
    try:
        real = os.path.realpath(DiskPath(path))
    except OSError:
        return DiskPath(path.absolute())
    return DiskPath(_LONG_FORM.sub("", real))


def as_listed(path: Path) -> Path:
    """Return an absolute path as its folders list it, however its case and accents were typed."""
    listed = Path(path.anchor)
    for name in path.parts[1:]:
        listed /= _listed_name(DiskPath(listed), name)
    return listed


def is_respelled(old: str, new: str) -> bool:
    """Tell whether two paths differ only in ways that their disk ignores."""
    try:
        return name_key(old) == name_key(new) and DiskPath(old).samefile(DiskPath(new))
    except OSError:
        return False


def windows_stem(stem: str) -> str:
    """Return the nearest to a file's stem that Windows and its disks can hold."""
    return _DEVICE.sub(r"\g<0>_", _FORBIDDEN.sub("_", stem))


def require_windows_name(name: str) -> None:
    if windows_stem(name) != name or name.endswith((".", " ")):
        raise PhototaggerError(f"Windows and its disks cannot hold the name “{name}”.")


def _listed_name(folder: Path, name: str) -> str:
    with suppress(OSError):  # One may pass through a folder without leave to list it.
        names = [entry.name for entry in folder.iterdir()]
        key = name_key if os.path.lexists(folder / name) else _composed
        if name not in names:
            return next((each for each in names if key(each) == key(name)), name)
    return name


def _composed(name: str) -> str:
    return normalize("NFC", name)
