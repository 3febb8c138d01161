"""Deciding which mention of a response is which mention of the key."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from mlncoref.document import Document, Kind, Span
from mlncoref.eval.matching import words
from mlncoref.eval.matching.assignment import best_pairs
from mlncoref.mentions import heads
from mlncoref.mentions.tags import NOUN_TAGS

Match = Literal["head", "partial", "exact"]


@dataclass(frozen=True, slots=True)
class Settings:
    """How mentions are compared, and which of them count."""

    match: Match = "head"
    singletons: bool = False
    skip: frozenset[Kind] = frozenset()


@dataclass(frozen=True, slots=True)
class Markable:
    """A mention as the metrics see it."""

    words: tuple[int, ...]
    head: int
    pos: str  # "NOUN" for every nominal mention
    lemma: str  # of a pronoun; otherwise empty
    kind: Kind

    @property
    def is_nominal(self) -> bool:
        return self.pos == "NOUN"

    @property
    def order(self) -> tuple[int, int]:
        """As in the ARCS scorer: earlier first; of two that start together, the shorter."""
        return self.words[0], self.words[-1]


Entities = list[list[Markable]]


@dataclass(frozen=True, slots=True)
class Aligned:
    """Two sets of chains in which a matched response mention has become the key's mention."""

    key: Entities
    response: Entities
    found: Entities  # the response's mentions with their own extents


def gives_heads(document: Document) -> bool:
    """Whether the file names the head of every mention. Mentions of one word do not show it."""
    spans = [span for chain in document.chains or () for span in chain]
    shows = "conllu" in document.source or any(span.end > span.start + 1 for span in spans)
    return shows and all(span.head >= 0 for span in spans)


class Reader:
    """Turns spans into markables, by the annotation of the key alone."""

    def __init__(self, key: Document, match: Match) -> None:
        self.key, self.match = key, match
        self.trusts_heads = gives_heads(key)
        self.find_head = heads.by_parse if heads.is_parsed(key) else heads.by_words
        self.known = {
            (span.start, span.end): span.head for chain in key.chains or () for span in chain
        }

    def markable(self, span: Span, gaps: Iterable[int] = ()) -> Markable:
        inside = tuple(sorted(set(range(span.start, span.end)).difference(gaps)))
        head = -1
        if self.trusts_heads:
            head = span.head if span.head >= 0 else self.known.get((span.start, span.end), -1)
        if head < 0:
            head = self.find_head(self.key, inside)
        pos, lemma = words.pronoun(self.key, head)
        kind = words.kind(pos, lemma)
        is_phrase = len(inside) > 1 and (
            self.match == "exact" or not (lemma or pos.startswith("V"))
        )
        if is_phrase or pos in NOUN_TAGS:
            return Markable(inside, head, "NOUN", "", "name" if kind == "name" else "noun")
        return Markable(inside, head, pos, lemma, kind)

    def entities(self, document: Document) -> Entities:
        """The document's chains. A mention that stands in several stays in the first."""
        gaps = cast(Mapping[tuple[int, int], Iterable[int]], document.source.get("gaps", {}))
        seen: set[tuple[int, ...]] = set()
        chains: Entities = []
        for chain in document.chains or ():
            chains.append([])
            for span in chain:
                markable = self.markable(span, gaps.get((span.start, span.end), ()))
                if markable.words not in seen:
                    seen.add(markable.words)
                    chains[-1].append(markable)
        return chains


def align(key: Document, response: Document, settings: Settings) -> Aligned:
    """Match the mentions one to one, within what the key's corpus annotates."""
    reader = Reader(key, settings.match)
    wanted = reader.entities(key)
    given = _annotated(key, wanted, reader.entities(response))
    wanted, given = _counted(wanted, settings), _counted(given, settings)
    twins = _pair(_flat(wanted), _flat(given), settings.match)
    renamed = [[twins.get(markable, markable) for markable in chain] for chain in given]
    return Aligned(wanted, _counted(renamed, settings), given)


def _flat(chains: Entities) -> list[Markable]:
    return sorted((markable for chain in chains for markable in chain), key=lambda m: m.order)


def _counted(chains: Entities, settings: Settings) -> Entities:
    kept = ([m for m in chain if m.kind not in settings.skip] for chain in chains)
    shortest = 1 if settings.singletons else 2
    return [sorted(chain, key=lambda m: m.order) for chain in kept if len(chain) >= shortest]


def _annotated(key: Document, wanted: Entities, given: Entities) -> Entities:
    """The response without the mentions that the corpus says nothing about.

    A noun is never taken out of a chain that stays: a pronoun linked to it is wrongly linked.
    """
    coverage = key.coverage
    labelled = {markable.head for chain in wanted for markable in chain}

    def is_judged(markable: Markable) -> bool:
        if markable.head in labelled:
            return True
        return markable.kind in coverage.complete and markable.head not in key.unlabelled

    if coverage.people_only:
        given = [chain for chain in given if any(m.head in labelled for m in chain)]
    return [
        [markable for markable in chain if markable.is_nominal or is_judged(markable)]
        for chain in given
        if any(map(is_judged, chain))
    ]


def _pair(
    wanted: Sequence[Markable], given: Sequence[Markable], match: Match
) -> dict[Markable, Markable]:
    """Equal mentions first; of the rest, the pairs that cover most of the key's mentions."""
    by_words = {markable.words: markable for markable in wanted}
    twins = {
        markable: twin
        for markable in given
        if (twin := by_words.get(markable.words))
        and (match != "head" or twin.head == markable.head)
    }
    if match == "exact":
        return twins
    taken = set(twins.values())
    by_head = defaultdict(list)
    for markable in wanted:
        if markable not in taken:
            by_head[markable.head if match == "head" else _own_head(markable)].append(markable)
    fits: dict[tuple[Markable, Markable], float] = {}
    for markable in given:
        if markable in twins:
            continue
        inside = set(markable.words)
        for head in [markable.head] if match == "head" else markable.words:
            for rival in by_head.get(head, ()):
                if match == "head" or inside.issubset(rival.words):
                    shared = len(inside.intersection(rival.words))
                    fits[rival, markable] = max(shared / len(rival.words), 1e-6)
    return twins | {markable: rival for rival, markable in best_pairs(fits)}


def _own_head(markable: Markable) -> int:
    """The head, or the last word of a part of a name whose head lies outside it."""
    return markable.head if markable.head in markable.words else markable.words[-1]
