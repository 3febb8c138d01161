"""The candidates of a name or noun phrase: entities that share a word, or that it may describe."""

from collections.abc import Iterator

from mlncoref.german.agreement import FEM, MASC, NONE, PLUR
from mlncoref.incremental.discourse import Discourse, ending_key
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.question import Search
from mlncoref.mentions.markable import Markable
from mlncoref.mentions.phrases import name_key

_DEFINITE = ("Def", "Dem")
_NOUN_REACH = 60  # sentences; a name reaches back through the whole text
_COMPOUND_REACH = 12
_DESCRIPTION_REACH = 3
_DESCRIBED = 3  # entities offered for their kind alone
_MOST = 6
_DESCRIBES = {  # what a noun of each category can be another word for
    "person": ("person", "name"),
    "group": ("group", "name", "place"),
    "place": ("place",),
    "animal": ("animal",),
    "thing": ("thing",),
}


def offer_entities(search: Search) -> None:
    """Fill in the options of a name or noun phrase."""
    phrase = search.mention
    if (phrase.function == "Pred" and not phrase.names) or phrase.tag == "PIS":
        return
    found: dict[Entity, str] = {}
    if phrase.names:
        _by_name(search, found)
    if phrase.nouns and (phrase.determiner not in ("Indef", "Quant") or phrase.names):
        _by_noun(search, found)
    if phrase.determiner in _DEFINITE or (phrase.names and not found):
        for entity, relation in _by_kind(search):
            found.setdefault(entity, relation)
    if not found:
        return
    for entity in sorted(found, key=lambda entity: -entity.last.head):
        if why := objection(phrase, entity):
            search.rejected.append((entity.last, why))
        elif len(search.options) < _MOST or found[entity].endswith("Name"):
            search.offer(entity, entity.last, found[entity])


def recognise_surname(phrase: Markable, discourse: Discourse) -> Markable:
    """A lone word is a person's name if it ends a known one: Katrin Weber … Weber."""
    is_alone = phrase.determiner in ("Bare", "Name") and phrase.start == phrase.head
    if not is_alone or len(phrase.names) + len(phrase.nouns) > 1:
        return phrase
    key = name_key(discourse.tokens[phrase.head].text)
    for entity in discourse.index.get(key, ()):
        if entity.category == "person" and len(entity.names) > 1 and entity.names[-1] == key:
            name = {"kind": "name", "tag": "NE", "determiner": "Name", "name_type": "PER"}
            words = {"lemma": key, "names": (key,), "nouns": (), "category": "person"}
            gender = {"readings": MASC | FEM, "likely": MASC | FEM, "natural": NONE}
            return discourse.revise(phrase, **name, **words, **gender)
    return phrase


def describe_subject(predicate: Markable, discourse: Discourse) -> None:
    """After "Roth ist Ärztin", "die Ärztin" can find Roth."""
    if predicate.function != "Pred":
        return
    for subject in discourse.in_sentence(predicate.sentence):
        entity = discourse.entity_of(subject)
        if subject.head == predicate.clause.subject and entity and subject.names:
            discourse.edit(entity).learn_nouns(predicate.nouns)
            discourse.file(entity, predicate)


def _by_name(search: Search, found: dict[Entity, str]) -> None:
    names, index = search.mention.names, search.discourse.index
    for word in names:
        for entity in index.get(word, ()):
            known = entity.names
            if known == names:
                found[entity] = "SameName"
            elif all(word in known for word in names):
                found[entity] = "LastName" if names[-1] == known[-1] else "FirstName"
            elif known and all(word in names for word in known):
                found[entity] = "LongerName"
            elif len(names) == 1:
                found[entity] = "OtherName"
    if len(names) == 1:
        for entity in index.get("." + names[0], ()):
            found.setdefault(entity, "Abbreviation")


def _by_noun(search: Search, found: dict[Entity, str]) -> None:
    phrase, index = search.mention, search.discourse.index
    now = phrase.sentence
    for noun in phrase.nouns:
        for entity in index.get(noun, ()):
            in_reach = entity.names or now - entity.last.sentence <= _NOUN_REACH
            if in_reach and not (phrase.names and entity.names):
                found.setdefault(entity, "SameNoun")
    if phrase.determiner not in _DEFINITE or phrase.names:
        return
    noun = phrase.lemma
    for entity in index.get(ending_key(noun), ()):
        if entity not in found and now - entity.last.sentence <= _COMPOUND_REACH:
            for known in entity.nouns:
                if known.endswith(noun) and len(known) > len(noun) + 2:
                    found[entity] = "CompoundHead"
                elif noun.endswith(known) and len(noun) > len(known) + 2:
                    found.setdefault(entity, "Compound")
    for entity in index.get("<" + noun, ()):
        if now - entity.last.sentence <= _COMPOUND_REACH:
            found.setdefault(entity, "IsA")


def _by_kind(search: Search) -> Iterator[tuple[Entity, str]]:
    """Recent entities that the phrase may describe (die Post … das Unternehmen) or first name."""
    phrase = search.mention
    categories = _DESCRIBES.get(phrase.category, ())
    is_thing = phrase.category == "thing" and phrase.determiner != "Dem"
    if is_thing and phrase.function != "Subj":
        return
    wanted, oldest = _DESCRIBED, phrase.sentence - (1 if is_thing else _DESCRIPTION_REACH)
    for entity in reversed(search.discourse.recent):
        last = entity.last
        if last.sentence < oldest or not wanted:
            return
        if entity.last_nominal is None:
            if entity.readings & phrase.likely and last.kind in ("personal", "possessive"):
                wanted -= 1
                yield entity, "Pronoun"
        elif entity.category in categories and not (phrase.names and entity.names):
            if is_thing and not entity.names and last.determiner != "Indef":
                continue
            if last.clause is not phrase.clause and _fits(phrase, entity):
                wanted -= 1
                yield entity, "Kind"


def _fits(phrase: Markable, entity: Entity) -> bool:
    if phrase.category == "person":
        return entity.readings.agrees(phrase.likely | phrase.natural)
    return (phrase.likely == PLUR) == (entity.likely == PLUR)


def objection(phrase: Markable, entity: Entity) -> str:
    last = entity.last
    if last.sentence == phrase.sentence:
        for other in entity.mentions[-3:]:
            if other.start < phrase.end and phrase.start < other.end:
                return "overlaps it"
    if phrase.readings.agrees(entity.readings):
        return ""
    have_sex = phrase.readings.sex and entity.readings.sex
    if phrase.category == "person" == entity.category and have_sex:
        return "differs in gender"
    if not phrase.names and (phrase.readings == PLUR) != (entity.readings == PLUR):
        return "differs in number"
    return ""
