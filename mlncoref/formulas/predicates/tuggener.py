"""The predicates of Tuggener's talk."""

from mlncoref.formulas.registry import predicate, steps
from mlncoref.german.agreement import READINGS
from mlncoref.incremental.question import Option, Question

_sentences = steps(0, 1, 2, 3, 4, 7, 13)
_mentions = steps(1, 2, 3, 4, 5, 7, 10, 15, 25)


@predicate("pronoun")
def has_pos(q: Question) -> str:
    """The pronoun's part of speech: PPER, PPOSAT, PRELS or PDS; ES for "es"."""
    return "ES" if q.mention.kind == "es" else q.mention.tag


@predicate("pronoun")
def pronoun_function(q: Question) -> str:
    """The pronoun's grammatical function: Subj, Acc, Dat, Det, PP and others."""
    return q.mention.function


@predicate("pronoun")
def has_connector(q: Question) -> bool:
    """A subordinating conjunction, such as "weil", opens the pronoun's clause."""
    return bool(q.mention.clause.connector)


@predicate("candidate")
def ne_type(q: Question, c: Option) -> str | None:
    """The type of the entity's name, if it has one: PER, ORG, LOC, GPE or OTH."""
    return c.entity.name_type or None


@predicate("candidate")
def animacy(q: Question, c: Option) -> str | None:
    """Animate for people and animals, Inanimate for the rest, and nothing if it is not known."""
    category = c.entity.category
    if category in ("", "name"):
        return None
    return "Animate" if category in ("person", "animal") else "Inanimate"


@predicate("pair")
def gender(q: Question, c: Option) -> str:
    """The reading in which the two agree: Masc, Fem, Neut, Plur, or Open if there are several."""
    return READINGS.get(c.reading, "Open")


@predicate("pair")
def sentence_distance(q: Question, c: Option) -> str:
    """Sentences back to the entity's last mention."""
    return _sentences(q.mention.sentence - c.mention.sentence)


@predicate("pair")
def mention_distance(q: Question, c: Option) -> str:
    """Mentions back to the entity's last mention; Ahead if that follows the pronoun."""
    return _mentions(q.mention.number - c.mention.number)


@predicate("pair")
def most_recent(q: Question, c: Option) -> bool:
    """No candidate was mentioned later."""
    return c.rank == 0


@predicate("candidate")
def discourse_status(q: Question, c: Option) -> str:
    """Old for an entity of the partition, New for a single mention in the buffer."""
    return "Old" if len(c.entity.mentions) > 1 else "New"


@predicate("candidate")
def antecedent_pos(q: Question, c: Option) -> str:
    """The part of speech of the entity's last mention."""
    return c.mention.tag


@predicate("candidate")
def antecedent_function(q: Question, c: Option) -> str:
    """The grammatical function of the entity's last mention."""
    return c.mention.function


@predicate("pair")
def parallel(q: Question, c: Option) -> bool:
    """The pronoun and the entity's last mention have the same grammatical function."""
    return q.mention.function == c.mention.function
