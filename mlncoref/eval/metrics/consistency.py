"""Chains that contradict themselves, such as {Hillary Clinton, Clinton, er}."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from mlncoref.document import Document, Span
from mlncoref.eval.matching.markables import markables
from mlncoref.eval.metrics.decisions import Gold

_PRONOUNS = ("personal", "possessive")


class Consistency(NamedTuple):
    chains: int  # with a third-person pronoun
    inconsistent: int


class Checker:
    """Knows the genders and numbers that each pronoun and name of a document can have."""

    def __init__(self, document: Document) -> None:
        self._head = Gold(document).head
        self._markables = {
            self._head(Span(m.start, m.end)): m
            for m in sorted(markables(document), key=lambda m: bool(m.parts))
        }

    def count(self, chains: Iterable[Iterable[Span]]) -> Consistency:
        """A chain is inconsistent if a pronoun cannot agree with another in it, or a full name.

        Common nouns are left out, since *der Konzern* and *die Firma* can be one entity. So are
        names of one word, whose gender is a guess, and a phrase that starts a coordination.
        """
        total = inconsistent = 0
        for chain in chains:
            members = [m for span in chain if (m := self._markables.get(self._head(span)))]
            pronouns = {m.readings for m in members if m.kind in _PRONOUNS}
            names = {m.readings for m in members if m.kind == "name" and len(m.names) > 1}
            pairs = [*combinations(pronouns, 2), *((a, b) for a in pronouns for b in names)]
            total += bool(pronouns)
            inconsistent += any(not a.agrees(b) for a, b in pairs)
        return Consistency(total, inconsistent)
