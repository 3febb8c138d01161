"""Predicates for names and noun phrases. In their formulas, ?p is the phrase to be resolved."""

from mlncoref.formulas.registry import predicate, steps
from mlncoref.german.agreement import PLUR
from mlncoref.incremental.nouns import DESCRIPTIONS
from mlncoref.incremental.question import Option, Question

_sentences = steps(0, 1, 2, 3, 5, 9, 17, 40)
_mentions = steps(1, 2, 3, 5, 10)
_rank = steps(0, 1, 2, 3)
_CONTRASTING = (  # adjectives that pick one of several
    *("ander", "weiter", "neu", "nächst", "übrig", "eigen", "zweit", "dritt", "viert", "letzt"),
    *("link", "recht", "ober", "unter", "vorder", "hinter", "künftig", "bisherig", "ähnlich"),
)


@predicate("pronoun", "noun")
def phrase_determiner(q: Question) -> str:
    """The phrase's determiner: Def, Indef, Dem, Poss, Quant, Bare, Name or Coord."""
    return q.mention.determiner


@predicate("pronoun", "noun")
def phrase_category(q: Question) -> str:
    """The phrase is for a person, animal, group, place, time or thing, or is a name of no type."""
    return q.mention.category or "unknown"


@predicate("pronoun", "noun")
def phrase_function(q: Question) -> str:
    """The phrase's grammatical function."""
    return q.mention.function


@predicate("pronoun", "noun")
def phrase_noun(q: Question) -> str | None:
    """The phrase's head noun."""
    return q.mention.lemma if q.mention.kind == "noun" else None


@predicate("pronoun", "noun")
def phrase_shape(q: Question) -> str:
    """A Name, a Titled name, or a noun that is Plain or has words Before or After it."""
    phrase = q.mention
    if phrase.names:
        return "Titled" if phrase.nouns else "Name"
    return "After" if phrase.end > phrase.head + 1 else "Before" if phrase.modifiers else "Plain"


@predicate("pronoun", "noun")
def phrase_is_plural(q: Question) -> bool:
    """The phrase is in the plural."""
    return q.mention.likely == PLUR


@predicate("pair", "noun")
def match(q: Question, c: Option) -> str:
    """What the two share: SameName, LastName, SameNoun, CompoundHead, IsA, Kind and others."""
    return c.relation


@predicate("pair", "noun")
def match_type(q: Question, c: Option) -> str:
    """They share a Name or a Noun, or the phrase could be a Description of the entity."""
    if c.relation in DESCRIPTIONS:
        return "Description"
    return "Name" if c.relation.endswith(("Name", "Abbreviation")) else "Noun"


@predicate("pair", "noun")
def phrase_distance(q: Question, c: Option) -> str:
    """Sentences back to the entity's last mention."""
    return _sentences(q.mention.sentence - c.mention.sentence)


@predicate("pair", "noun")
def match_rank(q: Question, c: Option) -> str:
    """How many nearer candidates match in the same way."""
    return _rank(sum([other.relation == c.relation for other in q.options[: c.rank]]))


@predicate("pair", "noun")
def modifiers(q: Question, c: Option) -> str:
    """Beside the entity's last phrase: Absent, Kept, Dropped, Added, Other, or in Contrast."""
    earlier = c.entity.last_nominal
    now, before = q.mention.modifiers, earlier.modifiers if earlier else frozenset()
    if not now:
        return "Dropped" if before else "Absent"
    if any(word.startswith(_CONTRASTING) for word in now - before):
        return "Contrast"
    return "Kept" if now <= before else "Other" if before else "Added"


@predicate("pair", "noun")
def phrase_agreement(q: Question, c: Option) -> str:
    """The two agree in Gender and number, in Number alone, or Not."""
    now, before = q.mention.likely, c.entity.likely
    return "Gender" if now.agrees(before) else "Number" if PLUR not in now | before else "Not"


@predicate("candidate", "noun", "adverb")
def entity_category(q: Question, c: Option) -> str:
    """The entity's category, after "named" if it has a name."""
    return ("named " if c.entity.names else "") + (c.entity.category or "unknown")


@predicate("candidate", "noun")
def entity_noun(q: Question, c: Option) -> str | None:
    """The entity's latest noun, where the phrase does not repeat it."""
    return c.entity.nouns[-1] if c.entity.nouns and c.relation in DESCRIPTIONS else None


@predicate("candidate", "noun", "adverb")
def entity_determiner(q: Question, c: Option) -> str:
    """The determiner of the entity's last noun phrase."""
    return (c.entity.last_nominal or c.mention).determiner


@predicate("candidate", "noun", "adverb")
def entity_function(q: Question, c: Option) -> str:
    """The grammatical function of the entity's last mention."""
    return c.mention.function


@predicate("candidate", "noun", "adverb")
def entity_size(q: Question, c: Option) -> str:
    """How often the entity has been mentioned."""
    return _mentions(len(c.entity.mentions))


@predicate("pair", "noun")
def phrase_speech(q: Question, c: Option) -> str:
    """Whether the two are in the Same voice, or the phrase is Inside or Outside direct speech."""
    here = q.turn
    if here is q.discourse.turn_of(c.mention):
        return "Same"
    if here is None:
        return "Outside"
    return "Speaker" if q.discourse.entity_of(here.speaker) is c.entity else "Inside"


@predicate("candidate", "noun", "adverb")
def entity_is_plural(q: Question, c: Option) -> bool:
    """The entity is in the plural."""
    return c.entity.likely == PLUR
