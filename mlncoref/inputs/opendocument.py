"""The running text of an .odt file. It is plain markup, so lxml streams it as it does TEI."""

import re
from collections.abc import Mapping
from typing import IO

from mlncoref.inputs import markup, office
from mlncoref.inputs.markup import BREAK, Collector, names

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"


class _Odt(Collector):
    blocks = names("h p")
    unread = names(
        "annotation binary-data desc forms hidden-text master-styles meta note ruby-text script "
        "scripts settings title tracked-changes"
    )
    style = ""  # the one that is being defined

    def __init__(self, name: str, hidden: set[str], raised: set[str]) -> None:
        super().__init__(name)
        self.hidden, self.raised = hidden, raised

    def leaves_out(self, tag: str, attributes: Mapping[str, str]) -> bool:
        return (
            tag in self.unread
            or attributes.get(f"{_TEXT}style-name") in self.hidden
            or (tag == "section" and attributes.get(f"{_TEXT}display") == "none")
        )

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in ("s", "tab", "line-break"):
            self.parts.append(BREAK if tag == "line-break" else " ")
        elif tag == "span" and attributes.get(f"{_TEXT}style-name") in self.raised:
            self.raise_text()
        elif tag == "style":
            self.style = attributes.get(f"{_STYLE}name", "")
            for group in (self.hidden, self.raised):
                group.discard(self.style)
                if attributes.get(f"{_STYLE}parent-style-name") in group:
                    group.add(self.style)
        elif tag == "text-properties" and self.open[-2:-1] == [("style", False)]:
            if display := attributes.get(f"{_TEXT}display"):
                (self.hidden.add if display == "none" else self.hidden.discard)(self.style)
            if re.match("super|[1-9]", attributes.get(f"{_STYLE}text-position", "")):
                self.raised.add(self.style)


def read_odt(file: IO[bytes], name: str) -> str:
    """The body with its tables and frames, with tracked changes accepted and nothing hidden."""
    hidden: set[str] = set()
    raised: set[str] = set()
    with office.opened(file, name, "OpenDocument text", ".odt") as archive:
        if "styles.xml" in archive.namelist():
            markup.read_xml(office.blocks(archive, "styles.xml"), _Odt(name, hidden, raised))
        if b"encryption-data" in b"".join(
            archive.read(member) for member in archive.namelist() if "manifest.xml" in member
        ):
            raise PermissionError
        return markup.read_xml(office.blocks(archive, "content.xml"), _Odt(name, hidden, raised))
