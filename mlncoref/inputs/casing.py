"""Ordinary capitals for text that is all in capitals or in lower case.

A German parser knows nouns by their capital. A spaCy pipeline lists the words of its vectors by
frequency, which tells how a word is usually written; its neighbours settle the close cases.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from mlncoref.inputs.cleaning import Paragraph

if TYPE_CHECKING:
    from spacy.language import Language

_WORD = re.compile(r"[^\W\d_]+")
_SHOUTED = re.compile(r"\b[A-ZÄÖÜ][A-ZÄÖÜẞßÉ]+(?:[\W\d]{1,12}[A-ZÄÖÜ][A-ZÄÖÜẞßÉ]*){4,}\b")
_INNER_CAPITAL = re.compile(r"[\w,] [A-ZÄÖÜ]")
_ENDS = re.compile(r"[.!?…][\"'»«“”‘’›‹)]* [-–\"'»«„‚›‹( ]*$|: [\"'»«„‚›‹]$")
_SHORT_FORM = re.compile(r"(?i)(?:\b(?:[a-z]|\d\d?|bzw|ca|vgl|usw|sog|evtl|ggf|inkl|dr|nr))\. $")
_INQUIT = re.compile(r"[!?][\"'»«“”‘’›‹] (?:\w+(?:te|ten|[^s]t)|rief|riefen|schrie|sprach)\b", re.I)
_ARTICLE = re.compile(r"d(?:e[rnms]|ie|as)|(?:k?|[msd])ein(?:e[rnms]?)?|(?:ihr|unser)e[rnms]?")
_FUSED = frozenset({"am", "im", "ins", "ans", "aufs", "beim", "vom", "zum", "zur"})
_SUBJECTS = frozenset({"ich", "du", "er", "sie", "es", "wir", "man", "zu", "nicht", "sich"})
_MODALS = frozenset(
    {"will", "wollen", "wollte", "kann", "können", "konnte", "muss", "müssen", "soll", "möchte"}
)
_INFLECTED = re.compile(r"\w{2,}e[rnms]?")
_NEVER = re.compile(r"sie|ihnen|ihr(?:e[rnms]?)?")  # the polite forms cannot be told
_UNLISTED = 1_500_000  # the rank of a form that the pipeline lacks
_SURE = 2.5  # log odds that no neighbour overturns
_SAMPLE = 20_000

_ranks: "WeakKeyDictionary[Language, tuple[Any, Any]]" = WeakKeyDictionary()


def recased(paragraphs: Iterable[Paragraph], text: str, nlp: "Language") -> Iterator[Paragraph]:
    """The paragraphs of a text, recased wherever they have no capitals or nothing else."""
    whole, goes_on = _is_caseless(text[:_SAMPLE]), False
    for paragraph in paragraphs:
        own = paragraph.text
        if whole or (own.islower() and own.count(" ") >= 7):
            paragraph.text = _recase(own, nlp, opens=not goes_on)
        else:
            paragraph.text = _SHOUTED.sub(lambda run: _recase(run[0], nlp), own)
        goes_on = own.endswith(",")
        yield paragraph


def recased_words(words: Sequence[str], nlp: "Language") -> list[str]:
    """The same for ready-made tokens."""
    text = " ".join(words)
    if not _is_caseless(text):
        return list(words)
    letters = iter(_recase(text, nlp))
    return ["".join(islice(letters, len(word) + 1))[: len(word)] for word in words]


def _is_caseless(text: str) -> bool:
    words = _WORD.findall(text)
    if len(words) < 3:
        return False
    if text.islower() or sum(map(_is_upper, words)) > 0.9 * len(words):
        return True
    # A phone puts capitals after full stops alone. German has one on every fourth word.
    return len(words) >= 30 and len(_INNER_CAPITAL.findall(text)) * 50 < len(words)


def _is_upper(word: str) -> bool:
    return word.replace("ß", "").isupper()


def _recase(text: str, nlp: "Language", opens: bool = True) -> str:
    """The text in as many characters as it had."""
    found = list(_WORD.finditer(text))
    words = [word[0].lower() for word in found]
    odds = [_odds(word, nlp) for word in words]
    parts: list[str] = []
    done = 0
    for i, match in enumerate(found):
        word, before = words[i], text[max(0, match.start() - 12) : match.start()]
        left = [words[j] for j in (i - 1, i - 2) if j >= 0 and _are_neighbours(found, j, i)]
        right = i + 1 < len(found) and _are_neighbours(found, i, i + 1)
        capital = odds[i]
        if abs(capital) < _SURE:
            capital += _context(word, left, odds[i - 1], odds[i + 1] if right else None)
            if (
                not right
                and word.endswith("n")
                and not _MODALS.isdisjoint(words[max(0, i - 8) : i])
            ):
                capital -= 1.5  # will dort leben
        if not i:
            starts = opens
        else:
            inquit = _INQUIT.match(text, max(0, match.start() - 3))
            starts = bool(_ENDS.search(before)) and not (_SHORT_FORM.search(before) or inquit)
        if len(word) > 1 and _rank(word.upper(), nlp) < min(_forms(word, nlp)):
            word = word.upper()  # SPD
        elif starts or capital > 0:
            word = word.capitalize()
        keeps = len(word) != len(match[0]) or not (match[0].islower() or _is_upper(match[0]))
        parts += text[done : match.start()], match[0] if keeps else word
        done = match.end()
    return "".join(parts) + text[done:]


def _are_neighbours(found: Sequence[re.Match[str]], first: int, last: int) -> bool:
    return all(found[i].end() + 1 == found[i + 1].start() for i in range(first, last))


def _context(word: str, left: Sequence[str], left_odds: float, right_odds: float | None) -> float:
    """What the neighbours add to the odds of a capital: "das Leben", but "die alte Frau"."""
    if right_odds is not None and right_odds > 0.5 and _INFLECTED.fullmatch(word):
        return -1.0
    if not left:
        return 0.0
    opened = [bool(word in _FUSED or _ARTICLE.fullmatch(word)) for word in left]
    if opened[0] or (opened[-1] and left_odds < 0.5 and _INFLECTED.fullmatch(left[0])):
        return 1.5
    return -1.5 if left[0] in _SUBJECTS else -0.3 * (left_odds > 0.5)


def _odds(word: str, nlp: "Language") -> float:
    """The log odds of a capital. A compound that is not listed goes by its last part."""
    if _NEVER.fullmatch(word):
        return -_SURE
    for start in (0, *range(max(2, len(word) - 25), len(word) - 4)):
        lower, capital = _forms(word[start:], nlp)
        if min(lower, capital) < (100_000 if start else _UNLISTED):
            odds = math.log(lower / capital)
            if start:
                return odds + 1
            return -_SURE if lower < 150 or (lower < 600 and odds < 0) else odds
    return 1.0 if len(nlp.vocab.vectors) else -_SURE  # a name, most likely


def _forms(word: str, nlp: "Language") -> tuple[int, int]:
    """The ranks of a word without and with a capital. In capitals, ß is written SS."""
    spellings = {word, word.replace("ss", "ß")}
    return (
        min(_rank(spelling, nlp) for spelling in spellings),
        min(_rank(spelling.capitalize(), nlp) for spelling in spellings),
    )


def _rank(form: str, nlp: "Language") -> int:
    import numpy as np
    from spacy.strings import get_string_id

    if nlp not in _ranks:
        listed = np.fromiter(nlp.vocab.vectors.key2row, np.uint64)  # a dict would take 55 MB
        _ranks[nlp] = np.sort(listed), np.argsort(listed)
    (keys, ranks), key = _ranks[nlp], np.uint64(get_string_id(form))
    at = keys.searchsorted(key)
    return int(ranks[at]) + 1 if at < len(keys) and keys[at] == key else _UNLISTED
