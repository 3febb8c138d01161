"""The encoder with an adapter merged in, as an ONNX graph.

The shared layers read every word piece. In the tuned layers only the `rows` go on: the first piece
of each word that may be a mention, and the two marks around the window. They attend to all pieces,
which keep their last shared state.

Inputs: `pieces` and `rows`. Outputs: `shared` (piece × width) and, with an adapter, `states`
(row × width) and `attention` (heads of the tuned layers × row × row).
"""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from mlncoref.context.graph import CONTRIB, Builder, read_tensor
from mlncoref.context.shape import HEADS, WIDTH
from mlncoref.tuning.adapter import DEPTH, Weights

_GELU_FLOOR = 0.2  # a little more than the size of its minimum


class _Builder(Builder):
    """Rounds each piece on its own scale.

    On one scale for the window, a few huge values leave the others some five bits. That costs
    accuracy, and lets the last digit of a sum, in which processors differ, change a decision.
    """

    def levelled(self, x: str, floor: float = 0.0) -> tuple[str, str]:
        """The rows divided by their largest values, and those. No value is below -`floor`."""
        size = self.op("ReduceMax", x if floor else self.op("Abs", x), axes=[-1])
        size = self.op("Max", size, self.constant(np.array(floor or 1e-20, np.float32)))
        return self.op("Mul", x, self.op("Reciprocal", size)), size

    def linear(self, x: tuple[str, str], name: str, factor: float = 1.0) -> str:
        product = self.op("Mul", self.product(x[0], name, factor), x[1])
        bias = self.tensor(f"{name}.bias") * np.float32(factor)
        return self.op("Add", product, self.constant(bias))

    def layer(self, x: str, everything: str, name: str) -> tuple[str, str]:
        """The next state of `x`, and its attention to everything."""
        source = self.levelled(everything)
        asking = source if x == everything else self.levelled(x)
        query = self.linear(asking, f"{name}.attention.self.query", 1 / math.sqrt(WIDTH // HEADS))
        key = self.linear(source, f"{name}.attention.self.key")
        value = self.linear(source, f"{name}.attention.self.value")
        scores = self.op("MatMul", self.by_head(query, [1, 0, 2]), self.by_head(key, [1, 2, 0]))
        attention = self.op("Softmax", scores, axis=-1)
        mixed = self.op("MatMul", attention, self.by_head(value, [1, 0, 2]))
        mixed = self.op(
            "Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), self.numbers(-1, WIDTH)
        )
        mixed = self.linear(self.levelled(mixed), f"{name}.attention.output.dense")
        x = self.normalised(self.op("Add", x, mixed), f"{name}.attention.output")
        wide = self.linear(self.levelled(x), f"{name}.intermediate.dense")
        wide = self.op("Gelu", wide, domain=CONTRIB)
        narrow = self.linear(self.levelled(wide, _GELU_FLOOR), f"{name}.output.dense")
        return self.normalised(self.op("Add", x, narrow), f"{name}.output"), attention


def build(weights: Path, target: Path, shared: int, adapter: Weights | None = None) -> None:
    """Write the graph to `target`, and its weights beside it."""

    def tensor(name: str) -> NDArray[Any]:
        found, matrix = read_tensor(weights, name), name.removesuffix(".weight")
        if adapter and f"{matrix}.up" in adapter:
            # In double precision, so that every processor rounds to the same integers.
            change = adapter[f"{matrix}.up"].astype(float) @ adapter[f"{matrix}.down"].astype(float)
            found = (found + change).astype(np.float32)
        return found

    graph = _Builder(tensor, target.parent)
    x = graph.embedded()
    for layer in range(shared):
        x, _ = graph.layer(x, x, f"encoder.layer.{layer}")
    graph.op("Identity", x, output="shared")
    outputs = ["shared"]
    if adapter:
        rows, places = (
            graph.op("Gather", x, "rows"),
            graph.op("Unsqueeze", "rows", graph.numbers(1)),
        )
        attended = []
        for layer in range(shared, DEPTH):
            rows, attention = graph.layer(
                rows, graph.op("ScatterND", x, places, rows), f"encoder.layer.{layer}"
            )
            attended.append(graph.op("Gather", attention, "rows", axis=2))
        graph.op("Identity", rows, output="states")
        graph.op("Concat", *attended, axis=0, output="attention")
        outputs += ["states", "attention"]
    graph.save(target, {name: (TensorProto.INT64, [name]) for name in ("pieces", "rows")}, outputs)


def build_product(matrix: NDArray[np.float32], target: Path) -> None:
    """A graph that multiplies `x` by the transposed matrix, rounding as the encoder does."""
    graph = _Builder(lambda _: matrix, target.parent)
    x, size = graph.levelled("x")
    graph.op("Mul", graph.product(x, ""), size, output="y")
    graph.save(target, {"x": (TensorProto.FLOAT, ["rows", "columns"])}, ["y"])
