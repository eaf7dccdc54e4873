"""Everyday subjects, which are offered for as long as the library has no tag for them."""

from collections.abc import Iterator

import numpy as np

from phototagger.algorithms.nearest import largest
from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.core.progress import quiet
from phototagger.core.records import Suggestion
from phototagger.finding.neighbours import Target
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import row
from phototagger.snapshot.index import Index
from phototagger.snapshot.names import Names
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.vocabulary import starter_subjects

_SHARPNESS = 100  # About what SigLIP multiplies its cosines by.
_CEILING = 0.85  # The best of a few hundred names may still be wrong.
_PLAUSIBLE, _LIKELY = 0.1, 0.35


def names_in_use(index: Index, catalog: Catalog) -> Names | None:
    """Return the subjects' vectors, if the library is offered them."""
    return index.names(catalog, starter=True) if catalog.settings.starter_vocabulary else None


def suggest(index: Index, catalog: Catalog, photo: Target) -> list[Suggestion]:
    """Return the subjects that a photo may show, best first."""
    if not (names := names_in_use(index, catalog)):
        return []
    shares = _best_new(catalog, _shares(names, photo.values[None])[0], _PLAUSIBLE)
    rejected = row(catalog.decisions.rejected, photo.id)
    return [
        Suggestion(name, _CEILING * share, False, (), starter=True, reason="by its name")
        for name, share in shares
        if catalog.vocabulary.find((name,)) not in rejected
    ]


def common_subjects(index: Index) -> dict[str, int]:
    """Return about how many photos seem to show each subject, commonest first."""
    if not (names := names_in_use(index, catalog := index.catalog())):
        return {}
    described = index.space().ids
    sample = stable_sample(described)
    counts = (_shares(names, index.vectors(catalog).read(sample)) >= _LIKELY).sum(axis=0)
    scale = len(described) / max(len(sample), 1)
    return {name: round(count * scale) for name, count in _best_new(catalog, counts, 1)}


def matches(index: Index, catalog: Catalog, name: str, photos: Ints) -> Vector | None:
    """Return a name's odds against the best subject for each photo, up to 1.

    Even "Anna" fits some photos better than others, but hardly any as well as "dog" fits a dog.
    """
    own, subjects = index.names(catalog), index.names(catalog, starter=True)
    if not (own and subjects) or own.lacking([name]):
        return None
    subjects.read(starter_subjects(), quiet)
    vectors = np.vstack([own.vectors([name]), subjects.vectors(starter_subjects())])
    logits = _SHARPNESS * index.vectors(catalog).read(photos) @ vectors.T
    odds: Vector = np.exp(logits[:, 0] - logits.max(axis=1))
    return odds


def _shares(names: Names, values: Matrix) -> Matrix:
    """Return photos × subjects. The subjects compete, so none counts until all have been read."""
    if names.lacking(starter_subjects()):
        return np.zeros((len(values), len(starter_subjects())))
    odds = np.exp(_SHARPNESS * values @ names.vectors(starter_subjects()).T, dtype=float)
    shares: Matrix = odds / odds.sum(axis=1, keepdims=True)
    return shares


def _best_new(catalog: Catalog, values: Vector, least: float) -> Iterator[tuple[str, float]]:
    """Yield the subjects that reach a value and are neither tags nor dismissed, best first."""
    still_open = catalog.decisions.declined_subjects & catalog.vocabulary.learnable
    for subject in largest(values, int((values >= least).sum())):
        name = starter_subjects()[subject]
        spellings = name, f"{name}s", f"{name}es", name.removesuffix("s")
        if all(still_open[catalog.vocabulary.matching(each)].all() for each in spellings):
            yield name, float(values[subject])
