"""From a descriptor's values to unit vectors whose cosine is the similarity."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phototagger.core.arrays import Matrix, Vector, unit_rows

# Standardised values are clipped, since one that hardly varied so far could become huge.
_MOST_SPREADS = 10
# Added so that a photo equal to the mean, as in a library of copies, does not become zero.
_NUDGE = 1e-7


@dataclass(frozen=True, eq=False)
class Projection:
    mean: Vector
    spread: Vector
    transform: Matrix | None = None
    """The learned metric, if any."""

    @classmethod
    def fit(cls, values: Matrix, standardise: bool) -> Self:
        size = values.shape[1]
        if not len(values):
            return cls(np.zeros(size, np.float32), np.ones(size, np.float32))
        spread = values.std(axis=0) if standardise else np.ones(size, np.float32)
        return cls(values.mean(axis=0), np.where(spread > 1e-6, spread, np.float32(1)))

    def place(self, values: Matrix) -> Matrix:
        centred = np.clip((values - self.mean) / self.spread, -_MOST_SPREADS, _MOST_SPREADS)
        centred += _NUDGE
        return unit_rows(centred if self.transform is None else centred @ self.transform)

    def direction(self, axes: Matrix) -> Matrix:
        """Return vectors that rank placed photos as `axes` rank the centred values."""
        if self.transform is None:
            return axes
        return np.linalg.solve(self.transform, axes.T).T
