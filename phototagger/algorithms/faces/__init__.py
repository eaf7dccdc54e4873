"""Who is who, from face vectors in which one person's faces lie within about 0.55 of each other."""

import numpy as np

from phototagger.core.arrays import Matrix, Vector


def squared_lengths(vectors: Matrix) -> Vector:
    lengths: Vector = np.einsum("ij,ij->i", vectors, vectors)
    return lengths


def distances(these: Matrix, those: Matrix) -> Matrix:
    """Return those between all pairs."""
    squares: Matrix = (those @ (-2 * these.T)).T
    squares += squared_lengths(those)
    squares += squared_lengths(these)[:, None]
    return np.sqrt(squares.clip(0, out=squares), out=squares)


def sameness(apart: Matrix) -> Matrix:
    """Return about how likely two faces at these distances are one person."""
    chances: Matrix = 0.5 - 0.5 * np.tanh((apart - 0.56) / 0.05)
    return chances
