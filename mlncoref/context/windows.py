"""A long text as overlapping windows, each encoded only if something asks about it."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from mlncoref.context.encoder import Encoded, Encoder
from mlncoref.document import Token
from mlncoref.german.pronouns import THIRD_PERSON

SIZE = 352  # word pieces in a window
OVERLAP = 48  # at least this many of them repeat the window before
_KEPT = 2  # encoded windows
_TAGS = ("N", "PP", "PRE", "PRF", "PD", "PIS", "PWS", "ART")
_FORMS = THIRD_PERSON | {"dessen", "deren"}


class Window(NamedTuple):
    places: dict[int, int]  # from the number of a token to its index in `encoded`
    encoded: Encoded


def next_window(
    encoder: Encoder,
    tokens: Sequence[Token],
    sentences: Sequence[range],
    done: int,
    size: int,
    overlap: int,
) -> range:
    """The window after `done` tokens. It begins and ends with a sentence, unless that is long."""

    def length(token: int) -> int:
        return len(encoder.pieces(tokens[token].text))

    first = start = end = done
    used = 0

    def opening(token: int) -> int:
        return sentences[bisect_right(sentences, token, key=lambda each: each.start) - 1].start

    while start > 0 and used < overlap:
        start -= 1
        used += length(start)
    if start - opening(start) < 25:
        start = opening(start)
    used = sum(map(length, range(start, first)))
    while end < len(tokens) and (end == first or used + length(end) <= size - 2):
        used += length(end)
        end += 1
    if end < len(tokens):
        end = opening(end) if opening(end) > (first + end) // 2 else end
    return range(start, end)


class Reading:
    """The windows of one text at a time. The text may grow between calls."""

    def __init__(self, encoder: Encoder, size: int = SIZE, overlap: int = OVERLAP) -> None:
        self._encoder, self._size, self._overlap = encoder, size, overlap
        self._tokens: Sequence[Token] = ()
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._encoded: dict[int, Window] = {}

    def window(self, tokens: Sequence[Token], sentences: Sequence[range], token: int) -> Window:
        """The first window that holds a token. It has the nouns, pronouns and articles."""
        if tokens is not self._tokens:
            self._tokens, self._starts, self._ends, self._encoded = tokens, [], [], {}
        while not self._ends or self._ends[-1] <= token:
            done = self._ends[-1] if self._ends else 0
            window = next_window(self._encoder, tokens, sentences, done, self._size, self._overlap)
            self._starts.append(window.start)
            self._ends.append(window.stop)
        number = bisect_right(self._ends, token)
        if number not in self._encoded:
            if len(self._encoded) >= _KEPT:
                del self._encoded[next(iter(self._encoded))]
            self._encoded[number] = self._encode(self._starts[number], self._ends[number])
        return self._encoded[number]

    def _encode(self, start: int, end: int) -> Window:
        tokens = self._tokens[start:end]
        wanted = [
            i
            for i, token in enumerate(tokens)
            if token.tag.startswith(_TAGS)
            or (form := token.text.lower()) in _FORMS
            or form.startswith(("ihr", "seine"))
        ]
        encoded = self._encoder.encode([token.text for token in tokens], wanted or [0])
        return Window({start + i: place for place, i in enumerate(wanted)}, encoded)
