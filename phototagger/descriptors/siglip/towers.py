"""Running the two installed towers: a photo or a text in, a unit vector out."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from phototagger.core.arrays import Matrix, Vector, unit_rows
from phototagger.descriptors.siglip.cache import TEXT, TOKENIZER, VISION, checked
from phototagger.descriptors.siglip.checkpoint import Checkpoint
from phototagger.descriptors.siglip.tokens import Tokenizer
from phototagger.descriptors.weights.sessions import open_session

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

    from phototagger.descriptors.siglip.vision.encoder import Encoder

SIZE = 768

_SIDE, _PATCH = 224, 16

_loading = threading.Lock()


def describe(model: Checkpoint, image: Image.Image) -> Vector:
    """Return the vector of an upright sRGB photo of any shape, using one core."""
    with _loading:
        encoder = _vision_tower(model.folder)
    return encoder(patches(image, model.resampling)[0], model.merges)


def graph_for_devices(model: Checkpoint, batch: int) -> bytes:
    from phototagger.descriptors.siglip.vision.layers import read_layers
    from phototagger.descriptors.siglip.vision.portable import portable_graph

    return portable_graph(read_layers(checked(model.folder / VISION)), batch)


def embed_text(model: Checkpoint, text: str) -> Vector:
    """Return the vector of a text's first 63 tokens, using all cores.

    Texts are not batched, since the rounding of each would then depend on the others.
    """
    with _loading:
        session, tokenizer = _text_tower(model.folder, model.tokenizer)
        ids = tokenizer(text)
    return run(session, ids)


def patches(image: Image.Image, resampling: Image.Resampling) -> Matrix:
    """Squeeze a photo into the model's square and cut it up: (1, patches, values in [−1, 1])."""
    square = image.convert("RGB").resize((_SIDE, _SIDE), resampling)
    across = _SIDE // _PATCH
    grid = np.asarray(square, np.float32).reshape(across, _PATCH, across, _PATCH, 3)
    return grid.transpose(0, 2, 4, 1, 3).reshape(1, across**2, -1) / 127.5 - 1


def run(session: "InferenceSession", values: np.ndarray[Any, Any]) -> Vector:
    """Return a graph's unit vector for one input."""
    return unit_rows(session.run(None, {"input": values})[0].ravel())


@lru_cache(maxsize=1)
def _vision_tower(folder: Path) -> "Encoder":
    from phototagger.descriptors.siglip.vision.encoder import Encoder
    from phototagger.descriptors.siglip.vision.layers import read_layers

    return Encoder(read_layers(checked(folder / VISION)))


@lru_cache(maxsize=1)
def _text_tower(folder: Path, kind: type[Tokenizer]) -> tuple["InferenceSession", Tokenizer]:
    return open_session(checked(folder / TEXT), threads=0), kind(checked(folder / TOKENIZER))
