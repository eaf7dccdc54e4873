"""Placing the photos that a question is about, from the library or from outside it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phototagger.core.arrays import Vector
from phototagger.core.errors import PhototaggerError
from phototagger.index.catalog import PhotoRef
from phototagger.index.live import Index
from phototagger.index.space import Space
from phototagger.steps.vectorising import describe_outsiders


class Probe(NamedTuple):
    id: int
    """0 for a photo from outside the library."""
    path: Path
    values: Vector
    """As the descriptor gave them."""
    vector: Vector


class NotDescribed(PhototaggerError):
    """The import has not reached this photo yet."""


def probes(index: Index, space: Space, photos: Sequence[PhotoRef]) -> Iterator[Probe]:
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
            yield Probe(0, photo, outsiders[photo], space.place(outsiders[photo]))
            continue
        path = catalog.photos.path(photo)
        if photo not in space:
            raise NotDescribed(f"{path} has not been described yet; import its folder again.")
        yield Probe(photo, path, file.read(np.array([photo]))[0], space.vector(photo))
