"""Preparing a corpus, and training on it."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import save

from mlncoref import progress
from mlncoref.document import Document
from mlncoref.errors import ModelError
from mlncoref.knowledge.network import batches, items, scoring
from mlncoref.knowledge.network.batches import Batch, Passage
from mlncoref.knowledge.network.layers import Layers, marginal_loss
from mlncoref.knowledge.network.settings import Settings
from mlncoref.knowledge.network.vectors import Vectors
from mlncoref.knowledge.triplets.store import Store
from mlncoref.parsing.cache import annotated

_RATE = 0.002
_KEPT = 0.3  # of the wrong candidates, in each step
_MAX_NORM = 5.0
_FEW_STEPS, _MOST_PASSES = 100, 4  # in a small corpus, an epoch is several passes


class Prepared(NamedTuple):
    """A parsed document with its labelled pronouns."""

    document: Document
    passages: Sequence[Passage]

    @property
    def items(self) -> list[items.Item]:
        return [item for passage in self.passages for item in passage.items]


class Trained(NamedTuple):
    layers: Layers
    threshold: float

    @property
    def weights(self) -> bytes:
        return save(self.layers.state_dict())


def prepare(
    documents: Sequence[Document], vectors: Vectors, store: Store, settings: Settings
) -> list[Prepared]:
    """Parse, encode and look up. Documents without an item are left out."""
    prepared = []
    for document in progress.track(annotated(documents, vectors.parser), "Encoding"):
        if found := items.labelled(document, settings):
            needed = sorted({n for item in found for n in batches.window(item)})
            sentences = document.words
            rows = vectors.sentences([sentences[n] for n in needed], cached=True)
            words = dict(zip(needed, rows, strict=True))
            parts = batches.passages(
                document.tokens, document.sentences, found, words, store, settings.language
            )
            prepared.append(Prepared(document, list(parts)))
    return prepared


def batched(corpus: Sequence[Prepared], vectors: Vectors, settings: Settings) -> list[list[Batch]]:
    """The batches of each document."""
    return [[batches.batch(p, vectors, settings) for p in each.passages] for each in corpus]


def predict(layers: Layers, documents: Sequence[Sequence[Batch]]) -> list[scoring.Scored]:
    def scored(batch: Batch) -> scoring.Scored:
        scores = layers.judge(batch)[0]
        return [
            (item, scores[batch.pairs[:, 0] == i]) for i, item in enumerate(batch.passage.items)
        ]

    return [[row for batch in document for row in scored(batch)] for document in documents]


def split_off_dev(
    training: list[Document], dev: list[Document]
) -> tuple[list[Document], list[Document]]:
    """A corpus without a dev split, such as i2b2, gives every tenth training document for one."""
    if dev or len(training) < 2:
        return training, dev or training
    return [d for n, d in enumerate(training) if n % 10], training[::10]


def train(
    training: Sequence[Prepared], dev: Sequence[Prepared], vectors: Vectors, settings: Settings
) -> Trained:
    """Keep the epoch and the threshold that do best on `dev`."""
    if not any(item.reachable for each in training for item in each.items) or not dev:
        raise ModelError(
            "The train or dev split has no pronoun with a noun in its own or the two sentences "
            "before. Check the corpus and --language."
        )
    steps = [b for each in batched(training, vectors, settings) for b in each if len(b.pairs)]
    steps *= min(-(-_FEW_STEPS // len(steps)), _MOST_PASSES)
    held_out = batched(dev, vectors, settings)
    chance = np.random.default_rng(settings.seed)
    with torch.random.fork_rng():
        torch.manual_seed(settings.seed)
        layers = Layers(steps[0].passage.words[0].shape[1], len(vectors.tail("-")), settings)
        optimiser = torch.optim.Adam(layers.parameters(), _RATE, fused=True)
        decay = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, settings.epochs * len(steps))
        best, kept = -1.0, Trained(layers, 0.0)
        for epoch in range(1, settings.epochs + 1):
            layers.train()
            for n in progress.track(chance.permutation(len(steps)), "Training", unit="step"):
                pairs = steps[n].pairs
                pairs = pairs[(pairs[:, 4] > 0) | (chance.random(len(pairs)) < _KEPT)]
                if len(pairs):
                    optimiser.zero_grad()
                    torch.autograd.backward(marginal_loss(layers(steps[n], pairs)[0], pairs))
                    torch.nn.utils.clip_grad_norm_(layers.parameters(), _MAX_NORM)
                    optimiser.step()
                    decay.step()
            f1, threshold = scoring.best_threshold(predict(layers, held_out))
            progress.say(f"Epoch {epoch} of {settings.epochs}: dev F1 {100 * f1:.1f}")
            if f1 > best:
                best, kept = f1, Trained(copy.deepcopy(layers), threshold)
    return kept
