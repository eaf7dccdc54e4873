"""Where each photo lies, under one metric."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phototagger.algorithms.nearest import dot_products, largest, quantise
from phototagger.algorithms.projection import Projection
from phototagger.core.arrays import Ints, Mask, Matrix, Vector
from phototagger.core.workers.threads import in_blocks
from phototagger.store.derived import VectorFile

_BLOCK = 2048
_SAMPLE = 5000
_WORTH_KEEPING = 20_000
_SAVED_ROOM = 1.02


class Space:
    """Unit vectors by photo id."""

    def __init__(
        self, projection: Projection, codes: Ints, scales: Vector, described: Mask
    ) -> None:
        self.projection = projection
        self._codes, self._scales, self._described = codes, scales, described
        self._last: tuple[Vector, Vector] = scales[:0], scales[:0]

    @classmethod
    def of(cls, projection: Projection, file: VectorFile, photos: Ints) -> "Space":
        codes, _ = quantise(projection.place(file.read(photos[:0])))
        empty = cls(projection, codes, np.zeros(0, np.float32), np.zeros(0, bool))
        return empty.updated(file, photos, photos[:0])

    def updated(self, file: VectorFile, present: Ints, absent: Ints) -> "Space":
        """Return a space with these photos read from the file, and those others left out.

        It shares its rows with this one while there is room, so that an import costs no copies.
        """
        codes, scales, described = self._codes, self._scales, self._described.copy()
        if (lacking := int(present.max(initial=-1)) + 1 - len(codes)) > 0:
            room = (0, lacking + (len(codes) + lacking) // 4)
            # Unlike `pad`, this leaves the spare rows untouched, and so out of memory.
            codes = np.zeros((len(codes) + room[1], codes.shape[1]), codes.dtype)
            codes[: len(self._codes)] = self._codes
            scales, described = np.pad(scales, room), np.pad(described, room)

        def place(rows: slice) -> None:
            block = present[rows]
            codes[block], scales[block] = quantise(self.projection.place(file.read(block)))

        list(in_blocks(place, len(present), _BLOCK))
        described[absent[absent < len(described)]] = False
        described[present] = True
        return Space(self.projection, codes, scales, described)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Return them with a little room, so that a small import after loading costs no copy."""
        rows = int(self.ids.max(initial=0) * _SAVED_ROOM) + 1
        whole = {"codes": self._codes, "scales": self._scales, "described": self._described}
        return {name: array[:rows] for name, array in whole.items()}

    def __contains__(self, photo: int) -> bool:
        return photo < len(self._described) and bool(self._described[photo])

    @cached_property
    def ids(self) -> Ints:
        return np.flatnonzero(self._described)

    def among(self, chosen: Mask) -> Ints:
        """Return the ids of the chosen photos that have a vector."""
        shared = min(len(chosen), len(self._described))
        return np.flatnonzero(chosen[:shared] & self._described[:shared])

    def remaining(self, photos: Ints) -> Ints:
        """Return those of these photos that have a vector."""
        photos = photos[photos < len(self._described)]
        return photos.compress(self._described[photos])

    def vectors(self, photos: Ints) -> Matrix:
        vectors: Matrix = self._codes.take(photos, axis=0).astype(np.float32)
        vectors *= self._scales[photos, None]
        return vectors

    def vector(self, photo: int) -> Vector:
        return self.vectors(np.array([photo])).ravel()

    def place(self, values: Vector) -> Vector:
        """Return where a photo from outside would lie."""
        codes, scales = quantise(self.projection.place(values[None]))
        placed: Vector = codes[0] * scales[0]
        return placed

    def products(self, query: Vector, photos: Ints) -> Vector:
        """Return each photo's dot product with the query: the cosine, if that has length 1."""
        if 2 * len(photos) < len(self.ids) or len(photos) < _WORTH_KEEPING:
            return dot_products(self._codes, self._scales, photos, query)
        # A click asks twice, for its voters and for its neighbours, so the last scan is kept.
        asked, products = self._last
        if not np.array_equal(asked, query):
            products = np.zeros(len(self._codes), np.float32)
            products[self.ids] = dot_products(self._codes, self._scales, self.ids, query)
            self._last = query.copy(), products
        return products[photos]

    def nearest(self, query: Vector, count: int, photos: Ints) -> tuple[Ints, Vector]:
        """Return the nearest of these photos, nearest first, and their cosines."""
        cosines = self.products(query, photos)
        best = largest(cosines, count)
        return photos[best], cosines[best]


def stable_sample(ids: Ints, count: int = _SAMPLE) -> Ints:
    """Return a fixed pseudo-random sample, which changes little when `ids` does."""
    if len(ids) <= count:
        return ids
    # Multiples of the golden ratio fall evenly around a circle, whatever run of ids is taken.
    turns = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return np.sort(ids[np.argpartition(turns, count)[:count]])
