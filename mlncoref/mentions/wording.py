"""A name or noun as a list of entities gives it: in the nominative, with no article."""

import re
from collections.abc import Iterable, Sequence

from mlncoref.document import Token
from mlncoref.german import adjectival, declension
from mlncoref.german.agreement import FEM, MASC, NEUT, PLUR
from mlncoref.german.lexicon.words import first_name_probability
from mlncoref.mentions.markable import Draft
from mlncoref.mentions.names import name_key

_STRONG = {MASC: "er", FEM: "e", NEUT: "es", PLUR: "e"}
_ENDING = re.compile("e[mnrs]?$")
_IN_E = re.compile(
    "(?:ge[a-zäöü]{3,}|e|end|aug|käs|interess|erb|final|cod|servic)es$", re.IGNORECASE
)
_APOSTROPHE = re.compile("['’]s?$")


def written(words: Iterable[int], tokens: Sequence[Token]) -> str:
    return " ".join(tokens[i].text for i in words)


def name(phrase: Draft, tokens: Sequence[Token]) -> str:
    """The name in a phrase, without titles and stray words; "" if it has none."""
    inside = range(phrase.start, phrase.end)
    own = phrase.name_words or [i for i in inside if name_key(tokens[i].text) in phrase.names]
    first = next((i for i in own if not _is_stray(i, own, tokens)), None)
    if first is None:
        return ""
    words = [token.text for token in tokens[first : own[-1] + 1]]
    last = tokens[own[-1]]
    words[-1] = _APOSTROPHE.sub("", words[-1])
    if phrase.function == "Gen" and words[-1] == last.text and own[-1] < phrase.end:
        has_ending = phrase.determiner == "Name" or last.lemma == last.text[:-1]
        words[-1] = words[-1].removesuffix("s" * has_ending)
    before = _adjectives(phrase, first, tokens) if phrase.category != "person" else []
    return " ".join([*before, *words])


def _is_stray(i: int, own: Sequence[int], tokens: Sequence[Token]) -> bool:
    """A word in lower case, or one that may owe its capital to the start of a sentence."""
    word = tokens[i].text
    if i == own[-1]:
        return False
    if word.islower() or not word[0].isalnum():
        return True
    opens = i == 0 or tokens[i - 1].text in ".!?:»„\"'"
    is_short = len(word) < 4 and word.istitle() and word.isalpha()
    return (
        opens and is_short and tokens[i].name_type == "PER" and first_name_probability(word) < 0.5
    )


def noun(phrase: Draft, tokens: Sequence[Token]) -> str:
    """The head noun, with the words that make it a proper name: Deutsche Bank, Amt für Sport."""
    if phrase.parts:
        parts = [name(part, tokens) or noun(part, tokens) for part in phrase.parts]
        return f"{', '.join(parts[:-1])} und {parts[-1]}"
    head, stop = tokens[phrase.head], phrase.head + 1
    while head.name_type and stop < phrase.end and tokens[stop].name_type == head.name_type:
        if tokens[stop].opens_name:
            break
        stop += 1
    rest = [token.text for token in tokens[phrase.head + 1 : stop]]
    return " ".join([*_adjectives(phrase, phrase.head, tokens), _nominative(phrase, head), *rest])


def _nominative(phrase: Draft, head: Token) -> str:
    word = head.text
    if (found := adjectival.split(word)) and phrase.lemma == found[0] + "e":
        is_man = phrase.likely.sex == MASC
        return word[: len(found[0])] + ("er" if is_man else "e")
    if phrase.function == "Subj" or phrase.determiner == "Pronoun":
        return word
    if phrase.likely == PLUR:
        is_dative = head.case == "d" or phrase.function == "Dat"
        if word.endswith("ern") and word[:-3] == head.lemma:  # den Mitgliedern
            return word[:-1]
        plain = is_dative and declension.noun(word, head.lemma, "p", "d", "n")
        is_strong = is_dative and phrase.likely == PLUR and word == head.lemma + "en"
        return plain or (word[:-1] if is_strong and head.gender != "f" else word)
    old = "g" if word.endswith("s") else "d"
    slot = "m" if MASC in phrase.likely else "n" if NEUT in phrase.likely else "f"
    if word.endswith("n") and (plain := declension.noun(word, head.lemma, slot, old, "n")):
        return plain
    if word.endswith("es") and slot != "f" and not _IN_E.search(word):
        return word[:-3] if word.endswith("nisses") else word[:-2] if head.case == "g" else word
    is_declined = word.removeprefix(head.lemma) in ("s", "es", "e", "n", "en", "ns", "ses")
    return head.lemma if is_declined and slot != "f" else word


def _adjectives(phrase: Draft, before: int, tokens: Sequence[Token]) -> list[str]:
    """Those with a capital of their own, right before the noun, with their strong ending."""
    found = []
    for i in range(before - 1, phrase.start - 1, -1):
        token = tokens[i]
        if token.tag != "ADJA" or not token.text[0].isupper():
            break
        if i == phrase.start and not token.name_type:
            break
        is_fixed = token.text.endswith("er") and not token.text.endswith(
            ("scher", "licher", "iger")
        )
        ending = _STRONG.get(phrase.likely)
        found.append(token.text if is_fixed or not ending else _ENDING.sub(ending, token.text))
    return found[::-1]
