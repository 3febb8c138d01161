"""The text of a TEI document, without its header, notes and page furniture."""

import re
from collections.abc import Mapping
from html.entities import name2codepoint

from mlncoref.errors import InputError
from mlncoref.inputs import limits, markup
from mlncoref.inputs.markup import BREAK, Collector, names
from mlncoref.inputs.speakers import Turn

_BEFORE_DECLARATION = re.compile(rb"\A(\s+)(<\?xml[^>]*>)")
_ENTITY = re.compile(rb"&(\w{2,8});")
_OWN_ENTITY = re.compile(rb"<!ENTITY\s+([\w.:-]+)\s+[\"']")
_REFERENCE = re.compile(
    rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!apos;)([\w.:-]{1,80});", re.DOTALL
)
_RAISED = re.compile(r"\bsup|noteAnchor|footnote")
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_TURN = "\ufdd2"  # a noncharacter, which stands where the speaker changes


class _Tei(Collector):
    blocks = names(
        "ab argument back body byline castItem cell closer dateline div div1 div2 div3 docAuthor "
        "docImprint epigraph front head item lg list opener p postscript salute set signed sp "
        "speaker text titlePart trailer u"
    )
    unread = names(
        "del desc facsimile figDesc formula fw index listPerson metamark note rdg sourceDoc "
        "standOff teiHeader"
    )
    chosen = False  # whether the open <choice> has had its one reading
    glued = False  # whether the last break fell inside a word
    person = ""  # the id of the one whose name is being read

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.people: dict[str, str] = {}
        self.speaking: list[str] = []  # for each open element that changes it
        self.speakers = [""]  # one more for each _TURN

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        super().start(tag, attributes)
        if self.open[-1][0] in ("person", "personGrp"):
            self.person = attributes.get(_XML_ID, "")

    def end(self, tag: str) -> None:
        if self.person and self.open[-1][0] in ("persName", "name", "person", "personGrp"):
            self.person = ""
        super().end(tag)

    def leaves_out(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if self.open and self.open[-1][0] == "choice":
            if self.chosen or tag in ("sic", "orig", "abbr"):
                return True
            self.chosen = True
        return tag in self.unread

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in ("sp", "u", "speaker", "stage"):
            who = attributes.get("who", "").replace("#", "").split() if len(tag) < 3 else ()
            named = (" ".join(self.people.get(one, one).split()) or one for one in who)
            self.speaking.append(", ".join(named))
        if tag == "choice":
            self.chosen = False
        elif tag in ("lb", "pb", "cb") and attributes.get("break") == "no":
            self._trim()
            if self.parts:
                self.parts[-1] = self.parts[-1].rstrip("-¬⸗")
            self.glued = True
        elif tag in ("lb", "pb", "cb", "l") and not self.glued:
            self._trim()
            if self.parts and self.parts[-1].endswith(("-", "¬", "⸗", "\u00ad")):
                self.parts.append(BREAK)
            elif self.parts and not self.parts[-1].endswith(BREAK):
                self.parts.append(" ")  # the markup says where paragraphs end
        elif tag in ("stage", "s", "space") or (
            tag == "w" and "left" not in attributes.get("join", "")
        ):
            self.parts.append(" ")
        elif tag in ("hi", "ref") and _RAISED.search(" ".join(attributes.values())):
            self.raise_text()

    def leave(self, tag: str) -> None:
        if tag in ("sp", "u", "speaker", "stage"):
            self.speaking.pop()
        if tag == "speaker" and self.speaking and not self.speaking[-1]:
            self.speaking[-1] = " ".join("".join(self.parts).replace(_TURN, "").split()).strip(".:")

    def _trim(self) -> None:
        while self.parts and not self.parts[-1].strip():
            self.parts.pop()
        if self.parts:
            self.parts[-1] = self.parts[-1].rstrip()

    def data(self, text: str) -> None:
        if self.person and any(tag in ("persName", "name") for tag, _ in self.open[-2:]):
            self.people[self.person] = self.people.get(self.person, "") + text
        if not self.open or self.open[-1][1] or self.open[-1][0] == "choice":
            return
        text = text.replace(_TURN, "")
        if self.glued:
            text = text.lstrip()
            self.glued = not text
        speaker = self.speaking[-1] if self.speaking else ""
        if speaker != self.speakers[-1] and text.strip():
            self.speakers.append(speaker)
            text = " " * (text[0].isspace() or text[0].isalnum()) + _TURN + text.lstrip()
        self.parts.append(text)


def read_tei(data: bytes, name: str, encoding: str | None = None) -> tuple[str, tuple[Turn, ...]]:
    """The text, with a blank line between paragraphs, and who speaks in it."""
    data, encoding = markup.for_lxml(data, name, encoding)
    # Blank lines before the declaration are ill-formed, and a DTD's letters are never fetched.
    data = _ENTITY.sub(_numeric, _BEFORE_DECLARATION.sub(rb"\2\1", data)).rstrip(b"\x1a\0")
    _refuse_outside_entities(data, name)
    collector = _Tei(name)
    stretches = markup.read_xml(markup.in_blocks(data), collector, encoding).split(_TURN)
    turns, start = [], 0
    for stretch, speaker in zip(stretches, collector.speakers, strict=False):
        turns.append(Turn(start, start := start + len(stretch), speaker))
    return "".join(stretches), tuple(turn for turn in turns if turn.speaker)


def _refuse_outside_entities(data: bytes, name: str) -> None:
    """The parser would drop them without a word, and with them part of the text."""
    own = set(_OWN_ENTITY.findall(data))
    for found in _REFERENCE.finditer(data):
        if found[1] and found[1] not in own:
            line = limits.line_at(data.decode("latin-1"), found.start())
            raise InputError(
                f"{name}, line {line}: the entity {found[0].decode()} is not spelled out in this "
                "file, and no other file is read. Write its text out."
            )


def _numeric(entity: re.Match[bytes]) -> bytes:
    number = name2codepoint.get(entity[1].decode())
    return b"&#%d;" % number if number else entity[0]
