"""The vision tower's weights, read back from its installed graph.

The official files are not kept, so every way of running the tower starts from here.
"""

from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import onnx

from phototagger.core.arrays import Matrix, Vector
from phototagger.descriptors.siglip.products import Exact, Linear, Rounded

Layer = TypeVar("Layer")


class EncoderBlock(NamedTuple, Generic[Layer]):
    query: Layer
    key: Layer
    value: Layer
    out: Layer
    up: Layer
    down: Layer


class Head(NamedTuple, Generic[Layer]):
    """It pools the tokens by attention to one learned query, the probe."""

    key: Layer
    value: Layer
    out: Layer
    up: Layer
    down: Layer


class Layers(NamedTuple):
    embedding: Linear
    positions: Matrix
    blocks: list[EncoderBlock[Linear]]
    probe: Matrix
    head: Head[Linear]
    head_norm: tuple[Vector, Vector]
    """The gain and shift of the only layer norm that `graphs` does not fold away."""


def read_layers(installed: Path) -> Layers:
    graph = onnx.load(installed).graph
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    linears: list[list[Any]] = []
    for node in graph.node:
        constants = [stored[name] for name in node.input if name in stored]
        match node.op_type, [each.ndim for each in constants]:
            case "MatMul" | "DynamicQuantizeMatMul", _:
                linears.append(constants)
            case "Add", [1]:
                linears[-1] += constants
            case "Add", [2]:
                (positions,) = constants
            case "MultiHeadAttention", [3]:
                probe = constants[0][0]
            case "LayerNormalization", _:
                gain, shift = constants
    embedding, *rest = (Exact(*each) if len(each) == 2 else Rounded(*each) for each in linears)
    size, last = len(EncoderBlock._fields), len(rest) - len(Head._fields)
    blocks = [EncoderBlock(*rest[at : at + size]) for at in range(0, last, size)]
    return Layers(embedding, positions, blocks, probe, Head(*rest[last:]), (gain, shift))
