"""Word vectors: static ones in place of GloVe, and a frozen encoder in place of ELMo."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from mlncoref import progress
from mlncoref.errors import OutputError, PipelineError
from mlncoref.files import atomic_file, cache_folder
from mlncoref.knowledge.network.linguistic import VALUES
from mlncoref.knowledge.network.settings import NO_ENCODER
from mlncoref.parsing.parser import Parser

Matrix = NDArray[np.float16]

_VERSION = 1  # of what the cache holds
_REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "deepset/gbert-base": "d50cb1df9660ff2de1af8a5362d322b3d5a1a28a",
}
_WORDS = 120  # a longer sentence is encoded in parts
_BATCH_WORDS = 300


class Vectors:
    """Each sentence is encoded on its own, so its vectors do not depend on the text around it."""

    def __init__(self, parser: Parser, encoder: str) -> None:
        self.parser, self.encoder = parser, encoder
        self._tails: dict[str, Matrix] = {}

    def static(self, words: Sequence[str]) -> Matrix:
        """Scaled to values of about 1; zero for an unknown word, as in the paper."""
        table = self.parser.nlp.vocab.vectors
        if not table.shape[0]:
            raise PipelineError(
                f"{self.parser.name}: has no word vectors. Use a pipeline that ends in md or lg."
            )
        rows = np.asarray(table.find(keys=words))
        rows = np.where(rows < 0, table.find(keys=[word.lower() for word in words]), rows)
        return _scaled(np.asarray(table.data)[rows] * (rows >= 0)[:, None])

    def tail(self, phrase: str) -> Matrix:
        """The mean of its words. The few linguistic values also get a dimension each.

        A small table of vectors hardly tells "singular" from "plural", and a German one lacks both.
        """
        if phrase not in self._tails:
            closed = [8.0 * (phrase == value) for value in VALUES]
            words = self.static(phrase.split() or ["-"]).mean(0) * (phrase not in VALUES)
            self._tails[phrase] = np.concatenate([words, closed]).astype(np.float16)
        return self._tails[phrase]

    def sentences(self, sentences: Sequence[Sequence[str]], cached: bool) -> list[Matrix]:
        """One row for each word."""
        rows = self.static([word for words in sentences for word in words])
        if self.encoder != NO_ENCODER:
            rows = np.hstack([rows, self._cached(sentences) if cached else self._encode(sentences)])
        return np.split(rows, np.cumsum([len(words) for words in sentences[:-1]], dtype=int))

    def _cached(self, sentences: Sequence[Sequence[str]]) -> Matrix:
        if self.encoder not in _REVISIONS:  # a folder's content can change under its name
            return self._encode(sentences)
        content = json.dumps([_VERSION, _REVISIONS[self.encoder], sentences]).encode()
        path = cache_folder("vectors") / f"{hashlib.sha256(content).hexdigest()[:32]}.safetensors"
        with suppress(OSError, SafetensorError, KeyError):  # then they are made anew
            return load_file(path)["words"]
        rows = self._encode(sentences)
        with suppress(OutputError), atomic_file(path) as stream:
            stream.write(save({"words": rows}))
        return rows

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        """The tokenizer, and the lower two thirds of the layers: they know most about syntax."""
        import transformers

        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        progress.say(f"Loading the encoder {self.encoder}")
        where: dict[str, Any] = {"revision": _REVISIONS.get(self.encoder, "main")}
        try:
            stated, _ = transformers.PretrainedConfig.get_config_dict(self.encoder, **where)
            # Early BERT models, gbert among them, do not state their type.
            config = transformers.AutoConfig.for_model(**{"model_type": "bert", **stated})
            config.num_hidden_layers = -(-2 * config.num_hidden_layers // 3)
            model = transformers.AutoModel.from_pretrained(
                self.encoder, config=config, use_safetensors=True, **where
            )
            pieces = transformers.AutoTokenizer.from_pretrained(
                self.encoder, config=config, **where
            )
            return pieces, model.eval()
        except Exception as error:  # the Hub's client and each architecture raise their own
            cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
            raise PipelineError(
                f"{self.encoder}: the encoder cannot be loaded ({cause}). Connect to the internet, "
                f"or train with --encoder FOLDER or --encoder {NO_ENCODER}."
            ) from error

    def _encode(self, sentences: Sequence[Sequence[str]]) -> Matrix:
        """The mean of each word's pieces."""
        import torch

        tokenizer, model = self._model
        parts = [list(s[i : i + _WORDS]) for s in sentences for i in range(0, len(s), _WORDS)]
        found = [np.zeros((len(part), model.config.hidden_size), np.float32) for part in parts]
        waiting = sorted(range(len(parts)), key=lambda n: -len(parts[n]))
        while waiting:
            size = max(_BATCH_WORDS // len(parts[waiting[0]]), 1)
            batch, waiting = waiting[:size], waiting[size:]
            pieces = tokenizer(
                [parts[n] for n in batch],
                is_split_into_words=True,
                padding=True,
                truncation=True,
                max_length=512,
                return_tensors="pt",
            )
            with torch.inference_mode():
                states = model(**pieces).last_hidden_state.float().numpy()
            for row, n in enumerate(batch):
                for place, word in enumerate(pieces.word_ids(row)):
                    if word is not None:
                        found[n][word] += states[row, place]
        return _scaled(np.concatenate(found))


def _scaled(rows: NDArray[np.float32]) -> Matrix:
    size = np.sqrt(np.square(rows).mean(1, keepdims=True))
    return np.asarray(rows / np.maximum(size, 1e-6), dtype=np.float16)
