"""Running the encoder on one window of words."""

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


class Encoded(NamedTuple):
    attention: "NDArray[np.float32]"  # head × from word × to word
    states: "NDArray[np.float32]"  # layer × word × width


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
        if self._session is not None:
            return
        folder = folder or fetch.converted(self._source)
        import onnxruntime
        from tokenizers import BertWordPieceTokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # every window has its own size
        options.log_severity_level = 4
        try:
            self._tokenizer = BertWordPieceTokenizer(
                str(folder / fetch.VOCABULARY), lowercase=False, strip_accents=False
            )
            self._session = onnxruntime.InferenceSession(
                str(folder / fetch.GRAPH), options, providers=["CPUExecutionProvider"]
            )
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

    def encode(self, words: Sequence[str], wanted: Sequence[int]) -> Encoded:
        """Attention among the wanted words, from a first piece to all pieces, and their states."""
        import numpy as np

        pieces = [self.pieces(word) for word in words]
        starts = list(accumulate(map(len, pieces), initial=1))
        opening, closing = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]"))
        pooling = np.zeros((starts[-1] + 1, len(wanted)), np.float32)
        for column, word in enumerate(wanted):
            pooling[starts[word] : starts[word + 1], column] = 1
        inputs = {
            "pieces": np.array([opening, *chain.from_iterable(pieces), closing], np.int64),
            "firsts": np.array([starts[word] for word in wanted], np.int64),
            "pooling": pooling,
        }
        return Encoded(*self._session.run(None, inputs))
