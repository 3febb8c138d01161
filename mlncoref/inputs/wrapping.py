"""Which line breaks end a paragraph, and which only wrap it.

The words on either side settle most breaks: no paragraph ends in "und", and none begins in lower
case. Those sure wraps show how wide the page was. Any other break is a wrap if the next word
would not have fitted on the line.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from mlncoref.inputs.characters import Piece


class Line(NamedTuple):
    """A clean line that is not empty."""

    text: str
    pieces: list[Piece]
    indent: int
    after_blank: bool
    soft_hyphen: bool  # it ended in one
    caseless: bool  # the text has one case alone, and `text` is in lower case


_TAIL = 40  # characters: patterns anchored at the end of a line look at no more
_CLOSED = re.compile(r"[.!?…:][\"'»«“”‘’›‹)\]*_ –—-]*$")
_INNER_STOP = re.compile(r"[a-zäöüß]{3}[.!?][\"'»«“”‘’›‹)]* ")
# No verb particles: a headline can end in "an", "aus", "ein" or "zu".
_OPEN_END = re.compile(
    r"(?:,|(?<!\S)(?:[Dd](?:e[rnms]|ie|as)|(?:[Ee]|[Ss]|[Kk]|[Mm])ein(?:e[rnms]?)|ihre[rnms]?"
    r"|und|oder|dass|daß|[AaIi]m|[Ii]ns?|[Vv]o[mn]|[Zz]u[mr]|[Bb]eim|[Ff]ür|ohne|gegen|zwischen"
    r"|(?:Dr|Prof|St|Nr|Abs|Art|Hr|Fr|bzw|ca|vgl|sog|gem|inkl|ggf|evtl|Mio|Mrd|u\. ?a|d\. ?h"
    r"|z\. ?B|(?:[Aa]m|[Vv]om|[Zz]um|de[mnrs]|[Ii]m) \d\d?)\.))$"
)
# With a capital, these begin a sentence. Polite "Sie" makes that likely, not certain.
_OPENER = re.compile(
    r"[\"'»«„‚›‹]?(?:D(?:e[rnms]|ie|as|ies\w{0,2}|a|ann|och|ort)|Ein(?:e[rnms]?)?|E[rs]|Sie|Ich|Wir"
    r"|A[mn]|Als|Auch|Auf|Aus|Aber|Beim?|I[mn]|Mit|Nach|Seit|Vo[mnr]|Zu[mr]?|Für|Um|Und|Über|Unter"
    r"|We[rn]|Wenn|Weil|Was|Wie|Während|Gestern|Heute|Nun|Noch|Schon|So|Man|Seine?|Meine?) "
)
_ATTRIBUTE_END = re.compile(
    r"\b(?:de[rnms]|die|das|ein\w{0,2}|[aiv]o?m|zu[mr]) [a-zäöü]\w+e[rnms]?$"
)
_WORD_THEN_MARK = re.compile(r"[\w-]+[.,;!?]")
_LOWER_START = re.compile(r"(?![a-z]\) )[a-zäöüß]|[,;.)]")
_ITEM = re.compile(r"(?:[-*+–]|\d{1,2}[.)]|[a-z]\)) ")
_APART = re.compile(r"[•▪◦‣●■]|#{1,6} |(?:[-=*_~#] ?){3,80}$")
_OWN_LINE = re.compile(rf"{_ITEM.pattern}|[\"»«„›‹—\[(]|[\w. ]{{1,30}}: |[A-ZÄÖÜ ]{{3,30}}\. ")
_SALUTATION = re.compile(r"(?:Lieber?|Sehr (?:ge|ver)ehrter?|Hallo|Guten Tag)\b.{,70},$", re.I)
_BROKEN_WORD = re.compile(r"(\w+)[-¬]$")
_NEXT_WORD = re.compile(r"\w+")
_CONJUNCTION = re.compile(
    r"(?:und|oder|sowie|bzw|beziehungsweise|bis|noch|als auch|wie auch)\b(?!-)|u\. "
)
_BEFORE_FALSE_CONJUNCTION = frozenset({"den", "kür", "so", "irgend"})  # den-noch, Kür-bis
_COLOUR = r"(?:schwarz|weiß|rot|grün|gelb|blau|grau|braun)"
_TWO_ADJECTIVES = re.compile(
    rf"(?:\w{{3,}}isch|\w*deutsch|\w{{3,}}lich)-\w{{3,}}(?:isch|lich|deutsch)(?:e[rnms]?)?"
    rf"|\w{{3,}}isch-deutsch\w*|{_COLOUR}-{_COLOUR}(?:e[rnms]?)?"
)
_NARROWEST_GUESS = 45  # without other evidence, a shorter line was not wrapped
_LONGEST_TITLE = 160


def is_closed(text: str) -> bool:
    """Whether a text ends as a sentence does."""
    return bool(_CLOSED.search(text[-_TAIL:]))


def is_title(text: str) -> bool:
    """Whether a paragraph is a few words without a full stop."""
    return (
        len(text) <= _LONGEST_TITLE
        and not (is_closed(text) or text.endswith((",", ";")) or _INNER_STOP.search(text))
        and any(map(str.isalnum, text))
    )


def runs_on(line: str, following: str) -> bool:
    """Whether the words on either side of a break show that the sentence goes on."""
    return bool(_LOWER_START.match(following) or _OPEN_END.search(line[-_TAIL:]))


def _reach(line: Line, following: Line) -> int:
    """How long the line would be with one more word."""
    return len(line.text) + 1 + len(following.text.partition(" ")[0])


def _is_salutation(line: Line, following: Line) -> bool:
    return _reach(line, following) < len(following.text) and bool(_SALUTATION.match(line.text))


def _surely_wrapped(line: Line, following: Line) -> bool:
    tail = line.text[-_TAIL:]
    if line.soft_hyphen or _BROKEN_WORD.search(tail):
        return True
    if _ITEM.match(following.text) or _is_salutation(line, following):
        return False
    return runs_on(line.text, following.text.upper() if line.caseless else following.text)


def _marks_paragraphs(lines: Sequence[Line], full: float) -> bool:
    """Whether a sentence that ends on a short line is mostly followed by a gap or an indent."""
    marked = short = 0
    for line, following in pairwise(lines):
        if not is_closed(line.text):
            continue
        if following.after_blank or following.indent > line.indent:
            marked += 1
        elif not _OWN_LINE.match(following.text):
            short += _reach(line, following) < full
    return 0 < marked >= short / 2


@dataclass(frozen=True, slots=True)
class Layout:
    """What a run of lines shows of the page that it was written for."""

    wrapped: bool
    full: float  # a line that reaches this far with the next word had no room for it
    widest: float  # a longer line was not wrapped
    marked: bool = False  # whether blank lines or indents show where its paragraphs begin

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "Layout":
        wraps = [
            (len(line.text), _reach(line, following))
            for line, following in pairwise(lines)
            if not following.after_blank and _surely_wrapped(line, following)
        ]
        lengths = [len(line.text) for line in lines]
        if wraps:
            widths, reaches = (sorted(column) for column in zip(*wraps, strict=True))
            spare = len(wraps) // 20  # a salutation or a long address must not set the width
            width, widest = widths[-1 - spare], 1.25 * reaches[-1 - spare]
            if sum(length for length in lengths if length > widest) * 5 <= sum(lengths):
                # Only an editor that counts characters fills every line to the last one.
                exact = len(wraps) >= 5 and reaches[spare] > width
                spaced = sum(line.after_blank for line in lines[1:]) > 1
                full = width + 1 if exact and not spaced else 0.8 * width
                return cls(True, full, widest, _marks_paragraphs(lines, full))
        return cls(False, max(lengths) + 1, max(lengths))

    def continues(self, line: Line, following: Line, opens_paragraph: bool) -> bool:
        """Whether two lines belong to one paragraph."""
        if following.after_blank or _APART.match(following.text):
            return False
        if line.text[0] not in "•▪◦‣●■" and _APART.match(line.text):
            return False
        if _surely_wrapped(line, following):
            return True
        if _is_salutation(line, following):
            return False
        full = _reach(line, following) >= self.full
        if is_closed(line.text):
            fits = max(len(line.text), len(following.text)) <= self.widest
            full = full or (self.marked and not _OWN_LINE.match(following.text))
            return self.wrapped and full and fits and following.indent <= line.indent
        may_be_title = opens_paragraph and is_title(line.text)
        if may_be_title and _OPENER.match(following.text):
            return False
        if self.wrapped:
            return full and len(line.text) <= self.widest
        return full and bool(
            not may_be_title
            or len(line.text) >= _NARROWEST_GUESS
            or _ATTRIBUTE_END.search(line.text)
            or _WORD_THEN_MARK.match(following.text)
        )


def joint(line: Line, following: Line) -> tuple[bool, bool]:
    """How a wrapped line meets the next: whether its hyphen goes, and whether a space comes."""
    if line.soft_hyphen:
        return False, False
    broken, word = _BROKEN_WORD.search(line.text[-_TAIL:]), _NEXT_WORD.match(following.text)
    if not broken or not word:
        return False, True
    left, right = broken[1], word[0][:_TAIL]
    if _CONJUNCTION.match(following.text) and left.lower() not in _BEFORE_FALSE_CONJUNCTION:
        return False, True  # Ein- und Ausgang
    if line.text.endswith("¬") or right in ("In", "Innen"):
        return True, False
    if line.text.replace("ß", "").isupper() and right.isupper():
        return left.isalpha(), False
    own_hyphen = (
        not right[0].islower()  # Nord-Süd
        or not left[-1].islower()  # EU-weit, 20-jährig
        or len(left) == 1  # x-beliebig
        or _TWO_ADJECTIVES.fullmatch(f"{left.lower()}-{right}")  # deutsch-französisch
    )
    return not own_hyphen, False
