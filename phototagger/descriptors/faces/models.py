"""The installed detector, aligner and network, loaded once in each worker."""

from functools import lru_cache
from typing import Any, NamedTuple

import dlib

from phototagger.descriptors.faces.installation import ALIGNER, DETECTOR, NETWORK, installed
from phototagger.descriptors.weights.sessions import open_session

# Python cannot set the limit on scales, but it stands in the header of a saved detector.
_THOUSAND_SCALES, _ONE_SCALE = b"\x02\xe8\x03", b"\x01\x01"


class FaceModels(NamedTuple):
    detector: Any
    one_scale: Any
    """The detector without its pyramid of ever smaller pictures."""
    aligner: Any
    network: Any


@lru_cache(maxsize=1)
def models() -> FaceModels:
    detector = installed(DETECTOR).read_bytes()
    return FaceModels(
        _load(dlib.fhog_object_detector, detector),
        _load(dlib.fhog_object_detector, detector.replace(_THOUSAND_SCALES, _ONE_SCALE, 1)),
        _load(dlib.shape_predictor, installed(ALIGNER).read_bytes()),
        open_session(installed(NETWORK)),
    )


def _load(kind: Any, content: bytes) -> Any:
    """Hand dlib the bytes: on Windows it opens no path with letters outside the code page."""
    model = kind.__new__(kind)
    model.__setstate__((content,))
    return model
