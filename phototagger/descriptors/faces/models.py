"""The installed detector, aligner and network, loaded once in each worker."""

from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import dlib

from phototagger.descriptors.faces.installation import ALIGNER, DETECTOR, NETWORK, installed
from phototagger.descriptors.weights.sessions import open_session

CHIP_SIDE = 150
"""Of the aligned face that the network takes."""


class FaceModels(NamedTuple):
    detector: Any
    aligner: Any
    network: Any


@lru_cache(maxsize=1)
def models() -> FaceModels:
    return FaceModels(
        _load(dlib.fhog_object_detector, installed(DETECTOR)),
        _load(dlib.shape_predictor, installed(ALIGNER)),
        open_session(installed(NETWORK)),
    )


def _load(kind: Any, path: Path) -> Any:
    """Hand dlib the bytes: on Windows it opens no path with letters outside the code page."""
    model = kind.__new__(kind)
    model.__setstate__((path.read_bytes(),))
    return model
