"""What training leaves behind."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from phototagger.algorithms.projection import Projection
from phototagger.core.arrays import Vector
from phototagger.core.records import Chunklet, TagQuality, Training
from phototagger.store.derived import load_arrays, save_arrays


@dataclass(frozen=True, eq=False)
class Model:
    projection: Projection
    confidence: Vector | None
    """The weights that turn evidence into probability. None if too few photos could fit them."""
    head: int
    """The latest change of the journal that it learned from."""
    report: Training


def save_model(path: Path, model: Model) -> None:
    arrays = asdict(model.projection) | {
        "confidence": model.confidence,
        "head": model.head,
        "report": json.dumps(asdict(model.report)),
    }
    save_arrays(path, {name: value for name, value in arrays.items() if value is not None})


def load_model(path: Path) -> Model | None:
    """Return the model, or None if it is absent or damaged: it can be trained again."""
    if not (stored := load_arrays(path)):
        return None
    report = json.loads(str(stored["report"]))
    report["tags"] = [TagQuality(**each) for each in report["tags"]]
    report["chunklets"] = [Chunklet(**each) for each in report["chunklets"]]
    projection = Projection(stored["mean"], stored["spread"], stored.get("transform"))
    return Model(projection, stored.get("confidence"), int(stored["head"]), Training(**report))
