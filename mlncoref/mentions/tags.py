"""Parts of speech in any of the tag sets that we read, and a guess for files without tags."""

from bisect import bisect_right
from collections.abc import Sequence

from mlncoref.document import Document, Token
from mlncoref.german.pronouns import ARTICLE_FORMS, PARADIGMS, POSSESSIVE_STEMS, inflected

NAME_TAGS = frozenset({"NE", "NNE", "NNP", "NNPS", "PROPN"})
NOUN_TAGS = NAME_TAGS | {"NN", "NNS", "NOUN", "FM"}
PREPOSITION_TAGS = frozenset({"APPR", "APPRART", "KOKOM", "ADP", "IN"})

_POSSESSIVE = frozenset(inflected(*POSSESSIVE_STEMS))
_POINTING = frozenset([*ARTICLE_FORMS, *inflected("dies", "jen", "welch")])
_ENGLISH = {
    **dict.fromkeys(["i", "me", "we", "us", "you", "he", "him", "she", "her"], "PRP"),
    **dict.fromkeys(["it", "they", "them"], "PRP"),
    **dict.fromkeys(["my", "our", "your", "his", "its", "their"], "PRP$"),
}
# fmt: off
_PREPOSITIONS = frozenset([
    "ab", "als", "am", "an", "ans", "auf", "aus", "außer", "bei", "beim", "bis", "durch", "für",
    "gegen", "gegenüber", "hinter", "im", "in", "ins", "mit", "nach", "neben", "ohne", "seit",
    "trotz", "um", "unter", "vom", "von", "vor", "wegen", "während", "wie", "zu", "zum", "zur",
    "zwischen", "über", "of", "at", "by", "for", "from", "on", "to", "with",
])
# fmt: on


def _is_mark(word: str) -> bool:
    return not any(character.isalnum() for character in word)


def opens_clause(document: Document, i: int) -> bool:
    """Whether a capital letter at this token says nothing about the word."""
    if i == 0 or (_is_mark(before := document.tokens[i - 1].text) and before != ","):
        return True
    sentences = document.sentences
    return sentences[bisect_right(sentences, i, key=lambda words: words.start) - 1].start == i


def tag(tokens: Sequence[Token], i: int) -> str:
    """The token's tag or, in a file without tags, a guess from the word forms."""
    token = tokens[i]
    return token.tag or _guess(tokens, i)


def _guess(tokens: Sequence[Token], i: int) -> str:
    word = tokens[i].text
    form = word.lower()
    if _is_mark(word):
        return "$("
    if form in _PREPOSITIONS:
        return "APPR"
    if form == "ihr":
        following = tokens[i + 1 : i + 3]
        words = [token.text for token in following if not _is_mark(token.text)]
        owns = len(words) == 2 and (words[0].istitle() or words[0].endswith(("er", "es")))
        return "PPOSAT" if owns or (following and following[0].text.istitle()) else "PPER"
    if form in PARADIGMS or form in ("'s", "’s"):
        return "PPER"
    if form in _POSSESSIVE:
        return "PPOSAT"
    if form in _POINTING:
        before = [token.text for token in tokens[max(i - 2, 0) : i]]
        if before and before[-1] in _PREPOSITIONS:
            before.pop()
        relative = before[-1:] == [","] and not form.startswith(("dies", "jen"))
        return "PRELS" if relative else "PDS"
    if form == "sich":
        return "PRF"
    return _ENGLISH.get(form) or ("NN" if word[0].isupper() else "XY")
