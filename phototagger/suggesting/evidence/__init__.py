"""The sources of evidence for a tag, one to a module. To add one, list it in `SOURCES`.

Training fits a weight for each term, by name. An older model lacks the new terms, which count for
nothing until the library is trained again.
"""

import numpy as np

from phototagger.core.arrays import Matrix, Vector
from phototagger.snapshot.model import Weights
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.evidence.looks import LOOKS
from phototagger.suggesting.evidence.name import NAME
from phototagger.suggesting.evidence.source import Evidence
from phototagger.suggesting.vote import Vote

SOURCES = [LOOKS, NAME]


def priors() -> dict[str, tuple[float, float]]:
    return {term: prior for source in SOURCES for term, prior in source.priors.items()}


def weigh(voters: Voters, vote: Vote) -> tuple[list[Evidence], Matrix]:
    """Return what each source says, and all their terms as tags × terms."""
    found = [source.weigh(voters, vote) for source in SOURCES]
    terms = {term: values for each in found for term, values in each.terms.items()}
    return found, np.stack([terms[term] for term in priors()], axis=1)


def in_order(weights: Weights | None) -> Vector:
    """Return a model's weights in the order of the terms, or with None the priors."""
    guesses = priors().items()
    return np.array([weights.get(term, 0) if weights else prior for term, (prior, _) in guesses])
