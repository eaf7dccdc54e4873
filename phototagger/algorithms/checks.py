"""Checks on what callers of the public estimators pass in."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse, sparray, spmatrix

from phototagger.core.arrays import Matrix
from phototagger.core.errors import InvalidInput

ArrayOrSparse = ArrayLike | sparray | spmatrix


def require(condition: object, message: str) -> None:
    """Raise `InvalidInput` unless the condition holds."""
    if not condition:
        raise InvalidInput(message)


def require_count(value: object, name: str) -> None:
    """Insist on a setting that counts something."""
    is_count = isinstance(value, int | np.integer) and value >= 1
    require(is_count, f"{name} must be a whole number of at least 1.")


def as_matrix(values: Any, name: str) -> Matrix:
    """Return a dense, finite matrix of doubles, without a copy where it is one already."""
    dense = values.toarray() if hasattr(values, "toarray") else values
    try:
        matrix = np.asarray(dense, np.float64, order="C")
    except (TypeError, ValueError):
        raise InvalidInput(f"{name} must be a table of numbers.") from None
    require(matrix.ndim == 2 and len(matrix), f"{name} must be a table with a row for each photo.")
    require(np.isfinite(matrix).all(), f"{name} must not contain NaN or infinity.")
    return matrix


def as_counts(values: Any, name: str) -> csr_array:
    """Return a sparse copy, in canonical order, of a table of counts."""
    table: Any = values if issparse(values) else as_matrix(values, name)
    is_table = table.ndim == 2 and table.shape[0]
    require(is_table, f"{name} must be a table with a row for each photo.")
    counts: csr_array = csr_array(table).astype(np.float64)
    counts.sum_duplicates()
    whole = np.isfinite(counts.data) & (counts.data >= 0) & (counts.data == counts.data.round())
    require(whole.all(), f"{name} must hold whole numbers that are not negative.")
    require(counts.data.sum() < 2**31, f"The counts in {name} are too large to sample.")
    integers: csr_array = counts.astype(np.int64)
    return integers
