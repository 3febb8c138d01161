"""The markable of a label, greeting or signature, on which the parser cannot be trusted."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mlncoref.document import Token
from mlncoref.german.agreement import FEM, GENDERS, MASC, NONE, PLUR
from mlncoref.german.lexicon import words as lexicon
from mlncoref.german.speech import DEAR, NAME_PARTICLES
from mlncoref.german.titles import SEXLESS_TITLES
from mlncoref.mentions.markable import Draft
from mlncoref.mentions.names import name_key
from mlncoref.mentions.syntax import Clause

_ARTICLES = {"der": MASC, "die": FEM | PLUR, "ein": MASC, "eine": FEM}


class Mark(NamedTuple):
    """Tokens [start, end) that name someone, whatever the parser made of them."""

    start: int
    end: int
    function: str  # Label, Greeted or Signature


def is_short(word: str) -> bool:
    return len(word) == 1 or word.lower() in ("dr", "prof", "st", "hr", "fr", "mr", "mrs")


def _is_role(word: str) -> bool:
    """Whether a word is a noun for a person, and not a first name."""
    word = word.capitalize()
    return lexicon.noun_class(word) == "person" and lexicon.first_name_probability(word) < 0.5


def is_person(words: Sequence[Token]) -> bool:
    return any(
        word.name_type == "PER"
        or (word.tag == "NE" and not word.name_type and not word.text.isupper())
        or word.text.lower().startswith(SEXLESS_TITLES)
        or is_first_name(word.text)
        or ((word.tag[:1] == "N" or word.text.isupper()) and _is_role(word.text))
        for word in words
    )


def label_words(label: str) -> list[str]:
    """The words by which a label finds its entity."""
    words = re.findall(r"[^\W_][^\s_.,]*", label.lower())
    return [
        name_key(word) for word in words if word not in NAME_PARTICLES and word not in _ARTICLES
    ]


def named_by(mark: Mark, tokens: Sequence[Token]) -> Draft:
    """The markable of a mark, read from its words alone."""
    words = [t.text for t in tokens[mark.start : mark.end] if t.text[:1].isalnum()]
    if dear := mark.function == "Greeted" and DEAR.match(" ".join(words).lower()):
        words = words[dear[0].count(" ") + 1 :] or words
    allowed = _ARTICLES.get(words[0].lower(), NONE) if len(words) > 1 else NONE
    words = [word for word in words if label_words(word)] or words
    titles = [word for word in words[:-1] if _is_role(word) or is_short(word.rstrip("."))]
    is_role = _is_role(words[-1]) and not titles and not is_first_name(words[0])
    is_role &= bool(allowed) or len(words) > 1 or tokens[mark.start].name_type != "PER"
    titles = words[-1:] if is_role else [word for word in titles if len(word) > 2]
    names = [] if is_role else [word for word in words if word not in titles and word != "Dr"]
    head = mark.end - 1
    phrase = Draft(
        mark.start, mark.end, head, "noun", "", "NN", mark.function, Clause(head, "Verbless")
    )
    phrase.category, phrase.determiner, phrase.outer_end = "person", "Def", mark.end
    phrase.nouns = tuple(title.lower() for title in titles)
    phrase.names = tuple(map(name_key, names))
    phrase.lemma = (phrase.names or phrase.nouns)[-1]
    if names:
        phrase.kind, phrase.tag, phrase.determiner, phrase.name_type = "name", "NE", "Name", "PER"
    else:
        phrase.modifiers = frozenset(word.lower() for word in words[:-1])
    gender = lexicon.first_name_gender(names[0].capitalize()) if names else ""
    sexed = [title for title in titles if not title.lower().startswith(SEXLESS_TITLES)]
    if sexed and (allowed or len(words) > 1 or sexed[0].lower().endswith("in")):
        gender = lexicon.noun_gender(sexed[0].capitalize()).replace("n", "f")
    elif names and not is_first_name(names[0]):
        gender = ""
    phrase.readings = allowed | GENDERS.get(gender, NONE) if allowed else MASC | FEM | PLUR
    phrase.likely = GENDERS.get(gender, NONE) & (allowed or MASC | FEM) or allowed or MASC | FEM
    if gender and not allowed and (sexed or len(names) > 1):
        phrase.readings = phrase.likely
    is_several = is_role and tokens[head].number == "p" and mark.function == "Greeted"
    if is_several or "und" in (token.text.lower() for token in tokens[mark.start : mark.end]):
        phrase.readings = phrase.likely = PLUR
    return phrase


def is_first_name(word: str) -> bool:
    return lexicon.first_name_probability(word.capitalize()) > 0.5
