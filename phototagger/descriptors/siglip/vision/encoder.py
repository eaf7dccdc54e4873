"""The vision tower on one core, with fewer tokens in each layer than in the one before."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest

import numpy as np

from phototagger.core.arrays import Matrix, Vector, unit_rows
from phototagger.descriptors.siglip.graphs import EPSILON, HEAD_WIDTH
from phototagger.descriptors.siglip.products import Linear, Rounded
from phototagger.descriptors.siglip.vision import avx2
from phototagger.descriptors.siglip.vision.layers import EncoderBlock, Head, Layers
from phototagger.descriptors.siglip.vision.merging import attention_received, merge
from phototagger.descriptors.weights.graph import FUSED, Graph
from phototagger.descriptors.weights.sessions import open_session

Operator = Callable[..., Matrix]


class Encoder:
    def __init__(self, layers: Layers) -> None:
        self._embedding = _linear("embedding", layers.embedding)
        self._blocks = [
            EncoderBlock(*map(_linear, EncoderBlock._fields, block)) for block in layers.blocks
        ]
        self._head = Head(*map(_linear, Head._fields, layers.head))
        self._positions, self._probe = layers.positions, layers.probe
        self._gain, self._shift = layers.head_norm

        width = self._positions.shape[1]
        self._normalise = _node(
            "SimplifiedLayerNormalization", "stream", np.ones(width, np.float32), epsilon=EPSILON
        )
        self._gelu = _node("FastGelu", "wide", domain=FUSED)
        attention = partial(
            _node, "MultiHeadAttention", num_heads=width // HEAD_WIDTH, domain=FUSED
        )
        self._attention = attention("query", "key", "value")
        self._biased_attention = attention("query", "key", "value", "", "", "bias")

    def __call__(self, patches: Matrix, merges: Sequence[int] = ()) -> Vector:
        """Return a photo's unit vector. `merges` says how many tokens each layer loses."""
        stream: Matrix = self._embedding(patches) + self._positions
        sizes = np.ones(len(stream), np.float32)
        for block, count in zip_longest(self._blocks, merges[: len(self._blocks)]):
            normal = self._normalise(stream)
            query, key, value = block.query(normal), block.key(normal), block.value(normal)
            stream += block.out(self._attend(query, key, value, sizes))
            if count:
                stream, sizes = merge(stream, sizes, attention_received(query, key, sizes), count)
            stream += block.down(self._gelu(block.up(self._normalise(stream))))

        head, normal = self._head, self._normalise(stream)
        pooled = head.out(self._attend(self._probe, head.key(normal), head.value(normal), sizes))
        normal = self._normalise(pooled - pooled.mean()) * self._gain + self._shift
        return unit_rows(pooled + head.down(self._gelu(head.up(normal)))).ravel()

    def _attend(self, query: Matrix, key: Matrix, value: Matrix, sizes: Vector) -> Matrix:
        """A merged token draws the attention of all the patches that it stands for."""
        if len(sizes) == len(self._positions):
            return self._attention(query, key, value)
        return self._biased_attention(query, key, value, np.tile(np.log(sizes), (1, len(query), 1)))


def _linear(name: str, layer: Linear) -> Operator:
    if isinstance(layer, Rounded) and avx2.is_best():
        return avx2.ShortSums(layer)
    graph = Graph(name)
    return _operator(graph, ["values"], layer.write(graph, "values", after_gelu=name == "down"))


def _node(operator: str, *inputs: str | Vector, **attributes: object) -> Operator:
    graph = Graph(operator)
    names = [each for each in inputs if isinstance(each, str) and each]
    return _operator(graph, names, graph.add(operator, *inputs, **attributes))


def _operator(graph: Graph, inputs: list[str], output: str) -> Operator:
    session = open_session(graph.serialise(dict.fromkeys(inputs), output), arena=False)
    session._model_bytes = None  # It would keep this second copy of the weights for good.

    def run(*values: Matrix) -> Matrix:
        batch = {name: value[None] for name, value in zip(inputs, values, strict=True)}
        result: Matrix = session.run(None, batch)[0][0]
        return result

    return run
