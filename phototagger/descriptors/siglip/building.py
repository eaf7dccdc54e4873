"""Turning the official files into the installed model. It takes gigabytes: use a worker."""

from pathlib import Path

from PIL import Image

from phototagger.core.atomic import replacing
from phototagger.descriptors.descriptor import sample_picture
from phototagger.descriptors.siglip import graphs
from phototagger.descriptors.siglip.cache import TEXT, TOKENIZER, VISION, write_manifest
from phototagger.descriptors.siglip.checkpoint import Checkpoint
from phototagger.descriptors.siglip.towers import patches, run
from phototagger.descriptors.weights.sessions import open_session

_LEAST_COSINE = 0.97


def build(model: Checkpoint, weights: Path, tokenizer: Path) -> None:
    """Fill the model's folder with both graphs and the tokenizer, and then the manifest."""
    folder = model.folder
    vision = graphs.vision_graph(weights, model.exact_layers, quantised=True)
    exact = graphs.vision_graph(weights, quantised=False)
    int8_works = _agree(vision, exact)
    with replacing(folder / VISION) as draft:
        draft.write_bytes(vision if int8_works else exact)
    del vision, exact
    with replacing(folder / TOKENIZER) as draft:
        tokens = model.tokenizer.install(tokenizer, draft)
    with replacing(folder / TEXT) as draft:
        draft.write_bytes(graphs.text_graph(weights, tokens, quantised=int8_works))
    write_manifest(folder)


def _agree(*vision_graphs: bytes) -> bool:
    """Integer kernels differ between processors, so only a trial here shows that int8 is safe."""
    sample = patches(sample_picture(), Image.Resampling.BICUBIC)
    first, second = (run(open_session(graph), sample) for graph in vision_graphs)
    return bool(first @ second >= _LEAST_COSINE)
