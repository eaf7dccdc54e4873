"""Finding a path of another system, in the library or on disk, whatever its case and accents."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path

from phototagger.core.files import File
from phototagger.core.tags import name_key
from phototagger.importing.catalogues.moves import Parts, joined


class _LooseNames:
    """Some names, each also found by another spelling that leaves no doubt."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = names
        self._loose: dict[str, str | None] | None = None

    def find(self, name: str) -> str | None:
        if name in self._names:
            return name
        if self._loose is None:
            self._loose = {}
            for each in self._names:
                key = name_key(each)
                self._loose[key] = None if key in self._loose else each
        return self._loose.get(name_key(name))


class FileFinder:
    def __init__(self, files: Iterable[File]) -> None:
        self.held: dict[str, dict[str, list[File]]] = {}
        """The files that were read, by folder and name. Missing ones share names, and come last."""
        for file in sorted(files, key=lambda file: file.missing):
            if file.fingerprint or file.problem or file.is_skimmed:
                folder, name = os.path.split(file.path)
                self.held.setdefault(folder, defaultdict(list))[name].append(file)
        self._held_folders = _LooseNames(self.held)
        self._held_names = {folder: _LooseNames(names) for folder, names in self.held.items()}
        self._listing = cache(_list)
        self._real: Callable[[Path], str] = cache(os.path.realpath)
        self._spellings: dict[Parts, str | None] = {}

    def folder(self, parts: Parts) -> str | None:
        """Return a folder as the library spells it, or would, if that or the disk has it."""
        if parts not in self._spellings:
            self._spellings[parts] = self._spell(Path(joined(parts)))
        return self._spellings[parts]

    def name(self, folder: str, name: str) -> str | None:
        """Return a file's name as the library or the disk spells it, if either has it."""
        if name in self.held.get(folder, ()):
            return name
        held = self._held_names.get(folder)
        return self._listing(folder).find(name) or (held.find(name) if held else None)

    def files(self, folder: str, name: str | None) -> list[File]:
        return self.held.get(folder, {}).get(name or "", [])

    def _spell(self, path: Path) -> str | None:
        if str(path) in self.held:
            return str(path)
        if not path.is_absolute():
            return None
        if not (found := self._on_disk(path)):
            return self._held_folders.find(str(path))
        # The library follows the links above a folder that is added, and not those inside it.
        for above in found, *found.parents:
            if (spelling := str(Path(self._real(above), found.relative_to(above)))) in self.held:
                return spelling
        return self._real(found)

    def _on_disk(self, path: Path) -> Path | None:
        if path == path.parent:
            return path
        if parent := self._on_disk(path.parent):
            name = (
                self._listing(str(parent)).find(path.name) or path.name
            )  # It may not be listable.
            if os.path.isdir(parent / name):  # noqa: PTH112 (`Path.is_dir` raises if not allowed)
                return parent / name
        return None


def _list(folder: str) -> _LooseNames:
    try:
        return _LooseNames(set(os.listdir(folder)))  # noqa: PTH208 (only names are needed)
    except (OSError, ValueError):
        return _LooseNames(())
