"""Direct speech: the stretches in quotation marks, or under one speaker's label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from mlncoref.document import Token
from mlncoref.mentions.markable import Markable

_CLOSERS = {  # of each opening mark
    "„": '“”"',
    ",,": '“”"',
    "“": '”“"',
    "”": "”",
    '"': '"“”',
    "``": "''\"",
    "»": "«»",
    "«": "»",
    "‚": "‘’'",
    "‘": "’",
    "›": "‹",
    "‹": "›",
    "'": "'",
}
_MARKS = frozenset([*_CLOSERS, "''", "’"])
_ALWAYS_OPEN = ("„", ",,", "``")
_DASHES = ("–", "—", "-")
LONGEST = 600  # tokens of one turn; after that its closing mark is taken to be missing


@dataclass(slots=True, eq=False)
class Turn:
    """Tokens [start, end) in one voice. Text outside any turn is the narrator's."""

    start: int
    end: int
    label: str = ""  # the speaker's, where the file names one
    paragraph: int = 0
    frame: Markable | None = None  # the subject of "sagte sie" or "Sie sagte:"
    frame_place: str = ""  # Before or After
    hearer: Markable | None = None  # the person in "sagte sie zu ihm" or "fragte sie ihn"
    voices: dict[str, Markable] = field(default_factory=dict)  # the last ich, du, wir … in it
    vocatives: list[Markable] = field(default_factory=list)
    named: set[int] = field(default_factory=set)  # the entities spoken of in the third person

    @property
    def speaker(self) -> Markable | None:
        return self.voices.get("ich") or self.frame

    @property
    def addressee(self) -> Markable | None:
        called = self.vocatives[-1] if self.vocatives else self.hearer
        return self.voices.get("du") or self.voices.get("Sie") or called


def labelled_turns(speakers: Sequence[str], offset: int) -> Iterator[Turn]:
    """One turn for each run of tokens with the same speaker."""
    for label, run in groupby(speakers):
        end = offset + sum(1 for _ in run)
        if label:
            yield Turn(offset, end, label)
        offset = end


def quoted_turns(tokens: Sequence[Token], paragraph: range) -> Iterator[Turn]:
    """The outermost quotations of a paragraph that are speech and not just a quoted term."""
    found = False
    for start, end in _quotations(tokens, paragraph):
        inside = tokens[start + 1 : end]
        if any(token.tag.endswith(("FIN", "IMP")) or token.text in ".!?" for token in inside) or (
            end + 1 < paragraph.stop
            and tokens[end].text == ","
            and end - start < 12
            and tokens[end + 1].tag.endswith("FIN")
        ):
            found = True
            yield Turn(start, end)
    if not found and tokens[paragraph.start].text in _DASHES[:2] and len(paragraph) < LONGEST:
        yield Turn(paragraph.start, _end_of_dashed(tokens, paragraph))


def _end_of_dashed(tokens: Sequence[Token], paragraph: range) -> int:
    """Speech after a dash runs to the end of its paragraph, or to a closing "sagte er"."""
    for i in range(paragraph.start + 2, paragraph.stop - 1):
        verb = tokens[i]
        if tokens[i - 1].text in ",?!–—" and verb.tag == "VVFIN" and verb.person == "3":
            subject = tokens[i + 1]
            if verb.text.islower() and subject.tag in ("NE", "PPER", "ART"):
                return i
    return paragraph.stop


def _quotations(tokens: Sequence[Token], paragraph: range) -> Iterator[tuple[int, int]]:
    opened = -1
    for i in paragraph:
        mark = tokens[i].text
        if mark not in _MARKS:
            continue
        if opened >= 0 and i - opened > LONGEST:
            yield opened, opened + LONGEST
            opened = -1
        side = _side(tokens, i, paragraph)
        if opened >= 0:
            opener = tokens[opened].text
            if mark in _CLOSERS[opener] and not (mark == opener and side == "opens"):
                yield opened, i + 1
                opened = -1
            elif mark == opener:  # the next paragraph of the same speech, or a lost mark
                yield opened, i
                opened = i
        elif mark in _CLOSERS and (side == "opens" or (side == "" and mark not in "'‘")):
            opened = i
    if opened >= 0 and tokens[opened].text != "'":
        yield opened, min(paragraph.stop, opened + LONGEST)


def _side(tokens: Sequence[Token], i: int, paragraph: range) -> str:
    """Whether the neighbours show that a mark "opens" or "closes"; "" if they do not."""
    mark = tokens[i]
    if mark.text in _ALWAYS_OPEN or i == paragraph.start:
        return "opens"
    if i + 1 == paragraph.stop:
        return "closes"
    before, after = tokens[i - 1], tokens[i + 1]
    joined_left, joined_right = before.end == mark.start, mark.end == after.start
    if joined_left != joined_right:
        return "closes" if joined_left else "opens"
    if before.text == ":":
        return "opens"
    if after.text in ",.;:" or (before.text in ",!?" and after.text.islower()):
        return "closes"
    return "opens" if mark.text == "»" else ""
