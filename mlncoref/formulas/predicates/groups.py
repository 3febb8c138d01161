"""Predicates for the members of a group. ?p is the group's first mention, ?c a possible member."""

from mlncoref.formulas.registry import predicate, steps
from mlncoref.german.agreement import PLUR
from mlncoref.incremental import groups
from mlncoref.incremental.question import Option, Question
from mlncoref.mentions.markable import Markable

_few = steps(0, 1, 2, 3)


def _first(q: Question) -> Markable | None:
    group = q.discourse.entity_of(q.mention)
    return group.members[0] if group and group.members else None


@predicate("pronoun", "member")
def group_word(q: Question) -> str:
    """The group is a surely Plural pronoun, an Open one, Both (die beiden), People or Things."""
    mention = q.mention
    if mention.kind != "noun":
        return "Plural" if mention.likely == PLUR else "Open"
    if mention.tag == "PIS":
        return "Both"
    return "People" if mention.category in ("person", "group", "animal") else "Things"


@predicate("pronoun", "member")
def has_member(q: Question) -> bool:
    """One member has been found, and the second is sought."""
    return _first(q) is not None


@predicate("pair", "member")
def member_distance(q: Question, c: Option) -> str:
    """Sentences back to the entity's last mention."""
    return _few(q.mention.sentence - c.mention.sentence)


@predicate("pair", "member")
def member_rank(q: Question, c: Option) -> str:
    """How many individuals stand nearer."""
    return _few(c.rank)


@predicate("candidate", "member")
def member_function(q: Question, c: Option) -> str:
    """The grammatical function of the entity's last mention; With after "mit"."""
    return "With" if c.mention.preposition == "mit" else c.mention.function


@predicate("candidate", "member")
def member_category(q: Question, c: Option) -> str:
    """The entity's category, after "known" if it has a name or several mentions."""
    is_known = c.entity.names or len(c.entity.mentions) > 1
    return ("known " if is_known else "") + (c.entity.category or "person")


@predicate("pair", "member")
def beside_member(q: Question, c: Option) -> str | None:
    """The entity last stood in the first member's Clause or Sentence, or Apart from it."""
    if (first := _first(q)) is None:
        return None
    if first.clause is c.mention.clause:
        return "Clause"
    return "Sentence" if first.sentence == c.mention.sentence else "Apart"


@predicate("pronoun", "pronoun", "noun", "member")
def two_people(q: Question) -> str | None:
    """Before a plural, two single people were mentioned Together in a sentence, or Apart."""
    if not groups.may_gather(q.mention):
        return None
    near = [
        entity.last.sentence
        for entity in groups.individuals(q.mention, q.discourse)
        if entity.category in ("person", "") and q.mention.sentence - entity.last.sentence < 3
    ]
    return None if len(near) < 2 else "Together" if near[0] == near[1] else "Apart"
