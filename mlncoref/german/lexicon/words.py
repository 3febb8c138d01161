"""Semantic class and gender of German nouns and first names, whether seen before or not."""

from functools import cache, lru_cache
from pathlib import Path

from mlncoref.german.lexicon.classifier import Classifier
from mlncoref.german.lexicon.features import name_features, noun_features

DATA = Path(__file__).with_name("data")
CLASSES = ("person", "animal", "group", "place", "time", "thing")
NOUN_GENDERS = ("m", "f", "n")
NAME_LABELS = ("m", "f", "other")

_SURE = 0.8  # below this probability, a gender is left open
_REMEMBERED = 1 << 15


@cache
def _classifier(name: str) -> Classifier:
    return Classifier.load(DATA / f"{name}.safetensors")


@lru_cache(_REMEMBERED)
def class_probabilities(lemma: str) -> tuple[float, ...]:
    """One probability for each of `CLASSES`."""
    return _classifier("noun-class").probabilities(noun_features(lemma))


def noun_class(lemma: str) -> str:
    """One of `CLASSES`. A "group" is an organisation, institution, body or collective."""
    shares = class_probabilities(lemma)
    return CLASSES[shares.index(max(shares))]


def person_probability(lemma: str) -> float:
    """How likely the noun is to denote a person."""
    return class_probabilities(lemma)[0]


@lru_cache(_REMEMBERED)
def noun_gender(lemma: str) -> str:
    """The grammatical gender: m, f, n, or "" when unsure, as for der or die Leiter."""
    shares = _classifier("noun-gender").probabilities(noun_features(lemma))
    best = max(shares)
    return NOUN_GENDERS[shares.index(best)] if best >= _SURE else ""


@lru_cache(_REMEMBERED)
def _name(word: str) -> tuple[float, ...]:
    return _classifier("first-name").probabilities(name_features(word))


def first_name_probability(word: str) -> float:
    """How likely the word is to be a first name rather than a surname or any other word."""
    return 1.0 - _name(word)[2]


def first_name_gender(word: str) -> str:
    """Taking the word for a first name: m, f, or "" when unsure or when it can hardly be one."""
    male, female, other = _name(word)
    if other > 0.98 or max(male, female) < _SURE * (male + female):
        return ""
    return "m" if male > female else "f"
