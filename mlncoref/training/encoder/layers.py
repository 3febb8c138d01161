"""The tuned layers in PyTorch. They compute what `tuning.graph` does, with gradients."""

import math
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from mlncoref.context.encoder import open_graph
from mlncoref.context.graph import read_tensor
from mlncoref.context.shape import HEADS, WIDTH
from mlncoref.tuning import graph, scorer
from mlncoref.tuning.adapter import DEPTH, MATRICES

RANK = 32
_DROPOUT = 0.1

Product = Callable[[Tensor], Tensor]


class _Frozen(torch.autograd.Function):
    """A product with a fixed matrix, and backwards with its transpose."""

    @staticmethod
    def forward(context: Any, x: Tensor, forwards: Product, backwards: Product) -> Tensor:
        context.backwards = backwards
        return forwards(x)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Any:
        return context.backwards(gradient), None, None


def _product(matrix: Tensor) -> Product:
    """On a CPU in integers, which is over twice as fast and rounds as resolving will."""
    if matrix.device.type != "cpu":
        return partial(functional.linear, weight=matrix)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "product.onnx")
        graph.build_product(matrix.numpy(), path)
        session = open_graph(path, torch.get_num_threads())
    return lambda x: torch.from_numpy(session.run(None, {"x": x.detach().numpy()})[0])


class Layers:
    """The layers above the shared ones. `learned` has the adapter's weights and the scorer's."""

    def __init__(self, weights: Path, shared: int, device: torch.device) -> None:
        def read(name: str) -> Tensor:
            return torch.tensor(read_tensor(weights, name), device=device)

        self.names = [f"encoder.layer.{layer}" for layer in range(shared, DEPTH)]
        self._matrices: dict[str, tuple[Product, Product, Tensor]] = {}
        self._norms: dict[str, list[Tensor]] = {}
        self.learned: dict[str, Tensor] = {}
        for layer in self.names:
            for name in (f"{layer}.{matrix}" for matrix in MATRICES):
                matrix = read(f"{name}.weight")
                self._matrices[name] = _product(matrix), _product(matrix.T), read(f"{name}.bias")
                outputs, inputs = matrix.shape
                self.learned[f"{name}.down"] = torch.randn(RANK, inputs) / math.sqrt(inputs)
                self.learned[f"{name}.up"] = torch.zeros(outputs, RANK)
            for name in (f"{layer}.attention.output", f"{layer}.output"):
                self._norms[name] = [read(f"{name}.LayerNorm.{p}") for p in ("weight", "bias")]
        for name, shape in scorer.shapes(HEADS * len(self.names)).items():
            self.learned[name] = torch.randn(shape) * (len(shape) - 1) / math.sqrt(2 * shape[0])
        self.learned = {n: each.to(device).requires_grad_() for n, each in self.learned.items()}

    def _linear(self, x: Tensor, name: str) -> Tensor:
        forwards, backwards, bias = self._matrices[name]
        fixed: Tensor = _Frozen.apply(x, forwards, backwards)  # type: ignore[no-untyped-call]
        narrow = x @ self.learned[f"{name}.down"].T
        return torch.addmm(fixed + bias, narrow, self.learned[f"{name}.up"].T)

    def _added(self, x: Tensor, inner: Tensor, name: str, noisy: bool) -> Tensor:
        change = functional.dropout(self._linear(inner, f"{name}.dense"), _DROPOUT, noisy)
        gain, bias = self._norms[name]
        return functional.layer_norm(x + change, (WIDTH,), gain, bias, 1e-12)

    def __call__(self, shared: Tensor, rows: Tensor, noisy: bool) -> tuple[Tensor, Tensor]:
        """The states of the rows, and the attention among them."""
        is_other = torch.ones(len(shared), dtype=torch.bool, device=shared.device)
        is_other[rows] = False
        x, others, attended = shared[rows], shared[is_other], []

        def by_head(name: str, *parts: Tensor) -> Tensor:
            whole = torch.cat([self._linear(part, name) for part in parts if len(part)])
            return whole.view(-1, HEADS, WIDTH // HEADS).transpose(0, 1)

        for layer in self.names:
            query = by_head(f"{layer}.attention.self.query", x) / math.sqrt(WIDTH // HEADS)
            key = by_head(f"{layer}.attention.self.key", x, others)
            attention = (query @ key.transpose(1, 2)).softmax(-1)
            attended.append(attention[:, :, : len(x)])
            mixed = attention @ by_head(f"{layer}.attention.self.value", x, others)
            mixed = mixed.transpose(0, 1).reshape(-1, WIDTH)
            x = self._added(x, mixed, f"{layer}.attention.output", noisy)
            wide = functional.gelu(self._linear(x, f"{layer}.intermediate.dense"))
            x = self._added(x, wide, f"{layer}.output", noisy)
        return x, torch.cat(attended)
