"""The candidates of a third-person pronoun. What is certain filters; the rest is left to weigh."""

from collections.abc import Iterator, Sequence

from mlncoref.document import NOMINAL_KINDS
from mlncoref.german.agreement import FEM, MASC, PLUR, Agreement
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.question import Search
from mlncoref.mentions.markable import Markable

_ARGUMENTS = ("Subj", "Acc", "Dat")
_NEAR = 2  # sentences back in which every phrase is a candidate
_SALIENT = 4  # the same for subjects and for entities of the partition
_FAR = 40  # the same for people, a few of whom are always offered
_MOST = 12
_THINGS = 8  # offered to darüber
_FAR_PEOPLE = 3
_MAIN_CHARACTER = 6  # mentions of a named person who is offered even beyond those
_RELATIVE_REACH = 30  # tokens


def agreement(pronoun: Markable, entity: Entity) -> tuple[str, Agreement]:
    """How well a pronoun agrees with an entity that it can agree with, and in which reading."""
    if reading := entity.likely & pronoun.likely:
        return ("Open" if MASC | FEM in entity.likely else "Full"), reading
    if reading := entity.natural & entity.readings & pronoun.likely:
        return ("Collective" if reading == PLUR else "Natural"), reading
    if reading := entity.likely & pronoun.readings:
        return "AgainstVerb", reading
    return "Doubtful", entity.readings & pronoun.readings


def offer_antecedents(search: Search, later: Sequence[Markable], explain: bool) -> None:
    """Fill in the options of a pronoun. `later` are mentions that it may anticipate."""
    pronoun = search.mention
    readings = pronoun.readings
    seen = set()
    walk = _WALKS.get(pronoun.kind, _backwards)(search)
    for entity, mention in walk:
        if not entity.readings.agrees(readings):
            if explain and pronoun.sentence - mention.sentence <= 1 and entity not in seen:
                seen.add(entity)
                search.rejected.append((mention, "differs in gender or number"))
        elif entity not in seen:
            seen.add(entity)
            if why := objection(pronoun, entity, mention):
                search.rejected.append((mention, why))
            else:
                search.offer(entity, mention, *agreement(pronoun, entity))
                if len(search.options) >= _MOST + _FAR_PEOPLE:
                    break
    for mention in later:
        ahead = search.discourse.entity_of(mention)
        if ahead is None or ahead in seen or not ahead.readings.agrees(readings):
            continue
        seen.add(ahead)
        if not objection(pronoun, ahead, mention):
            search.offer(ahead, mention, *agreement(pronoun, ahead))


def _backwards(search: Search) -> Iterator[tuple[Entity, Markable]]:
    pronoun = search.mention
    now, wide = pronoun.sentence, pronoun.kind in ("personal", "possessive")
    near, salient = (_NEAR, _SALIENT) if wide else (1, 2)
    for entity in reversed(search.discourse.recent):
        mention = entity.last
        distance = now - mention.sentence
        if distance > salient or len(search.options) >= _MOST:
            break
        if distance <= near or mention.function == "Subj" or len(entity.mentions) > 1:
            yield entity, mention
    if wide:
        wanted = min(len(search.options), _MOST - _FAR_PEOPLE) + _FAR_PEOPLE
        for entity in reversed(search.discourse.people):
            distance = now - entity.last.sentence
            if distance > _FAR:
                break
            if entity.likely.agrees(pronoun.likely):
                is_main = entity.names and len(entity.mentions) >= _MAIN_CHARACTER
                if is_main or len(search.options) < wanted:
                    yield entity, entity.last


def _before_relative(search: Search) -> Iterator[tuple[Entity, Markable]]:
    """The phrases that a relative clause can hang on, nearest first."""
    pronoun = search.mention
    found = False
    for mention in reversed(search.neighbours):
        entity = search.discourse.entity_of(mention)
        if mention.end > pronoun.head or entity is None:
            continue
        if pronoun.head - mention.outer_end > _RELATIVE_REACH:
            return
        if mention.kind not in ("reflexive", "speaker") and mention.function != "Det":
            found = True
            yield entity, mention
    if not found:  # the sentence was cut off before the clause
        for entity in reversed(search.discourse.recent):
            if pronoun.head - entity.last.head > _RELATIVE_REACH:
                return
            yield entity, entity.last


def _before_adverb(search: Search) -> Iterator[tuple[Entity, Markable]]:
    """What was mentioned in this sentence or the last. "Damit" is not said of one person."""
    for entity in reversed(search.discourse.recent):
        if search.mention.sentence - entity.last.sentence > 1 or len(search.options) >= _THINGS:
            return
        if entity.category not in ("person", "") or entity.likely == PLUR:
            yield entity, entity.last


_WALKS = {"relative": _before_relative, "adverb": _before_adverb}


def objection(pronoun: Markable, entity: Entity, mention: Markable) -> str:
    """Why binding or a predicate rules the entity out, or "" if nothing does."""
    if (subject := entity.describes) and pronoun.kind in ("personal", "possessive", "es"):
        in_relative = mention.kind == "relative" and mention.sentence == pronoun.sentence
        if subject.readings.agrees(entity.likely & pronoun.readings) and not in_relative:
            return "only describes its subject"
    if mention.sentence != pronoun.sentence or pronoun.kind == "relative":
        return ""
    for other in entity.mentions[-3:]:
        if other.sentence != pronoun.sentence:
            continue
        if other.kind in NOMINAL_KINDS and other.start <= pronoun.head < other.end:
            if other.parts or pronoun.head <= other.head + 1 or pronoun.function != "Det":
                return "contains the pronoun"
        elif (
            other.clause is pronoun.clause
            and pronoun.function in _ARGUMENTS
            and other.function in _ARGUMENTS
            and pronoun.function != other.function
        ):
            return "is another argument of the same verb, which would take a reflexive"
    return ""


def anticipated(pronoun: Markable, neighbours: Sequence[Markable]) -> list[Markable]:
    """The later subjects of its sentence that a pronoun can point forward to.

    "In seiner Rede sagte der Minister", "Bevor sie ging, schloss die Ärztin ab."
    """
    if pronoun.kind not in ("personal", "possessive", "reflexive", "es"):
        return []
    clause = pronoun.clause
    subjects = []
    is_bound = pronoun.kind != "reflexive" and pronoun.function in _ARGUMENTS
    if clause.subject > pronoun.head and not is_bound:
        subjects.append(clause.subject)
    above = clause.above
    if above and clause.type != "Main" and above.subject > pronoun.head:
        subjects.append(above.subject)
    if not subjects:
        return []
    return [
        mention
        for mention in neighbours
        if mention.head in subjects
        and mention.start > pronoun.head
        and (mention.kind in NOMINAL_KINDS or mention.head == clause.subject)
        and mention.kind not in ("speaker", "reflexive")
    ]


def offer_subject(search: Search) -> None:
    """Fill in the one option of a reflexive: the subject of its clause."""
    subject = search.mention.clause.subject
    for mention in reversed(search.neighbours):  # a coordination before its first part
        entity = search.discourse.entity_of(mention)
        if mention.head == subject and entity and mention.kind != "speaker":
            if mention.kind != "es" or len(entity.mentions) > 1:
                search.offer(entity, mention, "Subject")
            return
