"""The result of tuning: a low-rank difference from the encoder, and the scorer's weights."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from mlncoref.document import Document
from mlncoref.errors import ModelError

FORMAT = 1
DEPTH = 11  # layers that are read, of twelve
MATRICES = (
    *("attention.self.query", "attention.self.key", "attention.self.value"),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)

Weights = Mapping[str, NDArray[np.float32]]


@dataclass(frozen=True)
class Adapter:
    """A safetensors file. `NAME.up @ NAME.down` is added to the encoder's matrix of that name."""

    data: bytes

    @classmethod
    def of(cls, weights: Weights, shared: int, seen: Iterable[str]) -> "Adapter":
        """`shared` layers stay as they are. `seen` are the marks of the documents tuned on."""
        record = json.dumps({"format": FORMAT, "shared": shared, "seen": sorted(seen)})
        tensors = {name: np.ascontiguousarray(each, np.float16) for name, each in weights.items()}
        return cls(save({**tensors, "record": np.frombuffer(record.encode(), np.uint8)}))

    def _contents(self) -> tuple[Weights, int, frozenset[str]]:
        try:
            tensors = load(self.data)
            record = json.loads(tensors.pop("record").tobytes())
            if record["format"] > FORMAT:
                raise ModelError("The model's tuned encoder is too new. Upgrade mlncoref.")
            weights = {name: each.astype(np.float32) for name, each in tensors.items()}
            return weights, record["shared"], frozenset(record["seen"])
        except (SafetensorError, KeyError, ValueError) as error:
            raise ModelError(
                "The model's encoder.safetensors is damaged. Copy the model again, or tune it anew."
            ) from error

    @property
    def weights(self) -> Weights:
        return self._contents()[0]

    @property
    def scorer(self) -> Weights:
        return {name: each for name, each in self.weights.items() if "." not in name}

    @property
    def shared(self) -> int:
        """How many layers read every word piece. Those above are tuned, and read mentions only."""
        return self._contents()[1]

    @cached_property
    def seen(self) -> frozenset[str]:
        return self._contents()[2]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]


def mark(document: Document) -> str:
    """Stands for a document's words, whatever its key."""
    words = "".join(token.text for token in document.tokens)
    return hashlib.sha256(words.encode("utf-8", "replace")).hexdigest()[:10]
