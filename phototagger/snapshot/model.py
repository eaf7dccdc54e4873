"""What training leaves behind."""

import hashlib
import json
from dataclasses import asdict, astuple, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phototagger.algorithms.projection import Projection
from phototagger.core.records import BeforeAndAfter, Chunklet, TagQuality, Training
from phototagger.store.derived import load_arrays, save_arrays

VERSION = 2
# Version 1 has no number, and these weights in this order.
_FIRST_WEIGHTS = (
    "intercept vote vote_cubed log_vote log_rate name name_on_voters name_by_fit fit_squared"
)

Weights = dict[str, float]
"""By the name of a term of `suggesting.evidence`, after that of its basis, or by a tag's id."""

CLAIM = np.dtype(
    [
        ("head", "i4"),
        ("same_day", "?"),
        ("confidence", "f4"),
        ("right", "?"),
        ("decided", "?"),
        ("count", "f4"),
    ]
)
"""A suggestion for a held-out photo, and how it turned out."""


@dataclass(frozen=True, eq=False)
class Model:
    projection: Projection
    weights: Weights | None
    """They turn evidence into probability. None if too few photos could fit them."""
    head: int
    """The latest change of the journal that it learned from."""
    report: Training
    claims: NDArray[Any] | None
    """None in a model that was fitted to looks alone, on single held-out photos."""
    tag_share: float = 0
    """The weight of agreeing tags beside looks, in finding a photo's neighbours."""
    face_weights: Weights | None = None
    """As `weights`, for the names of faces."""

    @cached_property
    def metric_digest(self) -> str:
        """The same for two models that place photos alike."""
        arrays = (each.tobytes() for each in astuple(self.projection) if each is not None)
        return hashlib.blake2b(b"".join(arrays), digest_size=8).hexdigest()


def save_model(path: Path, model: Model) -> None:
    arrays = asdict(model.projection) | {
        "version": VERSION,
        "weights": json.dumps(model.weights),
        "face_weights": json.dumps(model.face_weights),
        "head": model.head,
        "claims": model.claims,
        "tag_share": model.tag_share,
        "report": json.dumps(asdict(model.report)),
    }
    save_arrays(path, {name: value for name, value in arrays.items() if value is not None})


def load_model(path: Path) -> Model | None:
    """Return the model, or None if it is absent, damaged or newer: it can be trained again."""
    if not (stored := load_arrays(path)) or stored.get("version", 1) > VERSION:
        return None
    weights = json.loads(str(stored.get("weights", "null")))
    if "confidence" in stored:
        weights = dict(zip(_FIRST_WEIGHTS.split(), stored["confidence"].tolist(), strict=True))
    report = json.loads(str(stored["report"]))
    report["tags"] = [TagQuality(**each) for each in report["tags"]]
    report["chunklets"] = [Chunklet(**each) for each in report["chunklets"]]
    report["examples"] = [BeforeAndAfter(**each) for each in report.get("examples", [])]
    projection = Projection(stored["mean"], stored["spread"], stored.get("transform"))
    head, share = int(stored["head"]), float(stored.get("tag_share", 0))
    faces = json.loads(str(stored.get("face_weights", "null")))
    return Model(projection, weights, head, Training(**report), stored.get("claims"), share, faces)
