"""The running text of HTML and TEI, with a blank line between paragraphs."""

import re
from collections.abc import Mapping
from html.entities import name2codepoint
from typing import Any

from lxml import etree

from mlncoref.errors import InputError, UsageError
from mlncoref.inputs import limits
from mlncoref.inputs.decoding import decode, known_encoding, unicode_form

_DECLARED = re.compile(
    rb"<(?:\?xml|meta)[^<>]{0,200}?(?:encoding|charset)\s*=\s*[\"']?([\w.-]+)", re.I
)
_XML_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*>")
_ENTITY = re.compile(r"&(\w{2,8});")
_OWN_ENTITY = re.compile(r"<!ENTITY\s+([\w.:-]+)\s+[\"']")
_REFERENCE = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!apos;)([\w.:-]{1,80});", re.DOTALL
)
_SPACES = re.compile(r"[ \t\r\n\f]+")
_SOURCE_BREAK = re.compile(r"(?<=[-¬\u00ad])[ \t]*[\r\n][ \t\r\n]*")
_BLANK = re.compile(r"\n{3,}")
_BREAK = "\ufdd0"  # a noncharacter, which stands for a line break until white space is folded


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


class _Collector:
    """Takes a parser's events. No tree is built, so a novel costs little more than its text."""

    blocks: frozenset[str]
    deepest: int

    def __init__(self, name: str) -> None:
        self.name = name
        self.open: list[tuple[str, bool]] = []  # each element, and whether its text is left out
        self.parts: list[str] = []
        self.paragraphs: list[str] = []

    def leaves_out(self, tag: str, attributes: Mapping[str, str]) -> bool:
        raise NotImplementedError

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        raise NotImplementedError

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
        tag, left_out = self.open.pop() if self.open else ("", True)
        if not left_out and tag in self.blocks:
            self.end_paragraph()

    def data(self, text: str) -> None:
        if self.open and not self.open[-1][1]:
            self.parts.append(text)

    def end_paragraph(self) -> None:
        text = _SOURCE_BREAK.sub("\ufdd1", "".join(self.parts))
        lines = [line.strip(" \ufdd1") for line in _SPACES.sub(" ", text).split(_BREAK)]
        text = _BLANK.sub("\n\n", "\n".join(lines).replace("\ufdd1", "\n")).strip()
        if text:
            self.paragraphs.append(text)
        self.parts.clear()

    def close(self) -> str:
        self.end_paragraph()
        return "\n\n".join(self.paragraphs)


class _Html(_Collector):
    blocks = _names(
        "address article aside blockquote body caption center dd details div dl dt figcaption "
        "figure footer form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table "
        "td th tr ul"
    )
    unread = _names(
        "button canvas iframe math nav noscript object rp rt script select style svg template "
        "textarea title xml"
    )
    deepest = 10 * limits.MAX_NESTING  # old pages leave a <font> open in every paragraph
    preformatted = False

    def leaves_out(self, tag: str, attributes: Mapping[str, str]) -> bool:
        return tag in self.unread or "hidden" in attributes

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in self.blocks:
            self.preformatted = tag == "pre"
        elif tag == "br":
            self.parts.append(_BREAK)

    def end(self, tag: str) -> None:
        super().end(tag)
        self.preformatted &= tag != "pre"

    def data(self, text: str) -> None:
        super().data(text.replace("\n", _BREAK) if self.preformatted else text)


class _Tei(_Collector):
    blocks = _names(
        "ab argument back body byline castItem cell closer dateline div div1 div2 div3 docAuthor "
        "docImprint epigraph front head item lg list opener p postscript salute set signed sp "
        "speaker text titlePart trailer u"
    )
    unread = _names(
        "del desc facsimile figDesc formula fw index listPerson metamark note rdg sourceDoc "
        "standOff teiHeader"
    )
    deepest = limits.MAX_NESTING
    chosen = False  # whether the open <choice> has had its one reading
    glued = False  # whether the last break fell inside a word

    def leaves_out(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if self.open and self.open[-1][0] == "choice":
            if self.chosen or tag in ("sic", "orig", "abbr"):
                return True
            self.chosen = True
        return tag in self.unread

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "choice":
            self.chosen = False
        elif tag in ("lb", "pb", "cb") and attributes.get("break") == "no":
            self._trim()
            if self.parts:
                self.parts[-1] = self.parts[-1].rstrip("-¬")
            self.glued = True
        elif tag in ("lb", "l") and not self.glued:
            self._trim()
            if self.parts and self.parts[-1].endswith(("-", "¬", "\u00ad")):
                self.parts.append(_BREAK)
            elif self.parts and not self.parts[-1].endswith(_BREAK):
                self.parts.append(" ")  # the markup says where paragraphs end
        elif tag in ("stage", "s") or (tag == "w" and "left" not in attributes.get("join", "")):
            self.parts.append(" ")

    def _trim(self) -> None:
        while self.parts and not self.parts[-1].strip():
            self.parts.pop()
        if self.parts:
            self.parts[-1] = self.parts[-1].rstrip()

    def data(self, text: str) -> None:
        if not self.open or self.open[-1][1] or self.open[-1][0] == "choice":
            return
        if self.glued:
            text = text.lstrip()
            self.glued = not text
        self.parts.append(text)


def read_html(data: bytes, name: str, encoding: str | None = None) -> str:
    """What a browser would show of a page, without its navigation and controls."""
    text = _XML_DECLARATION.sub("", _decoded(data, name, encoding))
    if not text.strip():
        return ""
    target: Any = _Html(name)
    parser = etree.HTMLParser(target=target, encoding="utf-8", no_network=True)
    return _parse(text, parser, name, "HTML")


def read_tei(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a TEI document, without its header, notes and page furniture."""
    # Blank lines before the declaration are ill-formed, and a DTD's letters are never fetched.
    text = _XML_DECLARATION.sub(r"\1", _decoded(data, name, encoding))
    text = _ENTITY.sub(_numeric, text).rstrip("\x1a\0")
    _refuse_outside_entities(text, name)
    target: Any = _Tei(name)
    parser = etree.XMLParser(
        target=target, encoding="utf-8", no_network=True, load_dtd=False, resolve_entities=False
    )
    return _parse(text, parser, name, "XML")


def _refuse_outside_entities(text: str, name: str) -> None:
    """The parser would drop them without a word, and with them part of the text."""
    own = set(_OWN_ENTITY.findall(text))
    for found in _REFERENCE.finditer(text):
        if found[1] and found[1] not in own:
            raise InputError(
                f"{name}, line {limits.line_at(text, found.start())}: the entity &{found[1]}; is "
                "not spelled out in this file, and no other file is read. Write its text out."
            )


def _numeric(entity: re.Match[str]) -> str:
    return f"&#{name2codepoint[entity[1]]};" if entity[1] in name2codepoint else entity[0]


def _parse(text: str, parser: Any, name: str, kind: str) -> str:
    data = text.encode("utf-8", "replace")
    try:
        for start in range(0, len(data) or 1, 1 << 16):
            parser.feed(data[start : start + (1 << 16)])
        return str(parser.close())
    except etree.XMLSyntaxError as error:
        cause = " ".join(re.sub(r", line \d+, column \d+$", "", str(error.msg)).split())[:120]
        raise InputError(
            f"{name}, line {error.lineno}: not well-formed {kind} ({cause}). "
            "Mend it there, or get a complete copy."
        ) from None


def _decoded(data: bytes, name: str, encoding: str | None) -> str:
    """Editors save a file again without changing what it declares, so the bytes come first."""
    if not encoding and not unicode_form(data)[0] and (declared := _DECLARED.search(data[:4096])):
        try:
            data.decode("utf-8")
        except UnicodeDecodeError:
            encoding = _eight_bit(declared[1].decode())
    return decode(data, name, encoding).text


def _eight_bit(declared: str) -> str | None:
    try:
        known = known_encoding(declared)
    except UsageError:
        return None
    # Browsers read Latin-1 as Windows-1252, and so does `decode`.
    return known if re.match(r"iso8859-(?!1$)|cp(?!1252)|mac-", known) else None
