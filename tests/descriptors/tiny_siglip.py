"""A SigLIP of two narrow layers and random weights, in the official files' format."""

import hashlib
import json

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from phototagger.descriptors.siglip.checkpoint import FIRST, SECOND, Official

WIDTH, HIDDEN, LAYERS = 128, 192, 2
WORDS = ["<pad>", "</s>", "<unk>", "dog", "cat"]
BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
PIECES = ["<pad>", "<eos>", *BYTES, "og", "Dog", "do", "dog", "▁dog", "oo", *"Ddog▁é"]


def tiny_checkpoint(folder, like=FIRST):
    """Write a model into a new folder, and return the record that takes it for the official one."""
    folder.mkdir()
    write_tiny_model(folder, like)
    contents = {file.name: (folder / file.name).read_bytes() for file in like.files}
    files = [Official(n, len(c), hashlib.sha256(c).hexdigest()) for n, c in contents.items()]
    return like._replace(files=tuple(files))


def write_tiny_model(folder, like=FIRST):
    """Write model.safetensors and tokenizer.json, and return the weights."""
    rng = np.random.default_rng(0)
    weights, words = {}, PIECES if like is SECOND else WORDS

    def tensor(name, *shape, mean=0.0, spread=0.1):
        weights[name] = rng.normal(mean, spread, shape).astype(np.float32)

    def layer(name, *shape, **distribution):
        tensor(f"{name}.weight", *shape, **distribution)
        tensor(f"{name}.bias", shape[0])

    def mlp(name):
        layer(f"{name}.mlp.fc1", HIDDEN, WIDTH)
        layer(f"{name}.mlp.fc2", WIDTH, HIDDEN)

    for tower, length in [("vision_model", 196), ("text_model", 64)]:
        tensor(f"{tower}.embeddings.position_embedding.weight", length, WIDTH, mean=0.3)
        for depth in range(LAYERS):
            block = f"{tower}.encoder.layers.{depth}"
            mlp(block)
            for number in (1, 2):
                layer(f"{block}.layer_norm{number}", WIDTH, mean=1)
            for part in [*"qkv", "out"]:
                layer(f"{block}.self_attn.{part}_proj", WIDTH, WIDTH)
    layer("vision_model.embeddings.patch_embedding", WIDTH, 3, 16, 16)
    layer("vision_model.post_layernorm", WIDTH, mean=1)
    tensor("vision_model.head.probe", 1, 1, WIDTH, spread=1)
    tensor("vision_model.head.attention.in_proj_weight", 3 * WIDTH, WIDTH)
    tensor("vision_model.head.attention.in_proj_bias", 3 * WIDTH)
    layer("vision_model.head.attention.out_proj", WIDTH, WIDTH)
    layer("vision_model.head.layernorm", WIDTH, mean=1)
    mlp("vision_model.head")
    tensor("text_model.embeddings.token_embedding.weight", len(words), WIDTH, spread=1)
    layer("text_model.final_layer_norm", WIDTH, mean=1)
    layer("text_model.head", WIDTH, WIDTH)
    save_file(weights, folder / "model.safetensors")

    ids = {word: at for at, word in enumerate(words)}
    if like is SECOND:
        (folder / "tokenizer.json").write_text(
            json.dumps({"model": {"vocab": ids}}, sort_keys=True)
        )
    else:
        tokenizer = Tokenizer(models.WordLevel(ids, unk_token="<unk>"))
        tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
        tokenizer.save(str(folder / "tokenizer.json"))
    return weights
