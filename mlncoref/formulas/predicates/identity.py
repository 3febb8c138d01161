"""Predicates that tell entities apart: owners, namesakes, sorts of nouns, standing in the text."""

from mlncoref.formulas.registry import predicate, steps
from mlncoref.german.agreement import FEM, MASC, PLUR
from mlncoref.german.nouns import field_of
from mlncoref.incremental.nouns import DESCRIPTIONS
from mlncoref.incremental.question import Option, Question
from mlncoref.mentions.markable import Markable
from mlncoref.mentions.names import form_of, name_key

_few = steps(0, 1, 2, 3)
_so_far = steps(0, 1, 3, 6, 15)
_SEXES = {MASC: "Man", FEM: "Woman"}


@predicate("pair", "noun")
def owners(q: Question, c: Option) -> str | None:
    """The owners: Same, Other (sein … ihr), OtherNoun, Mutual, Unsure, Gained or Lost."""
    ours, theirs, entity_of = q.mention.owner, c.entity.owner, q.discourse.entity_of
    owner, other = entity_of(ours), entity_of(theirs)
    if owner and entity_of(owner.owner) is c.entity:
        return "Mutual"
    if ours is None or theirs is None:
        return "Gained" if ours else "Lost" if theirs else None
    if owner and owner is other:
        return "Same"
    if owner and other:  # mein Vater, unser Vater
        may_share = "speaker" in (ours.kind, theirs.kind) or PLUR in (owner.likely, other.likely)
        are_possessives = ours.kind == theirs.kind == "possessive"
        return "Unsure" if may_share else "Other" if are_possessives else "OtherNoun"
    words = (theirs.lemma, *other.names, *other.nouns) if other else (theirs.lemma,)
    return "Same" if ours.lemma in words else "Unsure" if theirs.kind == "speaker" else "OtherNoun"


@predicate("pair", "noun")
def possessives_clash(q: Question, c: Option) -> str | None:
    """One phrase has "sein" and the other "ihr", which no wrong link explains: Near or Far."""
    earlier = c.entity.last_nominal
    owners = (q.mention.owner, earlier.owner if earlier else None)
    if not earlier or {owner.lemma for owner in owners if owner} != {"sein", "ihr"}:
        return None
    return "Near" if q.mention.sentence - earlier.sentence < 4 else "Far"


@predicate("pronoun", "noun")
def name_form(q: Question) -> str | None:
    """Firm, Full, Address (Frau Roth), Titled, Article (die Roth), First, Lone, or Other."""
    return form_of(q.mention) if q.mention.names else None


@predicate("pair", "noun")
def named_so_far(q: Question, c: Option) -> str | None:
    """The entity has been named in this way (Alike), in Full, Otherwise or Never; with its sex."""
    if not q.mention.names:
        return None
    forms = c.entity.forms
    way = "Alike" if form_of(q.mention) in forms else "Full" if "Full" in forms else "Otherwise"
    sex = _SEXES.get(c.entity.likely, "") if c.entity.category == "person" else "Body"
    return (way if forms else "Never") + sex


def _next_possessive(q: Question) -> Markable | None:
    phrase = q.mention
    later = (m for m in q.neighbours if m.head >= phrase.end and m.clause is phrase.clause)
    possessives = (m for m in later if m.kind == "possessive" and phrase.function == "Subj")
    return next(possessives, None)


@predicate("pair", "noun")
def possessive_fits(q: Question, c: Option) -> str | None:
    """A possessive follows a name of no clear sex, and Agrees or Clashes with the entity."""
    if MASC | FEM not in q.mention.likely or (pronoun := q.once(_next_possessive)) is None:
        return None
    return "Agrees" if c.entity.likely.agrees(pronoun.readings) else "Clashes"


@predicate("pronoun", "noun")
def phrase_field(q: Question) -> str | None:
    """The field of the phrase's noun, such as Firm, Town, Bill, Suspect or Elder."""
    return field_of(q.mention.nouns[0]) or None if q.mention.nouns else None


@predicate("candidate", "noun")
def entity_field(q: Question, c: Option) -> str | None:
    """For a description: the entity's latest field, the type of its name, or LoneName."""
    if c.relation not in DESCRIPTIONS:
        return None
    if c.entity.category == "person" and c.entity.is_only_named and q.mention.category != "person":
        return "LoneName"
    fields = filter(None, map(field_of, reversed(c.entity.nouns)))
    return next(fields, None) or (c.entity.name_type if c.entity.names else "") or "Unknown"


@predicate("pair", "noun")
def same_field(q: Question, c: Option) -> bool:
    """The phrase repeats no noun of the entity, but is in the field of one."""
    field = field_of(q.mention.lemma) if c.relation in DESCRIPTIONS else ""
    return bool(field) and field in map(field_of, (*c.entity.nouns, *c.entity.names))


def _largest(q: Question) -> int:
    return max(len(option.entity.mentions) for option in q.options)


@predicate("candidate", "noun")
def entity_standing(q: Question, c: Option) -> str:
    """It Opens the text or comes Later; and no candidate has more mentions (Most), or one has."""
    first = q.discourse.mentions[c.entity.number]
    opens = first.sentence < 2 and (first.function in ("Subj", "Root") or bool(first.names))
    is_most = 1 < len(c.entity.mentions) == q.once(_largest)
    return ("Opens" if opens else "Later") + "Most" * is_most


@predicate("pronoun", "noun")
def best_match(q: Question) -> str:
    """The most that any candidate shares with the phrase: a Name, a Noun, a Part, or Nothing."""
    relations = {option.relation for option in q.options}
    if any(relation.endswith("Name") for relation in relations):
        return "Name"
    return (
        "Noun" if "SameNoun" in relations else "Part" if relations - {*DESCRIPTIONS} else "Nothing"
    )


def _descriptions(q: Question) -> int:
    return sum([option.relation in DESCRIPTIONS for option in q.options])


@predicate("pair", "noun")
def description_rivals(q: Question, c: Option) -> str | None:
    """For a description: how many other entities it could describe."""
    return _few(q.once(_descriptions) - 1) if c.relation in DESCRIPTIONS else None


@predicate("pronoun", "noun")
def phrase_is_general(q: Question) -> bool:
    """The noun is in a field, and so one of those that often stand for another."""
    return bool(field_of(q.mention.lemma))


@predicate("pronoun", "noun")
def text_so_far(q: Question) -> str:
    """Sentences before this one. Early in a text, there is little else that a phrase could mean."""
    return _so_far(q.mention.sentence)


@predicate("pair", "noun")
def known_modifiers(q: Question, c: Option) -> str | None:
    """All, Some or None of the phrase's modifiers are words of the entity; or a new Number."""
    own, entity = q.mention.modifiers, c.entity
    if not own:
        return None
    new = [word for word in own - entity.modifiers if name_key(word) not in entity.names]
    if any(word[:1].isdigit() for word in new):
        return "Number"
    return "None" if len(new) == len(own) else "Some" if new else "All"


@predicate("pair", "noun")
def phrase_nearness(q: Question, c: Option) -> str:
    """The entity's last mention is in the same Clause, Sentence or Paragraph, or Further back."""
    phrase, last = q.mention, c.mention
    if phrase.sentence == last.sentence:
        return "Clause" if phrase.clause is last.clause else "Sentence"
    return "Paragraph" if phrase.paragraph == last.paragraph else "Further"


@predicate("pronoun", "noun")
def phrase_place(q: Question) -> str:
    """First in its sentence, an Attribute, a Conjunct, after a Preposition, or Else."""
    phrase = q.mention
    if phrase.start == q.discourse.sentences[phrase.sentence].start:
        return "First"
    if phrase.governor >= 0 or phrase.conjunct:
        return "Conjunct" if phrase.conjunct else "Attribute"
    return "Preposition" if phrase.preposition else "Else"


@predicate("pronoun", "noun")
def phrase_is_defined(q: Question) -> bool:
    """A relative clause, a clause with "dass" or an apposition follows, and says what is meant."""
    tokens, end = q.discourse.tokens, q.mention.end
    after = tokens[end : min(end + 2, q.discourse.sentences[q.mention.sentence].stop)]
    is_clause = len(after) == 2 and after[0].text == "," and after[1].tag in ("PRELS", "KOUS")
    return is_clause or q.mention.outer_end > end


@predicate("pronoun", "noun")
def phrase_idiom(q: Question) -> str | None:
    """The preposition with a plain noun: zum Beispiel, in der Regel."""
    phrase = q.mention
    is_plain = phrase.kind == "noun" and phrase.preposition and not phrase.modifiers
    return f"{phrase.preposition} {phrase.lemma}" if is_plain else None


@predicate("candidate", "noun")
def entity_subject_distance(q: Question, c: Option) -> str:
    """Sentences back to where the entity was last a subject; Never if it has not been."""
    subject = c.entity.last_subject
    return _few(q.mention.sentence - subject.sentence) if subject else "Never"
