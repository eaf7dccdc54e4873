"""Choosing the folders to import for a catalogue's photos. A folder brings all that is under it."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path

from phototagger.media.bundles import holds_photos
from phototagger.media.formats import PHOTOS, suffix_of


def folders_to_add(wanted: Collection[str], listed: Mapping[str, int]) -> list[Path]:
    """Return few folders that hold the `wanted` ones, as far as they bring little else.

    `listed` has each folder of the catalogue, with its number of photos. A wanted folder is taken
    unless its subfolders hold more unknown photos than it has known ones. A parent stands in for
    several only if it holds nothing unknown, and is no drive.
    """
    branches = defaultdict(set)
    for folder in map(Path, wanted):
        for child, parent in zip((folder, *folder.parents), folder.parents, strict=False):
            branches[parent].add(child)

    @cache
    def contents(folder: str) -> tuple[int, list[str]]:
        _, inner, names = next(os.walk(folder), ("", [], []))
        parent = Path(folder).name
        photos = sum(suffix_of(name) in PHOTOS for name in names if name[0] != ".")
        seen = (
            Path(folder, name) for name in inner if name[0] != "." and holds_photos(parent, name)
        )
        return photos * (folder not in listed), [
            str(each) for each in seen if not each.is_symlink()
        ]

    def unknown_photos(folder: str) -> Iterator[int]:
        count, subfolders = contents(folder)
        yield from range(count)
        for each in subfolders:
            yield from unknown_photos(each)

    def may_add(folder: Path) -> bool:
        if Path.home().resolve().is_relative_to(folder):
            return False
        if str(folder) in wanted:
            allowed = listed[str(folder)]
        elif len(branches[folder]) > 1 and not any(
            map(os.path.ismount, (folder, *branches[folder]))
        ):
            allowed = 0
        else:
            return False
        return next(islice(unknown_photos(str(folder)), allowed, None), None) is None

    def choose(folder: Path) -> list[Path]:
        if may_add(folder):
            return [folder]
        return [chosen for branch in sorted(branches[folder]) for chosen in choose(branch)]

    drives = {Path(Path(folder).anchor) for folder in wanted}
    return [chosen for drive in sorted(drives) for chosen in choose(drive)]
