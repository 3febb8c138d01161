"""Parsing with a German spaCy pipeline, in pieces of bounded size."""

import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from mlncoref import progress
from mlncoref.document import Document, Token
from mlncoref.errors import PipelineError
from mlncoref.german.spelling import INCLUSIVE_ENDING
from mlncoref.inputs import limits
from mlncoref.inputs.casing import recased, recased_words
from mlncoref.inputs.cleaning import Paragraph, clean_word, paragraphs
from mlncoref.parsing import blas
from mlncoref.parsing import words as spelling
from mlncoref.parsing.convert import read_parse, tile
from mlncoref.parsing.fetch import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

DEFAULT_PIPELINE = "de_core_news_md"
_PIECE = 1000  # tokens in one spaCy Doc; a longer paragraph is cut between sentences
_BATCH = 2000  # tokens parsed at once: more costs memory and gains no speed
_NEW_STRINGS = 10_000  # spaCy keeps 1 kB for each new word. After this many it is made to forget.
_ONE_ZONE = threading.Lock()  # a memory zone is not made for threads

Word = tuple[str, int, int]


@dataclass(slots=True)
class _Piece:
    words: Sequence[Word]
    shown: list[str]
    spaces: list[bool]
    starts: list[bool | None]
    opens_paragraph: bool = False


class Parser:
    """A spaCy pipeline, loaded when it is first needed."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name or DEFAULT_PIPELINE
        self._nlp: Language | None = None
        self._strings = 0

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_nlp": None}

    @property
    def nlp(self) -> "Language":
        if self._nlp is None:
            nlp = load_pipeline(self.name, exclude=["senter", "mlncoref"])
            if nlp.lang != "de" or not {"tagger", "parser"} <= set(nlp.pipe_names):
                raise PipelineError(
                    f"{self.name}: not a German pipeline with a tagger and a parser. "
                    f"Use one such as {DEFAULT_PIPELINE}."
                )
            blas.use_numpy(nlp)
            self._nlp, self._strings = nlp, len(nlp.vocab.strings)
        return self._nlp

    @property
    def label(self) -> str:
        """The pipeline's name and version."""
        meta = self.nlp.meta
        return f"{meta['lang']}_{meta['name']}-{meta['version']}"

    def parse_text(self, text: str, key: str = "") -> Document:
        """Clean, tokenise and parse a text. The tokens' offsets count in the text as given."""
        limits.check_text(text, key)
        cased = recased(paragraphs(text), text, self.nlp)
        with self._forgetting():
            tokens, starts, openers = self._parse(p for one in cased for p in self._pieces(one))
        return Document(key, text, tokens, tile(starts, len(tokens)), openers, "tiger")

    def annotate(self, document: Document) -> Document:
        """The document with spaCy's annotation in place of its own, on the same tokens."""
        limits.check_document(document, document.key)
        with self._forgetting():
            tokens, _, _ = self._parse(_given_pieces(document, self.nlp))
        return replace(document, tokens=tokens, scheme="tiger")

    @contextmanager
    def _forgetting(self) -> Iterator[None]:
        """The first words are kept: the tokeniser caches nothing inside a zone."""
        with _ONE_ZONE:
            full = len(self.nlp.vocab.strings) > self._strings + _NEW_STRINGS
            with self.nlp.memory_zone() if full else nullcontext():
                yield

    def _pieces(self, paragraph: Paragraph) -> Iterator[_Piece]:
        text, locate = paragraph.text, paragraph.locate
        spans = _tokenise(self.nlp, text)
        if not spans:
            return
        words = [(sys.intern(text[start:end]), *locate(start, end)) for start, end in spans]
        shown = spelling.shown_to_parser([word[0] for word in words])
        spaces = [text[end : end + 1] == " " for _, end in spans]
        starts = spelling.sentence_starts(shown, spaces)
        for part in _cut(starts):
            yield _Piece(words[part], shown[part], spaces[part], starts[part], part.start == 0)

    def _parse(
        self, pieces: Iterable[_Piece]
    ) -> tuple[tuple[Token, ...], list[int], tuple[int, ...]]:
        tokens: list[Token] = []
        starts: list[int] = []
        openers = []
        for batch in progress.track(_batches(pieces), "Parsing", unit="piece"):
            blank = [self._doc(piece) for piece in batch]
            with blas.one_thread():
                docs = list(self.nlp.pipe(blank, batch_size=len(batch)))
            for piece, doc in zip(batch, docs, strict=True):
                if piece.opens_paragraph:
                    openers.append(len(tokens))
                parsed, sentences = read_parse(doc, piece.words, len(tokens))
                tokens += parsed
                starts += sentences
        return tuple(tokens), starts, tuple(openers)

    def _doc(self, piece: _Piece) -> "Doc":
        from spacy.tokens import Doc

        starts: list[Any] = [True, *piece.starts[1:]]
        return Doc(self.nlp.vocab, piece.shown, piece.spaces, sent_starts=starts)


def _tokenise(nlp: "Language", text: str) -> list[tuple[int, int]]:
    """The code points of each token. A gender-inclusive form is one token."""
    masked = INCLUSIVE_ENDING.sub(lambda found: "x" * len(found[0]), text)
    masked = spelling.NAME_OR_MONTH.sub("Jon", masked)
    for whole in (spelling.ABBREVIATION, spelling.DATE):
        masked = whole.sub(lambda found: "x" * len(found[0]), masked)
    masked = masked.replace("›", "»").replace("‹", "«")  # spaCy splits off only these
    # A lone surrogate is not UTF-8, which spaCy needs.
    masked = masked.encode("utf-8", "replace").decode()
    rows = nlp.tokenizer(masked).to_array(["IDX", "LENGTH", "IS_SPACE"]).tolist()
    return [(start, start + length) for start, length, is_space in rows if not is_space]


def _cut(starts: Sequence[bool | None]) -> Iterator[slice]:
    """Stretches of at most `_PIECE` tokens, cut where a sentence starts or at least may."""
    first = 0
    while len(starts) - first > _PIECE:
        places = range(first + _PIECE, first, -1)
        sure = (i for i in places if starts[i])
        possible = (i for i in places if starts[i] is None)
        cut = next(sure, None) or next(possible, places[0])
        yield slice(first, cut)
        first = cut
    yield slice(first, len(starts))


def _given_pieces(document: Document, nlp: "Language") -> Iterator[_Piece]:
    words = [(token.text, token.start, token.end) for token in document.tokens]
    starts: list[bool | None] = [False] * len(words)
    for sentence in document.sentences:
        starts[sentence.start] = True
    for part in _cut(starts) if words else ():
        clean = [clean_word(word[0]) or "-" for word in words[part]]
        shown = spelling.shown_to_parser(recased_words(clean, nlp))
        yield _Piece(words[part], shown, spelling.usual_spaces(shown), starts[part])


def _batches(pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece)
        size += len(piece.words)
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
