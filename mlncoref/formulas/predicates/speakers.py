"""Predicates for ich, du, wir, ihr and polite Sie, and for reflexives."""

from mlncoref.formulas.registry import predicate, steps
from mlncoref.incremental.question import Option, Question
from mlncoref.incremental.rules import is_emphasised

_sentences = steps(0, 1, 2, 3, 6, 12)
_mentions = steps(1, 2, 3, 6, 15)
_rank = steps(0, 1, 2, 3)
_PERSONS = {"ich": "Ich", "du": "Du", "Sie": "Du", "wir": "Wir", "euch": "Ihr"}


@predicate("pronoun", "speaker")
def person(q: Question) -> str:
    """Ich, Du (also for polite Sie), Wir or Ihr."""
    return _PERSONS[q.mention.lemma]


@predicate("pronoun", "speaker")
def turn_type(q: Question) -> str:
    """Narration, a Labelled or Framed turn, one that Continues a paragraph's speech, or Bare."""
    turn = q.turn
    if turn is None:
        return "Narration"
    if turn.label or turn.frame:
        return "Labelled" if turn.label else "Framed"
    for before in q.discourse.dialogue.before(turn, 1):
        if before.frame_place == "After" and turn.start - before.end < 25:
            sentences = q.discourse.sentences
            if before.frame and turn.start <= sentences[before.frame.sentence].stop:
                return "Continues"
        if turn.start - before.end < 3:
            return "Answers"
    return "Bare"


@predicate("pair", "speaker")
def role(q: Question, c: Option) -> str:
    """Why the entity may take part: SameVoice, FrameAfter, Vocative, Speaker1, Mentioned …"""
    return c.relation


@predicate("pair", "speaker")
def role_rank(q: Question, c: Option) -> str:
    """How many candidates come before this one in the same role."""
    return _rank(sum([other.relation == c.relation for other in q.options[: c.rank]]))


@predicate("pair", "speaker")
def spoken_of(q: Question, c: Option) -> bool:
    """The turn speaks of the entity in the third person."""
    return q.turn is not None and c.entity.number in q.turn.named


@predicate("pair", "speaker")
def participant_distance(q: Question, c: Option) -> str:
    """Sentences back to the mention that gives the entity its role."""
    return _sentences(q.mention.sentence - c.mention.sentence)


@predicate("candidate", "speaker")
def participant_category(q: Question, c: Option) -> str:
    """The entity's category, or "voice" if it is known only as ich or du."""
    return (c.entity.category or "unknown") if c.entity.mentions else "voice"


@predicate("candidate", "speaker")
def participant_function(q: Question, c: Option) -> str:
    """The function of that mention, after "quoted" if it is in direct speech."""
    return ("quoted " if q.discourse.turn_of(c.mention) else "") + c.mention.function


@predicate("candidate", "speaker")
def participant_size(q: Question, c: Option) -> str:
    """How often the entity has been mentioned or has spoken."""
    return _mentions(len(c.entity.mentions) + len(c.entity.voices))


@predicate("pronoun", "reflexive")
def reflexive_verb(q: Question) -> str | None:
    """The verb of the reflexive's clause."""
    return q.mention.clause.verb or None


@predicate("pronoun", "reflexive")
def reflexive_use(q: Question) -> str:
    """Emphasised by "selbst", after a Preposition, Beside an object, or the Only one."""
    if is_emphasised(q):
        return "Emphasised"
    if q.mention.preposition:
        return "Preposition"
    return "Beside" if q.mention.function == "Dat" else "Only"


@predicate("candidate", "reflexive")
def reflexive_subject(q: Question, c: Option) -> str:
    """The category of the subject."""
    return c.entity.category or "unknown"
