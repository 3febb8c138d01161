"""What HTML, TEI and OpenDocument share: from lxml's events to paragraphs."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from lxml import etree

from mlncoref.errors import InputError
from mlncoref.inputs import footnotes, limits
from mlncoref.inputs.decoding import decode, markup_encoding

_SPACES = re.compile(r"[ \t\r\n\f]+")
_SOURCE_BREAK = re.compile(r"(?<=[-¬⸗\u00ad])[ \t]*[\r\n][ \t\r\n]*")
_BLANK = re.compile(r"\n{3,}")
BREAK = "\ufdd0"  # a noncharacter, which stands for a line break until white space is folded


def names(names: str) -> frozenset[str]:
    return frozenset(names.split())


class Collector:
    """Takes a parser's events. No tree is built, so a novel costs little more than its text."""

    blocks: frozenset[str]
    deepest = limits.MAX_NESTING

    def __init__(self, name: str) -> None:
        self.name = name
        self.open: list[tuple[str, bool]] = []  # each element, and whether its text is left out
        self.parts: list[str] = []
        self.paragraphs: list[str] = []
        self._raised: tuple[int, int] | None = None  # the depth, and where its parts begin

    def leaves_out(self, tag: str, attributes: Mapping[str, str]) -> bool:
        raise NotImplementedError

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        raise NotImplementedError

    def leave(self, tag: str) -> None:
        pass

    def raise_text(self) -> None:
        """The open element is a superscript. If it turns out a footnote's mark, it is dropped."""
        self._raised = self._raised or (len(self.open), len(self.parts))

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.open) >= self.deepest:
            raise InputError(
                f"{self.name}: elements are nested more than {self.deepest:,} deep, which is the "
                "limit. Close the open tags, or save the text as .txt."
            )
        tag = tag.rpartition("}")[2]
        left_out = bool(self.open and self.open[-1][1]) or self.leaves_out(tag, attributes)
        self.open.append((tag, left_out))
        if not left_out:
            if tag in self.blocks:
                self.end_paragraph()
            self.enter(tag, attributes)

    def end(self, _: str) -> None:
        if self._raised and self._raised[0] == len(self.open):
            first, self._raised = self._raised[1], None
            raised = "".join(self.parts[first:])
            if footnotes.is_mark(raised, "".join(self.parts[max(0, first - 2) : first])):
                self.parts[first:] = " " if raised[-1].isspace() else ""
        tag, left_out = self.open.pop() if self.open else ("", True)
        if not left_out:
            self.leave(tag)
            if tag in self.blocks:
                self.end_paragraph()

    def data(self, text: str) -> None:
        if self.open and not self.open[-1][1]:
            self.parts.append(text)

    def end_paragraph(self) -> None:
        if not self.parts:
            return
        text = _SOURCE_BREAK.sub("\ufdd1", "".join(self.parts))
        lines = [line.strip(" \ufdd1") for line in _SPACES.sub(" ", text).split(BREAK)]
        text = _BLANK.sub("\n\n", "\n".join(lines).replace("\ufdd1", "\n")).strip()
        if text:
            self.paragraphs.append(text)
        self.parts.clear()
        self._raised = None

    def close(self) -> str:
        self.end_paragraph()
        return "\n\n".join(self.paragraphs)


def for_lxml(data: bytes, name: str, encoding: str | None) -> tuple[bytes, str | None]:
    """Bytes in which ASCII is ASCII, and their encoding unless lxml is to read the declared one."""
    if (found := markup_encoding(data, encoding)) is None:
        return data, None
    return decode(
        data, name, encoding or (found if data.isascii() else None)
    ).text.encode(), "utf-8"


def read_xml(blocks: Iterable[bytes], target: Any, encoding: str | None = None) -> str:
    """The text that a collector gathers. No other file is read, and nothing is fetched."""
    parser = etree.XMLParser(
        target=target, encoding=encoding, no_network=True, load_dtd=False, resolve_entities=False
    )
    return parse(blocks, parser, target.name, "XML")


def in_blocks(data: bytes) -> Iterable[bytes]:
    return (data[start : start + (1 << 16)] for start in range(0, len(data) or 1, 1 << 16))


def parse(blocks: Iterable[bytes], parser: Any, name: str, kind: str) -> str:
    try:
        for block in blocks:
            parser.feed(block)
        return str(parser.close())
    except etree.XMLSyntaxError as error:
        cause = " ".join(re.sub(r", line \d+, column \d+$", "", str(error.msg)).split())[:120]
        raise InputError(
            f"{name}, line {error.lineno}: not well-formed {kind} ({cause}). "
            "Mend it there, or get a complete copy."
        ) from None
