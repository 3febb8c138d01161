"""The last step: entities that the pass left in pieces are joined across the document.

Each entity, in the order of first mentions, is asked about once: is it one of a few earlier ones?
The answer is a link from its first mention, like any other.
"""

from collections.abc import Iterable, Iterator

from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.engine import Engine
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.links import Link, unlinked
from mlncoref.incremental.profiles import Profile, before
from mlncoref.incremental.question import Search
from mlncoref.mentions.markable import Markable

EVIDENCE = "entity_tie"  # a model without weights for this predicate joins nothing
_PEOPLE = ("person", "name", "voice", "pronoun")
_LATEST, _LARGEST = 3, 3  # entities offered under one word
_NEAR = 4  # people offered for having been mentioned just before
_REACH = 60  # mentions back to those
_MOST = 12
_ODDS = 0.5  # against staying apart, from which two that share a word are joined
_LIKELY = 0.4  # the probability from which two that share none are


def join(engine: Engine) -> None:
    """Join the entities of a text that has been read to its end."""
    discourse = engine.discourse
    if not discourse.knows(EVIDENCE) or engine.settings.pairwise:
        return
    members: dict[Entity, list[Markable]] = {}
    for mention in discourse.mentions:
        if entity := discourse.entity_of(mention):
            members.setdefault(entity, []).append(mention)
    declined: dict[int, dict[int, float]] = {}
    for number, other_number, probability in discourse.declined:
        declined.setdefault(number, {})[other_number] = probability
    discourse.profiles = profiles = _Profiles(discourse)
    index, joins = _Index(discourse), {}
    for entity in sorted(members, key=lambda entity: entity.number):
        mentions, first = members.pop(entity), discourse.mentions[entity.number]
        is_slight = len(mentions) == 1 and not first.names and first.category != "person"
        if entity.describes or (is_slight and (not first.nouns or first.function == "Pred")):
            continue
        if is_slight and (first.determiner == "Indef" or not index.has(first)):
            index.file_slight(entity, first)
            continue
        own = profiles[entity] = profiles.extended(Profile(), mentions)
        own.declined = declined.pop(first.number, {})
        link = _ask(first, index.candidates(own, first), engine)
        if kept := discourse.entity_of(link.chosen.antecedent):
            joins[first.number] = link._replace(basis="join")
            profiles.extended(profiles[kept], mentions)
            discourse.move(mentions, kept)
            engine.bonds.join(kept, entity)
        index.file(kept or entity, own)
        if kept or own.size == 1:
            del profiles[entity]
        if kept or not is_slight:
            index.notable.add(kept or entity)
        profiles.forget_single()
    discourse.profiles = {}
    discourse.links = [link for link in discourse.links if link.mention.number not in joins]
    discourse.links += joins.values()


def _ask(first: Markable, candidates: dict[Entity, str], engine: Engine) -> Link:
    discourse, entity = engine.discourse, engine.discourse.entity_of(first)
    search = Search(first, discourse)
    if entity and first.kind not in engine.settings.skip:
        own = discourse.profiles[entity]
        for other, tie in candidates.items():
            profile = discourse.profiles[other]
            if engine.bonds.allow_joining(entity, other) and not own.is_another(profile):
                near = before(profile.nominals or profile.numbers, first.number)
                search.offer(other, discourse.mentions[near], tie)
    return _leaning(engine.decide(search, "join"), search, engine.settings.min_probability)


def _leaning(link: Link, search: Search, least: float) -> Link:
    """Join the likeliest entity if it shares a word and is not far behind, or is likely enough."""
    best = next((answer for answer in link.answers if answer.antecedent), None)
    if best is None:
        return link
    tie = next(option.relation for option in search.options if option.mention is best.antecedent)
    needed = _ODDS * link.answers[0].probability if tie in ("Name", "Noun") else _LIKELY
    if best.probability >= max(needed, least):
        return link._replace(chosen=best)
    return unlinked(link.mention)


class _Profiles(dict[Entity, Profile]):
    """Most entities have one mention. To save memory, their profiles are made for one question."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._frames = {
            t.frame.number: n for n, t in enumerate(discourse.dialogue.turns) if t.frame
        }
        self._single: list[Entity] = []

    def __missing__(self, entity: Entity) -> Profile:
        self._single.append(entity)
        profile = self[entity] = self.extended(Profile(), [entity.last])
        return profile

    def extended(self, profile: Profile, mentions: Iterable[Markable]) -> Profile:
        profile.add(((each, self._discourse.turn_of(each)) for each in mentions), self._frames)
        return profile

    def forget_single(self) -> None:
        while self._single:
            if self[entity := self._single.pop()].size == 1:
                del self[entity]


class _Index:
    """Under each word, the latest entities and the largest."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse, self._profiles = discourse, discourse.profiles
        self._entities: dict[tuple[str, str], list[Entity]] = {}
        self.notable: set[Entity] = set()  # those so far that are more than one noun for a thing

    def _keys(self, profile: Profile) -> Iterator[tuple[str, str]]:
        yield from (("Name", word) for word, _ in profile.names.most_common(3))
        yield from (("Noun", word) for word, _ in profile.nouns.most_common(3))
        yield from (("Name", word) for word, _ in profile.bare.most_common(1))

    def has(self, phrase: Markable) -> bool:
        return ("Noun", phrase.nouns[0]) in self._entities or phrase.determiner == "Bare"

    def file(self, entity: Entity, words: Profile) -> None:
        for key in self._keys(words):
            self._file(entity, key)
        if (profile := self._profiles[entity]).category in _PEOPLE:
            self._file(entity, ("Main", str(profile.gender)))

    def file_slight(self, entity: Entity, phrase: Markable) -> None:
        self._file(entity, ("Noun", phrase.nouns[0]))

    def _file(self, entity: Entity, key: tuple[str, str]) -> None:
        known = [other for other in self._entities.get(key, ()) if other is not entity]
        known.append(entity)
        if len(known) > _LATEST + _LARGEST:
            known.remove(min(known[:-_LATEST], key=self._size))
        self._entities[key] = known

    def _size(self, entity: Entity) -> int:
        return self._profiles[entity].size if entity in self._profiles else 1

    def candidates(self, own: Profile, first: Markable) -> dict[Entity, str]:
        found: dict[Entity, str] = {}
        for key in self._keys(own):
            for entity in reversed(self._entities.get(key, ())):
                if len(found) < _MOST:
                    found.setdefault(entity, key[0])
        if own.category in _PEOPLE:
            for entity in self._near(own, first):
                found.setdefault(entity, "Near")
            for entity in self._entities.get(("Main", str(own.gender)), ()):
                if self._size(entity) > 9:
                    found.setdefault(entity, "Main")
        return found

    def _near(self, own: Profile, first: Markable) -> list[Entity]:
        discourse, gender = self._discourse, own.gender
        found: list[Entity] = []
        for mention in reversed(discourse.mentions[max(0, first.number - _REACH) : first.number]):
            entity = discourse.entity_of(mention)
            if entity in self.notable and entity not in found:
                profile = self._profiles[entity]
                agrees = not gender or not profile.gender or profile.gender == gender
                if agrees and profile.category in _PEOPLE:
                    found.append(entity)
                    if len(found) == _NEAR:
                        break
        return found
