"""BERT's safetensors as an ONNX graph with 8-bit weights, built without PyTorch.

Inputs: `pieces`, the word pieces of a window; `firsts`, the first piece of each word of interest;
and `pooling`, which says for each piece to which of those words it belongs.
Outputs: `attention` (heads of all layers × word × word) and `states` (layer × word × width).
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from mlncoref.context.shape import HEADS, LAYERS, STATE_LAYERS, WIDTH

CONTRIB = "com.microsoft"
_LARGEST = 63  # of a weight: with 127, sums overflow on processors without VNNI
_WEIGHTS = "weights.bin"


class Builder:
    """Collects the nodes of a graph over the weights that `tensor` reads."""

    def __init__(
        self, tensor: Callable[[str], NDArray[Any]], folder: Path, quantise: bool = True
    ) -> None:
        self.tensor, self._file, self._quantise = tensor, folder / _WEIGHTS, quantise
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, array: NDArray[Any]) -> str:
        """Large arrays go straight to a file, so that they are never all in memory."""
        tensor = numpy_helper.from_array(np.ascontiguousarray(array), f"c{len(self.constants)}")
        if array.nbytes > 4096:
            with self._file.open("ab") as stream:
                stream.write(bytes(-stream.tell() % 4096))
                place = {"location": _WEIGHTS, "offset": stream.tell(), "length": array.nbytes}
                stream.write(tensor.raw_data)
            tensor = TensorProto(name=tensor.name, data_type=tensor.data_type, dims=tensor.dims)
            tensor.data_location = TensorProto.EXTERNAL
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return str(tensor.name)

    def op(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def numbers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def product(self, x: str, name: str, factor: float = 1.0, *bias: str) -> str:
        weight = self.tensor(f"{name}.weight").T * np.float32(factor)
        if not self._quantise:
            product = self.op("MatMul", x, self.constant(weight))
            return self.op("Add", product, *bias) if bias else product
        scale = np.abs(weight).max(0) / _LARGEST
        small = self.constant(np.rint(weight / scale).astype(np.int8))
        return self.op(
            "DynamicQuantizeMatMul", x, small, self.constant(scale), "", *bias, domain=CONTRIB
        )

    def dense(self, x: str, name: str, factor: float = 1.0) -> str:
        bias = self.constant(self.tensor(f"{name}.bias") * np.float32(factor))
        return self.product(x, name, factor, bias)

    def normalised(self, x: str, name: str) -> str:
        gain, bias = (
            self.constant(self.tensor(f"{name}.LayerNorm.{p}")) for p in ("weight", "bias")
        )
        return self.op("LayerNormalization", x, gain, bias, axis=-1, epsilon=1e-12)

    def embedded(self) -> str:
        words = self.tensor("embeddings.word_embeddings.weight").astype(np.float16)
        places = self.tensor("embeddings.position_embeddings.weight")
        places = places + self.tensor("embeddings.token_type_embeddings.weight")[0]
        x = self.op("Cast", self.op("Gather", self.constant(words), "pieces"), to=TensorProto.FLOAT)
        used = self.op("Slice", self.constant(places), self.numbers(0), self.op("Shape", "pieces"))
        return self.normalised(self.op("Add", x, used), "embeddings")

    def by_head(self, x: str, order: list[int]) -> str:
        split = self.op("Reshape", x, self.numbers(-1, HEADS, WIDTH // HEADS))
        return self.op("Transpose", split, perm=order)

    def attention(self, asking: str, x: str, name: str) -> str:
        query = self.dense(asking, f"{name}.attention.self.query", 1 / math.sqrt(WIDTH // HEADS))
        key = self.dense(x, f"{name}.attention.self.key")
        scores = self.op("MatMul", self.by_head(query, [1, 0, 2]), self.by_head(key, [1, 2, 0]))
        return self.op("Softmax", scores, axis=-1)

    def rest_of_layer(self, x: str, attention: str, name: str) -> str:
        values = self.by_head(self.dense(x, f"{name}.attention.self.value"), [1, 0, 2])
        mixed = self.op("Transpose", self.op("MatMul", attention, values), perm=[1, 0, 2])
        mixed = self.op("Reshape", mixed, self.numbers(-1, WIDTH))
        mixed = self.dense(mixed, f"{name}.attention.output.dense")
        x = self.normalised(self.op("Add", x, mixed), f"{name}.attention.output")
        wide = self.op("Gelu", self.dense(x, f"{name}.intermediate.dense"), domain=CONTRIB)
        narrow = self.dense(wide, f"{name}.output.dense")
        return self.normalised(self.op("Add", x, narrow), f"{name}.output")

    def save(
        self, target: Path, inputs: Mapping[str, tuple[int, Sequence[str]]], outputs: Sequence[str]
    ) -> None:
        value = helper.make_tensor_value_info
        given = [value(name, *form) for name, form in inputs.items()]
        wanted = [value(name, TensorProto.FLOAT, None) for name in outputs]
        model = helper.make_model(
            helper.make_graph(self.nodes, "encoder", given, wanted, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)],
            ir_version=8,
        )
        target.write_bytes(model.SerializeToString())


def read_tensor(weights: Path, name: str) -> NDArray[Any]:
    with safe_open(weights, "np") as file:  # opened anew, so that no pages stay mapped
        found: NDArray[Any] = file.get_tensor(f"bert.{name}")
    return found


def build(weights: Path, target: Path, *, quantise: bool = True) -> None:
    """Write the graph to `target`, and its weights beside it."""
    graph = Builder(partial(read_tensor, weights), target.parent, quantise)
    x = graph.embedded()
    attended, states = [], []
    for layer in range(1, LAYERS + 1):
        name = f"encoder.layer.{layer - 1}"
        if layer < LAYERS:
            attention = graph.attention(x, x, name)
            rows = graph.op("Gather", attention, "firsts", axis=1)
            x = graph.rest_of_layer(x, attention, name)
        else:
            rows = graph.attention(graph.op("Gather", x, "firsts"), x, name)
        attended.append(graph.op("MatMul", rows, "pooling"))
        if layer in STATE_LAYERS:
            states.append(graph.op("Unsqueeze", graph.op("Gather", x, "firsts"), graph.numbers(0)))
    graph.op("Concat", *attended, axis=0, output="attention")
    graph.op("Concat", *states, axis=0, output="states")
    inputs = {
        "pieces": (TensorProto.INT64, ["pieces"]),
        "firsts": (TensorProto.INT64, ["words"]),
        "pooling": (TensorProto.FLOAT, ["pieces", "words"]),
    }
    graph.save(target, inputs, ["attention", "states"])
