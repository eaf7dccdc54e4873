"""Photos in one folder have the same tags."""

import numpy as np

from phototagger.core.arrays import Matrix
from phototagger.snapshot.contexts import Context
from phototagger.suggesting.vote.nearness import Nearness


def _distances(these: Context, those: Context) -> Matrix:
    difference = abs(these.folder[:, None] - those.folder)
    return np.where(difference > 0, np.inf, difference)


FOLDER = Nearness(_distances, (1,), 0, lambda photo, other: "in the same folder as")
