"""Reading XML with no network, no external files and no entities, in whatever encoding it has."""

import codecs
import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from mlncoref.corpora import limits
from mlncoref.corpora.sources import Source
from mlncoref.inputs.decoding import known_encoding

Element = etree._Element
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*\?>")
_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"']([\w.-]+)")
_SINGLE_BYTE = re.compile(r"(iso8859-\d+|cp125\d|cp437|cp850|mac-roman)\Z")


class _NoFiles(etree.Resolver):
    def resolve(self, url: str, public_id: str, context: Any) -> Any:  # type: ignore[override]
        return self.resolve_string(" ", context, base_url=None)


def name(element: Element) -> str:
    """The element's name without its namespace."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def identifier(element: Element) -> str:
    return element.get(XML_ID) or element.get("id") or ""


def line(element: Element) -> int | None:
    number: Any = element.sourceline
    return int(number) if number else None


def wide_encoding(head: bytes) -> str | None:
    """UTF-16, by its byte-order mark or by its zero bytes."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(head) >= 4 and head[1] == head[3] == 0 != head[0]:
        return "utf-16-le"
    if len(head) >= 4 and head[0] == head[2] == 0 != head[1]:
        return "utf-16-be"
    return None


def _encoding(source: Source) -> str:
    """The bytes decide, since editors change a file's encoding and leave its declaration."""
    if source.encoding:
        return known_encoding(source.encoding)
    head = source.head(400)
    if wide := wide_encoding(head):
        return wide
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for chunk in source.chunks(limits.XML_BYTES):
            decoder.decode(chunk)
    except UnicodeDecodeError:
        try:
            declared = codecs.lookup(m[1].decode() if (m := _DECLARED.match(head)) else "").name
        except LookupError:
            declared = ""
        return declared if _SINGLE_BYTE.match(declared) and declared != "iso8859-1" else "cp1252"
    return "utf-8-sig"


def events(source: Source, tags: tuple[str, ...] | None = None) -> Iterator[tuple[str, Element]]:
    """Each element with one of the tags, at its end. The caller clears it when done."""
    parser = etree.XMLPullParser(
        ("end",),
        tag=tags,
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        collect_ids=False,  # DROC and TüBa-D/Z use some ids twice
        remove_comments=True,
        remove_pis=True,
    )
    parser.resolvers.add(_NoFiles())
    decoder = codecs.getincrementaldecoder(_encoding(source))("replace")
    checked = False
    try:
        for count, chunk in enumerate(source.chunks(limits.XML_BYTES, 1 << 16)):
            text = decoder.decode(chunk)
            if not count:
                text = _DECLARATION.sub(
                    lambda found: "\n" * found[0].count("\n"), text.lstrip("\ufeff")
                )
            parser.feed(text.encode())
            found: Any = parser.read_events()
            for kind, element in found:
                if not checked:
                    _refuse_entities(source, element)
                    checked = True
                yield kind, element
        parser.close()
        found = parser.read_events()
        yield from found
    except etree.XMLSyntaxError as error:
        reason = " ".join(re.sub(r", line \d+, column \d+.*", "", error.msg or "empty").split())
        raise source.error(
            f"the XML is ill-formed or cut short ({reason[:120]!r}). "
            "Mend that place or get a complete copy.",
            error.lineno,
        ) from error


def _refuse_entities(source: Source, element: Element) -> None:
    information: Any = element.getroottree().docinfo
    if information.internalDTD is not None and information.internalDTD.entities():
        raise source.error("declares XML entities, which are not read. Write them out.")


def parse(source: Source) -> Element:
    """The root of a whole file."""
    root = None
    for _, root in events(source):  # noqa: B007 (the root ends last)
        pass
    if root is None:
        raise source.error("holds no XML. Get a complete copy.")
    return root


def descendants(element: Element, wanted: str) -> Iterator[Element]:
    """The elements of that name, in any namespace."""
    return element.iter(f"{{*}}{wanted}")
