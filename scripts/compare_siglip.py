"""Compare a SigLIP model's graphs and tokenisation with transformers.

Needs the installed model, and torch, transformers and sentencepiece, which the project does not.
transformers wants an older tokenizers, so the reference holds token ids for the tests to check too.
"""

import argparse
import importlib
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from phototagger.core.arrays import Ints, Matrix, unit_rows
from phototagger.core.locations import bundled
from phototagger.descriptors.descriptor import sample_picture
from phototagger.descriptors.siglip import graphs
from phototagger.descriptors.siglip.checkpoint import FIRST, SECOND
from phototagger.descriptors.siglip.installation import is_in
from phototagger.descriptors.siglip.towers import describe, embed_text, patches, run
from phototagger.descriptors.weights.sessions import open_session

TEXTS = [
    "a photo of dog.",
    "Grandma's 80th Birthday, T-shirts & cake!",
    "Été à Zürich 東京 🐕",
    "",
    "a red tram in a narrow street " * 20,
    "Straßenbahn im Schnee, ¿PINGÜINOS en la montaña?",
    "Кошка на окне, 海辺の夕日, 𓃰",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("official", type=Path, help="a copy of either model's repository")
    parser.add_argument("photos", type=Path, nargs="*")
    parser.add_argument("--reference", type=Path, help="write the tests' reference to this file")
    options = parser.parse_args()
    official, weights = options.official, options.official / "model.safetensors"
    ours = SECOND if is_in(SECOND, official) else FIRST

    torch, transformers, tokenizers = map(
        importlib.import_module, ["torch", "transformers", "tokenizers"]
    )
    torch.set_grad_enabled(False)
    tokenizers.Tokenizer.compile = lambda self: self  # The older one has no such step.
    model = transformers.SiglipModel.from_pretrained(official)
    resizer = transformers.SiglipImageProcessorPil.from_pretrained(official)
    kind = transformers.SiglipTokenizer if ours is FIRST else transformers.Siglip2Tokenizer
    splitter = kind.from_pretrained(official)
    with tempfile.TemporaryDirectory() as scratch:
        kept = ours.tokenizer.install(official / "tokenizer.json", Path(scratch, "tokenizer"))
        our_ids = ours.tokenizer(Path(scratch, "tokenizer"))

    def their_ids(text: str) -> Any:
        padded = splitter([text], padding="max_length", max_length=64, truncation=True)
        return torch.tensor(padded.input_ids)

    def renumbered(text: str) -> Ints:
        """Return their ids, as places in our table."""
        ids: Ints = their_ids(text).numpy()
        return ids if kept is None else np.searchsorted(kept, ids)

    def their_photo(photo: Image.Image) -> Any:
        return model.vision_model(**resizer(photo, return_tensors="pt")).pooler_output[0].numpy()

    lines = bundled("resources", "starter_vocabulary.txt").read_text("utf-8").splitlines()
    prompts = [ours.prompt.format(line) for line in lines if line and not line.startswith("#")]
    differing = [t for t in TEXTS + prompts if not np.array_equal(our_ids(t), renumbered(t))]
    print(f"Tokens differ for {len(differing)} of {len(TEXTS + prompts)} texts: {differing}")

    exact = open_session(graphs.vision_graph(weights, quantised=False))
    photos = [sample_picture(), *(Image.open(path).convert("RGB") for path in options.photos)]
    photo_vectors = compare(
        "photos",
        photos,
        transformers=their_photo,
        float32=lambda photo: run(exact, patches(photo, ours.resampling)),
        unmerged=partial(describe, ours._replace(merges=())),
        installed=partial(describe, ours),
    )
    exact = open_session(graphs.text_graph(weights, kept, quantised=False))
    text_vectors = compare(
        "texts",
        TEXTS + prompts[::20],
        transformers=lambda text: model.text_model(their_ids(text)).pooler_output[0].numpy(),
        float32=lambda text: run(exact, our_ids(text)),
        installed=partial(embed_text, ours),
    )
    if options.reference:
        np.savez_compressed(
            options.reference,
            picture=photo_vectors[0].astype(np.float16),
            texts=TEXTS,
            ids=np.array([*map(renumbered, TEXTS)], np.int32),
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
