"""What a user's triplets say about mentions: the evidence that formulas can name."""

import gc
import hashlib
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mlncoref.document import Span, Token
from mlncoref.errors import UsageError
from mlncoref.knowledge.preferences.arguments import clause_words, edge_of, edges, is_noun, lemma
from mlncoref.knowledge.preferences.plausibility import shipped
from mlncoref.knowledge.triplets.readers import read_triplets
from mlncoref.knowledge.triplets.store import Store, Triplet, key

if TYPE_CHECKING:
    from mlncoref.knowledge.network.resolver import Network

_IS_A = {"isa", "is", "instanceof", "subclassof", "ist", "istein", "isteine", "definedas"}
_SAME = {"synonym", "sameas", "alias", "abkürzung"}
_STEPS = 3  # of is-a that are followed
_MOST_KINDS = 40
_EVERYDAY, _OF_THEM = 300, 60  # a source with so many of the commonest nouns is a dictionary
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


class Kin(NamedTuple):
    """Triplets by which a phrase can stand for an entity. `how` is a value of `kinship`."""

    triplets: Chain
    how: str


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


def _rise(chain: Chain) -> int:
    return sum(_plain(triplet.relation) in _IS_A for triplet in chain)


def _dictionaries(store: Store) -> set[str]:
    """The sources that say what many everyday nouns are, or do."""
    if len(store) < _OF_THEM:
        return set()
    sources = (
        {t.source for t in store.under(noun) if _plain(t.relation) not in _PROPERTIES}
        for noun in shipped().commonest(_EVERYDAY)
    )
    counts = Counter(source for own in sources for source in own)
    return {source for source, count in counts.items() if count >= _OF_THEM}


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

    def __init__(
        self,
        triplets: Iterable[Triplet] = (),
        network: "Network | None" = None,
        general: Container[str] | None = None,
    ) -> None:
        self.store = store = Store(triplets)
        self._general = _dictionaries(store) if general is None else general
        if self._general and len({name in self._general for name in store.sources()}) > 1:
            self.store = Store(sorted(store, key=self.is_general))  # the user's own word counts
        self.network = network
        self._fingerprint = ""
        self._kinds: dict[tuple[str, ...], dict[str, Chain]] = {}
        self._facts: dict[tuple[str, ...], dict[str, Chain]] = {}
        # Where the direction of a triplet does not matter, it is also found by its tail.
        self._by_tail: dict[str, list[Triplet]] = {}
        self._kind_tails: set[str] = set()
        self._by_surname: dict[str, list[str]] = {}
        for triplet in self.store:
            if (relation := _plain(triplet.relation)) in _IS_A:
                self._kind_tails.add(triplet.tail)
            else:
                self._by_tail.setdefault(key(triplet.tail), []).append(triplet)
            for name in (triplet.head, triplet.tail) if relation in _SAME else ():
                if " " in name and name.istitle():
                    self._by_surname.setdefault(key(name.rpartition(" ")[2]), []).append(name)
        self._kind_tails = set(map(key, self._kind_tails))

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
            for head, relation, tail, source in self.store:
                mark = "\t" * (source in self._general)
                digest.update(f"{head}\t{relation}\t{tail}{mark}\n".encode())
            self._fingerprint = digest.hexdigest()[:16]
        return self._fingerprint

    def is_a(self, specific: tuple[str, ...], general: tuple[str, ...]) -> Chain:
        """The triplets by which one mention is a kind of, or the same as, another; or none."""
        kinds = self._kinds_of(specific)
        return next((kinds[name] for name in map(key, general) if kinds.get(name)), ())

    def is_general(self, triplet: Triplet) -> bool:
        """Whether it is from a dictionary of everyday words, which joins far too much."""
        return triplet.source in self._general

    def has_kin(self, mention: tuple[str, ...]) -> bool:
        """Whether the mention is a kind, is of one, or has a synonym."""
        kinds = self._kinds_of(mention)
        return any(kinds.values()) or not self._kind_tails.isdisjoint(kinds)

    def kin(self, entity: tuple[str, ...], phrase: tuple[str, ...], is_name: bool) -> Kin | None:
        """How a phrase can stand for an entity. Only a name can follow the word for its kind."""
        upward = self.is_a(entity, phrase)
        if not (chain := upward or (self.is_a(phrase, entity) if is_name else ())):
            return None
        if rise := _rise(chain):
            return Kin(chain, "Instance" if not upward else "Kind" if rise == 1 else "Above")
        is_alias = all(_plain(triplet.relation) != "synonym" for triplet in chain)
        return Kin(chain, "Alias" if is_alias else "Synonym")

    def alias_words(self, mention: tuple[str, ...]) -> list[str]:
        """The words of the mention's other names."""
        aliases = (kind for kind in self._kinds_of(mention).items() if not _rise(kind[1]))
        return [word for alias in aliases for word in _written(alias).split()]

    def full_names(self, surname: str) -> list[str]:
        """The one name with an alias that ends in this word, if there is just one."""
        found = set(self._by_surname.get(key(surname), ())[:_MOST_KINDS])
        return list(found) if len(found) == 1 else []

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
