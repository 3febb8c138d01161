"""Running the tuned encoder over a text, window by window."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlncoref.context import fetch
from mlncoref.context.encoder import Encoder
from mlncoref.context.windows import next_window
from mlncoref.document import Token
from mlncoref.tuning import words as vocabulary
from mlncoref.tuning.adapter import Adapter
from mlncoref.tuning.words import Numbers, Words

SIZE = 400  # word pieces in a window
OVERLAP = 40  # at least this many of them repeat the window before
Floats = NDArray[np.float32]


class Window(NamedTuple):
    tokens: range
    words: Words
    asked: int  # how many of the words, the last ones, no earlier window had
    pieces: Numbers
    rows: Numbers  # the opening mark, the first piece of each word, and the closing mark
    ends: Numbers  # the last piece of each word, which holds the head of a compound


class TunedEncoder(Encoder):
    """gbert-base with an adapter merged in. Without one, its `shared` layers alone."""

    def __init__(self, source: str | None, shared: int, adapter: Adapter | None = None) -> None:
        super().__init__(source)
        self.shared, self.adapter = shared, adapter

    def __reduce__(self) -> tuple[Any, ...]:
        return TunedEncoder, (self._source, self.shared, self.adapter)

    @property
    def name(self) -> str:
        return f"tuned1-{self.shared}-{self.adapter.digest if self.adapter else 'shared'}"

    def _converted(self) -> Path:
        return fetch.converted(self._source, self.name, partial(_build, self))

    def next_window(self, tokens: Sequence[Token], sentences: Sequence[range], done: int) -> Window:
        """The window that goes on after `done` tokens."""
        stretch = next_window(self, tokens, sentences, done, SIZE, OVERLAP)
        first = bisect_right(sentences, stretch.start, key=lambda sentence: sentence.start) - 1
        words = vocabulary.find(tokens, sentences, first, stretch)
        pieces, firsts = self.window([tokens[i].text for i in stretch])
        starts, places = np.array(firsts), words.token - stretch.start
        rows = np.concatenate([[0], starts[places], starts[-1:]])
        asked = int((words.token >= done).sum())
        return Window(stretch, words, asked, pieces, rows, starts[places + 1] - 1)

    def run(self, window: Window) -> list[Floats]:
        """The outputs of the graph."""
        outputs: list[Floats] = self._session.run(
            None, {"pieces": window.pieces, "rows": window.rows}
        )
        return outputs


def _build(encoder: TunedEncoder, weights: Path, target: Path) -> None:
    from mlncoref.tuning.graph import build

    build(weights, target, encoder.shared, encoder.adapter.weights if encoder.adapter else None)
