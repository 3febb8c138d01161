"""Speakers that a file's markup names."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mlncoref.document import Document


class Turn(NamedTuple):
    """Who says the code points [start, end) of a text."""

    start: int
    end: int
    speaker: str


def with_speakers(document: Document, turns: Sequence[Turn]) -> Document:
    """The document with a speaker for each token. The turns are in order."""

    def speaker(offset: int) -> str:
        after = bisect_right(turns, offset, key=lambda turn: turn.start)
        return turns[after - 1].speaker if after and offset < turns[after - 1].end else ""

    return replace(document, speakers=tuple(speaker(token.start) for token in document.tokens))
