"""Nouns for people that decline as adjectives: der Beklagte, ein Beklagter, der Beklagten."""

import re
from functools import lru_cache

from mlncoref.german.agreement import ANY, FEM, MASC, PLUR, Agreement
from mlncoref.german.lexicon.words import person_probability

_WORD = re.compile(
    r"(alt|klein|groß|blind|krank|tot|weiß|schwarz|blond|dick|ältest|jüngst|liebst|oberst"
    r"|.*(?:fremd|deutsch|beamt|wandt|kannt|sandt|krank|los|liberal|konservativ|ell|..end|..ig"
    r"|..lich|iert|(?:ge|ver|be|er|ent)[a-zäöüß]{2,}(?:t|en)))(e[mnr]?)"
)
_PLAIN_NOUN = re.compile(
    r"(?:könig|schaft|kräft|list|kost|recht|richt|punkt|walt|haupt|verteidig|predig|gesell|rebell"
    r"|[^k]end(?<=gegend)|stell|ist|ent|[^kw]ant|at|ät|amt(?<!beamt)|wirt|meist|leit|arbeit)$"
)
_DATIVE = ("aus", "außer", "bei", "gegenüber", "mit", "nach", "samt", "seit", "von", "zu")
_ACCUSATIVE = ("durch", "für", "gegen", "ohne", "um")


@lru_cache(1 << 14)
def split(word: str) -> tuple[str, str] | None:
    """The stem in lower case and the ending, if the word can be such a noun."""
    found = _WORD.fullmatch(word.lower())
    if not found or _PLAIN_NOUN.search(stem := found[1]):
        return None
    is_person = stem.endswith("jährig") or person_probability(stem.capitalize() + "e") > 0.55
    return (stem, found[2]) if is_person else None


def readings(
    ending: str, article: str, allowed: Agreement, function: str, preposition: str
) -> tuple[Agreement, Agreement] | None:
    """The possible and the likely readings, or None if the two words are no such phrase."""
    people = allowed & (MASC | FEM | PLUR)
    if ending == "e":
        possible = PLUR if allowed == ANY else MASC if article == "der" else people & (MASC | FEM)
        possible |= PLUR.when(allowed == ANY)
    elif ending == "er":
        possible = MASC | PLUR if allowed == ANY else MASC.when(allowed & MASC and article != "der")
    elif ending == "em" or not people & PLUR:
        possible = people & (MASC | FEM)
    elif article.endswith("e"):
        possible = PLUR
    else:
        possible = FEM | PLUR if article.endswith("r") else MASC | PLUR
    if not possible:
        return None
    is_dative = function == "Dat" or preposition in _DATIVE
    if possible == FEM | PLUR and (is_dative or preposition):
        return possible, FEM
    if possible == MASC | PLUR and preposition in _DATIVE:
        return possible, PLUR
    if possible == MASC | PLUR and (function in ("Acc", "Subj") or preposition in _ACCUSATIVE):
        return possible, MASC
    return possible, possible
