"""What takes a pass through every path to work out. Snapshots share it until a path changes."""

import os
import sys
from collections import Counter
from functools import cached_property

import numpy as np

from phototagger.core.arrays import Ints
from phototagger.core.tags import loose_key, name_key
from phototagger.store.file_columns import Columns


class Paths:
    def __init__(self, files: Columns, leading: Ints) -> None:
        """`leading` has, for each photo, the place of the file that stands for it."""
        self._path, self._photo, self._missing = files.path, files.photo, files.missing
        self._leading = leading

    def are_those_of(self, files: Columns) -> bool:
        own = self._photo, self._missing, self._path
        return all(map(np.array_equal, own, (files.photo, files.missing, files.path)))

    @cached_property
    def folders(self) -> list[str]:
        """The folder of each photo."""
        return [sys.intern(path.rpartition(os.sep)[0]) for path in self._path[self._leading]]

    @cached_property
    def folder_sizes(self) -> Counter[str]:
        return Counter(self.folders)

    @cached_property
    def in_order(self) -> Ints:
        """The photos' ids, folder by folder and then by file name."""
        keys = [path.lower() for path in self._path[self._leading]]
        order = np.array(sorted(range(len(keys)), key=keys.__getitem__), int)
        ids: Ints = self._photo[self._leading[order]]
        return ids

    @cached_property
    def names(self) -> list[str]:
        """The name of each file, without case or accents."""
        return [loose_key(path.rpartition(os.sep)[2]) for path in self._path]

    @cached_property
    def owners(self) -> dict[str, int]:
        order = np.argsort(~self._missing, kind="stable")  # A file at hand wins its path.
        pairs = zip(self._path[order], self._photo[order].tolist(), strict=True)
        return {path: photo for path, photo in pairs}  # noqa: C416 (`dict` would hold the GIL)

    @cached_property
    def loose_owners(self) -> dict[str, int | None]:
        """By `name_key`. None where that leaves two photos."""
        found: dict[str, int | None] = {}
        for path, photo in self.owners.items():
            key = name_key(path)
            found[key] = photo if found.get(key, photo) == photo else None
        return found
