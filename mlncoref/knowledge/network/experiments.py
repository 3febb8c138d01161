"""The paper's experiments: every variant is trained and counted here, and reported elsewhere."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from mlncoref import progress
from mlncoref.document import Document
from mlncoref.errors import InputError
from mlncoref.files import write_text
from mlncoref.knowledge.network import baselines, linguistic, names, scoring, training
from mlncoref.knowledge.network.english import parser_for
from mlncoref.knowledge.network.resolver import Network
from mlncoref.knowledge.network.settings import Settings
from mlncoref.knowledge.network.training import Prepared
from mlncoref.knowledge.network.vectors import Vectors
from mlncoref.knowledge.preferences import mining
from mlncoref.knowledge.triplets.store import Store
from mlncoref.parsing.cache import annotated
from mlncoref.version import __version__

MIN_COUNT = 1  # the paper's 10 suits Wikipedia; these corpora are some thousand times smaller

Figures = dict[str, Any]


class Corpus(NamedTuple):
    name: str
    train: list[Document]
    dev: list[Document]
    test: list[Document]
    ablated: bool  # otherwise it serves the cross-domain table alone
    seeds: int  # of the complete model, where it is ablated


def variants(settings: Settings, sources: Sequence[str], corpus: Corpus) -> dict[str, Settings]:
    found = {names.COMPLETE: settings, names.NO_KNOWLEDGE: replace(settings, knowledge=False)}
    if corpus.ablated:
        found[names.NO_ATTENTION] = replace(settings, attention=False)
        found |= {f"- {source}": replace(settings, without=(source,)) for source in sources}
        for more in range(1, corpus.seeds):
            found[f"{names.AGAIN} {settings.seed + more}"] = replace(
                settings, seed=settings.seed + more
            )
        found[names.GOLD] = replace(settings, gold_mentions=True)
    return found


def baseline_counts(test: Sequence[Prepared], language: str, store: Store) -> dict[str, Any]:
    recency = [baselines.recency(each.document, each.items) for each in test]
    rules = [baselines.rules(each.document, each.items, language, store) for each in test]
    return {names.RECENCY: _counts(recency, 0), names.RULES: _counts(rules, 0)}


def _counts(scored: Sequence[scoring.Scored], threshold: float) -> Any:
    return scoring.count(scored, threshold).astype(int).tolist()


def evaluation(network: Network, documents: Sequence[Document], threshold: float) -> Figures:
    """The counts of the baselines and of a trained network."""
    vectors, store, settings = network.vectors, network.store, network.settings
    test = training.prepare(documents, vectors, store, settings)
    if not test:
        raise InputError(
            "These documents have no pronoun with a noun in its own or the two sentences before. "
            "Check the corpus and the split."
        )
    scored = training.predict(network.layers, training.batched(test, vectors, settings))
    return baseline_counts(test, settings.language, store) | {"network": _counts(scored, threshold)}


def run(corpora: Sequence[Corpus], store: Store, settings: Settings, journal: Path) -> Figures:
    """Counts by document for each corpus trained on, each variant and each corpus tested on.

    Preferences are mined from the training texts, unless the store has a source of that name.
    Each finished run is kept in the folder `journal`, so that an interrupted call can go on.
    """
    vectors = Vectors(parser_for(settings.language, settings.parser), settings.encoder)
    mined = mining.SOURCE not in store.sources()
    if mined:
        texts = annotated([d for corpus in corpora for d in corpus.train], vectors.parser)
        store.add(mining.preferences(mining.count_edges(texts), min_count=MIN_COUNT))
    tests = {c.name: training.prepare(c.test, vectors, store, settings) for c in corpora}
    if empty := [name for name, test in tests.items() if not test]:
        raise InputError(f"{empty[0]}: its test split has no pronoun to resolve. Leave it out.")
    content = [[(d.text, d.chains) for d in split] for c in corpora for split in c[1:4]]
    inputs = _digest((__version__, list(tests), content, list(store)))
    experiments = _Experiments(vectors, store, settings, tests, journal, inputs)
    return {
        "settings": asdict(settings),
        "sources": store.sources(),
        "mined": mined,
        "corpora": {corpus.name: experiments.on(corpus) for corpus in corpora},
    }


class _Experiments(NamedTuple):
    vectors: Vectors
    store: Store
    base: Settings
    tests: dict[str, list[Prepared]]
    journal: Path
    inputs: str  # a digest of all but the settings

    def on(self, corpus: Corpus) -> Figures:
        vectors, store, base = self.vectors, self.store, self.base
        splits = *training.split_off_dev(corpus.train, corpus.dev), corpus.test
        train, dev = (training.prepare(split, vectors, store, base) for split in splits[:2])
        test = self.tests[corpus.name]
        figures: Figures = {
            "documents": [len(split) for split in splits],
            "items": [sum(len(each.items) for each in part) for part in (train, dev, test)],
            "ablated": corpus.ablated,
            "baselines": baseline_counts(test, base.language, store),
            "runs": {},
        }
        sources = list(dict.fromkeys([*store.sources(), linguistic.SOURCE]))
        for name, settings in variants(base, sources, corpus).items():
            progress.say(f"{corpus.name}: {name}")
            if settings.gold_mentions:  # the last variant, so nothing needs all spans any more
                train, dev, test = (training.prepare(s, vectors, store, settings) for s in splits)
                figures["gold_baselines"] = baseline_counts(test, base.language, store)
            others = self.tests if name in (names.COMPLETE, names.NO_KNOWLEDGE) else {}
            path = self.journal / f"{_digest((self.inputs, corpus.name, settings))}.json"
            try:
                found = json.loads(path.read_bytes())
            except (OSError, ValueError):
                found = self._run(train, dev, {**others, corpus.name: test}, corpus.name, settings)
                write_text(path, json.dumps(found))
            figures["runs"][name] = found
        return figures

    def _run(
        self,
        train: Sequence[Prepared],
        dev: Sequence[Prepared],
        tests: Mapping[str, Sequence[Prepared]],
        own: str,
        settings: Settings,
    ) -> Figures:
        started = time.process_time()
        layers, threshold = training.train(train, dev, self.vectors, settings)
        seconds = round(time.process_time() - started)
        scored = {
            name: training.predict(layers, training.batched(test, self.vectors, settings))
            for name, test in tests.items()
        }
        curve = (scoring.count(scored[own], each) for each in scoring.THRESHOLDS)
        return {
            "threshold": threshold,
            "seconds": seconds,
            "counts": {name: _counts(each, threshold) for name, each in scored.items()},
            "curve": [counts.sum((0, 1)).astype(int).tolist() for counts in curve],
        }


def _digest(content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:24]
