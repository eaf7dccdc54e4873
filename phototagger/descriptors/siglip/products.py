"""A linear layer, and the nodes that compute it."""

from typing import NamedTuple

import numpy as np

from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.descriptors.weights.graph import FUSED, Graph

_GELU_DEPTH = 0.2  # GELU never falls below −0.17.


class Exact(NamedTuple):
    """x ↦ x · weight + bias."""

    weight: Matrix
    bias: Vector

    def write(self, graph: Graph, values: str, after_gelu: bool = False) -> str:
        return graph.add("Add", graph.add("MatMul", values, self.weight), self.bias)

    def exact(self) -> "Exact":
        return self


class Rounded(NamedTuple):
    """The same in eight bits, with a scale for each output."""

    weight: Ints
    scales: Vector
    bias: Vector

    def write(self, graph: Graph, values: str, after_gelu: bool = False) -> str:
        operator, constants = "DynamicQuantizeMatMul", (self.weight, self.scales)
        if not after_gelu:
            return graph.add(operator, values, *constants, "", self.bias, domain=FUSED)
        # Scale each token on its own: GELU's output cannot be rotated, and a few tokens spike.
        ranges = graph.add("Add", graph.add("ReduceMax", values, [-1]), np.float32(_GELU_DEPTH))
        product = graph.add(operator, graph.add("Div", values, ranges), *constants, domain=FUSED)
        return graph.add("Add", graph.add("Mul", product, ranges), self.bias)

    def exact(self) -> Exact:
        return Exact((self.weight * self.scales).astype(np.float32, copy=False), self.bias)


Linear = Exact | Rounded
