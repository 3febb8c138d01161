"""Telling text that is plainly not German. In doubt, a text is German."""

import re
from functools import cache
from typing import Any

from mlncoref.errors import InputError

# Frequent words that the neighbouring languages lack. A mixed text has some, and counts as German.
_GERMAN = re.compile(
    r"(?i)\b(?:aber|auch|auf|aus|bei|dass|daß|durch|eine?[mnr]?|für|haben|hatte|ihm|ihn|ihre?|ist"
    r"|kein|nach|nicht|nur|oder|sagte|seine|sich|sind|über|und|uns|vo[mnr]|wenn|wir|wird|wurde"
    r"|zu[mr]?)\b"
)
_WORD = re.compile(r"[^\W\d_]+")
_SLICES, _SLICE = 8, 1500  # spread over the text, since a German one can open with an abstract
_NAMES = {"en": "English", "fr": "French", "es": "Spanish", "it": "Italian", "nl": "Dutch"}
_KIN = frozenset({"de", "lb", "gsw", "nds", "bar", "zxx"})  # the last is for no language at all


def foreign_language(text: str) -> str | None:
    """What the text seems to be, if it is plainly not German."""
    step = max(_SLICE, len(text) // _SLICES)
    sample = " ".join(text[start : start + _SLICE] for start in range(0, len(text), step))
    words = _WORD.findall(sample)
    if sum(len(word) for word in words if word[0] > "\u024f") < 20:  # it is in Latin script
        small = {word for word in words if word.islower()}  # the others may be names
        if len(small) < 5:
            return None
    if len(_GERMAN.findall(sample)) * 100 > len(words):
        return None
    ranking = _identifier().rank(sample)
    code, probability = ranking[0]
    if probability < 0.5 or sum(p for code, p in ranking if code in _KIN) > 0.005:
        return None
    return _NAMES.get(code, f"the language with the ISO code {code}")


@cache
def _identifier() -> Any:
    """It takes a second to load, which most German texts are spared."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def check_german(text: str, name: str) -> None:
    """Refuse a text that is plainly not German."""
    if language := foreign_language(text):
        raise InputError(
            f"{name}: this is not German (it seems to be {language}). "
            "Leave it out, or add --assume-german."
        )
