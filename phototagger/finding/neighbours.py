"""The photos nearest to one photo, from the library or from outside it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import time, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phototagger.algorithms.held_out import NEAR_DUPLICATE
from phototagger.algorithms.nearest import largest
from phototagger.algorithms.rerank import POOL_SIZE
from phototagger.algorithms.voting import distance
from phototagger.core.arrays import Ints, Mask, Matrix, Vector
from phototagger.core.errors import NotDescribed, PhototaggerError, reason
from phototagger.core.records import Neighbour, Neighbours, Timing
from phototagger.core.tags import PhotoRef
from phototagger.core.workers import SECONDS_A_FILE, map_in_workers
from phototagger.importing.faces.stage import can_scan
from phototagger.importing.faces.worker import describe_outsider
from phototagger.snapshot.contexts import Context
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
    faces: Matrix | None = None
    """Only for a photo from outside, and while faces are on."""


def targets(index: Index, space: Space, photos: Sequence[PhotoRef]) -> Iterator[Target]:
    """Place the photos that a question is about, describing those from outside the library."""
    catalog, outsiders = index.catalog(), {}
    paths = [each for each in photos if isinstance(each, str | Path) and not catalog.find(each)]
    describe = partial(
        describe_outsider, catalog.descriptor.name, bool(paths) and can_scan(index.store)
    )
    with closing(map_in_workers(describe, {*map(Path, paths)}, timeout=SECONDS_A_FILE)) as work:
        for path, outcome in work:
            if isinstance(outcome, Exception):
                raise PhototaggerError(f"{path.absolute()}: {reason(outcome)}") from outcome
            (values, fields, faces), whole = outcome, path.absolute()
            context = catalog.photos.contexts.of_file(whole, fields)
            outsiders[path] = Target(0, whole, values, space.place(values), context, faces)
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


class Agreement(NamedTuple):
    """How far some photos' tags agree with those of one photo."""

    share: float
    """Its weight beside looks."""
    cosines: Vector
    tags: Ints
    """Those that the one photo has, or probably deserves."""

    def blend(self, looks: Vector, duplicate: Mask) -> Vector:
        """Return similarities. Whatever its tags, no photo comes before a near-duplicate."""
        mixed: Vector = (1 - self.share) * looks + self.share * self.cosines.clip(0, 1)
        mixed *= NEAR_DUPLICATE
        mixed[duplicate] = np.maximum(looks[duplicate], NEAR_DUPLICATE)
        return mixed


def reranked(
    space: Space, query: Vector, photos: Ints, cosines: Vector, reorder: Reorder
) -> tuple[Vector, Timing]:
    """Deal the cosines of the nearest photos out again, in the order that a re-ranker finds."""
    pool, dealt = largest(cosines, POOL_SIZE - 1), cosines.copy()
    order, timing = reorder(np.vstack([query, space.vectors(photos[pool])]))
    dealt[pool[order - 1]] = cosines[pool]
    return dealt, timing


def neighbours(
    index: Index,
    photo: PhotoRef,
    learned: bool,
    top: int | None,
    within: float | None,
    reorder: Reorder | None,
    agree: Callable[[Target, Ints, Vector], Agreement | None],
) -> Neighbours:
    space, catalog = index.space(learned), index.catalog()
    (query,) = targets(index, space, [photo])
    ids = space.among(catalog.photos.exists)
    looks = space.products(query.vector, ids := ids[ids != query.id])
    agreement, duplicate = agree(query, ids, looks), looks >= NEAR_DUPLICATE
    similar = agreement.blend(looks, duplicate) if agreement else looks.copy()
    kept: Ints = (
        np.arange(len(ids)) if within is None else np.flatnonzero(distance(similar) <= within)
    )
    count = len(kept) if top is None else top
    order = kept[largest(similar[kept], count + POOL_SIZE * bool(reorder))]
    places: Ints = np.arange(len(order))[:count]
    timing = None
    if reorder:
        looks[kept], timing = reranked(space, query.vector, ids[kept], looks[kept], reorder)
        again = agreement.blend(looks, duplicate) if agreement else looks
        places = largest(again[order], count)

    tags = (
        [*map(catalog.vocabulary.text, agreement.tags.tolist())]
        if agreement
        else catalog.carried_by(query.id)
    )
    chosen, moved = order[places], places - np.arange(len(places))
    columns = ids[chosen].tolist(), distance(similar[chosen]).tolist(), moved.tolist()
    found = []
    for id_, far, up in zip(*columns, strict=True):
        shared = tuple(tag for tag in catalog.carried_by(id_) if tag in tags)
        found.append(Neighbour(id_, catalog.photos.path(id_), far, up, shared))
    return Neighbours(query.path, found, timing, tags)


def same_shot(index: Index, photo: int) -> list[int]:
    """Return a photo, its near-duplicates, and the frames of its burst."""
    photos, found = index.catalog().photos, [photo]
    taken = photos[photo].taken_at
    if taken and taken.time() == time.min:  # Exactly midnight is a date without a time.
        taken = None
    near = neighbours(index, photo, False, None, _BURST_DISTANCE, None, lambda *_: None)
    for other in near.neighbours:
        then = photos[other.id].taken_at if other.id in photos else None
        in_burst = taken and then and abs(then - taken) <= _BURST_TIME
        if in_burst or other.distance <= _DUPLICATE_DISTANCE:
            found.append(other.id)
    return found


def distances(index: Index, sample: int) -> tuple[Ints, Matrix]:
    space = index.space()
    photos = stable_sample(space.among(index.catalog().photos.exists), sample)
    return photos, distance((vectors := space.vectors(photos)) @ vectors.T)
