"""Everyday subjects, for a library that has too few tags of its own to learn from."""

from collections.abc import Iterator

import numpy as np

from phototagger.algorithms.nearest import largest
from phototagger.core.arrays import Matrix, Vector
from phototagger.core.records import Suggestion
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.index import Index
from phototagger.snapshot.names import Names
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.vocabulary import starter_subjects

_MOST_TAGGED = 50  # Tagged photos.
_SHARPNESS = 100  # About what SigLIP multiplies its cosines by.
_CEILING = 0.85  # The best of a few hundred names may still be wrong.
_PLAUSIBLE, _LIKELY = 0.1, 0.35


def names_in_use(index: Index, catalog: Catalog) -> Names | None:
    """Return the subjects' vectors, for as long as the library is offered them."""
    wanted = catalog.settings.starter_vocabulary and catalog.decisions.tagged.sum() < _MOST_TAGGED
    return index.names(catalog, starter=True) if wanted else None


def suggest(index: Index, catalog: Catalog, values: Vector) -> list[Suggestion]:
    """Return the subjects that a photo with these descriptor values may show, best first."""
    if not (names := names_in_use(index, catalog)):
        return []
    shares = _best_new(catalog, _shares(names, values[None])[0], _PLAUSIBLE)
    return [Suggestion(name, _CEILING * share, False, (), starter=True) for name, share in shares]


def common_subjects(index: Index) -> dict[str, int]:
    """Return about how many photos seem to show each subject, commonest first."""
    if not (names := names_in_use(index, catalog := index.catalog())):
        return {}
    described = index.space().ids
    sample = stable_sample(described)
    counts = (_shares(names, index.vectors(catalog).read(sample)) >= _LIKELY).sum(axis=0)
    scale = len(described) / max(len(sample), 1)
    return {name: round(count * scale) for name, count in _best_new(catalog, counts, 1)}


def _shares(names: Names, values: Matrix) -> Matrix:
    """Return photos × subjects. The subjects compete, so none counts until all have been read."""
    if names.lacking(starter_subjects()):
        return np.zeros((len(values), len(starter_subjects())))
    odds = np.exp(_SHARPNESS * values @ names.vectors(starter_subjects()).T, dtype=float)
    shares: Matrix = odds / odds.sum(axis=1, keepdims=True)
    return shares


def _best_new(catalog: Catalog, values: Vector, least: float) -> Iterator[tuple[str, float]]:
    """Yield the subjects that reach a value and are not tags already, best first."""
    for subject in largest(values, int((values >= least).sum())):
        name = starter_subjects()[subject]
        spellings = name, f"{name}s", f"{name}es", name.removesuffix("s")
        if not any(map(catalog.vocabulary.matching, spellings)):
            yield name, float(values[subject])
