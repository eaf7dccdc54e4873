"""The vision tower for other devices: standard operators, float32, and a batch of fixed size.

Graphics cards' providers lack ONNX Runtime's eight-bit operators, and would hand them back to the
processor. They also compile best for fixed shapes, so no tokens are merged.
"""

import numpy as np

from phototagger.core.arrays import Matrix
from phototagger.descriptors.siglip.graphs import EPSILON, HEAD_WIDTH
from phototagger.descriptors.siglip.products import Linear
from phototagger.descriptors.siglip.vision.layers import EncoderBlock, Head, Layers
from phototagger.descriptors.weights.graph import Graph


def portable_graph(layers: Layers, batch: int) -> bytes:
    """Return the graph from a batch of `towers.patches` to a vector for each photo."""
    tokens, width = layers.positions.shape
    graph = Graph("vision_model", opset=20)
    add = graph.add

    def linear(values: str, layer: Linear) -> str:
        return layer.exact().write(graph, values)

    def normalise(values: str) -> str:
        variance = add("ReduceMean", add("Mul", values, values), [-1])
        return add("Div", values, add("Sqrt", add("Add", variance, np.float32(EPSILON))))

    def heads(values: str | Matrix, order: list[int]) -> str:
        split = add("Reshape", values, [batch, -1, width // HEAD_WIDTH, HEAD_WIDTH])
        return add("Transpose", split, perm=order)

    def attend(query: str | Matrix, normal: str, block: EncoderBlock[Linear] | Head[Linear]) -> str:
        scaled = add("Mul", heads(query, [0, 2, 1, 3]), np.float32(HEAD_WIDTH**-0.5))
        scores = add("MatMul", scaled, heads(linear(normal, block.key), [0, 2, 3, 1]))
        values = heads(linear(normal, block.value), [0, 2, 1, 3])
        mixed = add("Transpose", add("MatMul", add("Softmax", scores), values), perm=[0, 2, 1, 3])
        return linear(add("Reshape", mixed, [batch, -1, width]), block.out)

    def mlp(normal: str, block: EncoderBlock[Linear] | Head[Linear]) -> str:
        return linear(add("Gelu", linear(normal, block.up), approximate="tanh"), block.down)

    stream = add("Add", linear("input", layers.embedding), layers.positions)
    for block in layers.blocks:
        normal = normalise(stream)
        stream = add("Add", stream, attend(linear(normal, block.query), normal, block))
        stream = add("Add", stream, mlp(normalise(stream), block))
    pooled = attend(np.tile(layers.probe, (batch, 1, 1)), normalise(stream), layers.head)
    normal = add("LayerNormalization", pooled, *layers.head_norm, epsilon=EPSILON)
    output = add("Add", pooled, mlp(normal, layers.head))
    shape = batch, tokens, len(layers.embedding.weight)
    return graph.serialise({"input": shape}, output, (batch, 1, width))
