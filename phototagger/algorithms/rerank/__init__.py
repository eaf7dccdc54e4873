"""Re-ranking a photo's neighbours. To add a re-ranker, list it in `RERANKERS`."""

from collections.abc import Callable
from typing import NamedTuple

from phototagger.algorithms.rerank import pool
from phototagger.core.arrays import Ints, Matrix
from phototagger.core.records import Timing

POOL_SIZE = 500


class Reranker(NamedTuple):
    title: str
    reorder: Callable[[Matrix, str | None], tuple[Ints, Timing]]
    """Takes the unit vectors of a photo and of its nearest in order, and a device.

    Returns a better order for rows 1 and up, and the timing of all that work.
    """


RERANKERS = {
    "default": Reranker("RL-Sim*, for everyday photos", pool.by_intersection),
    "paper": Reranker("RL-Sim*, with the paper's settings", pool.as_published),
    "reciprocal": Reranker("Reciprocal neighbours", pool.by_reciprocity),
}
