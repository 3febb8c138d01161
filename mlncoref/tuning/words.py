"""The words that the tuned encoder links, and the plain facts that it is told about them.

Stored adapters were tuned on exactly this, so a change needs a new format of the adapter file.
"""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from mlncoref.document import Token

Numbers = NDArray[np.int64]

NOUN_TAGS = ("NN", "NE", "NNE", "FM")
_PRONOUN_TAGS = ("PPER", "PPOSAT", "PPOSS", "PRELS", "PRELAT", "PRF", "PDS", "PIS", "PWS", "PROAV")
_TAGS = {tag: n for n, tag in enumerate((*NOUN_TAGS, *_PRONOUN_TAGS), 1)}
_COORDINATION, _QUOTATION = len(_TAGS) + 1, len(_TAGS) + 2
_DEPS = {
    dep: n for n, dep in enumerate(("sb", "oa", "da", "ag", "nk", "pnc", "app", "pd", "ep"), 1)
}
_FORMS = frozenset(["er", "ihn", "ihm", "sie", "ihnen", "es", "dessen", "deren", "ich", "du"])
_SENTENCES = np.array([1, 2, 3, 5, 10])
_ROWS = np.array([-3, 0, 2, 3, 4, 6, 9, 16, 32, 64, 128])
_MEMORY = 220  # words before a window that can still be antecedents
_SPEAKER_REACH = 120  # tokens after an opening quotation mark in which its speaker may stand

WORD_FEATURES = _QUOTATION + 1 + len(_DEPS) + 1 + 5
PAIR_FEATURES = len(_SENTENCES) + len(_ROWS) + 2 + 11


class Words(NamedTuple):
    """One entry for each word, in text order. Strings are given as their checksums."""

    token: Numbers
    sentence: Numbers
    phrase: Numbers  # one token for all the words of a name or close apposition
    tag: Numbers
    dep: Numbers
    gender: Numbers
    number: Numbers
    stem: Numbers
    ending: Numbers
    phrase_stem: Numbers
    article: Numbers  # the first word of its phrase

    def pick(self, which: slice) -> "Words":
        return Words._make(column[which] for column in self)

    def __add__(self, later: "Words") -> "Words":  # type: ignore[override]
        return Words._make(map(np.concatenate, zip(self, later, strict=True)))


def phrase_head(tokens: Sequence[Token], i: int) -> int:
    """The top word of the name or close apposition that a word is part of."""
    for _ in range(6):
        token = tokens[i]
        is_part = token.dep in ("pnc", "nk") and token.tag in NOUN_TAGS
        if not is_part or tokens[token.head].tag not in NOUN_TAGS:
            break
        i = token.head
    return i


def is_coordination(tokens: Sequence[Token], i: int) -> bool:
    """Whether a word joins noun phrases. It then stands for them all."""
    token = tokens[i]
    return token.text in ("und", "sowie", "&") and tokens[token.head].tag.startswith(("N", "PPER"))


def opens_quotation(tokens: Sequence[Token], i: int) -> bool:
    """Whether a word is a quotation mark before a capital. It then stands for the speaker."""
    is_mark = tokens[i].text in ("„", "»", "“", '"', "«", "``")
    return is_mark and i + 1 < len(tokens) and tokens[i + 1].text[:1].isupper()


def _tag(tokens: Sequence[Token], i: int) -> int | None:
    token = tokens[i]
    if token.tag in _TAGS:
        return _TAGS[token.tag]
    if is_coordination(tokens, i):
        return _COORDINATION
    if opens_quotation(tokens, i):
        return _QUOTATION
    form = token.text.lower()
    if form in _FORMS or form.startswith(("ihr", "seine")):
        return 0
    if token.tag in ("ADJA", "CARD"):  # der Zweite, die drei
        return None if tokens[token.head].tag in (*NOUN_TAGS, "CARD") else 0
    is_inside = i > 0 and tokens[i - 1].text[:1].isalpha()
    return 0 if is_inside and token.text[:1].isupper() else None


def _sum(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def _stem(token: Token) -> str:
    return (token.lemma or token.text).lower().rstrip("'’.").removesuffix("s")


def find(tokens: Sequence[Token], sentences: Sequence[range], first: int, stretch: range) -> Words:
    """The words in a stretch of tokens, which begins in the sentence numbered `first`."""
    rows, sentence = [], first
    for i in stretch:
        while i >= sentences[sentence].stop:
            sentence += 1
        if (tag := _tag(tokens, i)) is None:
            continue
        token, head = tokens[i], phrase_head(tokens, i)
        stem = _stem(token)
        left = (j for j in range(max(0, head - 4), head) if tokens[j].head == head)
        rows.append(
            (
                *(i, sentence, head, tag, _DEPS.get(token.dep, 0)),
                " mfn".find(token.gender or " "),
                " sp".find(token.number or " "),
                *(_sum(stem), _sum(stem[-4:]), _sum(_stem(tokens[head]))),
                _sum(tokens[next(left, head)].lemma.lower()),
            )
        )
    return Words._make(np.array(rows, np.int64).reshape(-1, len(Words._fields)).T)


def remembered(earlier: Words, window: Words) -> slice:
    """Which of the earlier words stay in memory beside those of the next window."""
    stop = int(earlier.token.searchsorted(window.token[0]))
    return slice(max(0, stop - _MEMORY), stop)


def _one_of(values: Numbers, size: int) -> NDArray[np.bool_]:
    return values[..., None] == np.arange(size)  # type: ignore[no-any-return]


def word_features(words: Words) -> NDArray[np.float32]:
    parts = [
        _one_of(words.tag, _QUOTATION + 1),
        _one_of(words.dep, len(_DEPS) + 1),
        _one_of(words.gender - 1, 3),
        _one_of(words.number - 1, 2),
    ]
    return np.concatenate(parts, -1, dtype=np.float32)


def pair_features(words: Words, asked: int, window: int) -> NDArray[np.float32]:
    """For the last `asked` words, against all. The last `window` were encoded together."""
    size = len(words.token)
    own = Words._make(column[size - asked :, None] for column in words)
    rows = np.arange(size - asked, size)[:, None] - np.arange(size)
    facts = [
        own.stem == words.stem,
        own.ending == words.ending,
        own.phrase_stem == words.phrase_stem,
        (own.phrase_stem == words.stem) | (own.stem == words.phrase_stem),
        own.article == words.article,
        own.dep == words.dep,
        (own.gender == words.gender) & (own.gender > 0),
        (own.gender != words.gender) & (own.gender * words.gender > 0),
        (own.number == words.number) & (own.number > 0),
        own.number * words.number == 2,
        np.broadcast_to(np.arange(size) >= size - window, rows.shape),
    ]
    parts = [
        _one_of(
            _SENTENCES.searchsorted(own.sentence - words.sentence, "right"), len(_SENTENCES) + 1
        ),
        _one_of(_ROWS.searchsorted(rows, "right"), len(_ROWS) + 1),
        np.stack(facts, -1),
    ]
    return np.concatenate(parts, -1, dtype=np.float32)


def allowed(words: Words, asked: int) -> NDArray[np.bool_]:
    """Earlier words; later nouns of a pronoun's sentence; and later words for a quotation."""
    own = Words._make(column[len(column) - asked :, None] for column in words)
    nouns = len(NOUN_TAGS)
    is_pronoun = (own.tag > nouns) & (own.tag < _COORDINATION)
    ahead = is_pronoun & (own.sentence == words.sentence) & (words.tag <= nouns)
    ahead |= (own.tag == _QUOTATION) & (words.token < own.token + _SPEAKER_REACH)
    is_other = (words.phrase != own.phrase) & (words.tag != _QUOTATION)
    found: NDArray[np.bool_] = ((words.token < own.token) | ahead) & is_other
    return found
