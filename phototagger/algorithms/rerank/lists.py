"""Ranked lists that the kernels can trust: checking a caller's, and making a pool's."""

import numpy as np
from numpy.typing import ArrayLike

from phototagger.core.arrays import Ints, Matrix
from phototagger.core.errors import PhototaggerError


def lists_by_cosine(cosines: Matrix, length: int | None = None) -> Ints:
    """Return each photo's list, whole or cut: itself, then nearest first, with ties by id."""
    # Positive floats order as their bits do. Sorting those with the id below them is several times
    # faster than a stable argsort.
    distances = np.subtract(2, cosines, dtype=np.float32)
    np.fill_diagonal(distances, 0)
    keys = distances.view(np.int32).astype(np.int64)
    keys <<= 32
    keys |= np.arange(len(cosines))
    if length and length < len(cosines):
        keys.partition(length)
        keys = keys[:, :length]
    keys.sort()
    return keys.astype(np.int32)


def valid_lists(ranks: ArrayLike) -> Ints:
    """Return the lists as int32, each with its own id first. They may share `ranks`' memory."""
    lists = _table_of_ids(ranks)
    ordered = np.sort(lists)
    if (repeats := ordered[:, 1:] == ordered[:, :-1]).any():
        row, column = np.argwhere(repeats)[0]
        raise PhototaggerError(f"List {row} holds the id {ordered[row, column]} more than once.")
    return _own_id_first(lists) if len(lists) else lists


def _table_of_ids(ranks: ArrayLike) -> Ints:
    try:
        given = np.asarray(ranks)
    except ValueError:
        raise PhototaggerError("All ranked lists must have the same length.") from None
    if given.ndim in (1, 2) and not len(given):
        return np.empty(given.shape if given.ndim == 2 else (0, 0), np.int32)
    if given.ndim != 2 or not given.size:
        raise PhototaggerError(f"ranks must be N lists of L ids, but its shape is {given.shape}.")
    if given.dtype.kind not in "iu":
        raise PhototaggerError(f"ranks must hold integer ids, not {given.dtype} values.")
    n = len(given)
    if given.min() < 0 or given.max() >= n:
        row, column = np.argwhere((given < 0) | (given >= n))[0]
        raise PhototaggerError(
            f"List {row} holds the id {given[row, column]}, but ids run from 0 to {n - 1}."
        )
    return given.astype(np.int32, order="C", copy=False)


def _own_id_first(lists: Ints) -> Ints:
    misplaced = np.flatnonzero(lists[:, 0] != np.arange(len(lists)))
    if not len(misplaced):
        return lists
    rows = lists[misplaced]
    others = rows != misplaced[:, None]
    if len(lacking := misplaced[others.all(axis=1)]):
        raise PhototaggerError(f"List {lacking[0]} lacks its own id, which must come first.")
    lists = lists.copy()
    lists[misplaced, 0] = misplaced
    lists[misplaced, 1:] = rows[others].reshape(len(rows), -1)
    return lists
