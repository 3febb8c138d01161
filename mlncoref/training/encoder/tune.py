"""From parsed corpora to an adapter."""

import importlib.util
from collections.abc import Sequence

from mlncoref import progress
from mlncoref.document import Document
from mlncoref.errors import UsageError
from mlncoref.training.encoder.examples import UNKNOWN, examples, shared_states
from mlncoref.tuning.adapter import Adapter, mark
from mlncoref.tuning.encoder import TunedEncoder


def require_torch() -> None:
    if not importlib.util.find_spec("torch"):
        raise UsageError("Tuning needs PyTorch. In a clone, run: pip install -e '.[tune]'")


def tune(
    corpora: Sequence[Sequence[Document]],
    epochs: float,
    shared: int,
    start: Adapter | None = None,
    source: str | None = None,
) -> Adapter:
    """Tune the layers above `shared`, from `start` if there is one, on all these documents."""
    from mlncoref.training.encoder.learning import Tuner

    encoder = TunedEncoder(source, shared)
    documents = [own for corpus in corpora for own in examples(corpus, encoder)]
    windows = [example for own in documents for example in own]
    if not any((example.chains != UNKNOWN).any() for example in windows):
        raise UsageError("There is no labelled mention to tune on. Give more documents.")
    for example in progress.track(windows, "Reading with the shared layers", unit="window"):
        shared_states(example.window, encoder)
    tuner = Tuner(encoder, source, start.weights if start else None)
    tuner.learn(documents, epochs)
    seen = {mark(document) for corpus in corpora for document in corpus}
    return Adapter.of(tuner.weights, shared, seen | (start.seen if start else set()))
