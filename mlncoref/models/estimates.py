"""What a study keeps beside its weights, so that any sum of them can be given an interval."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse, special
from scipy.sparse.csgraph import connected_components

from mlncoref.errors import ModelError
from mlncoref.mln.language.formula import Key

FORMAT = 1
Column = tuple[str, Key]  # a template's name, and the values of one of its weights
Contrast = Mapping[Column, float]
_CHUNK = 1000  # contrasts that are solved for at once


class Estimate(NamedTuple):
    """A sum of weights, with its 95% interval and a two-sided test against 0."""

    value: float
    error: float  # the larger of the next two
    clustered_error: float | None  # None with one document
    independent_error: float
    low: float
    high: float
    p: float
    identified: bool  # the data say more of it than the prior does


@dataclass(frozen=True)
class Estimates:
    columns: Sequence[Column]
    weights: NDArray[np.float64]
    information: Any  # sparse: the curvature of the log likelihood
    gradients: Any  # sparse: a row for each document
    prior_stdev: float

    @property
    def documents(self) -> int:
        return int(self.gradients.shape[0])

    @cached_property
    def places(self) -> dict[Column, int]:
        return {column: at for at, column in enumerate(self.columns)}

    @cached_property
    def _factors(self) -> list[tuple[NDArray[np.intp], Any]]:
        """The posterior's curvature, factored for each group of weights that meet."""
        count, group = connected_components(self.information, directed=False)
        factors = []
        for members in (np.flatnonzero(group == number) for number in range(count)):
            block = self.information[members][:, members].toarray()
            block[np.diag_indices_from(block)] += self.prior_stdev**-2
            factors.append((members, linalg.cho_factor(block, overwrite_a=True)))
        return factors

    def of(self, contrasts: Sequence[Contrast]) -> list[Estimate]:
        chunks = (contrasts[at : at + _CHUNK] for at in range(0, len(contrasts), _CHUNK))
        return [estimate for chunk in chunks for estimate in self._of(chunk)]

    def _of(self, contrasts: Sequence[Contrast]) -> list[Estimate]:
        """The sandwich of the documents' gradients, plus what only the prior holds in place.

        A value that one document alone has gets a gradient of 0 there, and so a clustered error
        near 0. Hence the error is never less than that of independent instances.
        """
        wanted = np.zeros((len(self.columns), len(contrasts)))
        for at, contrast in enumerate(contrasts):
            wanted[[self.places[column] for column in contrast], at] = list(contrast.values())
        solved = np.zeros_like(wanted)
        for members, factor in self._factors:
            if wanted[members].any():
                solved[members] = linalg.cho_solve(factor, wanted[members], check_finite=False)
        documents = self.documents
        independent = (wanted * solved).sum(0)
        by_prior = (solved**2).sum(0) / self.prior_stdev**2
        clustered = ((self.gradients @ solved) ** 2).sum(0) * documents / max(documents - 1, 1)
        clustered += by_prior
        values, errors = self.weights @ wanted, np.sqrt(np.maximum(clustered, independent))
        freedom = documents - 1 or 1e9
        half = special.stdtrit(freedom, 0.975) * errors
        p = 2 * special.stdtr(freedom, -abs(values) / np.maximum(errors, 1e-300))
        parts = (
            *(values, errors, np.sqrt(clustered) if documents > 1 else np.full(len(p), None)),
            *(np.sqrt(independent), values - half, values + half, p, 2 * by_prior <= independent),
        )
        return [Estimate(*row) for row in zip(*(part.tolist() for part in parts), strict=True)]

    def to_bytes(self) -> bytes:
        record = {"format": FORMAT, "columns": self.columns, "prior_stdev": self.prior_stdev}
        arrays = {"record": np.frombuffer(json.dumps(record).encode(), np.uint8)}
        for name in ("information", "gradients"):
            matrix = getattr(self, name)
            arrays |= {f"{name}_{x}": getattr(matrix, x) for x in ("data", "indices", "indptr")}
        np.savez_compressed(out := io.BytesIO(), weights=self.weights, **arrays)  # type: ignore[arg-type]
        return out.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Estimates":
        try:
            arrays = np.load(io.BytesIO(data))
            record = json.loads(arrays["record"].tobytes())
            if record["format"] > FORMAT:
                raise ModelError("The model's statistics are too new. Upgrade mlncoref.")
            columns = [(name, tuple(key)) for name, key in record["columns"]]
            matrices = []
            for name in ("information", "gradients"):
                parts = tuple(arrays[f"{name}_{x}"] for x in ("data", "indices", "indptr"))
                matrices.append(sparse.csr_array(parts, (len(parts[2]) - 1, len(columns))))
                matrices[-1].check_format()
            return cls(columns, arrays["weights"], matrices[0], matrices[1], record["prior_stdev"])
        except (KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise ModelError(
                "The model's statistics.npz is damaged. Copy the model again, or train it anew."
            ) from error
