"""What lets threads share a resolver. The locks are the process's, so a resolver still pickles."""

from contextlib import AbstractContextManager, nullcontext
from threading import RLock
from typing import TYPE_CHECKING

from mlncoref.document import Document
from mlncoref.parsing.parser import Parser

if TYPE_CHECKING:
    from spacy.language import Language

_PARSING, _RESOLVING = RLock(), RLock()


class SharedParser(Parser):
    """Parses one text at a time: spaCy's vocabulary and the limit on BLAS threads are shared."""

    @property
    def nlp(self) -> "Language":
        with _PARSING:
            return super().nlp

    def parse_text(self, text: str, key: str = "") -> Document:
        with _PARSING:
            return super().parse_text(text, key)

    def annotate(self, document: Document) -> Document:
        with _PARSING:
            return super().annotate(document)


def one_at_a_time(needed: bool) -> AbstractContextManager[object]:
    """For the engine with stock pracmln or with knowledge, which keep state between questions."""
    return _RESOLVING if needed else nullcontext()
