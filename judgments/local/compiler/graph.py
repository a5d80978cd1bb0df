"""Assembles an ONNX graph from a checkpoint's weights, in eight bits where they are large."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from scipy.linalg import hadamard

Array = NDArray[Any]
# The name of a value in the graph, or a constant to add to it.
Operand = str | Array

MICROSOFT = "com.microsoft"
# Weights keep to seven bits, because AVX2 adds two products in sixteen and would overflow.
WEIGHT_RANGE = 63
TABLE_RANGE = 127


class Graph:
    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Array]) -> None:
        self.config = config
        self.heads: int = config["num_attention_heads"]
        self.head_size: int = config["hidden_size"] // self.heads
        self._weights = weights
        # Wider models have worse outliers, and can better afford a larger rotation.
        size = 128 if config["hidden_size"] > 512 else 32
        self._rotation: Array = (hadamard(size) / np.sqrt(size)).astype(np.float32)
        self._levelled: dict[str, tuple[str, str]] = {}
        self._graph = helper.make_graph([], "model", [], [])

    def weight(self, name: str) -> Array:
        return self._weights[name].astype(np.float32)

    def input(self, name: str, *axes: str) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, TensorProto.INT64, axes))
        return name

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        inputs = [each if isinstance(each, str) else self._constant(each) for each in operands]
        output = f"{kind}_{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def look_up(self, name: str, ids: str) -> str:
        table, scales = quantise(self.weight(f"{name}.weight"), TABLE_RANGE)
        rows = self.op("Cast", self.op("Gather", table, ids), to=TensorProto.FLOAT)
        return self.op("Mul", rows, self.op("Gather", scales, ids))

    def linear(self, name: str, values: str) -> str:
        """In integers, which is twice as fast. Rotating both sides alike keeps their product."""
        weight = self.weight(f"{name}.weight")
        rotated = weight.reshape(-1, len(self._rotation)) @ self._rotation
        integers, scales = quantise(rotated.reshape(weight.shape), WEIGHT_RANGE)
        if values not in self._levelled:
            self._levelled[values] = self._level(values, width=weight.shape[1])
        levelled, peaks = self._levelled[values]
        product = self.op(
            "DynamicQuantizeMatMul", levelled, integers.T, scales.ravel(), domain=MICROSOFT
        )
        return self.op("Add", self.op("Mul", product, peaks), self.weight(f"{name}.bias"))

    def normalise(self, name: str, values: Operand) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        epsilon = self.config["layer_norm_eps"]
        return self.op("LayerNormalization", values, scale, bias, epsilon=epsilon)

    def split_heads(self, values: str) -> str:
        """(tokens, hidden) becomes (heads, tokens, head size)."""
        split = self.op("Reshape", values, np.array([0, self.heads, self.head_size], np.int64))
        return self.op("Transpose", split, perm=[1, 0, 2])

    def dot(self, left: str, right: str) -> str:
        """For each head, every row of `left` times every row of `right`."""
        return self.op("MatMul", left, self.op("Transpose", right, perm=[0, 2, 1]))

    def attend(self, scores: str, values: str, *, terms: int = 1) -> str:
        """Mixes `values` by `scores`, which are a sum of `terms` products, and joins the heads."""
        scale = np.array((terms * self.head_size) ** -0.5, np.float32)
        mixed = self.op("MatMul", self.op("Softmax", self.op("Mul", scores, scale)), values)
        by_token = self.op("Transpose", mixed, perm=[1, 0, 2])
        return self.op("Reshape", by_token, np.array([0, -1], np.int64))

    def finish_layer(self, layer: str, hidden: str, attended: str) -> str:
        """What follows attention, which is the same in BERT and DeBERTa."""
        hidden = self._add_back(f"{layer}.attention.output", attended, hidden)
        widened = self.op("Gelu", self.linear(f"{layer}.intermediate.dense", hidden))
        return self._add_back(f"{layer}.output", widened, hidden)

    def first_row(self, values: str) -> str:
        return self.op("Gather", values, np.array([0], np.int64))

    def save(self, output: str, path: Path) -> None:
        self._graph.output.append(helper.make_tensor_value_info(output, TensorProto.FLOAT, None))
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(MICROSOFT, 1)]
        model = helper.make_model(self._graph, opset_imports=opsets, ir_version=10)
        # ONNX Runtime maps a separate file into memory, so unused words cost nothing.
        onnx.save(model, path, save_as_external_data=True, location="weights.bin")

    def _level(self, values: str, *, width: int) -> tuple[str, str]:
        """A few huge channels and tokens would use up all eight bits, which ruins DeBERTa.

        A rotation spreads each channel over its neighbours, then each token is scaled by its peak.
        """
        runs = self.op("Reshape", values, np.array([-1, len(self._rotation)], np.int64))
        rotated = self.op("MatMul", runs, self._rotation)
        rows = self.op("Reshape", rotated, np.array([-1, width], np.int64))
        peaks = self.op("ReduceMax", self.op("Abs", rows), np.array([1], np.int64))
        return self.op("Div", rows, peaks), peaks

    def _add_back(self, name: str, values: str, residual: str) -> str:
        total = self.op("Add", self.linear(f"{name}.dense", values), residual)
        return self.normalise(f"{name}.LayerNorm", total)

    def _constant(self, array: Array) -> str:
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name


def quantise(values: Array, limit: int) -> tuple[Array, Array]:
    """Gives integers up to `limit` in size, and for each row the scale that restores it."""
    scales = np.abs(values).max(axis=-1, keepdims=True).clip(min=1e-12) / limit
    return np.rint(values / scales).astype(np.int8), scales
