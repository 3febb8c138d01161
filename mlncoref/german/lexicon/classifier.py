"""A softmax classifier over hashed features, and its file."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlncoref.errors import ModelError
from mlncoref.files import atomic_file

VERSION = 1


@dataclass(frozen=True, slots=True, eq=False)
class Classifier:
    """One row of 8-bit weights for each known feature; `keys` is sorted."""

    labels: tuple[str, ...]
    keys: NDArray[np.uint32]
    weights: NDArray[np.int8]
    scale: float

    def probabilities(self, features: Sequence[int]) -> tuple[float, ...]:
        """One for each label. Unknown features count for nothing."""
        wanted = np.array(features, dtype=np.uint32)
        rows = self.keys.searchsorted(wanted)
        known = self.keys.take(rows, mode="clip") == wanted
        scores = self.weights.take(rows[known], axis=0).sum(axis=0).tolist()
        top = max(scores)
        odds = [math.exp((score - top) * self.scale) for score in scores]
        total = sum(odds)
        return tuple([value / total for value in odds])

    def save(self, path: Path) -> None:
        header = {"labels": self.labels, "scale": self.scale}
        write_arrays(path, header, {"keys": self.keys, "weights": self.weights})

    @classmethod
    def load(cls, path: Path) -> "Classifier":
        header, arrays = read_arrays(path)
        return cls(tuple(header["labels"]), arrays["keys"], arrays["weights"], header["scale"])


def write_arrays(path: Path, header: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> None:
    """Store arrays as safetensors, with a versioned header."""
    from safetensors.numpy import save

    metadata = {"mlncoref": json.dumps({"version": VERSION, **header})}
    with atomic_file(path) as stream:
        stream.write(save({k: np.ascontiguousarray(v) for k, v in arrays.items()}, metadata))


def read_arrays(path: Path) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The header and the arrays that `write_arrays` stored."""
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, "numpy") as file:
            header: dict[str, Any] = json.loads(file.metadata()["mlncoref"])
            names = file.keys()
            arrays = {name: file.get_tensor(name) for name in names}
        newer = header["version"] > VERSION
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path}: missing or damaged ({error}). Reinstall mlncoref.") from error
    if newer:
        raise ModelError(f"{path}: written by a newer mlncoref. Upgrade mlncoref.")
    return header, arrays
