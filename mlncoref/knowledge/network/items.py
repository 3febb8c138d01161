"""The pronouns that the network resolves, with their candidates and right answers."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mlncoref.document import Document, Span, Token
from mlncoref.german.pronouns import THIRD_PERSON
from mlncoref.knowledge.network.settings import Settings
from mlncoref.mentions.heads import governor

PERSONAL, POSSESSIVE, DEMONSTRATIVE = TYPES = ("third personal", "possessive", "demonstrative")
SENTENCES_BACK = 2
_REACH = 300  # tokens; it matters only where sentence breaks are missing

_ENGLISH = {
    **dict.fromkeys(("he", "him", "she", "her", "it", "they", "them"), PERSONAL),
    **dict.fromkeys(("his", "hers", "its", "their", "theirs"), POSSESSIVE),
    **dict.fromkeys(("this", "that", "these", "those"), DEMONSTRATIVE),
}
# The authors' list, which lacks "my", "your" and "our". Keeping to it keeps their counts.
_OTHER_ENGLISH = (
    "i me we us you which who whom whose whichever whoever whomever what myself yourself himself "
    "herself itself ourselves yourselves themselves all any anybody anyone anything both each "
    "either everybody everyone everything few many most neither nobody none nothing one several "
    "some somebody someone something"
)
_NO_ANTECEDENTS = frozenset([*_ENGLISH, *_OTHER_ENGLISH.split()])


class Item(NamedTuple):
    pronoun: int
    type: str
    sentence: int
    candidates: tuple[Span, ...]
    correct: frozenset[tuple[int, int]] = frozenset()  # also those that are no candidate
    reachable: int = 0  # how many of them are candidates


def pronoun_type(token: Token, language: str) -> str:
    """One of `TYPES`, or "". English goes by the form alone, as in the authors' code."""
    word = token.text[:1].lower() + token.text[1:]
    if language == "en":
        return _ENGLISH.get(word, "")
    if token.tag == "PPER" and word in THIRD_PERSON and token.person != "2":
        return PERSONAL
    if token.tag == "PPOSAT" and word.startswith(("sein", "ihr")):
        return POSSESSIVE
    return DEMONSTRATIVE if token.tag == "PDS" else ""


def _is_pronoun(tokens: Sequence[Token], span: Span, language: str) -> bool:
    if span.end - span.start > 1:
        return False
    word = tokens[span.start].text
    if language == "en":
        return word[:1].lower() + word[1:] in _NO_ANTECEDENTS
    return tokens[span.start].tag.startswith(("PP", "PD", "PI", "PR", "PW"))


def with_head(tokens: Sequence[Token], start: int, end: int) -> Span:
    return Span(start, end, governor(tokens, range(start, end)))


class _Candidates:
    """All spans or the gold mentions, made once for each sentence."""

    def __init__(self, document: Document, settings: Settings, gold: bool) -> None:
        self._document, self._settings, self._gold = document, settings, gold
        self._starts = [sentence.start for sentence in document.sentences]
        self._spans: dict[int, list[Span]] = defaultdict(list)
        mentions = {span[:2] for chain in document.chains or () for span in chain}
        for start, end in sorted(mentions) if gold else ():
            number = self.sentence_of(start)
            if end <= document.sentences[number].stop:
                self._offer(number, with_head(document.tokens, start, end))

    def sentence_of(self, token: int) -> int:
        return bisect_right(self._starts, token) - 1

    def _offer(self, number: int, span: Span) -> None:
        if not _is_pronoun(self._document.tokens, span, self._settings.language):
            self._spans[number].append(span)

    def of(self, pronoun: int) -> tuple[Span, ...]:
        own = self.sentence_of(pronoun)
        window = range(max(own - SENTENCES_BACK, 0), own + 1)
        for number in window:
            if number not in self._spans and not self._gold:
                sentence, width = self._document.sentences[number], self._settings.max_width
                for start in sentence:
                    for end in range(start + 1, min(start + width, sentence.stop) + 1):
                        self._offer(number, Span(start, end))
        return tuple(s for n in window for s in self._spans[n] if abs(s.start - pronoun) < _REACH)


def labelled(document: Document, settings: Settings) -> list[Item]:
    """The pronouns with a gold mention in the window that is no pronoun, before or after them."""
    tokens, language = document.tokens, settings.language
    candidates = _Candidates(document, settings, settings.gold_mentions)
    items = {}
    for chain in document.chains or ():
        nouns = [span for span in chain if not _is_pronoun(tokens, span, language)]
        places = [candidates.sentence_of(span.start) for span in nouns]
        for start, end, _ in chain:
            if end - start == 1 and (kind := pronoun_type(tokens[start], language)):
                own = candidates.sentence_of(start)
                correct = frozenset(
                    (span.start, span.end)
                    for span, place in zip(nouns, places, strict=True)
                    if 0 <= own - place <= SENTENCES_BACK
                )
                if correct:
                    spans = candidates.of(start)
                    reachable = sum(span[:2] in correct for span in spans)
                    items[start] = Item(start, kind, own, spans, correct, reachable)
    return sorted(items.values())


def unlabelled(document: Document, settings: Settings) -> list[Item]:
    """The pronouns of a raw text, without "that" as a conjunction or "this" before a noun."""
    candidates = _Candidates(document, settings, gold=False)
    return [
        Item(i, kind, candidates.sentence_of(i), candidates.of(i))
        for i, token in enumerate(document.tokens)
        if (kind := pronoun_type(token, settings.language))
        and token.dep not in ("det", "mark", "advmod", "ep")
        and token.tag not in ("IN", "WDT")
    ]
