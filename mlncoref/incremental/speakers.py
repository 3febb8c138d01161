"""The candidates of ich, du, wir, ihr and polite Sie: who is speaking, and to whom."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from mlncoref.document import Document
from mlncoref.german.agreement import PLUR
from mlncoref.german.titles import GREETINGS
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.question import Decider, Search
from mlncoref.mentions import speech
from mlncoref.mentions.markable import Draft, Markable
from mlncoref.mentions.speech import Turn

_TURNS = 4  # earlier turns whose speakers and addressees are offered
_PEOPLE = 4  # other people mentioned lately
_REACH = 15  # sentences
_FRAME_REACH = 8  # tokens between a quotation and the subject of its verb of saying
_POLITE_REACH = 80  # tokens after a sure polite form in which an opening "Sie" may be one too


def find_turns(piece: Document, starts: Sequence[int], discourse: Discourse) -> None:
    """Find the turns of the piece that has just been fed, whose paragraphs start at `starts`."""
    tokens, found = discourse.tokens, discourse.dialogue.found
    if len(set(piece.speakers)) > 1:
        found += speech.labelled_turns(piece.speakers, starts[0])
        return
    for start, end in pairwise([*starts, len(tokens)]):
        if start < end:
            found += speech.quoted_turns(tokens, range(start, end))


def read_sentence(sentence: range, drafts: Sequence[Draft], discourse: Discourse) -> None:
    """Open a sentence's turns, finish its mentions in their light, and admit them."""
    dialogue = discourse.dialogue
    found, turns = dialogue.found, dialogue.turns
    while len(turns) < len(found) and found[len(turns)].start <= sentence.stop:
        turn = discourse.trail.keep(found[len(turns)])
        turn.paragraph = discourse.paragraph_at(turn.start)
        dialogue.open.append(turn)
        turns.append(turn)
    for draft in drafts:
        if draft.lemma == "Sie":
            dialogue.last_polite = draft.head
    around = [_turn_at(draft.head, dialogue.open) for draft in drafts]
    mentions = [_finish(draft, turn, discourse) for draft, turn in zip(drafts, around, strict=True)]
    discourse.admit(mentions, around)
    for turn in dialogue.open:
        if not turn.label:
            find_frame(turn, mentions, discourse)


def _turn_at(token: int, turns: Iterable[Turn]) -> Turn | None:
    for turn in turns:
        if turn.start <= token < turn.end:
            return turn
    return None


def _finish(draft: Draft, turn: Turn | None, discourse: Discourse) -> Markable:
    dialogue = discourse.dialogue
    if draft.may_be_polite and turn is None:
        draft.may_be_polite = draft.head - dialogue.last_polite < _POLITE_REACH
    if turn and draft.category and is_vocative(draft, discourse):
        draft.function = "Address"
        turn.vocatives.append(mention := draft.frozen())
    elif draft.category == "person" and is_salutation(draft, discourse):
        draft.function = "Address"
        dialogue.narration.vocatives = [mention := draft.frozen()]
    else:
        mention = draft.frozen()
    return mention


def note(mention: Markable, entity: Entity, discourse: Discourse) -> None:
    """Draw the consequences of a mention's having just been added to its entity."""
    for turn in discourse.dialogue.open:
        if turn.frame and turn.frame.number == mention.number and entity.category != "group":
            discourse.edit(entity).category = "person"  # it speaks


def hold(pronoun: Markable, engine: Decider) -> None:
    """Keep a pronoun in direct speech open until we have seen who speaks."""
    if engine.discourse.turn_of(pronoun):
        engine.discourse.dialogue.waiting.append(pronoun)
    else:
        _resolve(pronoun, engine)


def close_turns(position: int, engine: Decider) -> None:
    """Resolve the pronouns of the turns that ended before this token, or that run on."""
    dialogue = engine.discourse.dialogue
    while dialogue.open and dialogue.open[0].end < position:
        dialogue.open.popleft()
    while dialogue.waiting:
        pronoun = dialogue.waiting[0]
        is_open = engine.discourse.turn_of(pronoun) in dialogue.open
        if is_open and position - pronoun.head < speech.LONGEST:
            break
        _resolve(dialogue.waiting.popleft(), engine)


def _resolve(pronoun: Markable, engine: Decider) -> None:
    search, dialogue = Search(pronoun, engine.discourse), engine.discourse.dialogue
    offer_participants(search)
    engine.settle(pronoun, engine.decide(search))
    turn = search.turn or dialogue.narration
    turn.voices[pronoun.lemma] = pronoun
    if turn.label and pronoun.lemma == "ich":
        dialogue.labelled[turn.label] = turn


def find_frame(turn: Turn, markables: Sequence[Markable], discourse: Discourse) -> None:
    """Look among a sentence's markables for the subject that introduces or follows a turn."""
    tokens = discourse.tokens
    for mention in markables:
        if discourse.turn_of(mention) or mention.function == "Det":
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
        outside = (m for m in markables if not discourse.turn_of(m))
        turn.hearer = next((m for m in outside if _is_hearer(m, turn.frame)), None)


def _is_hearer(mention: Markable, speaker: Markable) -> bool:
    if mention.clause is not speaker.clause or mention is speaker:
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
        other
        for other in reversed(discourse.dialogue.turns[-2 * _TURNS :])
        if other.start < turn.start
    ][:_TURNS]


def offer_participants(search: Search) -> None:
    """Fill in the options of a first- or second-person pronoun."""
    pronoun, entity_of = search.mention, search.discourse.entity_of
    turn = search.turn or search.discourse.dialogue.narration
    if (same := turn.voices.get(pronoun.lemma)) and (entity := entity_of(same)):
        search.offer(entity, same, "SameVoice")
        return
    first_person = pronoun.lemma in ("ich", "wir")
    others = ("du", "Sie", "euch") if first_person else ("ich", "wir")
    seen = {entity_of(voice) for lemma in others if (voice := turn.voices.get(lemma))}
    if pronoun.lemma == "ich":
        seen.update(map(entity_of, turn.vocatives))
    for mention, relation in _participants(pronoun, turn, search.discourse):
        entity = entity_of(mention)
        if entity is None or entity in seen:
            continue
        seen.add(entity)
        if _fits(pronoun, entity):
            search.offer(entity, mention, relation)


def _participants(
    pronoun: Markable, turn: Turn, discourse: Discourse
) -> Iterator[tuple[Markable, str]]:
    last = discourse.dialogue.labelled.get(turn.label)
    if last and (voice := last.voices.get(pronoun.lemma)):
        yield voice, "SameLabel"
    if turn.frame:
        yield turn.frame, "Frame" + turn.frame_place
    for mention in turn.vocatives:
        yield mention, "Vocative"
    if turn.hearer:
        yield turn.hearer, "Hearer"
    if turn is discourse.dialogue.narration:
        return
    for back, other in enumerate(earlier_turns(turn, discourse), 1):
        if other.frame:
            yield other.frame, f"Speaker{back}"
        for lemma, voice in other.voices.items():
            yield voice, f"{'Speaker' if lemma in ('ich', 'wir') else 'Addressee'}{back}"
        for mention in filter(None, (*other.vocatives, other.hearer)):
            yield mention, f"Addressee{back}"
    if narrator := discourse.dialogue.narration.voices.get("ich"):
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


def is_vocative(mention: Draft, discourse: Discourse) -> bool:
    """Whether a phrase for a person stands alone between punctuation: Anna, kommst du?"""
    if mention.category not in ("person", "name") or mention.determiner in ("Def", "Indef"):
        return False
    tokens, sentence = discourse.tokens, discourse.sentences[mention.sentence]
    opens = mention.start == sentence.start or not tokens[mention.start - 1].text[:1].isalnum()
    return opens and mention.end < sentence.stop and tokens[mention.end].text in ",!?."


def is_salutation(mention: Draft, discourse: Discourse) -> bool:
    """Whether a phrase opens a letter or a speech: Liebe Marlene, Sehr geehrter Herr Roth."""
    opening = discourse.tokens[mention.start : min(mention.end - 1, mention.start + 2)]
    is_greeted = any(token.text.lower().startswith(GREETINGS) for token in opening)
    return is_greeted and is_vocative(mention, discourse)


def claims(phrase: Markable, discourse: Discourse) -> bool:
    """Whether a noun phrase follows from its turn, as ich and du do."""
    return False
