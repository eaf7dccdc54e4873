"""The photos that look most like one photo, from the library or from outside it."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phototagger.algorithms.voting import distance
from phototagger.core.arrays import Ints, Vector
from phototagger.core.errors import PhototaggerError
from phototagger.core.records import Neighbour, Neighbours, Timing
from phototagger.importing.worker import describe_outsiders
from phototagger.snapshot.catalog import PhotoRef
from phototagger.snapshot.index import Index
from phototagger.snapshot.space import Space


class Target(NamedTuple):
    id: int
    """0 for a photo from outside the library."""
    path: Path
    values: Vector
    """As the descriptor gave them."""
    vector: Vector


class NotDescribed(PhototaggerError):
    """The import has not reached this photo yet."""


def probes(index: Index, space: Space, photos: Sequence[PhotoRef]) -> Iterator[Target]:
    catalog = index.catalog()
    file = index.vectors(catalog)
    known = [
        Path(photo).absolute()
        if isinstance(photo, str | Path) and not catalog.find(photo)
        else catalog.require(photo)
        for photo in photos
    ]
    outsiders = describe_outsiders(
        {each for each in known if isinstance(each, Path)}, index.descriptor()
    )
    for photo in known:
        if isinstance(photo, Path):
            yield Target(0, photo, outsiders[photo], space.place(outsiders[photo]))
            continue
        path = catalog.photos.path(photo)
        if photo not in space:
            raise NotDescribed(f"{path} has not been described yet; import its folder again.")
        yield Target(photo, path, file.read(np.array([photo]))[0], space.vector(photo))


_DUPLICATE_DISTANCE, _BURST_DISTANCE = 0.4, 1.0
_BURST_TIME = timedelta(seconds=5)


class Reranker(NamedTuple):
    device: str | None
    paper: bool


class Ranking(NamedTuple):
    ids: Ints
    cosines: Vector
    moved: Ints
    timing: Timing | None


def rank(
    space: Space, photo: int, query: Vector, count: int, among: Ints, reranker: Reranker | None
) -> Ranking:
    """Return the first `count` of these photos, the one at `query` left out."""
    others = among[among != photo]
    if not reranker:
        ids, cosines = space.nearest(query, count, others)
        return Ranking(ids, cosines, np.zeros(len(ids), int), None)

    from phototagger.algorithms.rerank.rlsim import POOL_SIZE, rerank_neighbours

    ids, cosines = space.nearest(query, max(count, POOL_SIZE), others)
    pool = np.vstack([query, space.vectors(ids[: POOL_SIZE - 1])])
    pool_order, timing = rerank_neighbours(pool, reranker.device, reranker.paper)
    order = np.arange(len(ids))
    order[: len(pool_order)] = pool_order - 1
    order = order[:count]
    return Ranking(ids[order], cosines[order], order - np.arange(len(order)), timing)


def neighbours(
    index: Index,
    photo: PhotoRef,
    learned: bool,
    top: int | None,
    within: float | None,
    reranker: Reranker | None,
) -> Neighbours:
    space, catalog = index.space(learned), index.catalog()
    (query,) = probes(index, space, [photo])
    among = space.among(catalog.photos.exists)
    if within is not None:
        among = among[distance(space.products(query.vector, among)) <= within]
    ranking = rank(
        space, query.id, query.vector, len(among) if top is None else top, among, reranker
    )
    apart = distance(ranking.cosines)
    columns = zip(ranking.ids.tolist(), apart.tolist(), ranking.moved.tolist(), strict=True)
    found = [Neighbour(id_, catalog.photos.path(id_), far, moved) for id_, far, moved in columns]
    return Neighbours(query.path, found, ranking.timing)


def same_shot(index: Index, photo: int) -> list[int]:
    """Return a photo, its near-duplicates, and the frames of its burst."""
    photos, found = index.catalog().photos, [photo]
    taken = photos[photo].taken_at
    for other in neighbours(index, photo, False, None, _BURST_DISTANCE, None).neighbours:
        then = photos[other.id].taken_at if other.id in photos else None
        in_burst = taken and then and abs(then - taken) <= _BURST_TIME
        if in_burst or other.distance <= _DUPLICATE_DISTANCE:
            found.append(other.id)
    return found
