"""Compare the SigLIP graphs and tokenisation with transformers.

Needs the installed model, and torch, transformers and sentencepiece, which the project does not.
transformers wants an older tokenizers, so the reference holds token ids for the tests to check too.
"""

import argparse
import importlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from phototagger.core.arrays import Matrix, unit_rows
from phototagger.core.locations import bundled
from phototagger.descriptors.siglip import SIGLIP, graphs
from phototagger.descriptors.siglip.building import sample_picture
from phototagger.descriptors.siglip.cache import TEXT, model_folder
from phototagger.descriptors.siglip.towers import open_session, patches, run, token_ids

TEXTS = [
    "a photo of dog.",
    "Grandma's 80th Birthday, T-shirts & cake!",
    "  Été à Zürich\t東京 🐕",
    "",
    "a red tram in a narrow street " * 20,
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("official", type=Path, help="a copy of google/siglip-base-patch16-224")
    parser.add_argument("photos", type=Path, nargs="*")
    parser.add_argument("--reference", type=Path, help="write the tests' reference to this file")
    options = parser.parse_args()

    torch, transformers, tokenizers = map(
        importlib.import_module, ["torch", "transformers", "tokenizers"]
    )
    torch.set_grad_enabled(False)
    model = transformers.SiglipModel.from_pretrained(options.official)
    resizer = transformers.SiglipImageProcessorPil.from_pretrained(options.official)
    splitter = transformers.SiglipTokenizer.from_pretrained(options.official)
    tokenizer = tokenizers.Tokenizer.from_file(str(options.official / "tokenizer.json"))
    weights = options.official / "model.safetensors"

    def their_ids(text: str) -> Any:
        return splitter(
            [text], padding="max_length", truncation=True, return_tensors="pt"
        ).input_ids

    def their_photo(photo: Image.Image) -> Any:
        return model.vision_model(**resizer(photo, return_tensors="pt")).pooler_output[0].numpy()

    lines = bundled("resources", "starter_vocabulary.txt").read_text("utf-8").splitlines()
    prompts = [f"a photo of {line}." for line in lines if line and not line.startswith("#")]
    our_ids = partial(token_ids, tokenizer)
    differing = [t for t in TEXTS + prompts if not np.array_equal(our_ids(t), their_ids(t))]
    print(f"Tokens differ for {len(differing)} of {len(TEXTS + prompts)} texts: {differing}")

    exact = open_session(graphs.vision_graph(weights, quantised=False))
    photos = [sample_picture(), *(Image.open(path).convert("RGB") for path in options.photos)]
    photo_vectors = compare(
        "photos",
        photos,
        transformers=their_photo,
        float32=lambda photo: run(exact, patches(photo)),
        installed=SIGLIP.describe,
    )
    exact = open_session(graphs.text_graph(weights, quantised=False))
    installed = open_session(model_folder() / TEXT)
    text_vectors = compare(
        "texts",
        TEXTS + prompts[::20],
        transformers=lambda text: model.text_model(their_ids(text)).pooler_output[0].numpy(),
        float32=lambda text: run(exact, our_ids(text)),
        installed=lambda text: run(installed, our_ids(text)),
    )
    if options.reference:
        np.savez_compressed(
            options.reference,
            picture=photo_vectors[0].astype(np.float16),
            texts=TEXTS,
            ids=np.array([their_ids(text).numpy() for text in TEXTS], np.int16),
            text_vectors=text_vectors[: len(TEXTS)].astype(np.float16),
        )


def compare(kind: str, inputs: Sequence[Any], **models: Callable[[Any], Any]) -> Matrix:
    """Print each model's cosines with the first. Return the first one's vectors."""
    vectors = {name: [*map(model, inputs)] for name, model in models.items()}
    reference = unit_rows(np.array(next(iter(vectors.values()))))
    for name in models:
        cosines = np.sum(unit_rows(np.array(vectors[name])) * reference, axis=1)
        print(
            f"{len(inputs)} {kind}, {name:12}  cosine: mean {cosines.mean():.4f},"
            f" least {cosines.min():.4f}"
        )
    return reference


if __name__ == "__main__":
    main()
