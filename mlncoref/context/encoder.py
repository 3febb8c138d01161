"""Running the encoder on one window of words."""

import threading
from collections.abc import Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mlncoref.context import fetch
from mlncoref.errors import PipelineError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_PIECES_PER_WORD = 12
_REMEMBERED = 100_000  # words
_LOADING = threading.Lock()


class Encoded(NamedTuple):
    attention: "NDArray[np.float32]"  # head × from word × to word
    states: "NDArray[np.float32]"  # layer × word × width


def open_graph(path: Path, threads: int = 1) -> Any:
    """An ONNX Runtime session on the CPU."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.enable_mem_pattern = False  # every window has its own size
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


class Encoder:
    """gbert-base, frozen, on one thread. It is fetched and loaded when it is first needed."""

    def __init__(self, source: str | None = None) -> None:
        self._source = source
        self._session: Any = None
        self._tokenizer: Any = None
        self._pieces: dict[str, list[int]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self._source,)

    def load(self, folder: Path | None = None) -> None:
        with _LOADING:
            if self._session is None:
                self._open(folder or self._converted())

    def _converted(self) -> Path:
        return fetch.converted(self._source)

    def _open(self, folder: Path) -> None:
        from tokenizers import BertWordPieceTokenizer

        try:
            self._tokenizer = BertWordPieceTokenizer(
                str(folder / fetch.VOCABULARY), lowercase=False, strip_accents=False
            )
            self._session = open_graph(folder / fetch.GRAPH)
        except Exception as error:  # neither library has a class for its errors
            raise PipelineError(
                f"{folder}: the encoder cannot be loaded. Delete that folder to have it made anew."
            ) from error

    def pieces(self, word: str) -> list[int]:
        """At least one word piece for any word."""
        if (known := self._pieces.get(word)) is None:
            self.load()
            if len(self._pieces) > _REMEMBERED:
                self._pieces.clear()
            plain = word.encode("utf-8", "replace").decode().replace("[", "(").replace("]", ")")
            found = self._tokenizer.encode(plain, add_special_tokens=False).ids
            known = found[:_PIECES_PER_WORD] or [self._tokenizer.token_to_id("[UNK]")]
            self._pieces[word] = known
        return known

    def window(self, words: Sequence[str]) -> tuple["NDArray[np.int64]", list[int]]:
        """The pieces between the opening and the closing mark, and where each word begins."""
        import numpy as np

        pieces = [self.pieces(word) for word in words]
        opening, closing = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]"))
        whole = np.array([opening, *chain.from_iterable(pieces), closing], np.int64)
        return whole, list(accumulate(map(len, pieces), initial=1))

    def encode(self, words: Sequence[str], wanted: Sequence[int]) -> Encoded:
        """Attention among the wanted words, from a first piece to all pieces, and their states."""
        import numpy as np

        pieces, starts = self.window(words)
        pooling = np.zeros((starts[-1] + 1, len(wanted)), np.float32)
        for column, word in enumerate(wanted):
            pooling[starts[word] : starts[word + 1], column] = 1
        inputs = {
            "pieces": pieces,
            "firsts": np.array([starts[word] for word in wanted], np.int64),
            "pooling": pooling,
        }
        return Encoded(*self._session.run(None, inputs))
