"""The files that can be made again: thumbnails, vectors, and the arrays of models and caches."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.core.atomic import delete, open_patiently, patiently, replacing
from phototagger.core.errors import naming_full_disk

Arrays = dict[str, NDArray[Any]]


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_arrays(path: Path) -> Arrays:
    """Return the arrays of a file, or none if it is absent or damaged."""
    try:
        with open_patiently(path, "rb") as file, np.load(file) as archive:
            return dict(archive)
    except Exception:  # Damage surfaces as errors of zipfile, of NumPy and of Python's parser.
        return {}


@dataclass(frozen=True)
class Thumbnails:
    """Small JPEGs, named by their digest. The grid shows them and the descriptors read them.

    A video's holds a few frames, of which the grid shows the first.
    """

    folder: Path
    read_only: bool = False

    def path(self, digest: str) -> Path:
        return self.folder / f"{digest[:2]}/{digest}.jpg"

    def add(self, jpeg: bytes) -> str:
        digest = thumbnail_digest(jpeg)
        # One that is there may be open in the grid, and then Windows would not replace it.
        if not (self.read_only or self.read(digest)):
            with naming_full_disk(self.folder), replacing(self.path(digest)) as draft:
                draft.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(jpeg)
        return digest

    def read(self, digest: str) -> bytes | None:
        """Return a thumbnail if it is whole. A damaged one is deleted, for a rescan to remake."""
        path = self.path(digest)
        try:
            jpeg = patiently(path.read_bytes)
        except FileNotFoundError:
            return None
        if thumbnail_digest(jpeg) == digest:
            return jpeg
        if not self.read_only:
            delete(path)
        return None

    def __contains__(self, digest: str) -> bool:
        return self.path(digest).exists()


def thumbnail_digest(jpeg: bytes) -> str:
    return hashlib.blake2b(jpeg, digest_size=8).hexdigest()


_BLOCK, _MAPPED_ROWS = 4096, 32_768


class VectorFile:
    """One descriptor's vectors, in a file of fixed-size rows with a row for each photo id.

    Each row carries a checksum, and the digest of the thumbnail that it describes. So a row that is
    absent, damaged or left from another picture is recognised without any other record.
    """

    def __init__(self, path: Path, size: int) -> None:
        self._path = path
        self._row = np.dtype([("vector", "<f4", (size,)), ("thumbnail", "S16"), ("sum", "<u4")])

    def write(self, rows: Mapping[int, tuple[Vector, str]]) -> None:
        """Store each photo's vector with its thumbnail's digest."""
        self._path.parent.mkdir(exist_ok=True)
        self._path.touch()
        # Not through the memory map, where a full disk is a crash and not an error.
        with naming_full_disk(self._path.parent), open_patiently(self._path, "r+b") as file:
            for photo, (vector, thumbnail) in rows.items():
                file.seek(photo * self._row.itemsize)
                row = vector, thumbnail, _checksums(vector.astype("<f4"))
                file.write(np.array(row, self._row).tobytes())

    def described(self, thumbnails: Mapping[int, str]) -> Ints:
        """Return the photos, of those given, whose vector is of their present thumbnail."""
        photos = np.fromiter(thumbnails, np.int64, len(thumbnails))
        digests = np.array(list(thumbnails.values()), "S16")
        sound = photos < len(self._rows())
        inside = np.flatnonzero(sound)
        for start in range(0, len(inside), _BLOCK):
            block = inside[start : start + _BLOCK]
            rows = self._rows()[photos[block]]
            sound[block] = (rows["thumbnail"] == digests[block]) & (
                rows["sum"] == _checksums(rows["vector"])
            )
        return np.sort(photos[sound])

    def read(self, photos: Ints) -> Matrix:
        """Map a part at a time: a system may hold megabytes for each row that was touched."""
        vectors = np.empty((len(photos), *self._row["vector"].shape), np.float32)
        parts = photos // _MAPPED_ROWS
        for part in np.unique(parts):
            vectors[parts == part] = self._rows()["vector"][photos[parts == part]]
        return vectors

    def _rows(self) -> NDArray[Any]:
        count = self._path.stat().st_size // self._row.itemsize if self._path.exists() else 0
        if count == 0:
            return np.empty(0, self._row)
        return np.memmap(self._path, self._row, "r", shape=(count,))


def _checksums(vectors: Matrix) -> Ints:
    """Add up the bits, and one more, so that a row of zeros does not pass."""
    sums: Ints = vectors.view("<u4").sum(axis=-1, dtype=np.uint32, initial=1)
    return sums
