"""A trained network: it resolves a parsed text, and scores candidates for the MLN."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mlncoref.document import Document, Span, Token
from mlncoref.errors import ModelError, UsageError
from mlncoref.knowledge.network import batches, items, storage
from mlncoref.knowledge.network.english import parser_for
from mlncoref.knowledge.network.items import Item
from mlncoref.knowledge.network.scoring import Array, shares
from mlncoref.knowledge.network.settings import require_extra
from mlncoref.knowledge.network.vectors import Matrix, Vectors
from mlncoref.knowledge.triplets.store import Store, Triplet

if TYPE_CHECKING:
    from mlncoref.knowledge.network.layers import Layers

Attended = list[tuple[Triplet, float]]
"""Triplets with their attention, the highest first."""

_AT_ONCE = 64  # pronouns whose sentences are encoded together


class Choice(NamedTuple):
    """A selected candidate, and what the network attended to on its side and the pronoun's."""

    span: Span
    probability: float
    attended: Attended
    pronoun_attended: Attended


class Answer(NamedTuple):
    pronoun: int
    type: str
    choices: list[Choice]  # likeliest first


class Scored(NamedTuple):
    probability: float
    note: str = ""


class _Judged(NamedTuple):
    item: Item
    scores: Array
    batch: batches.Batch
    pairs: batches.Indices
    attention: list[Array]  # for the candidates and for the pronoun; empty without attention

    def attended(self, candidate: int, side: int) -> Attended:
        if not self.attention:
            return []
        slots = self.batch.slots[self.pairs[candidate, 1 + side]]
        weights = zip(slots, self.attention[side][candidate], strict=True)
        found = [(self.batch.triplets[slot], float(w)) for slot, w in weights if slot >= 0]
        return sorted(found, key=lambda row: -row[1])


class Network:
    """It pickles as its content. PyTorch, the parser and the encoder load when first needed."""

    def __init__(self, content: storage.Content, name: str = "the network") -> None:
        self.content, self.name = content, name
        self.settings, self.threshold = content.settings, content.threshold
        self._added: list[Triplet] = []
        self._recent: dict[tuple[str, ...], Matrix] = {}

    @classmethod
    def load(cls, folder: Path, language: str = "") -> "Network":
        network = cls(storage.load(folder), str(folder))
        if language and language != network.settings.language:
            raise UsageError(
                f"{folder}: this network reads {network.settings.language}, not {language}. "
                "Train one on a corpus in that language."
            )
        require_extra()
        return network

    def save(self, folder: Path) -> None:
        storage.save(self.content, Path(folder))

    def __getstate__(self) -> dict[str, Any]:
        lazy = ("layers", "vectors", "store")
        return {name: v for name, v in vars(self).items() if name not in lazy} | {"_recent": {}}

    def add(self, triplets: Iterable[Triplet]) -> None:
        """Further knowledge, which is looked up before the network's own and is not saved."""
        self._added += triplets
        vars(self).pop("store", None)

    @property
    def fingerprint(self) -> str:
        settings, threshold, weights, triplets = self.content
        return hashlib.sha256(weights + repr((settings, threshold, triplets)).encode()).hexdigest()

    @cached_property
    def store(self) -> Store:
        return Store([*self._added, *self.content.triplets])

    @cached_property
    def vectors(self) -> Vectors:
        settings = self.settings
        return Vectors(parser_for(settings.language, settings.parser), settings.encoder)

    @cached_property
    def layers(self) -> "Layers":
        import torch
        from safetensors import SafetensorError
        from safetensors.torch import load

        from mlncoref.knowledge.network.layers import Layers

        word_size = self.vectors.sentences([["."]], cached=False)[0].shape[1]
        try:
            with torch.random.fork_rng():
                layers = Layers(word_size, len(self.vectors.tail("-")), self.settings)
            layers.load_state_dict(load(self.content.weights))
        except (SafetensorError, RuntimeError, ValueError) as error:
            raise ModelError(
                f"{self.name}: {storage.WEIGHTS} is damaged, or does not fit the settings. "
                f"{storage.RESTORE}"
            ) from error
        return layers.eval()

    def resolve(self, document: Document, threshold: float | None = None) -> Iterator[Answer]:
        """The answer for each pronoun of a document that `vectors.parser` has parsed."""
        least = self.threshold if threshold is None else threshold
        found = items.unlabelled(document, self.settings)
        for first in range(0, len(found), _AT_ONCE):
            some = found[first : first + _AT_ONCE]
            for judged in self._judge(document.tokens, document.sentences, some):
                item, share = judged.item, shares(judged.scores)
                best = [i for i in np.argsort(-share, kind="stable").tolist() if share[i] > least]
                choices = [
                    Choice(
                        item.candidates[i],
                        float(share[i]),
                        *(judged.attended(i, s) for s in (0, 1)),
                    )
                    for i in best
                ]
                yield Answer(item.pronoun, item.type, choices)

    def scores(
        self,
        tokens: Sequence[Token],
        sentences: Sequence[range],
        pronoun: int,
        candidates: Sequence[Span],
    ) -> list[Scored]:
        """Each candidate's share among these and "none", with the triplet most attended to.

        It is 0 outside the network's window, and for a pronoun of a type that it has not learned.
        """
        kind = items.pronoun_type(tokens[pronoun], self.settings.language)
        own = bisect_right(sentences, pronoun, key=lambda sentence: sentence.start) - 1
        item = Item(pronoun, kind, own, ())
        seen = {
            span: self._as_in_training(tokens, span)
            for span in candidates
            for n in batches.window(item)
            if span.start in sentences[n] and span.end <= sentences[n].stop
        }
        spans = tuple(dict.fromkeys(seen.values()))
        if not kind or not spans:
            return [Scored(0.0)] * len(candidates)
        (judged,) = self._judge(tokens, sentences, [item._replace(candidates=spans)])
        odds = np.exp(judged.scores - np.logaddexp.reduce(judged.scores, initial=0.0))
        found = {
            span: Scored(float(odds[i]), "".join(str(t) for t, _ in judged.attended(i, 0)[:1]))
            for i, span in enumerate(spans)
        }
        return [found[seen[span]] if span in seen else Scored(0.0) for span in candidates]

    def _as_in_training(self, tokens: Sequence[Token], span: Span) -> Span:
        if span.head < 0:
            span = items.with_head(tokens, span.start, span.end)
        width = self.settings.max_width
        if self.settings.gold_mentions or span.end - span.start <= width:
            return span
        return Span(max(span.start, span.head + 1 - width), span.head + 1, span.head)

    def _judge(
        self, tokens: Sequence[Token], sentences: Sequence[range], found: Sequence[Item]
    ) -> Iterator[_Judged]:
        layers, language = self.layers, self.settings.language
        needed = {n for item in found for n in batches.window(item)}
        texts = {n: tuple(tokens[i].text for i in sentences[n]) for n in sorted(needed)}
        known = dict(self._recent)  # the next pronoun mostly needs the same sentences
        if new := [text for text in dict.fromkeys(texts.values()) if text not in known]:
            known.update(zip(new, self.vectors.sentences(new, cached=False), strict=True))
        self._recent = {text: known[text] for text in texts.values()}
        words = {n: known[text] for n, text in texts.items()}
        for passage in batches.passages(tokens, sentences, found, words, self.store, language):
            batch = batches.batch(passage, self.vectors, self.settings)
            scores, *attention = layers.judge(batch)
            for i, item in enumerate(passage.items):
                own = batch.pairs[:, 0] == i
                weights = [side[own] for side in attention]
                yield _Judged(item, scores[own], batch, batch.pairs[own], weights)
