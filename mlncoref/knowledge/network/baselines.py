"""Recency and rules. Both choose among the candidates that are noun phrases."""

from collections.abc import Callable, Sequence

import numpy as np

from mlncoref.document import Document, Span
from mlncoref.knowledge.network import linguistic
from mlncoref.knowledge.network.batches import pronoun_span, window
from mlncoref.knowledge.network.items import POSSESSIVE, Item
from mlncoref.knowledge.network.scoring import Scored
from mlncoref.knowledge.preferences.arguments import lemma
from mlncoref.knowledge.triplets.store import Store

_SUBJECTS = {"nsubj", "nsubjpass", "sb"}
_FITTING = {
    "male": {"male", "neutral"},
    "female": {"female", "neutral"},
    "inanimate": {"inanimate"},
}

Choice = Callable[[Item, list[Span]], list[Span]]


def _scored(document: Document, items: Sequence[Item], choose: Choice) -> Scored:
    """`choose` gets the noun phrases before the pronoun, nearest first."""
    scored = []
    for item in items:
        parsed = {
            span[:2]: span
            for n in window(item)
            for span in linguistic.noun_phrases(document.tokens, document.sentences[n])
        }
        phrases = (span if span.head >= 0 else parsed.get(span[:2]) for span in item.candidates)
        before = [span for span in phrases if span and span.end <= item.pronoun]
        before.sort(key=lambda span: (-span.end, span.start))
        chosen = {span[:2] for span in choose(item, before)}
        scored.append((item, np.array([float(span[:2] in chosen) for span in item.candidates])))
    return scored


def recency(document: Document, items: Sequence[Item]) -> Scored:
    """The nearest noun phrase."""
    return _scored(document, items, lambda _, before: before[:1])


def rules(document: Document, items: Sequence[Item], language: str, store: Store) -> Scored:
    """The nearest subject that agrees, or else any phrase that does; and those with its head."""
    tokens = document.tokens

    def agrees(pronoun: dict[str, str], span: Span) -> bool:
        own = {t.relation: t.tail for t in linguistic.features(tokens, span, language, store)}
        if "possessor" in pronoun:
            feminine = own.get("gender") == "f" or own.get(linguistic.PLURALITY) == "plural"
            return feminine == (pronoun["possessor"] == "plural")
        return all(
            own[relation] in _FITTING.get(value, {value})
            for relation, value in pronoun.items()
            if relation in own
        )

    def choose(item: Item, before: list[Span]) -> list[Span]:
        said = linguistic.features(tokens, pronoun_span(item), language, store)
        pronoun = {triplet.relation: triplet.tail for triplet in said}
        fitting = [span for span in before if agrees(pronoun, span)]
        if not fitting:
            return []
        start = document.sentences[item.sentence].start if item.type == POSSESSIVE else 0
        subjects = [s for s in fitting if tokens[s.head].dep in _SUBJECTS and s.start >= start]
        head = lemma(tokens[(subjects or fitting)[0].head])
        return [span for span in fitting if lemma(tokens[span.head]) == head]

    return _scored(document, items, choose)
