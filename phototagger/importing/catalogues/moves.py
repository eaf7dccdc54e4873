"""Folders of any system, and moves of whole trees of them. Case and accents do not count."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from phototagger.core.tags import name_key, tag_key

Parts = tuple[str, ...]
"""A folder's path, split. A POSIX path begins with one empty part, and a network path with two."""


def split(path: str) -> Parts:
    if re.match(r"[A-Za-z]:|\\\\", path):
        path = path.replace("\\", "/")
    start = ("", "") if re.match("//[^/]", path) else ("",) * (path[:1] in ("", "/"))
    return (*start, *filter(None, path.split("/")))


def joined(parts: Parts) -> str:
    return "/".join(parts) + "/" * (len(parts) == 1)


class Remapping:
    def __init__(self, moves: Iterable[tuple[Parts, Parts]]) -> None:
        self._new: dict[Parts, list[Parts]] = defaultdict(list)
        for old, new in moves:
            self._new[tag_key(old)].append(new)

    def targets(self, folder: Parts) -> Iterator[Parts]:
        """Yield where the moves take a folder, that of its nearest parent first."""
        key = tag_key(folder) if self._new else ()
        for depth in range(len(key), 0, -1):
            yield from (new + folder[depth:] for new in self._new.get(key[:depth], ()))


def widest(old: Parts, new: Parts) -> tuple[Parts, Parts]:
    """Return a move without the ending that its two folders share."""
    while old[1:] and new[1:] and name_key(old[-1]) == name_key(new[-1]):
        old, new = old[:-1], new[:-1]
    return old, new


def fewest(moves: Mapping[Parts, Parts]) -> dict[str, Path]:
    """Return remappings that make these moves, each of as small a tree as it can be."""
    groups = defaultdict(list)
    for old, new in moves.items():
        groups[widest(old, new)].append(old)
    found: dict[Parts, Parts] = {}
    for (old, new), folders in groups.items():
        if (top := _shared(folders)) in found:
            found |= {folder: moves[folder] for folder in folders}
        else:
            found[top] = moves[folders[0]][: len(new) + len(top) - len(old)]
    return {joined(old): Path(joined(new)) for old, new in found.items()}


def grouped(folders: Iterable[Parts], apart_from: Iterable[Parts] = ()) -> dict[str, list[Parts]]:
    """Return folders under the fewest parents that are no drive, and hold none of some others."""
    mixed = {other[:depth] for other in apart_from for depth in range(len(other) + 1)}
    groups = defaultdict(list)
    for folder in sorted(folders):
        parents = (folder[:depth] for depth in range(2, len(folder)))
        groups[next((each for each in parents if each not in mixed), folder)].append(folder)
    return {joined(_shared(group)): group for group in groups.values()}


def _shared(folders: Collection[Parts]) -> Parts:
    first, last = min(folders), max(folders)
    return next(first[:n] for n in range(len(first), -1, -1) if first[:n] == last[:n])
