"""What a user's triplets say about mentions: the evidence that formulas can name."""

import gc
import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mlncoref.document import Span, Token
from mlncoref.errors import UsageError
from mlncoref.knowledge.preferences.arguments import clause_words, edge_of, edges, is_noun, lemma
from mlncoref.knowledge.triplets.readers import read_triplets
from mlncoref.knowledge.triplets.store import Store, Triplet, key

if TYPE_CHECKING:
    from mlncoref.knowledge.network.resolver import Network

_IS_A = {"isa", "is", "instanceof", "subclassof", "ist", "istein", "isteine", "definedas"}
_SAME = {"synonym", "sameas", "alias", "abkürzung"}
_STEPS = 3  # of is-a that are followed
_MOST_KINDS = 40
_REMEMBERED = 1 << 14
_NEGATION = re.compile(r"Not[A-Z_ ]|not[A-Z_ ]|.*(?:\b|_)(?:[Nn]icht|[Kk]eine?n?)(?:\b|_|[A-Z])")
_ENDING = re.compile(r"(?<=\w{3})(?:e?n|e?t|e[mrs]?|s)$")
_GENDER = {"gender", "genus", "geschlecht", "ag"}
_PROPERTIES = {*_GENDER, "animacy", "belebtheit", "number", "numerus", "plurality"}
# Another noun of the candidate's kind in the pronoun's clause is mostly another entity.
_NO_TIES = _IS_A | _SAME | _PROPERTIES
_SEXES = {
    **dict.fromkeys(("m", "male", "masculine", "maskulin", "männlich"), "m"),
    **dict.fromkeys(("f", "w", "female", "feminine", "feminin", "weiblich"), "f"),
}

Chain = tuple[Triplet, ...]
"""Triplets that lead from one word to another, each starting where the last one ended."""


class Link(NamedTuple):
    """Triplets that tie a noun to a word. `denied`: the last is one like NotCapableOf."""

    triplets: Chain
    denied: bool


def note(triplets: Iterable[Triplet]) -> str:
    """The triplets as `explain` shows them."""
    return " ".join(map(str, triplets))


def names(tokens: Sequence[Token], span: Span) -> tuple[str, ...]:
    """What a mention is looked up by: its words, those up to its head, its head and that lemma."""
    words = [token.text for token in tokens[span.start : span.end]]
    head = span.head if span.start <= span.head < span.end else span.end - 1
    found = [" ".join(words)]
    for start in range(max(span.start, head - 3), head + 1):
        found.append(" ".join(token.text for token in tokens[start : head + 1]))
        found.append(" ".join(map(lemma, tokens[start : head + 1])))
    found += [t.text for t in tokens[head + 1 : span.end] if t.head == head and t.dep == "nk"]
    return tuple(dict.fromkeys(found))


def context(tokens: Sequence[Token], sentence: range, pronoun: int) -> tuple[str, ...]:
    """The pronoun's predicate, and then the other content words of its clause."""
    found = [edge.predicate for edge in edges(tokens, sentence) if edge.argument == pronoun]
    for i in clause_words(tokens, sentence, pronoun):
        found += [lemma(tokens[i]), tokens[i].text]
    return tuple(dict.fromkeys(found))


def predicative(tokens: Sequence[Token], sentence: range, pronoun: int) -> tuple[str, ...]:
    """The noun of "Es ist ein Medikament", unless the clause is negated."""
    edge = edge_of(tokens, sentence, pronoun)
    if edge is None or not is_noun(tokens[edge.at]):
        return ()
    own = (tokens[i] for i in sentence if tokens[i].head in (edge.at, tokens[edge.at].head))
    if any(token.text.lower().startswith(("kein", "nicht")) for token in own):
        return ()
    return (lemma(tokens[edge.at]),)


@lru_cache(_REMEMBERED)
def _stems(phrase: str) -> frozenset[str]:
    """So that "lindert Schmerzen" meets "lindern" and "Schmerz"."""
    words = [word for word in key(phrase).split() if len(word) > 2]
    return frozenset([*words, *(_ENDING.sub("", word) for word in words)])


@lru_cache(1024)
def _plain(relation: str) -> str:
    return "".join(filter(str.isalpha, relation.casefold()))


def _written(kind: tuple[str, Chain]) -> str:
    name, way = kind
    return "" if not way else way[-1].tail if key(way[-1].tail) == name else way[-1].head


@contextmanager
def _without_collector() -> Iterator[None]:
    """Triplets form no cycles, and looking for some would double the time that loading takes."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Knowledge:
    """The triplets of the user's files, and a trained network if one of the paths is its folder."""

    def __init__(self, triplets: Iterable[Triplet] = (), network: "Network | None" = None) -> None:
        self.store = Store(triplets)
        self.network = network
        self._fingerprint = ""
        self._kinds: dict[tuple[str, ...], dict[str, Chain]] = {}
        self._facts: dict[tuple[str, ...], dict[str, Chain]] = {}
        # Where the direction of a triplet does not matter, it is also found by its tail.
        self._by_tail: dict[str, list[Triplet]] = {}
        for triplet in self.store:
            if _plain(triplet.relation) not in _IS_A:
                self._by_tail.setdefault(key(triplet.tail), []).append(triplet)

    @classmethod
    def load(cls, paths: Iterable[str | Path]) -> "Knowledge":
        files = [Path(path) for path in paths]
        folders = [path for path in files if path.is_dir()]
        network = None
        if len(folders) > 1:
            raise UsageError("Only one network folder can serve as knowledge. Give just one.")
        if folders:
            from mlncoref.knowledge.network.resolver import Network

            network = Network.load(folders[0], language="de")
        with _without_collector():
            triplets = (t for file in files if file not in folders for t in read_triplets(file))
            knowledge = cls(triplets, network)
        if network:
            network.add(knowledge.store)
        return knowledge

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_kinds": {}, "_facts": {}}

    def __bool__(self) -> bool:
        return bool(len(self.store) or self.network)

    @property
    def fingerprint(self) -> str:
        """Changes with the content, not with the files' names."""
        if not self._fingerprint:
            digest = hashlib.sha256(self.network.fingerprint.encode() if self.network else b"")
            for head, relation, tail, _ in self.store:
                digest.update(f"{head}\t{relation}\t{tail}\n".encode())
            self._fingerprint = digest.hexdigest()[:16]
        return self._fingerprint

    def is_a(self, specific: tuple[str, ...], general: tuple[str, ...]) -> Chain:
        """The triplets by which one mention is a kind of, or the same as, another; or none."""
        kinds = self._kinds_of(specific)
        return next((kinds[name] for name in map(key, general) if kinds.get(name)), ())

    def hypernyms(self, word: str) -> list[str]:
        """All that the word is a kind of, or the same as, in lower case and nearest first."""
        return [name.lower() for name in map(_written, self._kinds_of((word,)).items()) if name]

    def link(self, mention: tuple[str, ...], words: Iterable[str]) -> Link | None:
        """What ties the mention, or a kind that it is of, to the first word that anything does."""
        facts = self._facts_of(mention)
        for word in words if facts else ():
            if found := [facts[stem] for stem in sorted(_stems(word)) if stem in facts]:
                chain = min(found, key=len)
                return Link(chain, bool(_NEGATION.match(chain[-1].relation)))
        return None

    def gender(self, mention: tuple[str, ...]) -> tuple[str, Triplet] | None:
        """The mention's "m" or "f", with the triplet that says so."""
        for triplet in self.store.about(*mention):
            if _plain(triplet.relation) in _GENDER and triplet.tail.casefold() in _SEXES:
                return _SEXES[triplet.tail.casefold()], triplet
        return None

    def _kinds_of(self, mention: tuple[str, ...]) -> dict[str, Chain]:
        """The mention's own names and all that it is, nearest first."""
        if mention not in self._kinds:
            kinds: dict[str, Chain] = dict.fromkeys(map(key, mention), ())
            edge = list(kinds)
            for _ in range(_STEPS):
                reached = []
                for name in edge:
                    for other, triplet in self._steps_from(name):
                        if other not in kinds and len(kinds) < _MOST_KINDS:
                            kinds[other] = (*kinds[name], triplet)
                            reached.append(other)
                edge = reached
            if len(self._kinds) > _REMEMBERED:
                self._kinds = {}
            self._kinds[mention] = kinds
            return kinds
        return self._kinds[mention]

    def _steps_from(self, name: str) -> list[tuple[str, Triplet]]:
        up = [t for t in self.store.about(name) if _plain(t.relation) in _IS_A | _SAME]
        back = [t for t in self._by_tail.get(name, ()) if _plain(t.relation) in _SAME]
        return [(key(t.tail), t) for t in up] + [(key(t.head), t) for t in back]

    def _facts_of(self, mention: tuple[str, ...]) -> dict[str, Chain]:
        """For each word stem, the shortest way to it."""
        if mention not in self._facts:
            facts: dict[str, Chain] = {}
            for name, way in self._kinds_of(mention).items():
                for triplet in self.store.about(name):
                    if _plain(triplet.relation) not in _NO_TIES:
                        # A relation may itself be a verb: (Aspirin, lindert, Schmerzen).
                        verb = triplet.relation.islower()
                        said = f"{triplet.relation} {triplet.tail}" if verb else triplet.tail
                        for stem in _stems(said):
                            facts.setdefault(stem, (*way, triplet))
                for triplet in self._by_tail.get(name, ())[:200]:
                    if _plain(triplet.relation) not in _NO_TIES:
                        for stem in _stems(triplet.head):
                            facts.setdefault(stem, (*way, triplet))
            if len(self._facts) > _REMEMBERED // 8:
                self._facts = {}
            self._facts[mention] = facts
            return facts
        return self._facts[mention]
