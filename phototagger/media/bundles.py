"""Folders that are another program's own library. Nothing is ever written inside one."""

from pathlib import Path

from phototagger.core.disks.paths import real_path
from phototagger.core.errors import PhototaggerError
from phototagger.media.formats import suffix_of

_BY_PROGRAM = {
    "Apple Photos": ".photoslibrary .migratedphotolibrary",
    "iPhoto": ".photolibrary",
    "Aperture": ".aplibrary .migratedaplibrary .apvault",
    "Lightroom": ".lrdata .lrcat-data .lrlibrary",
    "Capture One": ".cocatalog",
    "iMovie": ".imovielibrary",
    "Final Cut Pro": ".fcpbundle",
}
_PROGRAMS = {suffix: name for name, suffixes in _BY_PROGRAM.items() for suffix in suffixes.split()}
_NO_ORIGINALS = {
    *(".lrdata", ".lrcat-data", ".apvault"),
    # Finder shows each of these as one file: programs, documents, backups and other libraries.
    *(".app", ".appex", ".bundle", ".framework", ".plugin", ".lrplugin", ".lrdevplugin"),
    *(".key", ".numbers", ".pages", ".rtfd", ".band", ".logicx", ".scriv", ".xcassets"),
    *(".backupdb", ".backupbundle", ".sparsebundle", ".musiclibrary", ".tvlibrary"),
}
# Their other folders hold previews and crops of faces, which would all be taken for photos.
_ORIGINALS_APART = {
    suffix
    for name in ("Apple Photos", "iPhoto", "Aperture", "Capture One")
    for suffix in _BY_PROGRAM[name].split()
}
_ORIGINALS = "originals", "masters"


def program_of(folder_name: str) -> str | None:
    """Return the program whose library a folder of this name is."""
    return _PROGRAMS.get(suffix_of(folder_name))


def holds_photos(parent_name: str, name: str) -> bool:
    """Tell whether a folder is worth scanning, as far as libraries go."""
    if suffix_of(name) in _NO_ORIGINALS:
        return False
    return suffix_of(parent_name) not in _ORIGINALS_APART or name.lower() in _ORIGINALS


def owner_of(path: Path) -> str | None:
    """Return the program in whose library a file or folder lies, through whatever links."""
    return next(filter(None, map(program_of, real_path(path).parts)), None)


def require_outside(path: Path) -> None:
    if program := owner_of(path):
        raise PhototaggerError(f"Nothing is written inside the library of {program}.")
