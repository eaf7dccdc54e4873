"""Photos that were taken in about the same place have the same tags."""

from phototagger.algorithms.context import kilometres
from phototagger.core.arrays import Matrix
from phototagger.snapshot.contexts import Context
from phototagger.suggesting.vote.nearness import Nearness


def _distances(these: Context, those: Context) -> Matrix:
    return kilometres(these.point @ those.point.T)


def _words(photo: Context, other: Context) -> str:
    km = float(_distances(photo, other)[0, 0])
    if km < 0.02:  # Within the error of GPS.
        return "in the same spot as"
    return f"{round(km * 100) * 10} m from" if km < 0.995 else f"{km:,.0f} km from"


PLACE = Nearness(_distances, (0.3, 10, 300), 15, _words)
