"""The last step: entities that the pass left in pieces are joined across the document.

Each entity, in the order of first mentions, is asked about once: is it one of a few earlier ones?
The answer is a link from its first mention, like any other.
"""

from collections.abc import Iterator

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
    index, joins = _Index(discourse), {}
    for entity in sorted(members, key=lambda entity: entity.number):
        mentions, first = members.pop(entity), discourse.mentions[entity.number]
        is_slight = len(mentions) == 1 and not first.names and first.category != "person"
        if is_slight or entity.describes:
            continue
        own = discourse.profiles[entity] = Profile()
        own.add(turns := [(mention, discourse.turn_of(mention)) for mention in mentions])
        own.declined = declined.pop(first.number, {})
        search = Search(first, discourse)
        if first.kind not in engine.settings.skip:
            for other, tie in index.candidates(own, first).items():
                profile = discourse.profiles[other]
                if engine.bonds.allow_joining(entity, other) and not own.is_another(profile):
                    near = before(profile.nominals or profile.numbers, first.number)
                    search.offer(other, discourse.mentions[near], tie)
        link = _leaning(engine.decide(search, "join"), search, engine.settings.min_probability)
        if kept := discourse.entity_of(link.chosen.antecedent):
            joins[first.number] = link._replace(basis="join")
            discourse.profiles[kept].add(turns)
            del discourse.profiles[entity]
            discourse.move(mentions, kept)
            engine.bonds.join(kept, entity)
        index.file(kept or entity, own)
    discourse.profiles.clear()
    discourse.links = [link for link in discourse.links if link.mention.number not in joins]
    discourse.links += joins.values()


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


class _Index:
    """Under each word, the latest entities and the largest."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse, self._profiles = discourse, discourse.profiles
        self._entities: dict[tuple[str, str], list[Entity]] = {}

    def _keys(self, profile: Profile) -> Iterator[tuple[str, str]]:
        yield from (("Name", word) for word, _ in profile.names.most_common(3))
        yield from (("Noun", word) for word, _ in profile.nouns.most_common(3))

    def file(self, entity: Entity, words: Profile) -> None:
        keys = list(self._keys(words))
        if (profile := self._profiles[entity]).category in _PEOPLE:
            keys.append(("Main", str(profile.gender)))
        for key in keys:
            known = [other for other in self._entities.get(key, ()) if other is not entity]
            known.append(entity)
            if len(known) > _LATEST + _LARGEST:
                known.remove(min(known[:-_LATEST], key=lambda other: self._profiles[other].size))
            self._entities[key] = known

    def candidates(self, own: Profile, first: Markable) -> dict[Entity, str]:
        found: dict[Entity, str] = {}
        for key in self._keys(own):
            for entity in reversed(self._entities.get(key, ())):
                if len(found) < _MOST:
                    found.setdefault(entity, key[0])
        if own.category in _PEOPLE and own.size > 1:
            for entity in self._near(own, first):
                found.setdefault(entity, "Near")
            for entity in self._entities.get(("Main", str(own.gender)), ()):
                if self._profiles[entity].size > 9:
                    found.setdefault(entity, "Main")
        return found

    def _near(self, own: Profile, first: Markable) -> list[Entity]:
        discourse, gender = self._discourse, own.gender
        found: list[Entity] = []
        for mention in reversed(discourse.mentions[max(0, first.number - _REACH) : first.number]):
            entity = discourse.entity_of(mention)
            if entity in self._profiles and entity not in found:
                profile = self._profiles[entity]
                agrees = not gender or not profile.gender or profile.gender == gender
                if profile is not own and agrees and profile.category in _PEOPLE:
                    found.append(entity)
                    if len(found) == _NEAR:
                        break
        return found
