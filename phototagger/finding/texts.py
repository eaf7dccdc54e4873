"""Looking for words among the distinct names and values of a library, not photo by photo."""

import os
import re
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from phototagger.core.arrays import Ints, Mask
from phototagger.core.tags import loose_key
from phototagger.snapshot.catalog import Catalog
from phototagger.store.tables.files import folder_prefix

_A_BLOCK = 2048
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"\d+|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")


def spaced(text: str) -> str:
    """Return "Ski_Week2022" as " ski week 2022 ", so that a substring is a run of whole words."""
    return f" {' '.join(_WORD.findall(loose_key(text)))} "


class _Block(NamedTuple):
    values: list[str]
    keys: list[str]
    joined: str


class Texts:
    """Values in blocks: one look skips a block, and a new value only makes the last one anew."""

    def __init__(
        self, values: list[str], key: Callable[[str], str], earlier: "Texts | None"
    ) -> None:
        self.values = values
        self._blocks: dict[int, _Block] = {}
        # A query asks for each of its words several times.
        self.holding = lru_cache(16)(partial(_holding, self._blocks, len(values)))
        """Tells in which values' keys a text occurs. The answer must not be changed."""
        for start in range(0, len(values), _A_BLOCK):
            some = values[start : start + _A_BLOCK]
            block = earlier._blocks.get(start) if earlier else None
            if not block or block.values != some:
                keys = [key(value) for value in some]
                block = _Block(some, keys, "\n".join(keys))
            self._blocks[start] = block

    @cached_property
    def ranks(self) -> Ints:
        """The alphabetical place of each value. NumPy sorts without holding the GIL."""
        keys = [np.array(block.keys, "U48") for block in self._blocks.values()]
        return np.unique(np.concatenate(keys), return_inverse=True)[1]


def _holding(blocks: dict[int, _Block], size: int, key: str) -> Mask:
    found = bytearray(size)
    for start, (_, keys, joined) in blocks.items():
        if key in joined:
            found[start : start + len(keys)] = [key in each for each in keys]
    return np.frombuffer(found, bool)


_latest: dict[str, tuple[object, Texts]] = {}


def _kept(
    name: str,
    source: object,
    values: Callable[[], list[str]],
    key: Callable[[str], str] = spaced,
) -> Texts:
    """Return the texts of a `source`, which snapshots share until it changes."""
    made_from, texts = _latest.get(name, (None, None))
    if made_from is not source or not texts:
        texts = Texts(values(), key, texts)
        _latest[name] = source, texts
    return texts


def of_field(catalog: Catalog, name: str) -> tuple[Texts, Ints]:
    """Return a field's values, and by photo id the place of its own."""
    values, codes = catalog.details.column(name)
    return _kept(name, values, lambda: values), codes


def of_tags(catalog: Catalog) -> Texts:
    """Return each tag's name and synonyms, by its id."""
    vocabulary = catalog.vocabulary

    def names() -> list[str]:
        rows = map(vocabulary.rows.get, range(vocabulary.size))
        return ["\n".join([row.name, *row.synonyms]) if row else "" for row in rows]

    return _kept("tag", vocabulary, names, lambda text: "".join(map(spaced, text.split("\n"))))


def of_folders(catalog: Catalog) -> tuple[Texts, Ints]:
    """Return the folders, and the place of that of each of `photos.ids`.

    Each starts at the folder that was imported, or `marie` would find all of /home/marie.
    """
    folders, codes = catalog.photos.folder_numbers

    def names() -> list[str]:
        tops = [(folder_prefix(r.path), len(folder_prefix(r.path.parent))) for r in catalog.roots]
        return [
            next((folder[cut:] for top, cut in tops if (folder + os.sep).startswith(top)), folder)
            for folder in folders
        ]

    return _kept("folder", folders, names), codes
