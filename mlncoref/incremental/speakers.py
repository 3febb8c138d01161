"""The candidates of ich, du, wir, ihr and polite Sie: who is speaking, and to whom."""

from collections.abc import Iterator, Sequence

from mlncoref.incremental.entities import Discourse, Entity
from mlncoref.incremental.markable import PLUR, Markable
from mlncoref.incremental.question import Question
from mlncoref.incremental.speech import Turn

_TURNS = 4  # earlier turns whose speakers and addressees are offered
_PEOPLE = 4  # other people mentioned lately
_REACH = 15  # sentences
_GREETINGS = ("liebe", "geehrt", "verehrt")
_FRAME_REACH = 8  # tokens between a quotation and the subject of its verb of saying


def find_frame(turn: Turn, markables: Sequence[Markable], discourse: Discourse) -> None:
    """Look among a sentence's markables for the subject that introduces or follows a turn."""
    tokens = discourse.tokens
    for mention in markables:
        if mention.turn is not None or mention.function == "Det":
            continue
        if 0 < mention.start - turn.end <= _FRAME_REACH and turn.frame_place != "After":
            between = tokens[turn.end : mention.start]
            verb = between[1] if between[0].text in (",", "–", "-") and between[1:] else between[0]
            if verb.text.islower() and verb.tag[:1] in ("V", "A") and _can_speak(mention, between):
                turn.frame, turn.frame_place = mention, "After"
        elif mention.end <= turn.start and tokens[turn.start - 1].text == ":":
            clause = mention.clause
            if (mention.head == clause.subject and clause.type in ("Main", "Verbless")) or (
                turn.frame is None and clause.type == "Verbless" and mention.category == "person"
            ):
                turn.frame, turn.frame_place = mention, "Before"

    if turn.frame in markables and turn.frame is not None:
        turn.hearer = next((m for m in markables if _is_hearer(m, turn.frame)), None)


def _is_hearer(mention: Markable, speaker: Markable) -> bool:
    if mention.clause is not speaker.clause or mention.turn or mention is speaker:
        return False
    is_person = mention.category in ("person", "name") or mention.kind in ("personal", "speaker")
    return is_person and (mention.function in ("Dat", "Acc") or mention.preposition in ("zu", "an"))


def _can_speak(mention: Markable, between: Sequence[object]) -> bool:
    if mention.kind in ("reflexive", "es") or mention.preposition:
        return False
    return mention.function == "Subj" or (len(between) <= 2 and mention.function != "Dat")


def earlier_turns(turn: Turn, discourse: Discourse) -> list[Turn]:
    """The turns just before this one, latest first."""
    return [
        other for other in reversed(discourse.turns[-2 * _TURNS :]) if other.start < turn.start
    ][:_TURNS]


def offer_participants(question: Question) -> None:
    """Fill in the options of a first- or second-person pronoun."""
    pronoun = question.mention
    turn = pronoun.turn or question.discourse.narration
    if (same := turn.voices.get(pronoun.lemma)) and same.entity:
        question.offer(same.entity, same, "SameVoice")
        return
    first_person = pronoun.lemma in ("ich", "wir")
    others = ("du", "Sie", "euch") if first_person else ("ich", "wir")
    seen = {voice.entity for lemma in others if (voice := turn.voices.get(lemma))}
    if pronoun.lemma == "ich":
        seen.update(mention.entity for mention in turn.vocatives)
    for mention, relation in _participants(pronoun, turn, question.discourse):
        entity = mention.entity
        if entity is None or entity in seen:
            continue
        seen.add(entity)
        if _fits(pronoun, entity):
            question.offer(entity, mention, relation)


def _participants(
    pronoun: Markable, turn: Turn, discourse: Discourse
) -> Iterator[tuple[Markable, str]]:
    last = discourse.labelled.get(turn.label)
    if last and (voice := last.voices.get(pronoun.lemma)):
        yield voice, "SameLabel"
    if turn.frame:
        yield turn.frame, "Frame" + turn.frame_place
    for mention in turn.vocatives:
        yield mention, "Vocative"
    if turn.hearer:
        yield turn.hearer, "Hearer"
    if turn is discourse.narration:
        return
    for back, other in enumerate(earlier_turns(turn, discourse), 1):
        if other.frame:
            yield other.frame, f"Speaker{back}"
        for lemma, voice in other.voices.items():
            yield voice, f"{'Speaker' if lemma in ('ich', 'wir') else 'Addressee'}{back}"
        for mention in filter(None, (*other.vocatives, other.hearer)):
            yield mention, f"Addressee{back}"
    if narrator := discourse.narration.voices.get("ich"):
        yield narrator, "Narrator"
    for count, entity in enumerate(reversed(discourse.people)):
        if count > _PEOPLE or pronoun.sentence - entity.last.sentence > _REACH:
            break
        yield entity.last, "Mentioned"


def _fits(pronoun: Markable, entity: Entity) -> bool:
    """Whether the entity is one person or several, as the pronoun asks."""
    if entity.mentions:
        several = entity.likely == PLUR or entity.category == "group"
    else:
        several = entity.last.lemma in ("wir", "euch")
    return pronoun.lemma == "Sie" or several == (pronoun.lemma in ("wir", "euch"))


def is_vocative(mention: Markable, discourse: Discourse) -> bool:
    """Whether a phrase for a person stands alone between punctuation: Anna, kommst du?"""
    if mention.category not in ("person", "name") or mention.determiner in ("Def", "Indef"):
        return False
    tokens, sentence = discourse.tokens, discourse.sentences[mention.sentence]
    opens = mention.start == sentence.start or not tokens[mention.start - 1].text[:1].isalnum()
    return opens and mention.end < sentence.stop and tokens[mention.end].text in ",!?."


def is_salutation(mention: Markable, discourse: Discourse) -> bool:
    """Whether a phrase opens a letter or a speech: Liebe Marlene, Sehr geehrter Herr Roth."""
    opening = discourse.tokens[mention.start : min(mention.end - 1, mention.start + 2)]
    is_greeted = any(token.text.lower().startswith(_GREETINGS) for token in opening)
    return is_greeted and is_vocative(mention, discourse)
