"""Putting a phrase in a pronoun's place, where the sentence stays grammatical."""

import re
from collections.abc import Sequence
from itertools import pairwise

from mlncoref.document import Token
from mlncoref.german import declension
from mlncoref.german.agreement import GENDERS, NEUT, PLUR, Agreement
from mlncoref.german.phrases import Names, NounPhrase, Phrase, readings
from mlncoref.german.pronouns import ENDINGS, PERSONAL, POSSESSIVE, THIRD_PERSON
from mlncoref.german.spelling import QUOTATION_MARKS
from mlncoref.results import Mention

Edits = dict[int, str]
"""New text for tokens, by their number. "" removes a token and the space before it."""

# Where a form can be nominative or accusative, so can the phrases that it stands for.
_CASES = {"er": "n", "ihn": "a", "ihm": "d", "sie": "n", "es": "n", "ihr": "d", "ihnen": "d"}
_QUANTIFIERS = re.compile("all(e[mnrs]?)?|beide[nr]?|zwei|drei|dies(e[mnrs]?)?|jene[mnrs]?")
_SUBJECTS = ("sb", "ep")
_CLAUSE_OPENERS = {(",", "dass"), (",", "daß"), (",", "ob"), (",", "als")}
_REACH = 30


def substitute(pronoun: Mention, phrase: Phrase, tokens: Sequence[Token]) -> Edits | None:
    """The edits that replace the pronoun, or None if the result might not be good German."""
    at = pronoun.start
    word = tokens[at].text
    if pronoun.end != at + 1 or word.isupper():
        return None
    form = word.lower()
    if pronoun.kind in ("personal", "es") and form in THIRD_PERSON:
        fits = _agrees(phrase, PERSONAL[form][1] if form in PERSONAL else NEUT)
        edits = _personal(at, phrase, tokens) if fits else None
    elif pronoun.kind == "possessive" and form in POSSESSIVE:
        stem, owner = POSSESSIVE[form]
        fits = form.removeprefix(stem) in ENDINGS and _agrees(phrase, owner)
        edits = _possessive(at, form.removeprefix(stem), phrase, tokens) if fits else None
    else:
        return None
    if edits is None:
        return None
    if word[0].isupper():
        edits[at] = edits[at][0].upper() + edits[at][1:]
    return _contracted(at, edits, tokens)


def expand(description: Mention, name: Phrase, tokens: Sequence[Token]) -> Edits | None:
    """From "des Konzerns" to "des Konzerns Siemens", and from "der Bahn" to "der Deutschen Bahn".

    The description stays, and so does all that agrees with it.
    """
    at = description.end - 1
    noun, after = tokens[at], _token(tokens, at + 1)
    own = next(readings(description, tokens, set()), None)
    opener = tokens[description.start]
    if not isinstance(own, NounPhrase) or own.noun != noun or own.slots == "p" or noun.tag != "NN":
        return None
    if opener.text.lower().startswith(("ein", "sein", "ihr")) or noun.dep in ("pd", "app"):
        return None
    if after.tag in ("NE", "NN", "CARD", "ADJA") or after.text in QUOTATION_MARKS | {
        "des",
        "-",
        "(",
    }:
        return None
    if after.tag == "ART" and _token(tokens, after.head).dep == "ag":
        return None
    if isinstance(name, NounPhrase) and name.noun.lemma == noun.lemma and name.slots == own.slots:
        whole = name.words(own.case)
        if own.modifiers or not whole or len(whole) < 3:
            return None
        return {at: _joined(whole[1:])}
    words, known = name.bare, description.text.casefold()
    if (
        not words
        or words[-1].casefold() in known
        or noun.lemma.casefold() in map(str.casefold, words)
    ):
        return None
    if words[-1].endswith(".") and after.text == ".":
        return None
    return {at: _joined([noun.text, *words])}


def _agrees(phrase: Phrase, pronoun: Agreement) -> bool:
    return any(GENDERS.get(slot, PLUR).agrees(pronoun) for slot in phrase.slots)


def _token(tokens: Sequence[Token], at: int) -> Token:
    return tokens[at] if 0 <= at < len(tokens) else Token("", 0, 0)


def _joined(words: Sequence[str]) -> str:
    return " ".join(words).replace(" ,", ",")


def _personal(at: int, phrase: Phrase, tokens: Sequence[Token]) -> Edits | None:
    token, before, after = tokens[at], _token(tokens, at - 1), _token(tokens, at + 1)
    form = token.text.lower()
    case = _CASES[form]
    if _QUANTIFIERS.fullmatch(after.text):
        return None
    if after.start == token.end and after.text.lstrip("'’").isalpha():  # er's
        return None
    if form == "es" and _may_be_empty(at, tokens):
        return None
    if form == "ihr" and (token.tag == "PPOSAT" or token.dep == "sb"):
        return None
    if form in ("sie", "es"):
        if token.dep in ("ep", "ph") or (form == "es" and isinstance(phrase, Names)):
            return None
        if token.dep != "sb":
            case = "a"
        if not _number_fits(at, phrase.slots == "p", tokens):
            return None
    if case != "n" and before.tag != "APPR":
        # A weak pronoun cannot follow a full object, and only its case marks an early object.
        if after.tag in ("PPER", "PRF") or after.text == "man":
            return None
        if not phrase.shows(case) and _subject_follows(at, tokens):
            return None
    if isinstance(phrase, Names) and "NE" in (before.tag, after.tag):
        return None  # two names would run together
    words = phrase.words(case)
    if not words or (words[-1].endswith(".") and after.text == "."):
        return None
    return {at: _joined(words)}


def _may_be_empty(at: int, tokens: Sequence[Token]) -> bool:
    """Whether "es" may only hold the place of a clause or of another subject."""
    es = tokens[at]
    for other in [*tokens[max(at - _REACH, 0) : at], *tokens[at + 1 : at + _REACH]]:
        if other.dep == "re" and other.head in (at, es.head):
            return True
        is_nominative = other.dep == "sb" or (other.dep == "pd" and other.tag in ("NN", "NE"))
        if is_nominative and other.head == es.head and es.dep != "oa":
            return True
    following = [token.text for token in tokens[at + 1 : at + 7]]
    return any(pair in _CLAUSE_OPENERS for pair in pairwise(following))


def _number_fits(at: int, plural: bool, tokens: Sequence[Token]) -> bool:
    """Whether the verb, if the pronoun is its subject, would agree with the new one."""
    verb = _token(tokens, tokens[at].head)
    if tokens[at].dep != "sb":
        return tokens[at].case != "n" or tokens[at].dep in ("oa", "nk", "cj")
    return verb.tag.endswith("FIN") and plural == verb.text.endswith(("n", "sind"))


def _subject_follows(at: int, tokens: Sequence[Token]) -> bool:
    governors = set()
    above = tokens[at].head
    while 0 <= above < len(tokens) and above not in governors:
        governors.add(above)
        if tokens[above].tag.endswith("FIN"):
            break
        above = tokens[above].head
    return any(t.dep in _SUBJECTS and t.head in governors for t in tokens[at + 1 : at + _REACH])


def _possessive(at: int, ending: str, phrase: Phrase, tokens: Sequence[Token]) -> Edits | None:
    last = at + 1
    while _token(tokens, last).tag in ("ADJA", "ADJD", "ADV", "CARD") or (
        _token(tokens, last).tag in ("KON", "$,") and tokens[last - 1].tag == "ADJA"
    ):
        last += 1
    noun, before = _token(tokens, last), _token(tokens, at - 1)
    genitive = phrase.words("g")
    if genitive is None or noun.tag != "NN" or noun.text.islower() or tokens[at].tag != "PPOSAT":
        return None
    if _QUANTIFIERS.fullmatch(before.text.lower()) or before.tag in ("ART", "APPRART"):
        return None
    if last > at + 1 and tokens[last - 1].tag not in ("ADJA", "CARD"):
        return None
    if isinstance(phrase, Names):
        return _name_before(at, last, ending, _joined(genitive), tokens)
    return _genitive_after(at, last, ending, _joined(genitive), tokens)


def _name_before(
    at: int, last: int, ending: str, genitive: str, tokens: Sequence[Token]
) -> Edits | None:
    """From "ihrem alten Schlüssel" to "Henrikes altem Schlüssel"."""
    noun, before = tokens[last], _token(tokens, at - 1)
    if before.tag == "NE" and (before.dep != "sb" or " " in genitive):
        return None
    if _token(tokens, last + 1).tag == "NN" and noun.dep == "ag":  # vor seiner Mutter Tod
        return None
    if ending not in ("", "e") and before.tag != "APPR" and _subject_follows(last, tokens):
        return None  # only its case marks an early object
    if ending == "es":
        return None  # the possessive alone shows the genitive
    if ending == "er":
        governed = before.tag == "APPR" and declension.DATIVE_PREPOSITION.fullmatch(before.text)
        if not governed and not (noun.dep == "da" and before.tag != "NN" and noun.number == "s"):
            return None
    if ending in ("", "en"):
        return {at: genitive}
    if noun.text.endswith("en") and declension.may_be_adjectival(noun.text):
        return None
    edits = {at: genitive}
    for i in range(at + 1, last):
        if tokens[i].tag == "ADJA" and not tokens[i].text.endswith("e"):
            if not (word := declension.adjective(tokens[i].text, "en", ending)):
                return None
            edits[i] = word
    return edits


def _genitive_after(
    at: int, last: int, ending: str, genitive: str, tokens: Sequence[Token]
) -> Edits | None:
    """From "sein alter Hut" to "der alte Hut des Lotsen"."""
    noun, after = tokens[last], _token(tokens, last + 1)
    dependents = [t for t in tokens[last + 1 : last + _REACH] if t.head == last]
    if after.tag in ("NE", "NN", "CARD") or after.text in ("des", "-", "/"):
        return None
    if any(token.dep in ("ag", "pg", "rc", "app", "nk", "par") for token in dependents):
        return None  # it would seem to belong to the genitive
    if after.tag in ("KON", "$,") and _token(tokens, last + 2).tag in ("NN", "ADJA", "PRELS"):
        return None
    edits = {last: f"{noun.text} {genitive}"}
    if ending:
        return {at: "die" if ending == "e" else "d" + ending, **edits}
    if noun.number == "p" or noun.gender != declension.masculine_or_neuter(noun.text, noun.gender):
        return None
    strong = declension.strong_ending(noun.gender, "n")
    if noun.text.endswith(strong) and declension.may_be_adjectival(noun.text):
        return None
    if noun.gender == "m" and (noun.dep == "oa" or _token(tokens, at - 1).tag == "APPR"):
        return None  # a masculine would have an ending here, so the gender is in doubt
    for i in range(at + 1, last):
        if tokens[i].tag == "ADJA":
            if not (word := declension.adjective(tokens[i].text, strong, "e")):
                return None
            edits[i] = word
    return {at: declension.article(noun.gender, "n"), **edits}


def _contracted(at: int, edits: Edits, tokens: Sequence[Token]) -> Edits:
    """From "zu dem Lotsen" to "zum Lotsen"."""
    before = _token(tokens, at - 1)
    first, _, rest = edits[at].partition(" ")
    fused = declension.CONTRACTIONS.get((before.text.lower(), first))
    if not fused or before.tag != "APPR" or (not rest and tokens[at].start != before.end + 1):
        return edits
    return {**edits, at - 1: before.text[0] + fused[1:], at: rest}
