"""dlib's face network as an ONNX graph, which runs many times faster than dlib does.

It is a ResNet of 29 convolutions. dlib's file lists the layers from the input on, each as its name,
a tensor and some integers. Only the official file comes here, so layers are found by their names.
"""

import io
import math
import re
from typing import Any, NamedTuple

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from phototagger.core.arrays import Matrix, Vector
from phototagger.core.records.found_faces import CHIP_SIDE

_MEAN_COLOUR = 122.782, 117.001, 104.298


class _Convolution(NamedTuple):
    kernel: Matrix
    bias: Vector
    stride: int
    padding: int

    def side_after(self, side: int) -> int:
        return int(side + 2 * self.padding - self.kernel.shape[-1]) // self.stride + 1


def resnet_graph(weights: bytes) -> bytes:
    """Return the graph from RGB chips, as bytes of shape (faces, side, side, 3), to vectors."""
    graph, (stem, *rest) = _ResNetGraph(), _convolutions(weights)
    colours = graph.add("Cast", "input", to=TensorProto.FLOAT)
    planes = graph.add("Transpose", colours, perm=[0, 3, 1, 2])
    centred = graph.add("Sub", planes, np.array(_MEAN_COLOUR, np.float32).reshape(3, 1, 1))
    stream = graph.add("Relu", graph.convolve(centred, stem._replace(kernel=stem.kernel / 256)))
    stream = graph.add("MaxPool", stream, kernel_shape=[3, 3], strides=[2, 2])
    side = (stem.side_after(CHIP_SIDE) - 1) // 2
    for first, second in zip(rest[::2], rest[1::2], strict=True):
        branch = graph.convolve(graph.add("Relu", graph.convolve(stream, first)), second)
        if first.stride == 2:  # The two paths then differ in shape, and dlib pads with zeros.
            stream = graph.add("AveragePool", stream, kernel_shape=[2, 2], strides=[2, 2])
            stream = graph.pad(stream, channels=first.kernel.shape[0] - first.kernel.shape[1])
            branch = graph.pad(branch, side=side // 2 - first.side_after(side))
            side //= 2
        stream = graph.add("Relu", graph.add("Add", branch, stream))
    pooled = graph.add("Flatten", graph.add("GlobalAveragePool", stream))
    (last,) = _layers(weights, b"fc_2")
    outputs, inputs = _integer(last), _integer(last)
    return graph.serialise(graph.add("MatMul", pooled, _tensor(last).reshape(inputs, outputs)))


def _convolutions(weights: bytes) -> list[_Convolution]:
    """Return them with the scale and shift that follows each folded in."""
    found = []
    for layer, affine in zip(_layers(weights, b"con_4"), _layers(weights, b"affine_"), strict=True):
        values = _tensor(layer)
        filters, rows, columns, stride, _, padding = (_integer(layer) for _ in range(6))
        scale, shift = _tensor(affine).reshape(2, filters)
        kernel = values[:-filters].reshape(filters, -1, rows, columns) * scale[:, None, None, None]
        found.append(_Convolution(kernel, values[-filters:] * scale + shift, stride, padding))
    return found


def _layers(weights: bytes, name: bytes) -> list[io.BytesIO]:
    """Return a stream that stands after each layer's name."""
    streams = []
    for match in re.finditer(re.escape(bytes([1, len(name)]) + name), weights):
        streams.append(io.BytesIO(weights))
        streams[-1].seek(match.end())
    return streams


def _integer(stream: io.BytesIO) -> int:
    return int.from_bytes(stream.read(stream.read(1)[0]), "little")


def _tensor(stream: io.BytesIO) -> Vector:
    _version, *shape = (_integer(stream) for _ in range(5))
    return np.frombuffer(stream.read(4 * math.prod(shape)), "<f4")


class _ResNetGraph:
    """A graph under construction. Its values are known by name, as strings."""

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, value: str, *others: Any, **attributes: Any) -> str:
        inputs = [value, *(it if isinstance(it, str) else self._constant(it) for it in others)]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def convolve(self, value: str, layer: _Convolution) -> str:
        strides, pads = [layer.stride] * 2, [layer.padding] * 4
        return self.add("Conv", value, layer.kernel, layer.bias, strides=strides, pads=pads)

    def pad(self, value: str, channels: int = 0, side: int = 0) -> str:
        ends = np.array([0, 0, 0, 0, 0, channels, side, side], np.int64)
        return self.add("Pad", value, ends) if ends.any() else value

    def serialise(self, output: str) -> bytes:
        shape: list[str | int] = ["faces", CHIP_SIDE, CHIP_SIDE, 3]
        chips = helper.make_tensor_value_info("input", TensorProto.UINT8, shape)
        vectors = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "faces", [chips], [vectors], self._constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        return bytes(model.SerializeToString())

    def _constant(self, array: Matrix) -> str:
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return self._constants[-1].name
