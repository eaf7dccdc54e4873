"""The graphs, with all their folding and rotating, against the model written out plainly."""

import numpy as np
import pytest
from scipy.special import softmax

from phototagger.core.arrays import unit_rows
from phototagger.descriptors.siglip import building, graphs
from phototagger.descriptors.siglip.checkpoint import FIRST, SECOND
from phototagger.descriptors.siglip.towers import open_session, patches, run
from tests.descriptors.tiny_siglip import LAYERS, PIECES, WIDTH, WORDS, write_tiny_model

PATCHES = patches(building.sample_picture(), FIRST.resampling)
IDS = np.random.default_rng(0).integers(len(WORDS), size=(1, 64))


class Plain:
    def __init__(self, weights, tower):
        self.w = {name.removeprefix(f"{tower}."): value for name, value in weights.items()}

    def linear(self, x, name):
        weight = self.w[f"{name}.weight"]
        return x @ weight.reshape(len(weight), -1).T + self.w[f"{name}.bias"]

    def norm(self, x, name):
        z = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return z * self.w[f"{name}.weight"] + self.w[f"{name}.bias"]

    def mlp(self, x, name):
        h = self.linear(x, f"{name}.mlp.fc1")
        h = h / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (h + 0.044715 * h**3)))
        return self.linear(h, f"{name}.mlp.fc2")

    def attend(self, *qkv):
        heads = zip(*(np.split(part, WIDTH // 64, axis=1) for part in qkv), strict=True)
        return np.hstack([softmax(q @ k.T / 8, axis=1) @ v for q, k, v in heads])

    def encode(self, x):
        x = x + self.w["embeddings.position_embedding.weight"]
        for block in (f"encoder.layers.{depth}" for depth in range(LAYERS)):
            y = self.norm(x, f"{block}.layer_norm1")
            y = self.attend(*(self.linear(y, f"{block}.self_attn.{part}_proj") for part in "qkv"))
            x = x + self.linear(y, f"{block}.self_attn.out_proj")
            x = x + self.mlp(self.norm(x, f"{block}.layer_norm2"), block)
        return x

    def photo(self, cut):
        x = self.norm(self.encode(self.linear(cut, "embeddings.patch_embedding")), "post_layernorm")
        weights = np.split(self.w["head.attention.in_proj_weight"], 3)
        biases = np.split(self.w["head.attention.in_proj_bias"], 3)
        inputs = [self.w["head.probe"][0], x, x]
        x = self.attend(*(y @ w.T + b for y, w, b in zip(inputs, weights, biases, strict=True)))
        x = self.linear(x, "head.attention.out_proj")
        return unit_rows(x + self.mlp(self.norm(x, "head.layernorm"), "head"))[0]

    def text(self, ids):
        x = self.encode(self.w["embeddings.token_embedding.weight"][ids])
        return unit_rows(self.linear(self.norm(x[-1], "final_layer_norm"), "head"))


@pytest.fixture
def weights(tmp_path):
    return write_tiny_model(tmp_path)


@pytest.mark.parametrize(("quantised", "tolerance"), [(False, 1e-3), (True, 0.06)])
def test_graphs_compute_the_model(tmp_path, weights, quantised, tolerance):
    file = tmp_path / "model.safetensors"
    photo = run(open_session(graphs.vision_graph(file, quantised=quantised)), PATCHES)
    text = run(open_session(graphs.text_graph(file, quantised=quantised)), IDS)
    assert np.linalg.norm(photo - Plain(weights, "vision_model").photo(PATCHES[0])) < tolerance
    assert np.linalg.norm(text - Plain(weights, "text_model").text(IDS[0])) < tolerance


def test_exact_layers_lessen_the_error(tmp_path, weights):
    file, plain = tmp_path / "model.safetensors", Plain(weights, "vision_model").photo(PATCHES[0])
    built = (graphs.vision_graph(file, layers, quantised=True) for layers in range(LAYERS + 1))
    errors = [np.linalg.norm(run(open_session(graph), PATCHES) - plain) for graph in built]
    assert errors[0] > errors[1] > errors[2]


def test_a_compact_table_keeps_the_chosen_tokens(tmp_path, monkeypatch):
    monkeypatch.setattr(graphs, "_TABLE_BLOCK", 40)
    plain, kept = (
        Plain(write_tiny_model(tmp_path, SECOND), "text_model"),
        np.r_[3 : len(PIECES) : 3],
    )
    graph = graphs.text_graph(tmp_path / "model.safetensors", kept, quantised=False)
    ids = np.arange(len(kept))[None, -64:]
    assert np.linalg.norm(run(open_session(graph), ids) - plain.text(kept[ids[0]])) < 0.01


@pytest.mark.parametrize("faithful", [True, False])
def test_int8_is_kept_only_where_it_is_faithful(tmp_path, weights, monkeypatch, faithful):
    monkeypatch.setenv("PHOTOTAGGER_CACHE", str(tmp_path))
    file, model = tmp_path / "model.safetensors", FIRST.folder
    model.mkdir()
    if not faithful:
        monkeypatch.setattr(graphs, "_WEIGHT_LIMIT", 400)  # Overflows on any processor.
    building.build(FIRST, file, tmp_path / "tokenizer.json")
    assert (model / "vision.onnx").read_bytes() == graphs.vision_graph(file, quantised=faithful)
    assert (model / "text.onnx").read_bytes() == graphs.text_graph(file, quantised=faithful)
