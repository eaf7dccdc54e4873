"""Both towers as ONNX graphs, written straight from the official weights.

A few channels of the residual stream are far larger than the rest, and would leave those no
resolution in eight bits. So the stream is kept centred and randomly rotated, which spreads the
outliers over all channels (the idea of QuaRot, Ashkboos et al. 2024). Layer norm then reduces to
dividing by the length, which commutes with rotation. Everything else folds into the neighbouring
weights, so the function is unchanged and the rotation costs nothing at run time.
"""

from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from onnx import TensorProto
from safetensors import safe_open

from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.descriptors.siglip.products import Exact, Rounded
from phototagger.descriptors.weights.graph import FUSED, Graph

HEAD_WIDTH = 64
EPSILON = 1e-6
# Without VNNI, x86 adds two byte products in 16 bits; 2 · 255 · 64 is the most that fits.
_WEIGHT_LIMIT = 64
_TABLE = "embeddings.token_embedding.weight"
_TABLE_BLOCK = 8192


class Affine(NamedTuple):
    """x ↦ weight · x + bias. A layer norm's weight is a vector: the diagonal."""

    weight: Matrix
    bias: Vector


def vision_graph(weights: Path, exact_layers: int = 0, *, quantised: bool) -> bytes:
    """Return the graph from `towers.patches` to a photo's vector.

    The first `exact_layers` stay in float32 in any case.
    """
    tower = _Tower(weights, "vision_model", quantised)
    kernel, bias = tower.affine("embeddings.patch_embedding")
    embedding = Affine(kernel.reshape(len(kernel), -1), bias)
    stream = tower.encoder(tower.exact("input", tower.writing(embedding)), exact_layers)

    # The head pools the patches by attention to one learned query.
    query, key, value = map(
        Affine,
        np.split(tower.tensor("head.attention.in_proj_weight"), 3),
        np.split(tower.tensor("head.attention.in_proj_bias"), 3),
    )
    probe = tower.tensor("head.probe") @ query.weight.T + query.bias
    pooled = tower.attention(probe, *tower.read(stream, "post_layernorm", quantised, key, value))
    pooled = tower.exact(pooled, tower.affine("head.attention.out_proj"))
    normal = tower.add(
        "LayerNormalization", pooled, *tower.affine("head.layernorm"), epsilon=EPSILON
    )
    hidden = tower.add("FastGelu", tower.exact(normal, tower.affine("head.mlp.fc1")), domain=FUSED)
    output = tower.add("Add", pooled, tower.exact(hidden, tower.affine("head.mlp.fc2")))
    return tower.finish(TensorProto.FLOAT, [1, tower.length, kernel[0].size], output)


def text_graph(weights: Path, tokens: Ints | None = None, *, quantised: bool) -> bytes:
    """Return the graph from a tokenizer's ids to a text's vector.

    `tokens` are the official ids, ascending, of the part that is kept of a large vocabulary.
    """
    tower = _Tower(weights, "text_model", quantised)
    stream = tower.encoder(tower.whole_table() if tokens is None else tower.compact_table(tokens))
    last = tower.add("Gather", stream, [tower.length - 1], axis=1)
    head = tower.reading("final_layer_norm", tower.affine("head"))
    output = tower.exact(tower.normalise(last), head)
    return tower.finish(TensorProto.INT64, [1, tower.length], output)


class _Tower(Graph):
    def __init__(self, weights: Path, prefix: str, quantised: bool) -> None:
        super().__init__(prefix)
        self._file: Any = safe_open(weights, "numpy")
        self._quantised = quantised

        self._positions = self.tensor("embeddings.position_embedding.weight")
        self.length, self._width = self._positions.shape
        noise = np.random.default_rng(0).standard_normal((self._width, self._width))
        self._rotation: Matrix = np.linalg.qr(noise).Q.astype(np.float32)
        self.into_stream = self._rotation - self._rotation.mean(axis=1, keepdims=True)

    def tensor(self, name: str) -> Matrix:
        values: Matrix = self._file.get_tensor(f"{self.name}.{name}")
        return values

    def affine(self, name: str) -> Affine:
        return Affine(self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias"))

    def writing(self, layer: Affine) -> Affine:
        """Adapt a layer whose output is added to the stream."""
        return Affine(self.into_stream @ layer.weight, self.into_stream @ layer.bias)

    def reading(self, norm: str, layer: Affine) -> Affine:
        """Adapt a layer that sees the stream through the layer norm of that name."""
        gain, shift = self.affine(norm)
        return Affine((layer.weight * gain) @ self._rotation.T, layer.bias + layer.weight @ shift)

    def whole_table(self) -> str:
        """Look the input's tokens up, at two bytes a value."""
        table = (self.tensor(_TABLE) @ self.into_stream.T).astype(np.float16)
        return self._look_up(table)

    def compact_table(self, tokens: Ints) -> str:
        """Look them up among these, at a byte a value. The official table is read in blocks."""
        official = self._file.get_slice(f"{self.name}.{_TABLE}")
        table = np.empty((len(tokens), self._width), np.int8)
        scales = np.empty((len(tokens), 1), np.float32)
        for start in range(0, len(tokens), _TABLE_BLOCK):
            ids = tokens[block := slice(start, start + _TABLE_BLOCK)]
            rows = official[int(ids[0]) : int(ids[-1]) + 1][ids - ids[0]] @ self.into_stream.T
            columns, scales[block, 0] = _rounded(rows, np.iinfo(np.int8).max)
            table[block] = columns.T
        return self.add("Mul", self._look_up(table), self._look_up(scales))

    def _look_up(self, table: ArrayLike) -> str:
        return self.add("Cast", self.add("Gather", table, "input"), to=TensorProto.FLOAT)

    def encoder(self, embedded: str, exact_layers: int = 0) -> str:
        stream = self.add("Add", embedded, self._positions @ self.into_stream.T)
        names = set(self._file.keys())
        blocks = (f"encoder.layers.{depth}" for depth in count())
        present = takewhile(lambda name: f"{self.name}.{name}.mlp.fc1.bias" in names, blocks)
        for depth, block in enumerate(present):
            stream = self._block(stream, block, self._quantised and depth >= exact_layers)
        return stream

    def _block(self, stream: str, block: str, int8: bool) -> str:
        q, k, v, out = (self.affine(f"{block}.self_attn.{x}_proj") for x in [*"qkv", "out"])
        mixed = self.attention(*self.read(stream, f"{block}.layer_norm1", int8, q, k, v))
        linear = self._int8 if int8 else self.exact
        stream = self.add("Add", stream, linear(mixed, self.writing(out)))

        up, down = self.affine(f"{block}.mlp.fc1"), self.affine(f"{block}.mlp.fc2")
        (wide,) = self.read(stream, f"{block}.layer_norm2", int8, up)
        hidden = self.add("FastGelu", wide, domain=FUSED)
        return self.add("Add", stream, linear(hidden, self.writing(down), after_gelu=True))

    def read(self, stream: str, norm: str, int8: bool, *layers: Affine) -> list[str]:
        normal, linear = self.normalise(stream), self._int8 if int8 else self.exact
        return [linear(normal, self.reading(norm, layer)) for layer in layers]

    def normalise(self, stream: str) -> str:
        ones = np.ones(self._width, np.float32)
        return self.add("SimplifiedLayerNormalization", stream, ones, epsilon=EPSILON)

    def attention(self, *query_key_value: str | Matrix) -> str:
        heads = self._width // HEAD_WIDTH
        return self.add("MultiHeadAttention", *query_key_value, num_heads=heads, domain=FUSED)

    def exact(self, values: str, layer: Affine, after_gelu: bool = False) -> str:
        return Exact(layer.weight.T, layer.bias).write(self, values)

    def _int8(self, values: str, layer: Affine, after_gelu: bool = False) -> str:
        rounded = Rounded(*_rounded(layer.weight, _WEIGHT_LIMIT), layer.bias)
        return rounded.write(self, values, after_gelu)

    def finish(self, input_type: int, input_shape: list[int], output: str) -> bytes:
        return self.serialise({"input": input_shape}, output, [1, 1, self._width], input_type)


def _rounded(weight: Matrix, limit: int) -> tuple[np.ndarray[Any, Any], Vector]:
    """Return the transposed weight as small integers, and the scale of each output channel."""
    scales = np.abs(weight).max(axis=1) / limit
    return np.rint(weight.T / scales).astype(np.int8), scales
