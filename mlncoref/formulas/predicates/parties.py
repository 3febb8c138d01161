"""What the turns nearby say of a third-person pronoun, a name or a noun."""

from mlncoref.formulas.registry import predicate
from mlncoref.incremental import scene as scenes
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.question import Option, Question
from mlncoref.mentions.speech import Turn


def _framed(q: Question) -> Turn | None:
    turns = q.discourse.dialogue.turns[-4:]
    return next((t for t in turns if t.frame and t.frame.number == q.mention.number), None)


@predicate("pair", "pronoun", "noun")
def frame_fit(q: Question, c: Option) -> str | None:
    """For the subject of "sagte sie": the entity is a Thing, Called, SpokenOf, or took part."""
    turn = q.once(_framed)
    if turn is None or turn.label:
        return None
    if not scenes.is_animate(c.entity):
        return "Thing"
    if any(q.discourse.entity_of(vocative) is c.entity for vocative in turn.vocatives):
        return "Called"
    if c.entity.number in turn.named:
        return "SpokenOf"
    for before in q.discourse.dialogue.before(turn, 1):
        gap = turn.start - before.end
        near = "Adjacent" if gap < 3 else "Near" if gap < 25 else "Far"
        return near + (_part(before, c.entity, q) or "Other")
    return "First"


def _part(turn: Turn, entity: Entity, q: Question) -> str | None:
    if q.discourse.entity_of(turn.speaker) is entity:
        return "Speaker"
    return "Addressee" if q.discourse.entity_of(turn.addressee) is entity else None


@predicate("pair", "pronoun", "noun")
def present_party(q: Question, c: Option) -> str | None:
    """In speech: the entity is the turn's own speaker, or spoke or was addressed in the last."""
    turn = q.turn
    if turn is None:
        return None
    kind = "Labelled" if turn.label else "Quoted"
    if own := _part(turn, c.entity, q):
        return f"{kind} Own{own}" + " Aside" * q.once(_is_aside)
    for before in q.once(_last_turn):
        if part := _part(before, c.entity, q):
            return f"{kind} Last{part}" + " Aside" * q.once(_is_aside)
    return None


def _last_turn(q: Question) -> list[Turn]:
    return q.discourse.dialogue.before(q.turn, 1) if q.turn else []


def _is_aside(q: Question) -> bool:
    """Whether the sentence may be a stage direction: it has no first or second person."""
    sentence = q.discourse.sentences[q.mention.sentence]
    is_plain = q.discourse.tokens[sentence.stop - 1].text in (".", ")")
    return is_plain and not any(mention.kind == "speaker" for mention in q.neighbours)


@predicate("pronoun", "pronoun")
def polite_setting(q: Question) -> str | None:
    """For a "Sie" or "Ihr" that opens a sentence: whether polite forms are Near, and du too."""
    if not q.mention.may_be_polite:
        return None
    gap = q.mention.head - q.discourse.dialogue.last_polite
    has_du = q.turn is not None and any(m.lemma == "du" for m in q.turn.waiting[-12:])
    near = "Here" if gap < 15 else "Near" if gap < 150 else "Far"
    return f"{q.mention.kind} {near}" + " du" * has_du


def _direction(q: Question) -> tuple[Turn, str] | None:
    """The labelled turn that the mention's sentence may be a stage direction of, and where."""
    head = q.mention.head
    for turn in reversed(q.discourse.dialogue.turns[-3:]):
        if turn.heading and turn.heading.stop <= head < turn.start:
            return turn, "Heading"
        if turn.label and turn.start <= head < turn.end and q.once(_is_aside):
            sentence = q.discourse.sentences[q.mention.sentence]
            verb = q.discourse.tokens[q.mention.clause.top]
            if verb.tag == "VVFIN" and verb.text.endswith(("t", "n")):  # as the present tense does
                return turn, "Last" if sentence.stop >= turn.end else "Within"
    return None


@predicate("pair", "pronoun")
def stage_part(q: Question, c: Option) -> str | None:
    """In what may be a stage direction (in the Heading, Within the turn or Last in it): the entity
    is its Speaker, the Partner who spoke before, another of the Cast, or Absent from the labels.
    """
    if (found := q.once(_direction)) is None:
        return None
    turn, place = found
    dialogue, entity_of = q.discourse.dialogue, q.discourse.entity_of
    if entity_of(turn.speaker) is c.entity:
        return f"{place} Speaker"
    if any(entity_of(before.speaker) is c.entity for before in dialogue.before(turn, 1)):
        return f"{place} Partner"
    is_cast = any(mention.function == "Label" for mention in c.entity.mentions[-12:])
    return f"{place} {'Cast' if is_cast else 'Absent'}"
