"""The photos at one moment."""

import math
import os
import sys
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cached_property, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from phototagger.core.arrays import Ints, Mask
from phototagger.core.disks.paths import as_listed, real_path
from phototagger.core.tags import loose_key, name_key
from phototagger.snapshot.contexts import Contexts
from phototagger.store.derived import VectorFile
from phototagger.store.tables.files import Columns, folder_prefix

_A_BLOCK = 10_000
_AS_BYTES = "utf-8", "surrogatepass"


class Paths:
    """Indexes over the paths. They are slow to build, so snapshots share them until one changes."""

    def __init__(self, files: Columns, leading: Ints) -> None:
        """`leading` has, for each photo, the place of the file that stands for it."""
        self._path, self._photo, self._missing = files.path, files.photo, files.missing
        self._leading = leading

    def are_those_of(self, files: Columns) -> bool:
        own = self._photo, self._missing, self._path
        return all(map(np.array_equal, own, (files.photo, files.missing, files.path)))

    def owner(self, path: str) -> int | None:
        """Return the photo of a file. A dictionary of the paths would take as much as they do."""
        order, lower = self._order, path.lower()
        first = last = bisect_left(order, lower, key=lambda at: self._path[at].lower())
        while last < len(order) and self._path[order[last]].lower() == lower:
            last += 1
        found = [(not self._missing[at], at) for at in order[first:last] if self._path[at] == path]
        return int(self._photo[max(found)[1]]) if found else None

    @cached_property
    def folder_numbers(self) -> tuple[dict[str, int], Ints]:
        """A number for each folder, and that of each photo."""
        numbers: dict[str, int] = {}
        folders = (path.rpartition(os.sep)[0] for path in self._path[self._leading])
        theirs = (numbers.setdefault(folder, len(numbers)) for folder in folders)
        return numbers, np.fromiter(theirs, int, len(self._leading))

    @cached_property
    def folder_sizes(self) -> Counter[str]:
        numbers, theirs = self.folder_numbers
        return Counter(dict(zip(numbers, np.bincount(theirs).tolist(), strict=True)))

    @cached_property
    def in_order(self) -> Ints:
        """The photos' ids, folder by folder and then by file name."""
        leads = np.zeros(len(self._path), bool)
        leads[self._leading] = True
        ids: Ints = self._photo[self._order[leads[self._order]]]
        return ids

    def names(self) -> Iterator[str]:
        """Yield the name of each file, without case or accents."""
        return (loose_key(path.rpartition(os.sep)[2]) for path in self._path)

    @cached_property
    def holding(self) -> Callable[[str], Mask]:
        """Tells in which of the `names` a text occurs. A query asks for each word several times."""
        names, blocks = (name.encode(*_AS_BYTES) for name in self.names()), []
        while block := [*islice(names, _A_BLOCK)]:  # Each is only as wide as its longest name.
            blocks.append(np.array(block))
        return lru_cache(16)(partial(_holding, blocks))

    @cached_property
    def composed(self) -> dict[str, int]:
        """The owners of the paths with accents, which macOS spells apart from their letters."""
        return {normalize("NFC", path): p for path, p in self._owners() if not path.isascii()}

    @cached_property
    def loose_owners(self) -> dict[str, int | None]:
        """By `name_key`. None where that leaves two photos."""
        found: dict[str, int | None] = {}
        for path, photo in dict(self._owners()).items():
            key = name_key(path)
            found[key] = photo if found.get(key, photo) == photo else None
        return found

    @cached_property
    def _order(self) -> Ints:
        """The places of the files, by their paths in lower case."""
        keys = np.fromiter((path.lower() for path in self._path), object, len(self._path))
        return keys.argsort(kind="stable")

    def _owners(self) -> Iterator[tuple[str, int]]:
        """Yield each path with its photo. Present files come last, to overwrite missing ones."""
        order = np.argsort(~self._missing, kind="stable")
        return zip(self._path[order], self._photo[order].tolist(), strict=True)


def _holding(blocks: list[NDArray[np.bytes_]], text: str) -> Mask:
    key = text.encode(*_AS_BYTES)
    found = (
        np.strings.find(block, key) >= 0 if key in block.tobytes() else np.zeros(len(block), bool)
        for block in blocks
    )
    return np.concatenate([np.empty(0, bool), *found])


def _by_precedence(files: Columns) -> Columns:
    unread = files.problem.astype(bool)
    ranks = 16 * files.photo + 8 * files.missing + 4 * unread + 2 * files.video + files.raw
    return files if (ranks[:-1] <= ranks[1:]).all() else files.take(ranks.argsort(kind="stable"))


class PhotoFile(NamedTuple):
    """One file of a photo."""

    path: str
    raw: bool
    missing: bool
    size: int | None
    width: int | None
    height: int | None
    taken_at: datetime | None
    thumbnail: str | None
    problem: str | None
    video: bool = False


class Photos:
    """Arrays over photos have `size` rows, and are indexed by id.

    A photo is shown by its first file, in the order of `File.precedence`.
    """

    def __init__(self, files: Columns, paths: Paths | None = None) -> None:
        self.columns = _by_precedence(files)
        self.size = int(files.photo.max(initial=0)) + 1
        self._starts = np.append(0, np.bincount(files.photo, minlength=self.size).cumsum())
        self.exists: Mask = np.diff(self._starts) > 0
        self.ids: Ints = np.flatnonzero(self.exists)
        self._leading = self._starts[self.ids]
        if not (paths and paths.are_those_of(self.columns)):
            paths = Paths(self.columns, self._leading)
        self._paths = paths

    def updated(self, changed: set[int], theirs: Columns) -> "Photos":
        """Return them with these photos' files exchanged. What stays the same is shared."""
        old, theirs = self.columns, _by_precedence(theirs)
        own = np.isin(old.photo, list(changed))
        former, places = old.take(own), old.photo[~own].searchsorted(theirs.photo)
        in_place = np.array_equal(former.photo, theirs.photo)
        new = Columns._make(
            column
            if in_place and np.array_equal(was, now, equal_nan=now.dtype.kind in "fM")
            else np.insert(np.delete(column, own, axis=0), places, now, axis=0)
            for column, was, now in zip(old, former, theirs, strict=True)
        )
        photos = Photos(new, self._paths)
        is_alike = all(getattr(old, name) is getattr(new, name) for name in Contexts.COLUMNS)
        if is_alike and photos._paths is self._paths and "contexts" in vars(self):
            photos.contexts = self.contexts
        return photos

    def __contains__(self, photo: int | None) -> bool:
        return photo is not None and 0 < photo < self.size and bool(self.exists[photo])

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, photo: int) -> PhotoFile:
        return self.files(photo)[0]

    def holds(self, photos: Ints) -> Mask:
        """Tell which of these ids are photos."""
        return np.append(self.exists, False).take(photos, mode="clip")

    def remaining(self, photos: Ints) -> Ints:
        return photos.compress(self.holds(photos))

    def get(self, photo: int | None) -> PhotoFile | None:
        return self[photo] if photo and photo in self else None

    def files(self, photo: int) -> list[PhotoFile]:
        files = self.columns
        return [
            PhotoFile(
                files.path[at],
                bool(files.raw[at]),
                bool(files.missing[at]),
                int(files.size[at]) or None,
                int(files.width[at]) or None,
                int(files.height[at]) or None,
                files.taken_at[at].item(),
                files.thumbnail[at].decode() or None,
                files.problem[at],
                bool(files.video[at]),
            )
            for at in range(self._starts[photo], self._starts[photo + 1])
        ]

    def path(self, photo: int) -> Path:
        return Path(self.columns.path[self._starts[photo]])

    def clip(self, photo: int | None) -> str | None:
        """Return the file to play: a video's own, or a Live Photo's clip. None if it is missing."""
        files = self.columns
        places = range(*self._starts[photo : photo + 2]) if photo and photo in self else ()
        return next(
            (files.path[at] for at in places if files.video[at] and not files.missing[at]), None
        )

    def position(self, photo: int) -> tuple[float, float] | None:
        """Return the latitude and longitude from the first of a photo's files that has them."""
        stated = self.columns.position[self._starts[photo] : self._starts[photo + 1]].tolist()
        return next(((north, east) for north, east in stated if not math.isnan(north)), None)

    def find(self, path: Path) -> int | None:
        """Return the photo that a path leads to, through whatever links."""
        path = Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would follow every link)
        if photo := self._paths.owner(str(path)):
            return photo
        for anchor in path, *path.parents:
            spelling = real_path(anchor) / path.relative_to(anchor)
            if photo := self._paths.owner(str(spelling)):
                return photo
        # On macOS, `realpath` leaves the case as it was typed.
        is_unsure = sys.platform == "darwin" and os.path.lexists(path)
        if is_unsure and (photo := self._paths.owner(str(as_listed(real_path(path))))):
            return photo
        return (
            None if str(path).isascii() else self._paths.composed.get(normalize("NFC", str(path)))
        )

    def find_loosely(self, path: Path) -> int | None:
        """As `find`, but for a path saved on a system that ignores case or composes accents."""
        return self.find(path) or self._paths.loose_owners.get(name_key(str(real_path(path))))

    def taken_at(self, photos: Ints) -> NDArray[np.datetime64]:
        return self.columns.taken_at.take(self._starts[photos])

    def taken_between(self, start: np.datetime64, end: np.datetime64) -> Ints:
        times = self.columns.taken_at[self._leading]
        return self.ids.compress((start <= times) & (times < end))

    def under(self, top: Path) -> Ints:
        (folders, codes), prefix = self.folder_numbers, folder_prefix(top)
        inside = np.array([(folder + os.sep).startswith(prefix) for folder in folders], bool)
        return self.ids.compress(inside[codes])

    @cached_property
    def thumbnails(self) -> dict[int, str]:
        return self.thumbnails_of(self.ids)

    def thumbnails_of(self, photos: Ints) -> dict[int, str]:
        """Return the digest of each of these that is a photo, and has one."""
        photos = self.remaining(photos)
        digests = self.columns.thumbnail[self._starts[photos]].tolist()
        return {
            photo: its.decode() for photo, its in zip(photos.tolist(), digests, strict=True) if its
        }

    def described(self, vectors: VectorFile) -> Ints:
        """Return the photos whose vector is of their present thumbnail."""
        blocks = np.array_split(self.ids, len(self) // _A_BLOCK + 1)
        return np.concatenate([vectors.described(self.thumbnails_of(each)) for each in blocks])

    @property
    def digests(self) -> NDArray[np.bytes_]:
        """The thumbnail of each of `ids`, or nothing."""
        return self.columns.thumbnail.take(self._leading)

    @property
    def unread(self) -> int:
        """How many still wait for an import to read their picture."""
        return len(self) - int(np.count_nonzero(self.digests))

    @cached_property
    def contexts(self) -> Contexts:
        return Contexts(self.columns, self.ids, self.folder_numbers)

    @cached_property
    def missing(self) -> Ints:
        return self.ids.compress(self.columns.missing[self._leading])

    @cached_property
    def unreadable(self) -> Ints:
        return self.ids.compress(self.columns.problem[self._leading].astype(bool))

    @cached_property
    def videos(self) -> Ints:
        """A Live Photo is not among them."""
        return self.ids.compress(self.columns.video[self._leading])

    @property
    def folders(self) -> Counter[str]:
        """How many photos each folder holds, not counting its subfolders."""
        return self._paths.folder_sizes

    @property
    def folder_numbers(self) -> tuple[dict[str, int], Ints]:
        """A number for each folder, and that of each of `ids`."""
        return self._paths.folder_numbers

    @property
    def file_names(self) -> tuple[Iterator[str], Ints]:
        """The name of each file, without case or accents, and its photo."""
        return self._paths.names(), self.columns.photo

    def with_in_name(self, key: str) -> Ints:
        """Return the photo of each file whose name, without case or accents, holds this text."""
        return self.columns.photo[self._paths.holding(key)]

    @property
    def by_name(self) -> Ints:
        """Ids, folder by folder and then by file name."""
        return self._paths.in_order

    @cached_property
    def by_date(self) -> Ints:
        """Ids by capture time. Photos without one follow, by name."""
        return self.by_name[np.argsort(self.taken_at(self.by_name), kind="stable")]
