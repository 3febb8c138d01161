"""German pronoun and coreference resolution with Markov Logic Networks.

>>> import mlncoref
>>> result = mlncoref.load().resolve("Der Lotse ging an Bord. Er grüßte.")

The names in `__all__` are the public interface. Everything else can change.
"""

import importlib
from typing import TYPE_CHECKING, Any

from mlncoref.errors import (
    FormulaError,
    InputError,
    MlncorefError,
    MlncorefWarning,
    ModelError,
    OutputError,
    PipelineError,
    UsageError,
)
from mlncoref.results import (
    Candidate,
    Chain,
    Decision,
    Entity,
    Mention,
    Reason,
    Rejection,
    Result,
    Speech,
)
from mlncoref.version import __version__

if TYPE_CHECKING:
    from mlncoref.api.corpus import Corpus
    from mlncoref.api.evaluate import Evaluation, evaluate
    from mlncoref.api.pipeline import load_pipeline
    from mlncoref.api.resolver import Resolver, load
    from mlncoref.api.stream import Stream
    from mlncoref.api.train import Training, train
    from mlncoref.api.weights import Weights, load_weights
    from mlncoref.formulas.own.code import predicate
    from mlncoref.render.text import resolved_text

__all__ = [
    "Candidate",
    "Chain",
    "Corpus",
    "Decision",
    "Entity",
    "Evaluation",
    "FormulaError",
    "InputError",
    "Mention",
    "MlncorefError",
    "MlncorefWarning",
    "ModelError",
    "OutputError",
    "PipelineError",
    "Reason",
    "Rejection",
    "Resolver",
    "Result",
    "Speech",
    "Stream",
    "Training",
    "UsageError",
    "Weights",
    "__version__",
    "evaluate",
    "load",
    "load_pipeline",
    "load_weights",
    "predicate",
    "resolved_text",
    "train",
]

_LAZY = {
    "api.corpus": ("Corpus",),
    "api.evaluate": ("Evaluation", "evaluate"),
    "api.pipeline": ("load_pipeline",),
    "api.resolver": ("Resolver", "load"),
    "api.stream": ("Stream",),
    "api.train": ("Training", "train"),
    "api.weights": ("Weights", "load_weights"),
    "formulas.own.code": ("predicate",),
    "render.text": ("resolved_text",),
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(importlib.import_module(f"mlncoref.{module}"), name)
    raise AttributeError(f"module 'mlncoref' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
