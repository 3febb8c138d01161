"""What a sentence says of a turn's speaker and addressee: frames, vocatives and own names."""

from collections.abc import Sequence

from mlncoref.document import Token
from mlncoref.german.lexicon import words as lexicon
from mlncoref.german.pronouns import SPEAKERS
from mlncoref.german.speech import CALLS, DEAR, SELF_NAMING, is_saying
from mlncoref.mentions.markable import Draft, Markable
from mlncoref.mentions.speech import Turn

SECOND_PERSON = ("du", "Sie", "euch")
_FRAME_REACH = 8  # tokens between a quotation and the subject of its verb of saying


def find_frame(turn: Turn, outside: Sequence[Markable], tokens: Sequence[Token]) -> None:
    """Look among a sentence's markables for the subject that introduces or follows a quotation."""
    for mention in outside:
        if mention.function == "Det":
            continue
        if 0 < mention.start - turn.end <= _FRAME_REACH and turn.frame_place != "After":
            between = tokens[turn.end : mention.start]
            verb = between[1] if between[0].text in (",", "–", "-") and between[1:] else between[0]
            says = is_saying(verb.text) or is_saying(mention.clause.verb) or verb.text == "so"
            is_verb = verb.text.islower() and (says or verb.tag[:1] in ("V", "A"))
            if is_verb and _can_speak(mention, between, says):
                turn.frame, turn.frame_place, turn.says = mention, "After", says
        elif mention.end <= turn.start and tokens[turn.start - 1].text == ":":
            clause = mention.clause
            is_main = clause.type in ("Main", "Verbless") and not clause.connector
            is_main &= mention.start == 0 or tokens[mention.start - 1].tag != "KOUS"
            is_main &= turn.frame is None or mention.category not in ("thing", "place", "time")
            if (mention.head == clause.subject and is_main) or (
                turn.frame is None and clause.type == "Verbless" and mention.category == "person"
            ):
                turn.frame, turn.frame_place = mention, "Before"
                turn.says = any(is_saying(t.text) for t in tokens[max(0, clause.top) : turn.start])
    if turn.frame in outside and turn.frame is not None:
        turn.hearer = next((m for m in outside if _is_hearer(m, turn.frame, turn)), None)


def _can_speak(mention: Markable, between: Sequence[Token], says: bool) -> bool:
    if mention.kind in ("reflexive", "es") or mention.preposition or mention.function == "Gen":
        return False
    if mention.determiner == "Pronoun" and mention.function in ("Dat", "Acc") and between[2:]:
        return False
    is_next = len(between) <= 2 or (says and all(word.text.isalpha() for word in between[1:]))
    return mention.function == "Subj" or (is_next and mention.function != "Dat")


def _is_hearer(mention: Markable, speaker: Markable, turn: Turn) -> bool:
    clause = mention.clause
    is_near = clause is speaker.clause or clause.subject == speaker.head
    if (
        mention is speaker
        or not is_near
        or (mention.start < turn.start) != (speaker.start < turn.start)
    ):
        return False
    return may_hear(mention) and (mention.function in ("Dat", "Acc") or is_turned_to(mention))


def may_hear(mention: Markable) -> bool:
    return mention.category in ("person", "name") or mention.kind in ("personal", "speaker")


def is_turned_to(mention: Markable) -> bool:
    return mention.preposition in ("zu", "zum", "zur", "an", "gegen")


def stands_apart(phrase: Draft, tokens: Sequence[Token], sentence: range) -> bool:
    """Whether a phrase that may be for a person stands between punctuation: Anna, kommst du?"""
    if not phrase.category or phrase.determiner in ("Def", "Indef", "Dem", "Quant"):
        return False
    if phrase.category not in ("person", "name"):
        word = tokens[phrase.head].text
        is_name = phrase.start == phrase.head and lexicon.first_name_probability(word) > 0.5
        if not (is_name or phrase.names or phrase.determiner == "Poss" or _is_dear(phrase, tokens)):
            return False
    if phrase.end - phrase.start > 5 or tokens[phrase.head].text.islower():
        return False
    if tokens[phrase.end - 1].tag == "PPER" or tokens[phrase.end - 1].text in SPEAKERS:
        return False  # a verb that was taken for a noun: Frierst du?
    start = phrase.start
    while start > sentence.start and tokens[start - 1].text.lower() in CALLS:
        start -= 1
    before = tokens[start - 1].text if start > sentence.start else ""
    after = tokens[phrase.end].text if phrase.end < sentence.stop else "."
    return not (before[:1].isalnum() or before == "(" or after[:1].isalnum() or after in ":()/")


def is_vocative(
    phrase: Draft, near: Sequence[Draft], tokens: Sequence[Token], sentence: range
) -> bool:
    """Whether a phrase that stands apart is an address even outside direct speech."""
    if phrase.category not in ("person", "name"):
        return False
    after = tokens[phrase.end : min(phrase.end + 2, sentence.stop)]
    is_titled = tokens[phrase.start].text in ("Herr", "Frau") and phrase.function != "Subj"
    if _is_dear(phrase, tokens) or (is_titled and after and after[0].text == "!"):
        return True
    if after[1:] and after[1].tag in ("PRELS", "PRELAT", "ART"):  # it is being described
        return False
    if phrase.start > sentence.start + 1 and after[1:] and tokens[phrase.start - 2].tag[:1] == "N":
        return False  # an apposition, or one of a list
    return any(other.lemma in SECOND_PERSON and other.kind == "speaker" for other in near)


def _is_dear(phrase: Draft, tokens: Sequence[Token]) -> bool:
    """Liebe Marlene, Sehr geehrter Herr Roth."""
    words = " ".join(token.text for token in tokens[phrase.start : phrase.end])
    return bool(DEAR.match(words.lower()))


def is_own_name(phrase: Draft, tokens: Sequence[Token], sentence: range) -> bool:
    """Whether the speaker gives this phrase as their name: Ich heiße Anna."""
    if phrase.determiner not in ("Name", "Bare") or phrase.function == "Gen":
        return False
    before = tokens[max(sentence.start, phrase.start - 4) : phrase.start]
    found = SELF_NAMING.search(" ".join(token.text for token in before).lower())
    if found is None:
        return False
    is_name = bool(phrase.names) and phrase.category in ("person", "name")
    return is_name or not found[0].startswith(("ich bin", "hier"))
