"""What the tuned encoder thinks of each word of a text: its likeliest antecedents."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlncoref.document import Token
from mlncoref.parsing import blas
from mlncoref.tuning import scorer
from mlncoref.tuning import words as vocabulary
from mlncoref.tuning.adapter import Adapter
from mlncoref.tuning.encoder import Floats, TunedEncoder
from mlncoref.tuning.words import Words

_KEPT = 24  # antecedents of each word
_NEGLIGIBLE = 4e-5
_PROPOSED = 4  # of them may become candidates,
_PLAUSIBLE = 0.02  # if they are at least this likely


class Opinion(NamedTuple):
    """A distribution over a word's antecedents."""

    tokens: list[int]  # likeliest first
    probabilities: list[float]
    none: float
    reach: int  # the first token that was considered


class _Opinions(NamedTuple):
    """Those on the new words of one window."""

    words: NDArray[np.int32]
    tokens: NDArray[np.int32]
    probabilities: NDArray[np.float16]
    none: Floats
    reach: int


class Tuned:
    """An adapter on its encoder. It can be shared between threads, and pickled."""

    def __init__(self, adapter: Adapter, source: str | None = None) -> None:
        self.weights = adapter.scorer
        self.encoder = TunedEncoder(source, adapter.shared, adapter)

    def load(self) -> None:
        self.encoder.load()

    def reading(self) -> "Reading":
        return Reading(self)


class Reading:
    """One text at a time, read as far as it is asked about. The text may grow between calls."""

    def __init__(self, tuned: Tuned) -> None:
        self._tuned = tuned
        self._texts: dict[int, _Text] | None = None
        self._tokens: Sequence[Token] = ()
        self._text = _Text(tuned)

    def remember(self) -> None:
        """Keep what is found for every text, as training reads each several times."""
        self._texts = {}

    def opinion(
        self, tokens: Sequence[Token], sentences: Sequence[range], token: int
    ) -> Opinion | None:
        """None for a word that the encoder does not take for a mention."""
        if tokens is not self._tokens:
            self._tokens, self._text = tokens, _Text(self._tuned)
            if self._texts is not None:
                self._text = self._texts.setdefault(hash(tuple(tokens)), self._text)
        return self._text.opinion(tokens, sentences, token)

    def propose(self, tokens: Sequence[Token], sentences: Sequence[range], head: int) -> list[int]:
        """The words whose entities deserve to be candidates."""
        found = self.opinion(tokens, sentences, head)
        pairs = zip(found.tokens[:_PROPOSED], found.probabilities, strict=False) if found else ()
        return [token for token, probability in pairs if probability >= _PLAUSIBLE]


class _Text:
    def __init__(self, tuned: Tuned) -> None:
        self._tuned = tuned
        self._done = 0
        self._ends: list[int] = []
        self._opinions: list[_Opinions] = []
        self._memory: tuple[Words, Floats] | None = None

    def opinion(
        self, tokens: Sequence[Token], sentences: Sequence[range], token: int
    ) -> Opinion | None:
        while self._done <= token:
            self._read_on(tokens, sentences)
        if (number := bisect_right(self._ends, token)) == len(self._ends):
            return None
        words, best, probabilities, none, reach = self._opinions[number]
        row = int(words.searchsorted(token))
        if row == len(words) or words[row] != token:
            return None
        size = np.count_nonzero(probabilities[row] > _NEGLIGIBLE)
        return Opinion(
            best[row, :size].tolist(), probabilities[row, :size].tolist(), float(none[row]), reach
        )

    def _read_on(self, tokens: Sequence[Token], sentences: Sequence[range]) -> None:
        encoder = self._tuned.encoder
        window = encoder.next_window(tokens, sentences, self._done)
        self._done = window.tokens.stop
        words, asked = window.words, window.asked
        if not asked:
            return
        shared, top, attention = encoder.run(window)
        states = np.hstack([top[1:-1], shared[window.ends], vocabulary.word_features(words)])
        if self._memory:
            earlier, their_states = self._memory
            kept = vocabulary.remembered(earlier, words)
            words, states = earlier.pick(kept) + words, np.vstack([their_states[kept], states])
        self._memory = words, states
        features = vocabulary.pair_features(words, asked, len(window.ends))
        with blas.one_thread():
            scores = scorer.scores(np, self._tuned.weights, states, attention, features)
        scores[:, :-1][~vocabulary.allowed(words, asked)] = -np.inf
        odds = np.exp(scores - scores.max(1, keepdims=True))
        odds /= odds.sum(1, keepdims=True)
        order = np.argsort(-odds[:, :-1], 1, kind="stable")[:, :_KEPT]
        numbers = words.token.astype(np.int32)
        best = np.take_along_axis(odds, order, 1).astype(np.float16)
        self._ends.append(self._done)
        self._opinions.append(
            _Opinions(numbers[-asked:], numbers[order], best, odds[:, -1].copy(), int(numbers[0]))
        )
