"""Faces as they pass from the workers to the store, and from there to snapshots."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phototagger.core.arrays import Ints, Matrix, Vector

FACE_IDENTITY = "dlib-resnet-1"
"""Changes whenever the vectors do, so that old ones are never compared with new."""
FACE_SIZE = 128
CHIP_SIDE = 150
"""Of the aligned face that the network takes."""
MOST_FACES = 1000
"""In one picture."""
LEAST_OVERLAP = 0.5
"""Of the smaller of two boxes on one face, which programs draw in very different sizes."""
FACES_OFF = "Faces are off: turn them on with `phototagger faces on`."

FaceBox = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the upright picture."""


class FoundFace(NamedTuple):
    box: FaceBox
    vector: Vector
    crop: bytes
    """A small JPEG of the face, with a margin."""


class FaceRows(NamedTuple):
    """Stored faces, in the order in which they were added."""

    cursor: int
    """Where the next load goes on."""
    thumbnail: NDArray[np.bytes_]
    number: Ints
    """Counts the faces of one picture from 0."""
    box: Matrix
    vector: Matrix
    generation: int
    """Changes when faces are deleted, which voids older cursors: load again from 0."""
