"""What lets threads share a resolver. The locks are the process's, so a resolver still pickles."""

from contextlib import AbstractContextManager, nullcontext
from threading import RLock
from typing import TYPE_CHECKING

from mlncoref.parsing.parser import Parser

if TYPE_CHECKING:
    from spacy.language import Language

_LOADING, _RESOLVING = RLock(), RLock()


class SharedParser(Parser):
    """Is loaded by one thread. `Parser` itself parses one text at a time."""

    @property
    def nlp(self) -> "Language":
        with _LOADING:
            return super().nlp


def one_at_a_time(needed: bool) -> AbstractContextManager[object]:
    """For the engine with stock pracmln or with knowledge, which keep state between questions."""
    return _RESOLVING if needed else nullcontext()
