"""`mlncoref tune`: an adapter from one part of the documents, and weights from the rest."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from mlncoref.api.corpus import Corpus
from mlncoref.api.train import Training, train
from mlncoref.document import Document
from mlncoref.errors import UsageError
from mlncoref.formulas.instances import sources_of
from mlncoref.models.store import load_model, save_model
from mlncoref.parsing.annotation import parsed
from mlncoref.parsing.parser import Parser
from mlncoref.training.encoder import tune as tuning
from mlncoref.training.encoder.examples import is_tuned_on
from mlncoref.tuning.adapter import Adapter, mark

SHARED = 7
_ENOUGH = 90_000  # tokens of one corpus for the formulas' weights


@dataclass(frozen=True)
class Rest(Corpus):
    """The documents of a corpus that an encoder was not tuned on, as far as they are needed."""

    seen: frozenset[str] = frozenset()

    def documents(self, split: str | None = None) -> list[Document]:
        rest = sorted((d for d in super().documents(split) if mark(d) not in self.seen), key=mark)
        before = accumulate((len(document.tokens) for document in rest), initial=0)
        return [document for document, size in zip(rest, before, strict=False) if size < _ENOUGH]


def tune(
    corpora: Sequence[tuple[Corpus, float]],
    *,
    start: str,
    epochs: float,
    shared: int | None = None,
    encoder: str | None = None,
    temperature: float = 1.0,
) -> Training:
    """Tune on that share of each corpus, going on from the adapter of `start` if it has one."""
    tuning.require_torch()
    model = load_model(start)
    if "context" in sources_of(model.network.formulas.predicates):
        raise UsageError(f"{start} uses the frozen encoder. Start --from de or --from de-fast.")
    earlier = Adapter(model.adapter) if model.adapter else None
    parser = Parser(model.settings.get("pipeline"))
    parts, records, splits = [], [], []
    for corpus, share in corpora:
        splits.append(
            corpus.split or ("all" if corpus.entry.evaluation_split == "all" else "train")
        )
        own = [each for each in corpus.documents(splits[-1]) if is_tuned_on(each, share)]
        if len(own) == len(corpus.documents(splits[-1])) and len(corpora) == 1:
            raise UsageError(
                f"{corpus.name}: no document is left for the formulas' weights, which are learned "
                "on those that the encoder is not tuned on. Lower --share, or add documents."
            )
        parts.append(parsed(own, "spacy", parser))
        tokens = sum(len(each.tokens) for each in own)
        records.append({"name": corpus.entry.name, "documents": len(own), "tokens": tokens})
    shared = shared or (earlier.shared if earlier else SHARED)
    adapter = tuning.tune(parts, epochs, shared, earlier, encoder)
    record = {"corpora": [each for each in records if each["tokens"]], "epochs": epochs}
    settings = {**model.settings, "tuning": [*model.settings.get("tuning", ()), record]}
    rests = [
        Rest(c.name, c.path, adapter.seen, split=split, unannotated=c.unannotated, weight=c.weight)
        for (c, _), split in zip(corpora, splits, strict=True)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "tuned")
        save_model(replace(model, adapter=adapter.data, settings=settings), folder)
        return train(
            rests, formulas="tuned", start=folder, encoder=encoder, temperature=temperature
        )
