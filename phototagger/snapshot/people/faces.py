"""The faces that were found in the photos."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from phototagger.algorithms.faces import squared_lengths
from phototagger.algorithms.nearest import dot_products, quantise
from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.core.errors import PhototaggerError
from phototagger.core.records.found_faces import LEAST_OVERLAP, MOST_FACES, FaceBox, FaceRows
from phototagger.snapshot.photos import Photos

_Numbers = TypeVar("_Numbers", int, Ints)


def face_id(photo: _Numbers, number: _Numbers) -> _Numbers:
    return photo * MOST_FACES + number


class Faces:
    """Faces are given by their places in these arrays, which are in the order of their `ids`.

    Copies of a picture share its stored rows.
    """

    def __init__(self, stored: FaceRows, photos: Photos, last: "Faces | None") -> None:
        """`last` has the first of these rows, whose codes need not be made again."""
        self.stored, self.photos = stored, photos
        order = np.lexsort([stored.number, stored.thumbnail])
        digests, shown = stored.thumbnail[order], photos.digests
        first, end = (digests.searchsorted(shown, side) for side in ("left", "right"))
        self.photo: Ints = np.repeat(photos.ids, end - first)
        self.rows: Ints = order[_runs(first, end - first)]
        self.ids: Ints = face_id(self.photo, stored.number[self.rows])
        self.counts: Ints = np.bincount(self.photo, minlength=photos.size)
        self._starts = self.counts.cumsum() - self.counts
        new = stored.vector[len(last.stored.vector) if last else 0 :]
        (codes, scales), squares = quantise(new), squared_lengths(new)
        self._coded: list[NDArray[Any]] = [codes, scales * np.sqrt(squares), squares]
        if last and not len(new):
            self._coded = last._coded
        elif last:
            self._coded = [*map(np.concatenate, zip(last._coded, self._coded, strict=True))]

    def __len__(self) -> int:
        return len(self.ids)

    def of(self, photos: int | Ints) -> Ints:
        """Return the faces of these photos, photo by photo."""
        photos = np.atleast_1d(photos)
        return _runs(self._starts[photos], self.counts[photos])

    def require(self, ids: Iterable[int]) -> Ints:
        """Return the faces that have these ids."""
        wanted = [*dict.fromkeys(ids)]
        known = np.array([each if 0 < each < 2**63 else 0 for each in wanted], np.int64)
        places = self.ids.searchsorted(known)
        if (unknown := np.append(self.ids, -1)[places] != known).any():
            raise PhototaggerError(f"There is no face {wanted[unknown.argmax()]}.")
        return places

    def vectors(self, faces: Ints) -> Matrix:
        return self.stored.vector[self.rows[faces]]

    def boxes(self, faces: Ints) -> Matrix:
        return self.stored.box[self.rows[faces]]

    def box(self, face: int) -> FaceBox:
        left, top, right, bottom = (round(x, 4) for x in self.stored.box[self.rows[face]].tolist())
        return left, top, right, bottom

    def distances(self, vectors: Matrix) -> Matrix:
        """Return those from these vectors to every face, to about 0.01: bytes are quick to scan."""
        codes, scales, _ = self._coded
        squares = np.array([dot_products(codes, scales, self.rows, -2 * each) for each in vectors])
        squares += self._squares
        squares += squared_lengths(vectors)[:, None]
        apart: Matrix = np.sqrt(squares.clip(0, out=squares), out=squares)
        return apart

    def at(self, photos: Ints, boxes: Matrix) -> Ints:
        """Return the face that lies in each of these boxes of these photos, or -1."""
        photos = photos * self.photos.holds(photos)
        faces, asked = self.of(photos), np.repeat(np.arange(len(photos)), self.counts[photos])
        ours, theirs = self.boxes(faces), boxes[asked]
        corners = np.maximum(ours[:, :2], theirs[:, :2]), np.minimum(ours[:, 2:], theirs[:, 2:])
        shared, areas = _areas(np.hstack(corners)), np.array([_areas(ours), _areas(theirs)])
        fitting = np.flatnonzero(shared > LEAST_OVERLAP * areas.min(axis=0))
        best_last = fitting[np.argsort((shared / areas.sum(axis=0))[fitting], kind="stable")]
        found = np.full(len(photos), -1)
        found[asked[best_last]] = faces[best_last]
        return found

    @cached_property
    def _squares(self) -> Vector:
        return self._coded[2].take(self.rows)


def _runs(starts: Ints, lengths: Ints) -> Ints:
    """Return the ranges of these starts and lengths, one after another."""
    runs: Ints = np.repeat(starts - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())
    return runs


def _areas(boxes: Matrix) -> Vector:
    areas: Vector = (boxes[:, 2:] - boxes[:, :2]).clip(0).prod(axis=1)
    return areas
