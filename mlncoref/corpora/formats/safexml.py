"""Reading XML with no network, no external files and no entities, in whatever encoding it has."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from lxml import etree

from mlncoref.corpora import limits
from mlncoref.corpora.sources import Source
from mlncoref.inputs.decoding import markup_encoding

Element = etree._Element
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_CHUNK = 1 << 16
_LATE_DECLARATION = re.compile(rb"\A(?:\xef\xbb\xbf)*(\s*)(<\?xml\s[^>]*>)")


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


def _telling(source: Source) -> bytes:
    """The start of the file, with its first stretch that is not ASCII."""
    chunks = source.chunks(limits.XML_BYTES, _CHUNK)
    head = next(chunks, b"")
    late = next((c for c in chunks if not c.isascii()), b"") if head.isascii() else b""
    return head + late + next(chunks, b"")


def elements(source: Source, tags: tuple[str, ...] | None = None) -> Iterator[Element]:
    """Each element with one of the tags, at its end. The caller clears it when done."""
    parser: Any = etree.XMLPullParser(
        ("end",),
        tag=tags,
        encoding=markup_encoding(_telling(source), source.encoding),
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        collect_ids=False,  # DROC and TüBa-D/Z use some ids twice
        remove_comments=True,
        remove_pis=True,
    )
    parser.resolvers.add(_NoFiles())
    checked = False
    try:
        for count, chunk in enumerate(source.chunks(limits.XML_BYTES, _CHUNK)):
            parser.feed(chunk if count else _LATE_DECLARATION.sub(rb"\2\1", chunk))
            for _, element in parser.read_events():
                if not checked:
                    _refuse_entities(source, element)
                    checked = True
                yield element
        parser.close()
        yield from (element for _, element in parser.read_events())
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
    """The root of a whole file, which is the last element to end."""
    return deque(elements(source), maxlen=1).pop()


def descendants(element: Element, wanted: str) -> Iterator[Element]:
    """The elements of that name, in any namespace."""
    return element.iter(f"{{*}}{wanted}")
