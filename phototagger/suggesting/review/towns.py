"""The nearest town as a proposal for a tag, from GeoNames' places of over 1,000 people."""

from collections import Counter

import numpy as np

from phototagger.algorithms.context import kilometres, points_of, position_of
from phototagger.core.arrays import Ints, Matrix
from phototagger.core.tags import format_tag
from phototagger.core.workers import SECONDS_A_FILE, Worker
from phototagger.snapshot.vocabulary import Vocabulary

# The list has a city's districts too, but people tag the city.
_CITY, _CITY_KM = 100_000, 10
_FARTHEST_KM = 100


def proposals(vocabulary: Vocabulary, places: Ints, points: Matrix) -> list[str | None]:
    """Return a tag for each point, beside `places`, the tags that are judged by place."""
    found: list[str | None] = [None] * len(points)
    if len(known := np.flatnonzero(~np.isnan(points[:, 0]))):
        with Worker() as worker:  # The list takes 300 MB, which the library never gives back.
            towns = worker.call(nearest_towns, points[known], timeout=SECONDS_A_FILE)
        heads = Counter(filter(None, vocabulary.branch[places].tolist())).most_common(1)
        for at, town in zip(known.tolist(), towns, strict=True):
            found[at] = town and _as_tag(vocabulary, heads[0][0] if heads else 0, *town)
    return found


def nearest_towns(points: Matrix) -> list[tuple[str, str] | None]:
    """Return each point's country and town, or None far out at sea or in the wild."""
    import reverse_geocode

    positions, found = [*map(position_of, points)], list[tuple[str, str] | None]()
    cities, towns = (reverse_geocode.search(positions, least) for least in (_CITY, 0))
    for point, *both in zip(points, cities, towns, strict=True):
        centres = points_of(np.array([(each["latitude"], each["longitude"]) for each in both]))
        near = kilometres(centres @ point) <= (_CITY_KM, _FARTHEST_KM)
        best = both[near.argmax()]
        found.append((best["country"], best["city"]) if near.any() else None)
    return found


def _as_tag(vocabulary: Vocabulary, head: int, country: str, town: str) -> str:
    """Return the tag that the town has, or else a new one under its country or the heading."""
    known, countries = (
        [tag for tag in vocabulary.matching(name) if not head or vocabulary.branch[tag] == head]
        for name in (town, country)
    )
    if len(known) == 1:
        return vocabulary.text(known[0])
    if countries or not head:
        return format_tag((*(vocabulary.paths[countries[0]] if countries else ()), town))
    above = vocabulary.paths[head]
    depth = max(
        len(path) for tag, path in vocabulary.paths.items() if vocabulary.branch[tag] == head
    )
    return format_tag((*above, *[country] * (depth > len(above) + 1), town))
