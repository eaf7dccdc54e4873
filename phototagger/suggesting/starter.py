"""Everyday subjects, for a library that has too few tags of its own to learn from."""

from functools import cache

import numpy as np

from phototagger.core.arrays import Matrix, Vector
from phototagger.core.locations import bundled
from phototagger.core.records import Suggestion
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.index import Index
from phototagger.snapshot.space import stable_sample

_OUTGROWN_AT = 50  # Tagged photos.
_SHARPNESS = 100  # About what SigLIP multiplies its cosines by.
_CEILING = 0.85  # The best of a few hundred names may still be wrong.
_PLAUSIBLE, _LIKELY = 0.1, 0.35


@cache
def subjects() -> tuple[str, ...]:
    lines = bundled("resources", "starter_vocabulary.txt").read_text("utf-8").splitlines()
    return tuple(line for line in lines if line and not line.startswith("#"))


def is_suggested(catalog: Catalog) -> bool:
    wanted = catalog.settings.descriptor == "siglip" and catalog.settings.starter_vocabulary
    return wanted and catalog.decisions.tagged.sum() < _OUTGROWN_AT


def suggest(index: Index, catalog: Catalog, values: Vector) -> list[Suggestion]:
    """Return the subjects that a photo with these descriptor values may show, best first."""
    if not is_suggested(catalog):
        return []
    shares = _shares(index, values[None])[0]
    return [
        Suggestion(subjects()[subject], _CEILING * float(shares[subject]), False, (), starter=True)
        for subject in np.argsort(-shares)[: (shares >= _PLAUSIBLE).sum()]
        if _is_new(catalog, subjects()[subject])
    ]


def common_subjects(index: Index) -> dict[str, int]:
    """Return about how many photos seem to show each subject, commonest first."""
    if not is_suggested(catalog := index.catalog()):
        return {}
    described = index.space().ids
    sample = stable_sample(described)
    counts = (_shares(index, index.vectors(catalog).read(sample)) >= _LIKELY).sum(axis=0)
    return {
        subjects()[subject]: round(counts[subject] * len(described) / len(sample))
        for subject in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        if _is_new(catalog, subjects()[subject])
    }


def _shares(index: Index, values: Matrix) -> Matrix:
    """Return photos × subjects. The subjects compete, so none counts until all have been read."""
    if index.starter_names.lacking(subjects()):
        return np.zeros((len(values), len(subjects())))
    odds = np.exp(_SHARPNESS * values @ index.starter_names.vectors(subjects()).T, dtype=float)
    shares: Matrix = odds / odds.sum(axis=1, keepdims=True)
    return shares


def _is_new(catalog: Catalog, subject: str) -> bool:
    spellings = subject, f"{subject}s", f"{subject}es", subject.removesuffix("s")
    return not any(map(catalog.vocabulary.matching, spellings))
