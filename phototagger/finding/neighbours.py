"""The photos that look most like one photo, from the library or from outside it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phototagger.algorithms.rerank import POOL_SIZE
from phototagger.algorithms.voting import distance
from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.core.errors import NotDescribed, PhototaggerError, reason
from phototagger.core.records import Neighbour, Neighbours
from phototagger.core.tags import PhotoRef
from phototagger.core.timing import Timing
from phototagger.core.workers import SECONDS_A_FILE, map_in_workers
from phototagger.importing.worker import describe_file
from phototagger.snapshot.contexts import Context
from phototagger.snapshot.decisions import row
from phototagger.snapshot.index import Index
from phototagger.snapshot.space import Space, stable_sample


class Target(NamedTuple):
    id: int
    """0 for a photo from outside the library."""
    path: Path
    values: Vector
    """As the descriptor gave them."""
    vector: Vector
    context: Context


def targets(index: Index, space: Space, photos: Sequence[PhotoRef]) -> Iterator[Target]:
    """Place the photos that a question is about, describing those from outside the library."""
    catalog, outsiders = index.catalog(), {}
    paths = [each for each in photos if isinstance(each, str | Path) and not catalog.find(each)]
    describe = partial(describe_file, catalog.descriptor.name)
    with closing(map_in_workers(describe, {*map(Path, paths)}, timeout=SECONDS_A_FILE)) as work:
        for path, outcome in work:
            if isinstance(outcome, Exception):
                raise PhototaggerError(f"{path.absolute()}: {reason(outcome)}") from outcome
            (values, fields), whole = outcome, path.absolute()
            context = catalog.photos.contexts.of_file(whole, fields)
            outsiders[path] = Target(0, whole, values, space.place(values), context)
    for each in photos:
        if isinstance(each, str | Path) and Path(each) in outsiders:
            yield outsiders[Path(each)]
            continue
        path = catalog.photos.path(photo := catalog.require(each))
        if photo not in space:
            raise NotDescribed(f"{path} has not been described yet; import its folder again.")
        values = index.vectors(catalog).read(np.array([photo]))[0]
        yield Target(
            photo, path, values, space.vector(photo), catalog.photos.contexts.all.take([photo])
        )


_DUPLICATE_DISTANCE, _BURST_DISTANCE = 0.4, 1.0
_BURST_TIME = timedelta(seconds=5)


Reorder = Callable[[Matrix], tuple[Ints, Timing]]
"""A re-ranker, on its device."""


class Ranking(NamedTuple):
    ids: Ints
    cosines: Vector
    moved: Ints
    timing: Timing | None


def rank(
    space: Space, photo: int, query: Vector, count: int, among: Ints, reorder: Reorder | None
) -> Ranking:
    """Return the first `count` of these photos, the one at `query` left out."""
    others = among[among != photo]
    if not reorder:
        ids, cosines = space.nearest(query, count, others)
        return Ranking(ids, cosines, np.zeros(len(ids), int), None)

    ids, cosines = space.nearest(query, max(count, POOL_SIZE), others)
    pool = np.vstack([query, space.vectors(ids[: POOL_SIZE - 1])])
    pool_order, timing = reorder(pool)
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
    reorder: Reorder | None,
) -> Neighbours:
    space, catalog = index.space(learned), index.catalog()
    (query,) = targets(index, space, [photo])
    among = space.among(catalog.photos.exists)
    if within is not None:
        among = among[distance(space.products(query.vector, among)) <= within]
    count = len(among) if top is None else top
    ranking = rank(space, query.id, query.vector, count, among, reorder)
    apart = distance(ranking.cosines)
    columns = zip(ranking.ids.tolist(), apart.tolist(), ranking.moved.tolist(), strict=True)
    carried, text = catalog.decisions.carried, catalog.vocabulary.text
    own = {tag for tag in row(carried, query.id).tolist() if not catalog.decisions.headings[tag]}
    found = []
    for id_, far, moved in columns:
        shared = tuple(text(tag) for tag in row(carried, id_).tolist() if tag in own)
        found.append(Neighbour(id_, catalog.photos.path(id_), far, moved, shared))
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


def distances(index: Index, sample: int) -> tuple[Ints, Matrix]:
    space = index.space()
    photos = stable_sample(space.among(index.catalog().photos.exists), sample)
    return photos, distance((vectors := space.vectors(photos)) @ vectors.T)
