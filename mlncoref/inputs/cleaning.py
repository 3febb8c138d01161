"""A text as given, to clean paragraphs that can say where each of their words stood."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice

from mlncoref.inputs import footnotes, limits, mail, markdown, pages, subtitles
from mlncoref.inputs.characters import SOFT_HYPHENS, Piece, clean_pieces, clean_word, drop_last
from mlncoref.inputs.wrapping import Layout, Line, joint

__all__ = ["Paragraph", "clean_word", "paragraphs", "running_text"]

# Two carriage returns before a line feed are one line end that was translated twice.
_LINE = re.compile(r"([^\r\n\v\f\x85\u2028\u2029]*)(\r{0,2}\n|.|\Z)", re.DOTALL)
_WINDOW = 400  # lines that are judged together, so that a file can change its layout


class Paragraph:
    """Clean text: NFC, single spaces, nothing invisible, wrapped lines and broken words joined."""

    __slots__ = ("_pieces", "_starts", "text")

    def __init__(self, pieces: list[Piece]) -> None:
        self.text = "".join(piece.text for piece in pieces)
        self._pieces = pieces
        self._starts = [0, *accumulate(len(piece.text) for piece in pieces[:-1])]

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Where [start, end) of the clean text stands in the text as given, in code points."""
        first = self._source(start)[0]
        return first, self._source(end - 1)[1] if end > start else first

    def _source(self, offset: int) -> tuple[int, int]:
        number = bisect_right(self._starts, offset) - 1
        text, start, end = self._pieces[number]
        if len(text) != end - start:
            return start, end
        start += offset - self._starts[number]
        return start, start + 1


def running_text(text: str) -> str:
    """The text with all else masked: markup, time codes, headers, marks and page numbers."""
    if subtitles.are_subtitles(text):
        return subtitles.spoken(text)
    text = mail.unquoted(markdown.unmarked(limits.without_images(text)))
    return pages.unpaged(footnotes.unmarked(text))


def paragraphs(text: str) -> Iterator[Paragraph]:
    """The paragraphs of a text, whether it has one to a line or is hard-wrapped."""
    lines = _lines(running_text(text))
    earlier: list[Line] = []
    pieces: list[Piece] = []
    last: Line | None = None
    opens = True  # whether `last` is the first line of its paragraph
    while window := list(islice(lines, _WINDOW)):
        layout = Layout.of(window if len(window) == _WINDOW else earlier + window)
        for line in window:
            if last and layout.continues(last, line, opens):
                mend, space = joint(last, line)
                if mend:
                    drop_last(pieces)
                if space:
                    pieces.append(Piece(" ", pieces[-1].end, line.pieces[0].start))
                opens = False
            elif last:
                yield Paragraph(pieces)
                pieces, opens = [], True
            pieces += line.pieces
            last = line
        earlier = window
    if pieces:
        yield Paragraph(pieces)


def _lines(text: str) -> Iterator[Line]:
    after_blank, top = True, text[:20_000].replace("ß", "")
    caseless = top.isupper() or top.islower()
    for match in _LINE.finditer(text):
        if pieces := clean_pieces(text, *match.span(1)):
            clean = "".join(piece.text for piece in pieces)
            soft = text.startswith(SOFT_HYPHENS, pieces[-1].end) and clean[-1].isalpha()
            indent = len(match[1]) - len(match[1].lstrip())
            yield Line(
                clean.lower() if caseless else clean, pieces, indent, after_blank, soft, caseless
            )
        after_blank = not pieces or match[2] == "\u2029"
