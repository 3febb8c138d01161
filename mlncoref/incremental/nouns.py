"""The candidates of a name or noun phrase: entities that share a word, or that it may describe."""

from collections.abc import Iterable

from mlncoref.german.agreement import FEM, MASC, NONE, PLUR
from mlncoref.incremental import descriptions, groups
from mlncoref.incremental.discourse import Discourse, ending_key
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.question import Search
from mlncoref.mentions.markable import Markable
from mlncoref.mentions.names import FIRM, form_of, name_key

DESCRIPTIONS = ("Kind", "Pronoun", "Proposed", "Pair", "Plural")  # relations with no shared word
_DEFINITE = ("Def", "Dem")
_NOUN_REACH = 60  # sentences; a name reaches back through the whole text
_COMPOUND_REACH = 12
_MOST = 6
_USES_AMONG = 100  # an entity's latest mentions
_NO_UMLAUT = str.maketrans("äöü", "aou")


def offer_entities(search: Search) -> None:
    """Fill in the options of a name or noun phrase."""
    phrase, discourse = search.mention, search.discourse
    if phrase.function == "Pred" and not phrase.names:
        return
    widely = discourse.knows(descriptions.EVIDENCE)
    if phrase.tag == "PIS" and not (widely and groups.may_gather(phrase)):
        return
    found: dict[Entity, str] = {}
    if phrase.names:
        _by_name(search, found)
    if phrase.nouns and (phrase.determiner not in ("Indef", "Quant") or phrase.names):
        _by_noun(search, found)
    if not (phrase.names and found) or phrase.determiner in _DEFINITE:
        for entity, relation in descriptions.described(phrase, discourse):
            found.setdefault(entity, relation)
    room, others = _MOST, _women(phrase, found) if widely else ()
    for entity in sorted(found, key=lambda entity: -entity.last.head):
        relation = found[entity]
        is_free = widely and relation in DESCRIPTIONS
        if why := objection(phrase, entity):
            search.rejected.append((entity.last, why))
        elif entity in others:
            search.keep_out(entity, "shares the surname of a man who goes by it alone")
        elif room > 0 or is_free or relation.endswith("Name"):
            room -= not is_free
            search.offer(entity, entity.last, relation)


def _women(phrase: Markable, found: dict[Entity, str]) -> list[Entity]:
    """Where Roth alone has mostly meant a man, it does not mean Frau Roth."""
    women = [entity for entity in found if entity.likely == FEM]
    if not (women and phrase.names and form_of(phrase) == "Lone"):
        return []

    def uses(entity: Entity) -> int:
        same = (m for m in entity.mentions[-_USES_AMONG:] if m.names == phrase.names)
        return sum(form_of(mention) == "Lone" for mention in same)

    most = max((uses(e) for e in found if MASC in (e.sex, e.likely)), default=0)
    return [woman for woman in women if 2 * uses(woman) < most]


def recognise_surname(phrase: Markable, discourse: Discourse) -> Markable:
    """A word is a name if it ends a known one (Katrin Weber … Weber), or was defined as one."""
    if len(phrase.names) + len(phrase.nouns) != 1:
        return phrase
    key = name_key(discourse.tokens[phrase.head].text)
    name = {"kind": "name", "tag": "NE", "nouns": (), "name_words": (phrase.head,)}
    for word in (key, name_key(phrase.lemma)) if phrase.determiner != "Indef" else ():
        for entity in discourse.index.get(word, ()):
            if (word,) in entity.aliases and (phrase.likely != PLUR or word == key):
                sort = {"category": entity.category, "name_type": entity.name_type}
                likely = phrase.likely if phrase.determiner in _DEFINITE else entity.likely
                gender = {"readings": phrase.readings | entity.readings, "likely": likely}
                return discourse.revise(phrase, **name, **sort, **gender, lemma=word, names=(word,))
    is_woman = phrase.determiner == "Def" and phrase.kind == "name" and phrase.likely == FEM
    is_alone = phrase.determiner in ("Bare", "Name") and phrase.start == phrase.head
    if not is_alone and not (is_woman and phrase.name_type in ("", "OTH", "PER")):
        return phrase
    for entity in discourse.index.get(key, ()):
        is_full = len(entity.names) > 1 or not entity.forms.isdisjoint(("Address", "Titled"))
        if entity.category == "person" and is_full and entity.names[-1:] == (key,):
            sort = {"name_type": "PER", "category": "person"}
            sort |= {} if is_woman else {"determiner": "Name"}
            sex = FEM if is_woman else MASC | FEM  # die Weber
            gender = {"readings": sex, "likely": sex, "natural": NONE}
            return discourse.revise(phrase, **name, **sort, **gender, lemma=key, names=(key,))
    return phrase


def describe_subject(phrase: Markable, discourse: Discourse) -> None:
    """Note what a settled phrase tells: its aliases, and what it says of its clause's subject.

    After "Roth ist Ärztin", "die Ärztin" and "sie" find Roth, and not the predicate noun.
    """
    own = discourse.entity_of(phrase)
    if own is None:
        return
    for alias in phrase.aliases:
        words = tuple(name_key(discourse.tokens[i].text) for i in alias)
        discourse.edit(own).aliases += (words,)
        if not own.names:
            own.names, own.forms = words, own.forms | {"Other"}
        _file(own, words, discourse)
    if discourse.knows(descriptions.EVIDENCE) and phrase.tag != "PIS":
        _file(own, (_stem_key(phrase.lemma), *descriptions.keys(phrase, discourse)), discourse)
    is_role = phrase.function == "As" and phrase.category == "person"
    if not (phrase.function == "Pred" or is_role) or phrase.determiner == "Quant":
        return
    for subject in reversed(discourse.in_sentence(phrase.sentence)):
        entity = discourse.entity_of(subject)
        if subject.head != phrase.clause.subject or entity is own or subject.tag == "PIS":
            continue
        if entity is None or not entity.mentions or subject.kind == "speaker":
            return
        is_empty = subject.kind in ("es", "demonstrative") and len(entity.mentions) == 1
        is_other = discourse.tokens[phrase.start - 1].text == "wie" or phrase.clause.has_object
        if is_empty or (is_role and (is_other or not entity.likely.agrees(phrase.likely))):
            return
        discourse.edit(entity).learn_nouns(phrase.nouns)
        discourse.file(entity, phrase)
        _file(entity, descriptions.keys(phrase, discourse), discourse)
        if entity.category == "name" and phrase.category != "time":
            entity.category = phrase.category
        if len(own.mentions) == 1 and not phrase.names:
            discourse.edit(own).describes = subject
        return


def _stem_key(noun: str) -> str:
    """The same for the forms that the lemmatiser fails on: Fuchses, Füchse, Fuchs."""
    return "%" + (noun.translate(_NO_UMLAUT).rstrip("ens") or noun)


def _file(entity: Entity, keys: Iterable[str], discourse: Discourse) -> None:
    for key in keys:
        others = [other for other in discourse.index.get(key, ()) if other is not entity]
        discourse.trail.put(discourse.index, key, (*others[1 - _MOST :], entity))


def _by_name(search: Search, found: dict[Entity, str]) -> None:
    names, index = search.mention.names, search.discourse.index
    for word in names:
        for entity in index.get(word, ()):
            known = entity.names
            if known == names or names in entity.aliases:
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
    widely = search.discourse.knows(descriptions.EVIDENCE)
    if phrase.names or not (phrase.determiner in _DEFINITE or (widely and phrase.owner)):
        return
    noun = phrase.lemma
    for entity in index.get(_stem_key(noun), ()) if widely else ():
        if now - entity.last.sentence <= _NOUN_REACH:
            found.setdefault(entity, "SameStem")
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


def objection(phrase: Markable, entity: Entity) -> str:
    """Why a name or noun phrase cannot be this entity, or "" if it can."""
    last = entity.last
    if entity.describes:
        return "only describes its subject"
    if phrase.suffix != entity.suffix and (why := _namesakes(phrase, entity)):
        return why
    if phrase.names in entity.aliases and last.end <= phrase.start:
        return ""
    if last.sentence == phrase.sentence:
        for other in entity.mentions[-3:]:
            if other.start < phrase.end and phrase.start < other.end:
                return "overlaps it"
    is_sure = phrase.category == "person" and phrase.names and phrase.readings in (MASC, FEM)
    if is_sure and entity.sex and entity.sex != phrase.readings:
        return "differs in gender"
    if phrase.readings.agrees(entity.readings):
        return ""
    have_sex = phrase.readings.sex and entity.readings.sex
    if phrase.category == "person" == entity.category and have_sex:
        return "differs in gender"
    if not phrase.names and (phrase.readings == PLUR) != (entity.readings == PLUR):
        return "differs in number"
    return ""


def _namesakes(phrase: Markable, entity: Entity) -> str:
    """Vogt senior is not Vogt junior, and the Vogt AG is neither."""
    if phrase.suffix and entity.suffix:
        return "is a namesake"
    if phrase.suffix == FIRM and entity.category == "person":
        return "is a person" if entity.sex or len(entity.names) > 1 else ""
    is_person = phrase.names and phrase.category == "person" and phrase.likely in (MASC, FEM)
    return "is a firm" if entity.suffix == FIRM and is_person else ""
