"""The orders in which photos are listed. Those without the value come last, and ties go by date."""

import numpy as np

from phototagger.core.arrays import Ints, Mask
from phototagger.core.errors import choose
from phototagger.finding import texts
from phototagger.finding.reading.dates import Period
from phototagger.finding.reading.terms import numbers
from phototagger.snapshot.catalog import Catalog

_BY_VALUE = "name", "rating", "label", "title", "caption", "camera", "lens", "exposure", "place"


def titles() -> dict[str, str]:
    by_time = {"newest": "Newest first", "date": "Oldest first"}
    return by_time | {name: f"By {name}" for name in _BY_VALUE}


def in_order(catalog: Catalog, chosen: Mask, sort: str) -> Ints:
    choose("order", sort, titles())
    photos = catalog.photos
    every = photos.by_name if sort == "name" else photos.by_date
    if sort == "newest":
        dated = len(photos.taken_between(*Period("", "").bounds))
        every = np.append(every[:dated][::-1], every[dated:])
    ids = every[chosen[every]]
    if sort in ("newest", "date", "name"):
        return ids
    return ids[np.argsort(_ranks(catalog, sort, ids), kind="stable")]


def _ranks(catalog: Catalog, sort: str, ids: Ints) -> Ints:
    if sort == "rating":
        return -catalog.details.ratings[ids]
    if sort != "exposure":
        values, codes = texts.of_field(catalog, sort)
        return np.append(len(values.ranks), values.ranks[1:])[codes[ids]]
    ranks: Ints = np.zeros(len(ids), int)
    for field in "shutter", "aperture", "iso":
        stated, codes = catalog.details.column(field)
        ranks = ranks * len(stated) + numbers(stated).argsort().argsort()[codes[ids]]
    return ranks
