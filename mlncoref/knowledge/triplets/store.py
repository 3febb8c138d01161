"""Triplets, and the store that merges them from named sources."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_ARTICLES = ("the ", "a ", "an ", "der ", "die ", "das ", "den ", "dem ", "des ", "ein ", "eine ")


class Triplet(NamedTuple):
    head: str
    relation: str
    tail: str
    source: str = ""

    def __str__(self) -> str:
        return f"({self.head}, {self.relation}, {self.tail})"


def key(phrase: str) -> str:
    """What is compared: the words without case and without a leading article."""
    if not phrase.isascii():
        phrase = unicodedata.normalize("NFC", phrase)
    phrase = phrase.casefold()
    if phrase.isalnum():
        return phrase
    phrase = " ".join(phrase.replace("_", " ").replace("-", " ").split())
    return phrase.partition(" ")[2] if phrase.startswith(_ARTICLES) else phrase


class Store:
    """Triplets by their head, in the order in which they were added."""

    def __init__(self, triplets: Iterable[Triplet] = ()) -> None:
        self._by_head: dict[str, list[Triplet]] = {}
        self._count = 0
        self.add(triplets)

    def add(self, triplets: Iterable[Triplet]) -> None:
        by_head = self._by_head
        for triplet in triplets:
            by_head.setdefault(key(triplet[0]), []).append(triplet)
            self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Triplet]:
        for triplets in self._by_head.values():
            yield from triplets

    def under(self, name: str) -> list[Triplet]:
        """The triplets with this head, from every source."""
        return self._by_head.get(key(name), [])

    def about(self, *names: str) -> list[Triplet]:
        """The triplets whose head is one of the names, such as a phrase and its lemma.

        What several sources say is given once, with the first of them.
        """
        found: dict[tuple[str, str], Triplet] = {}
        for name in dict.fromkeys(map(key, names)):
            for triplet in self._by_head.get(name, ()):
                found.setdefault((triplet.relation, triplet.tail), triplet)
        return list(found.values())

    def sources(self) -> dict[str, int]:
        """How many triplets each source gave."""
        return dict(Counter(triplet.source for triplet in self))
