"""Entities that a phrase may describe in other words: die Post … das Unternehmen."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import islice

from mlncoref.german.agreement import PLUR
from mlncoref.german.nouns import field_of
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.entities import Entity
from mlncoref.mentions.markable import Markable
from mlncoref.mentions.phrases import is_two

EVIDENCE = "entity_standing"  # a model without weights for it is offered only the nearest few
_DEFINITE = ("Def", "Dem")
_DESCRIBES = {  # what a noun of each category can be another word for
    "person": ("person", "name"),
    "group": ("group", "name", "place"),
    "place": ("place",),
    "animal": ("animal",),
    "thing": ("thing",),
}
_NAMED = {  # and, if they have a name, these too
    "group": ("thing",),
    "place": ("name", "group"),
    "animal": ("name", "person"),
    "thing": ("name", "group"),
}
_FIELD_REACH = 25  # sentences
_MAIN_AMONG = 25  # the latest people and often-mentioned entities


def described(phrase: Markable, discourse: Discourse) -> Iterator[tuple[Entity, str]]:
    """Each entity with its relation. One may come more than once."""
    if not discourse.knows(EVIDENCE):
        if phrase.determiner in _DEFINITE or phrase.names:
            yield from _recent(phrase, discourse, 3, 3, False)
        return
    if phrase.tag == "PIS":
        yield from _plurals(phrase, discourse)
        return
    if phrase.determiner in _DEFINITE or phrase.names:
        yield from _recent(phrase, discourse, 4, 6, True)
    if phrase.names or phrase.determiner not in (*_DEFINITE, "Poss"):
        return
    others = [*_in_field(phrase, discourse), *_kin(phrase, discourse)]
    if phrase.determiner != "Poss" and phrase.category != "time":
        latest = islice(reversed(discourse.people), _MAIN_AMONG)
        main = [e for e in latest if (e.names or e.is_actor) and _may_be(phrase, e, True)]
        others += nlargest(2, main, key=lambda entity: (len(entity.mentions), -entity.number))
    if is_two(phrase):
        yield from _plurals(phrase, discourse)
    yield from ((entity, "Kind") for entity in others if _fits(phrase, entity))


def keys(phrase: Markable, discourse: Discourse) -> list[str]:
    """The words of the index under which a description finds this phrase's entity."""
    words = phrase.nouns if phrase.category == "person" else (*phrase.nouns, *phrase.names)
    found = ["~" + field for field in map(field_of, words) if field]
    if phrase.category == "person" and (owner := discourse.entity_of(phrase.owner)):
        found.append(f"@{owner.number}")
    return found


def _recent(
    phrase: Markable, discourse: Discourse, wanted: int, reach: int, widely: bool
) -> Iterator[tuple[Entity, str]]:
    is_thing = phrase.category == "thing" and phrase.determiner != "Dem"
    if is_thing and phrase.function != "Subj":
        return
    oldest = phrase.sentence - (1 if is_thing else reach)
    for entity in reversed(discourse.recent):
        last = entity.last
        if last.sentence < oldest or not wanted:
            return
        if entity.last_nominal is None:
            if entity.readings & phrase.likely and last.kind in ("personal", "possessive"):
                wanted -= 1
                yield entity, "Pronoun"
        elif _may_be(phrase, entity, widely):
            is_new = last.determiner == "Indef" or (widely and last.determiner == "Quant")
            if last.clause is not phrase.clause and (not is_thing or entity.names or is_new):
                wanted -= 1
                yield entity, "Kind"


def _may_be(phrase: Markable, entity: Entity, widely: bool) -> bool:
    if entity.describes or (phrase.names and entity.names):
        return False
    if entity.category in _DESCRIBES.get(phrase.category, ()):
        return _fits(phrase, entity)
    if not widely or not entity.names or phrase.category not in _NAMED:
        return False
    is_open = entity.category in _NAMED[phrase.category] or entity.is_only_named
    return is_open and _fits(phrase, entity)


def _fits(phrase: Markable, entity: Entity) -> bool:
    if phrase.category == "person":
        return entity.readings.agrees(phrase.likely | phrase.natural)
    return (phrase.likely == PLUR) == (entity.likely == PLUR)


def _in_field(phrase: Markable, discourse: Discourse) -> list[Entity]:
    known = discourse.index.get("~" + field_of(phrase.lemma), ())
    return [e for e in known[-3:] if phrase.sentence - e.last.sentence <= _FIELD_REACH]


def _kin(phrase: Markable, discourse: Discourse) -> list[Entity]:
    """Seine Gattin … seine Frau; seine Frau … ihr Mann."""
    owner = discourse.entity_of(phrase.owner)
    if owner is None or phrase.category != "person":
        return []
    mutual = discourse.entity_of(owner.owner)
    return [*discourse.index.get(f"@{owner.number}", ())[-2:], *filter(None, [mutual])]


def _plurals(phrase: Markable, discourse: Discourse) -> Iterator[tuple[Entity, str]]:
    """For "die beiden" or "das Paar": the latest plurals, and any pair of late."""
    wanted = 2
    for entity in reversed(discourse.recent):
        distance = phrase.sentence - entity.last.sentence
        if distance > 8:
            return
        if entity.is_pair:
            yield entity, "Pair"
        elif wanted and distance < 3 and entity.likely == PLUR:
            wanted -= 1
            yield entity, "Plural"
