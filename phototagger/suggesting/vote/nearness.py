"""Ways in which photos are near besides their looks, and the kernels that mix them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phototagger.core.arrays import Mask, Matrix
from phototagger.snapshot.contexts import Context

_ANYWHERE = Context(np.zeros(1), np.zeros((1, 3)), np.zeros(1))


@dataclass(frozen=True, eq=False)
class Nearness:
    distances: Callable[[Context, Context], Matrix]
    """Returns those between all pairs: NaN where either is unknown."""
    scales: tuple[float, ...]
    """The kernel is the mean of exp(−distance / scale) over these."""
    least_reach: float
    """A tag that is judged by this is offered at least so far from its nearest example."""
    words: Callable[[Context, Context], str]
    """Says how the first photo lies to the second: "200 m from"."""

    def kernel(self, distances: Matrix) -> Matrix:
        distances = distances.astype(np.float32)
        total = sum(np.exp(distances * (-1 / scale)) for scale in self.scales)
        similar: Matrix = np.fmax(total, 0) / len(self.scales)  # Unknown is not near.
        return similar

    def knows(self, photos: Context) -> Mask:
        return ~np.isnan(self.distances(_ANYWHERE, photos)).ravel()


class Basis(NamedTuple):
    """What a tag can be judged by: a kernel for its vote."""

    guess: float
    """The share of tags that it is expected to explain."""
    looks: float
    """The share of the kernel that is looks. The rest goes equally to what is known of `near`."""
    near: tuple[Nearness, ...] = ()
    bound: Nearness | None = None
    """Far from its examples in this, a tag is not offered at all."""
    priors: Mapping[str, float] = {}
    """The weights before any fit, where they differ from those of the sources."""
    handicap: float = 0
    """By how much, in log-odds, it must explain a tag better than looks do."""
    credit: float = 1
    """The share of that gain which counts. Less than 1 lets a simpler basis win a tie."""

    def suits(self, usable: Collection[Nearness]) -> bool:
        """Tell whether it has what it needs, in a library where these ways are known."""
        return (
            self.bound in usable
            if self.bound
            else not self.near or any(way in usable for way in self.near)
        )
