"""The sources of evidence for a tag, one to a module. To add one, list it in `SOURCES`.

Training fits a weight for each term, by name. An older model lacks the new terms, which count for
nothing until the library is trained again.
"""

import numpy as np

from phototagger.core.arrays import Matrix, Vector
from phototagger.snapshot.model import Weights
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.evidence.folder import FOLDER
from phototagger.suggesting.evidence.looks import LOOKS
from phototagger.suggesting.evidence.name import NAME
from phototagger.suggesting.evidence.place import PLACE
from phototagger.suggesting.evidence.source import Evidence
from phototagger.suggesting.evidence.time import SAME_DAY, TIME
from phototagger.suggesting.vote import Vote
from phototagger.suggesting.vote.nearness import Basis

SOURCES = [LOOKS, NAME, SAME_DAY]
WAYS = (TIME, PLACE, FOLDER)
_TAG = "#"
_STEEP = {"intercept": -1.0, "vote": 12.0, "log_vote": 0.5, "log_rate": 0.0} | dict.fromkeys(
    NAME.priors, 0.0
)
BASES = {
    "looks": Basis(0.15, 1),
    "everything": Basis(
        0.65,
        0.5,
        WAYS,
        priors={"same_day": 0.25, "same_day_without": -0.3},
        handicap=-0.2,
        credit=0.5,
    ),
    "time": Basis(0.09, 0, (TIME,), TIME, _STEEP, handicap=1.5),
    "place": Basis(0.08, 0, (PLACE, TIME), PLACE, _STEEP, handicap=1.5),
    "folder": Basis(0.03, 0.25, (FOLDER,), handicap=1),
}


def priors() -> dict[str, tuple[float, float]]:
    return {term: prior for source in SOURCES for term, prior in source.priors.items()}


def weigh(voters: Voters, vote: Vote) -> tuple[list[Evidence], Matrix]:
    """Return what each source says, and all their terms as tags × terms."""
    found = [source.weigh(voters, vote) for source in SOURCES]
    terms = {term: values for each in found for term, values in each.terms.items()}
    return found, np.stack([terms[term] for term in priors()], axis=1)


def weight_names(basis: str) -> list[str]:
    """Return what a model calls a basis's weights, in the order of the terms."""
    return [term if basis == "looks" else f"{basis}:{term}" for term in priors()]


def is_fitted(weights: Weights | None, basis: str) -> bool:
    return not (weights or {}).keys().isdisjoint(weight_names(basis))


def in_order(weights: Weights | None, basis: str) -> Vector:
    """Return a basis's weights in the order of the terms: the priors, if it was not fitted."""
    if weights and is_fitted(weights, basis):
        return np.array([weights.get(name, 0) for name in weight_names(basis)])
    return np.array([BASES[basis].priors.get(term, prior) for term, (prior, _) in priors().items()])


def named_offsets(offsets: Vector) -> Weights:
    return {f"{_TAG}{tag}": offset for tag, offset in enumerate(offsets.tolist()) if offset}


def offsets_in(weights: Weights | None, tags: int) -> Vector:
    """Return each tag's own log-odds, which hold under every basis."""
    return np.array([weights.get(f"{_TAG}{tag}", 0) if weights else 0 for tag in range(tags)])


def without_offsets(weights: Weights | None) -> Weights | None:
    return weights and {name: each for name, each in weights.items() if not name.startswith(_TAG)}


def terms_of(weights: Weights) -> set[str]:
    return {name.rpartition(":")[2] for name in without_offsets(weights) or ()}
