"""Ratings, captions, cameras and the other fields, as columns that are loaded when first wanted."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phototagger.core.arrays import Ints
from phototagger.media.fields import FIELDS
from phototagger.snapshot.caches import CacheFile
from phototagger.store import database, journal
from phototagger.store.database import Transaction
from phototagger.store.derived import Arrays
from phototagger.store.folder import Store
from phototagger.store.tables.details import load_values
from phototagger.store.tables.files import last_photo

_IN_PHOTOS = ("date", "zone", "position")  # `Photos` has these, as numbers.
_A_BATCH = 2000  # Parsing one holds the GIL for some 5 ms.
_WORTH_LOADING = 50  # Up to so many photos are asked for singly, as by a command about one.


class Column(NamedTuple):
    values: list[str]
    """The first is "", for none. After a change, some may be no photo's."""
    codes: Ints
    """By photo id, the place of its value."""


class _Loaded(NamedTuple):
    head: int
    columns: dict[str, Column]

    def arrays(self) -> Arrays:
        values = {
            f"{name} values": np.array(its, object) for name, (its, _) in self.columns.items()
        }
        return values | {name: codes for name, (_, codes) in self.columns.items()}


class Loader:
    """Keeps the newest columns of one library, which all its catalogs share."""

    def __init__(self, store: Store) -> None:
        self.reading = store.reading
        self.table: _Loaded | None = None
        self._cache = CacheFile(store, "details")
        self._numbers: dict[str, dict[str, int]] = {}
        self._lock = Lock()

    def advance(self, db: Transaction) -> _Loaded:
        """Read the photos that changed, or the first time all."""
        with self._lock:
            head, photos, source = database.head(db), last_photo(db), " ".join(_names())
            table, changed = self.table or self._resume(source, head), []
            if table is None:
                self._numbers = {name: {"": 0} for name in _names()}
                table = _Loaded(head, _read(db, self._numbers, range(photos + 1), {}))
            elif table.head < head:
                news = journal.news_since(db, table.head)
                changed = sorted(news.photos | news.detailed)
                table = _Loaded(head, _read(db, self._numbers, changed, table.columns))
            self._cache.follow(source, table.head, photos, len(changed), table.arrays)
            self.table = table
            return table

    def _resume(self, source: str, latest: int) -> _Loaded | None:
        if not (saved := self._cache.load(source, latest)):
            return None
        head, stored = saved
        columns = {
            name: Column(stored[f"{name} values"].tolist(), stored[name]) for name in _names()
        }
        self._numbers = {
            name: {value: code for code, value in enumerate(values)}
            for name, (values, _) in columns.items()
        }
        return _Loaded(head, columns)


class Details:
    """The fields of a catalog's photos, with the user's edits.

    If they are loaded after the catalog was made, they may be a little newer than it is.
    """

    def __init__(self, loader: Loader, db: Transaction, head: int, size: int) -> None:
        self._loader, self._head, self._size = loader, head, size
        self._table = loader.table and loader.advance(db)
        self._asked = 0

    @property
    def is_loaded(self) -> bool:
        """Whether `ratings`, `of` and `column` answer without reading the library."""
        if not self._table and (newest := self._loader.table) and newest.head >= self._head:
            self._table = newest
        return self._table is not None

    def load(self) -> None:
        """Read them all, which takes a while in a large library. Later catalogs have them too."""
        # The second round takes in what changed during the first, for the catalogs made meanwhile.
        for _ in range(0 if self.is_loaded else 2):
            with self._loader.reading() as db:
                self._table = self._loader.advance(db)

    def column(self, name: str) -> Column:
        """Return one of `FIELDS` for every photo."""
        if not (column := self._columns().get(name)):
            with self._loader.reading() as db:
                column = _read(db, {name: {"": 0}}, range(self._size), {})[name]
        return Column(column.values, _resized(column.codes, self._size))

    @cached_property
    def ratings(self) -> NDArray[np.int8]:
        """The stars by photo id: 0 for none, and -1 for a rejected photo."""
        values, codes = self.column("rating")
        return np.array([int(value or 0) for value in values], np.int8)[codes]

    def of(self, photo: int) -> dict[str, str]:
        """Return the values that a photo has, by name."""
        self._asked += 1
        if not self.is_loaded and self._asked <= _WORTH_LOADING:
            with self._loader.reading() as db:
                its = load_values(db, [photo], names := _names()).get(photo, ())
            return {name: value for name, value in zip(names, its, strict=False) if value}
        return {
            name: values[code]
            for name, (values, codes) in self._columns().items()
            if photo < len(codes) and (code := codes.item(photo))
        }

    def _columns(self) -> dict[str, Column]:
        self.load()
        assert self._table
        return self._table.columns


def _names() -> list[str]:
    return [name for name in FIELDS if name not in _IN_PHOTOS]


def _read(
    db: Transaction,
    numbers: dict[str, dict[str, int]],
    photos: Sequence[int],
    earlier: dict[str, Column],
) -> dict[str, Column]:
    """Return the columns with these photos, which are in order, read anew.

    `numbers` has the place of each value in each column, and gains the new ones.
    """
    if not photos:
        return earlier
    fresh = np.zeros((len(numbers), photos[-1] + 1), np.int32)
    for start in range(0, len(photos), _A_BATCH):
        rows = load_values(db, photos[start : start + _A_BATCH], [*numbers])
        ids = np.fromiter(rows, int)
        by_name = zip(*rows.values(), strict=False)
        for new, known, texts in zip(fresh, numbers.values(), by_name, strict=False):
            new[ids] = _numbered(texts, known)
    columns, ids = {}, np.array(photos)
    for new, (name, known) in zip(fresh, numbers.items(), strict=True):
        values, codes = earlier.get(name) or ([""], new)
        codes = _resized(codes, max(len(codes), len(new)))
        if (codes[ids] != new[ids]).any():
            codes = codes.copy()
            codes[ids] = new[ids]
        columns[name] = Column(values if len(values) == len(known) else [*known], codes)
    return columns


def _numbered(values: Iterable[str | None], known: dict[str, int]) -> list[int]:
    return [known.setdefault(value, len(known)) if value else 0 for value in values]


def _resized(codes: Ints, size: int) -> Ints:
    if len(codes) == size:
        return codes
    return np.pad(codes[:size], (0, max(size - len(codes), 0)))
