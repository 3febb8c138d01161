"""What a browser would show of a page, without its navigation and controls."""

import re
from collections.abc import Mapping
from typing import Any

from lxml import etree

from mlncoref.inputs import markup
from mlncoref.inputs.markup import BREAK, Collector, names
from mlncoref.inputs.styles import Styles

_XML_DECLARATION = re.compile(rb"\A\s*<\?xml[^>]*?(?:encoding=([\"'][\w-]+[\"'])[^>]*)?>")
_ROLES = names("button doc-backlink doc-noteref menu menubar navigation search tablist toolbar")


class _Html(Collector):
    blocks = names(
        "address article aside blockquote body caption center dd details dialog div dl dt "
        "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p "
        "pre section summary table td th tr ul"
    )
    unread = names(
        "audio button canvas datalist iframe math noscript object rp rt script select style svg "
        "template textarea title video xml"
    )
    deepest = 10 * Collector.deepest  # old pages leave a <font> open in every paragraph
    preformatted = False

    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(name)
        self.styles = Styles(data, name)
        # One that is never closed takes in the rest of the page.
        self.open_nav = len(re.findall(rb"(?i)<nav\b", data)) > len(re.findall(rb"(?i)</nav", data))

    def leaves_out(self, tag: str, attributes: Mapping[str, str]) -> bool:
        hidden = self.styles.hide(tag, attributes, len(self.open))
        if tag == "nav":
            return not self.open_nav
        if self.open and self.open[-1][0] == "nav" and tag in ("a", "ol", "ul"):
            return True
        return (
            tag in self.unread
            or (hidden and tag not in ("html", "body"))  # which a script would show
            or (tag == "dialog" and "open" not in attributes)
            or not _ROLES.isdisjoint(attributes.get("role", "").lower().split())
        )

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in self.blocks:
            self.preformatted = tag == "pre"
        elif tag == "br":
            self.parts.append(BREAK)
        elif tag == "sup" or (tag == "a" and attributes.get("href", "").startswith(("#fn", "#_f"))):
            self.raise_text()

    def leave(self, tag: str) -> None:
        self.preformatted &= tag != "pre"

    def data(self, text: str) -> None:
        super().data(text.replace("\n", BREAK) if self.preformatted else text)


def read_html(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text, with a blank line between paragraphs."""
    data, encoding = markup.for_lxml(data, name, encoding)
    data = _XML_DECLARATION.sub(lambda x: b"<meta charset=%b>" % x[1] if x[1] else b"", data)
    if not data.strip():
        return ""
    target: Any = _Html(name, data)
    parser = etree.HTMLParser(target=target, encoding=encoding, no_network=True)
    return markup.parse(markup.in_blocks(data), parser, name, "HTML")
