"""The paper's experiments: every variant is trained and counted here, and reported elsewhere."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from mlncoref import progress
from mlncoref.document import Document
from mlncoref.errors import InputError
from mlncoref.knowledge import linguistic, mining
from mlncoref.knowledge.english import parser_for
from mlncoref.knowledge.network import baselines, scoring, training
from mlncoref.knowledge.network.names import (
    AGAIN,
    COMPLETE,
    GOLD,
    NO_ATTENTION,
    NO_KNOWLEDGE,
    RECENCY,
    RULES,
)
from mlncoref.knowledge.network.resolver import Network
from mlncoref.knowledge.network.settings import Settings
from mlncoref.knowledge.network.training import Prepared
from mlncoref.knowledge.network.vectors import Vectors
from mlncoref.knowledge.triplets import Store
from mlncoref.parsing.cache import annotated

MIN_COUNT = 1  # the paper's 10 suits Wikipedia; these corpora are some thousand times smaller
FURTHER_SEEDS = 2

Figures = dict[str, Any]


class Corpus(NamedTuple):
    name: str
    train: list[Document]
    dev: list[Document]
    test: list[Document]
    ablated: bool  # otherwise it serves the cross-domain table alone


def variants(settings: Settings, sources: Sequence[str], ablated: bool) -> dict[str, Settings]:
    found = {COMPLETE: settings, NO_KNOWLEDGE: replace(settings, knowledge=False)}
    if ablated:
        found[NO_ATTENTION] = replace(settings, attention=False)
        found |= {f"- {source}": replace(settings, without=(source,)) for source in sources}
        for more in range(1, FURTHER_SEEDS + 1):
            found[f"{AGAIN} {settings.seed + more}"] = replace(settings, seed=settings.seed + more)
        found[GOLD] = replace(settings, gold_mentions=True)
    return found


def baseline_counts(test: Sequence[Prepared], language: str, store: Store) -> dict[str, Any]:
    return {
        RECENCY: _counts([baselines.recency(each.document, each.items) for each in test], 0),
        RULES: _counts([baselines.rules(e.document, e.items, language, store) for e in test], 0),
    }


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


def run(corpora: Sequence[Corpus], store: Store, settings: Settings) -> Figures:
    """Counts by document for each corpus trained on, each variant and each corpus tested on.

    Preferences are mined from the training texts, unless the store has a source of that name.
    """
    vectors = Vectors(parser_for(settings.language, settings.parser), settings.encoder)
    mined = mining.SOURCE not in store.sources()
    if mined:
        texts = annotated([d for corpus in corpora for d in corpus.train], vectors.parser)
        store.add(mining.preferences(mining.count_edges(texts), min_count=MIN_COUNT))
    tests = {c.name: training.prepare(c.test, vectors, store, settings) for c in corpora}
    if empty := [name for name, test in tests.items() if not test]:
        raise InputError(f"{empty[0]}: its test split has no pronoun to resolve. Leave it out.")
    return {
        "settings": asdict(settings),
        "sources": store.sources(),
        "mined": mined,
        "corpora": {c.name: _corpus(c, tests, vectors, store, settings) for c in corpora},
    }


def _corpus(
    corpus: Corpus,
    tests: Mapping[str, Sequence[Prepared]],
    vectors: Vectors,
    store: Store,
    base: Settings,
) -> Figures:
    splits = *training.split_off_dev(corpus.train, corpus.dev), corpus.test
    train, dev = (training.prepare(split, vectors, store, base) for split in splits[:2])
    figures: Figures = {
        "documents": [len(split) for split in splits],
        "items": [sum(len(e.items) for e in part) for part in (train, dev, tests[corpus.name])],
        "ablated": corpus.ablated,
        "baselines": baseline_counts(tests[corpus.name], base.language, store),
        "runs": {},
    }
    sources = list(dict.fromkeys([*store.sources(), linguistic.SOURCE]))
    for name, settings in variants(base, sources, corpus.ablated).items():
        progress.say(f"{corpus.name}: {name}")
        targets = tests if name in (COMPLETE, NO_KNOWLEDGE) else {corpus.name: tests[corpus.name]}
        if settings.gold_mentions:  # the last variant, so nothing needs all spans any more
            train, dev, test = (training.prepare(s, vectors, store, settings) for s in splits)
            targets = {corpus.name: test}
            figures["gold_baselines"] = baseline_counts(test, base.language, store)
        started = time.process_time()
        layers, threshold = training.train(train, dev, vectors, settings)
        seconds = round(time.process_time() - started)
        scored = {
            target: training.predict(layers, training.batched(test, vectors, settings))
            for target, test in targets.items()
        }
        counts = {target: _counts(each, threshold) for target, each in scored.items()}
        figures["runs"][name] = {"threshold": threshold, "seconds": seconds, "counts": counts}
        if name == COMPLETE:
            curve = (scoring.count(scored[corpus.name], t) for t in scoring.THRESHOLDS)
            figures["curve"] = [each.sum((0, 1)).astype(int).tolist() for each in curve]
    return figures
