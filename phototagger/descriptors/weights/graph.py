"""Writing an ONNX graph, node by node."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import NodeProto, TensorProto, helper, numpy_helper

FUSED = "com.microsoft"
"""The domain of ONNX Runtime's own operators."""

Shape = Sequence[int] | None


class Graph:
    """A graph under construction. Its values are known by name, as strings."""

    def __init__(self, name: str, opset: int = 18) -> None:
        self.name, self._opset = name, opset
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: ArrayLike, **attributes: Any) -> str:
        """Append a node and return its output. Inputs other than names become constants."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: ArrayLike) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def serialise(
        self,
        inputs: Mapping[str, Shape],
        output: str,
        shape: Shape = None,
        input_type: int = TensorProto.FLOAT,
    ) -> bytes:
        """Return the finished model. A shape of None allows any."""
        graph = helper.make_graph(
            self._nodes,
            self.name,
            [helper.make_tensor_value_info(name, input_type, of) for name, of in inputs.items()],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, shape)],
        )
        versions = [helper.make_opsetid("", self._opset), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        while self._constants:  # Each step above would copy them all.
            model.graph.initializer.append(self._constants.pop(0))
        serialised: bytes = model.SerializeToString()
        return serialised
