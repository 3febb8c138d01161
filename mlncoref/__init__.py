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
    from mlncoref.api.own import predicate
    from mlncoref.api.pipeline import load_pipeline
    from mlncoref.api.resolver import Resolver, load
    from mlncoref.api.stream import Stream
    from mlncoref.api.text import resolved_text
    from mlncoref.api.train import Training, train
    from mlncoref.api.weights import Weights, load_weights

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
    "predicate": "own",
    "Weights": "weights",
    "load_weights": "weights",
    "Corpus": "corpus",
    "Training": "train",
    "train": "train",
    "Evaluation": "evaluate",
    "evaluate": "evaluate",
    "Resolver": "resolver",
    "load": "resolver",
    "Stream": "stream",
    "resolved_text": "text",
    "load_pipeline": "pipeline",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'mlncoref' has no attribute {name!r}")
    return getattr(importlib.import_module(f"mlncoref.api.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
