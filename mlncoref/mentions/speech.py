"""Direct speech: turns, and the stretches in quotation marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mlncoref.document import Token
from mlncoref.german.pronouns import SPEAKER_POSSESSIVES, SPEAKERS
from mlncoref.german.speech import STRONG_PAST, WEAK_PAST, is_saying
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
_ENDS = (".", "!", "?", "…", "...")
_DASHES = ("–", "—", "-")
LONGEST = 600  # tokens of one turn; after that its closing mark is taken to be missing


@dataclass(slots=True, eq=False)
class Turn:
    """Tokens [start, end) in one voice. Text outside any turn is the narrator's."""

    start: int
    end: int
    label: str = ""  # the speaker's, in the text or from the file
    heading: range = range(0)  # the tokens of that label
    is_letter: bool = False
    outer: "Turn | None" = None  # the labelled turn or letter around a quotation
    paragraph: int = 0
    frame: Markable | None = None  # the subject of "sagte sie" or "Sie sagte:", or the label
    frame_place: str = ""  # Before or After
    says: bool = False  # the frame has a verb of saying
    hearer: Markable | None = None  # the person in "sagte sie zu ihm" or "fragte sie ihn"
    own_name: Markable | None = None  # in "Mein Name ist …", or the signature
    voices: dict[str, Markable] = field(default_factory=dict)  # the last ich, du, wir … in it
    vocatives: list[Markable] = field(default_factory=list)
    named: set[int] = field(default_factory=set)  # the entities spoken of in the third person
    waiting: list[Markable] = field(default_factory=list)  # resolved when the turn is closed
    decided: dict[str, Markable | None] = field(default_factory=dict)  # Speaker, Addressee

    @property
    def speaker(self) -> Markable | None:
        """As decided, and until then as the words suggest."""
        return self.decided.get("Speaker", self.voices.get("ich") or self.frame)

    @property
    def addressee(self) -> Markable | None:
        called = self.vocatives[-1] if self.vocatives else self.hearer
        return self.decided.get(
            "Addressee", self.voices.get("du") or self.voices.get("Sie") or called
        )


def quoted_turns(tokens: Sequence[Token], paragraph: range, *, dashes: bool) -> Iterator[Turn]:
    """The outermost quotations of a paragraph that are speech and not just a quoted term."""
    found = False
    for start, end in quotations(tokens, paragraph):
        inside = tokens[start + 1 : end]
        after = tokens[end : min(end + 2, paragraph.stop)]
        verb = after[-1] if after and after[0].text == "," else after[0] if after else None
        if (
            any(token.tag.endswith(("FIN", "IMP")) or token.text in _ENDS for token in inside)
            or (verb and (is_saying(verb.text) or verb.text == "so") and verb.text.islower())
            or (
                verb and verb is not after[0] and verb.tag.endswith("FIN") and _opens(tokens, start)
            )
            or (inside[1:] and inside[-2].text == ",")
            or (start > paragraph.start and tokens[start - 1].text == ":" and len(inside) > 4)
        ):
            found = True
            yield Turn(start, end)
    if (
        dashes
        and not found
        and tokens[paragraph.start].text in _DASHES[:2]
        and len(paragraph) < LONGEST
    ):
        yield Turn(paragraph.start, _end_of_dashed(tokens, paragraph))


def _opens(tokens: Sequence[Token], i: int) -> bool:
    """Whether no word stands right before this token."""
    return i == 0 or not tokens[i - 1].text[-1:].isalnum()


def _end_of_dashed(tokens: Sequence[Token], paragraph: range) -> int:
    """Speech after a dash runs to the end of its paragraph, or to a closing "sagte er"."""
    for i in range(paragraph.start + 2, paragraph.stop - 1):
        verb = tokens[i]
        if tokens[i - 1].text in ",?!–—" and verb.tag == "VVFIN" and verb.person == "3":
            subject = tokens[i + 1]
            if verb.text.islower() and subject.tag in ("NE", "PPER", "ART"):
                return i
    return paragraph.stop


def quotations(tokens: Sequence[Token], paragraph: range) -> Iterator[tuple[int, int]]:
    """Each outermost stretch in quotation marks, with the marks."""
    opened, closing = -1, _closing_guillemet(tokens, paragraph)
    for i in paragraph:
        mark = tokens[i].text
        if mark not in _MARKS:
            continue
        if opened >= 0 and i - opened > LONGEST:
            yield opened, opened + LONGEST
            opened = -1
        side = _side(tokens, i, paragraph, closing)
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


def _side(tokens: Sequence[Token], i: int, paragraph: range, closing: str) -> str:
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
    if mark.text in ("»", "«"):
        return "closes" if mark.text == closing else "opens"
    if after.text in ",.;:" or (before.text in ",!?" and after.text.islower()):
        return "closes"
    return ""


def _closing_guillemet(tokens: Sequence[Token], paragraph: range) -> str:
    """Tokens have no spaces to show it: « closes in Germany, and » in Switzerland."""
    votes = {"«": 0, "»": 0}
    for i in paragraph[:-1]:
        if (mark := tokens[i].text) in votes:
            opens = i == paragraph.start or tokens[i - 1].text == ":"
            votes[mark] += (tokens[i + 1].text == "," or tokens[i - 1].text in ".!?") - 2 * opens
    return max(votes, key=votes.__getitem__)


def unquoted_turns(tokens: Sequence[Token], sentences: Sequence[range]) -> Iterator[Turn]:
    """Speech without marks, in a paragraph's sentences: Ich komme, sagte er, warte auf mich."""
    tags = [_tag(tokens, sentence) for sentence in sentences]
    for n, (sentence, verb) in enumerate(zip(sentences, tags, strict=True)):
        if verb < 0:
            continue
        start = sentences[n - 1].start if verb == sentence.start and n else sentence.start
        rest = range(verb + 2, sentence.stop)
        resumed = next((i + 1 for i in rest if tokens[i].text in (",", ";")), sentence.stop)
        if resumed < sentence.stop and tokens[resumed].tag in ("KOUS", "PRELS"):
            resumed = sentence.stop
        end = sentence.stop
        for later, tag in zip(sentences[n + 1 : n + 9], tags[n + 1 : n + 9], strict=True):
            if (
                tag >= 0
                or later.stop in tags[n + 1 : n + 10]
                or any(map(_is_past, tokens[later.start : later.stop]))
            ):
                break
            end = later.stop if is_talk(tokens[later.start : later.stop]) else end
        first = tokens[start:verb]
        is_narration = len(first) < 2 or first[0].tag == "KOUS" or any(map(_is_past, first))
        if not is_narration and (is_talk(first) or is_talk(tokens[resumed:end])):
            yield Turn(start, verb - (first[-1].text == ","))
            if resumed < end:
                yield Turn(resumed, end)


def _tag(tokens: Sequence[Token], sentence: range) -> int:
    """The verb of a "sagte er" that follows its speech, or -1."""
    for i in sentence[:-1]:
        if i and tokens[i - 1].text in (",", "?", "!", "–") and is_saying(tokens[i].text):
            has_subject = tokens[i + 1].tag in ("PPER", "NE", "ART", "NN")
            if has_subject and _is_past(tokens[i]):
                return i
    return -1


def _is_past(word: Token) -> bool:
    return word.text in STRONG_PAST or (
        word.tag.endswith("FIN") and bool(WEAK_PAST.search(word.text))
    )


def is_talk(words: Sequence[Token]) -> bool:
    """Whether words ask, exclaim, or have a first or second person."""
    return any(
        word.text in ("?", "!", "Ihnen")
        or (form := word.text.lower()) in SPEAKERS
        or form in SPEAKER_POSSESSIVES
        or (word.text == "Sie" and n > 0 and words[n - 1].text != ".")
        for n, word in enumerate(words)
    )
