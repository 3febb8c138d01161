"""Names that the layout gives a part in speech: labels, greetings and signatures."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from mlncoref.document import Document, Token
from mlncoref.german.pronouns import SPEAKER_POSSESSIVES, SPEAKERS
from mlncoref.german.speech import CLOSING, DEAR, GREETING, HEADINGS, NAME_PARTICLES, POLITE
from mlncoref.mentions.names import name_key
from mlncoref.mentions.speech import Turn, is_talk
from mlncoref.mentions.speech_names import Mark, is_first_name, is_person, is_short, label_words

_WORDS = 7  # of a label
_ASIDE = 40  # tokens of a stage direction after a label, or inside one speaker's turn
_LETTER = 3000  # tokens
_STAMP = re.compile(r"[-–—\[\]()<*\d.,:/]+|Uhr|[AP]M")  # of the time, before a chat's label
_NO_NAME = ("APPR", "KO", "PTK", "PW", "PD", "ITJ")
_OWN = re.compile("(?:dein|ihr|eue?r)e?")  # Deine Anna


class _Label(NamedTuple):
    line: int  # the token that opens its line or sentence
    start: int
    end: int
    speech: int  # the first token spoken
    key: str
    style: str  # Colon, Capitals or Stop


class Layout:
    """The labelled turns and letters of a piece, and their marks. Tokens count in the piece."""

    def __init__(self, piece: Document, known: Container[str]) -> None:
        self._piece, self._tokens = piece, piece.tokens
        size = len(piece.tokens)
        self._paragraphs = sorted({0, *piece.paragraphs, size})
        breaks = (found.end() for found in re.finditer("\n", piece.text))
        lines = {bisect_left(piece.tokens, at, key=attrgetter("start")) for at in breaks}
        self._lines = lines.union(self._paragraphs)
        self._starts = sorted(self._lines.union(s.start for s in piece.sentences))
        if len(self._lines) == 2 and piece.text.count(" ") >= size - 1:  # tokens, with no layout
            self._lines = set(self._starts)
        self.marks: list[Mark] = []
        labels = self._labels(known)
        if len(set(piece.speakers)) > 1:
            self.turns = list(self._given_turns(labels))
        else:
            self.turns = list(self._labelled_turns(labels, known))
        letters = list(self._letters(labels))
        self.turns = self.turns or letters
        self.marks.sort()

    def _labels(self, known: Container[str]) -> list[_Label]:
        """What looks like a label, if it recurs, names a person or stands in a dialogue."""
        found: list[_Label] = []
        for line in self._starts[:-1]:
            if (not found or line >= found[-1].speech) and (label := self._label_at(line)):
                found.append(label)
        counts = Counter(label.key for label in found)
        styles = Counter(label.style for label in {label.key: label for label in found}.values())
        recurring = Counter(x.style for x in found if counts[x.key] > 1 or x.key in known)
        stops = [*(label.line for label in found[1:]), len(self._tokens)]
        said = [self._tokens[x.speech : stop][:60] for x, stop in zip(found, stops, strict=False)]
        talk = Counter(x.style for x, words in zip(found, said, strict=True) if is_talk(words))

        plain = {x.key for x in found if x.speech == x.end + 1}  # with no stage direction

        def is_sure(label: _Label, words: Sequence[Token]) -> bool:
            recurs, is_play = counts[label.key] > 1, styles[label.style] > 1 and talk[label.style]
            is_named = is_person(self._tokens[label.start : label.end])
            if label.key in known:
                return True
            if label.style == "Stop":
                return is_named and recurs and bool(is_play)
            if label.style == "Capitals":
                is_closed = self._tokens[label.end].text in (".", "(")
                if recurs and label.key in plain:
                    return bool(is_play or is_named)
                in_play = (
                    recurring["Capitals"] > 5 and talk["Capitals"] > 3 * recurring.total() / 10
                )
                return bool(is_play) and (in_play or (is_named and is_closed))
            if label.line not in self._lines:
                return False
            if not is_named:
                return recurs and bool(is_play) and any(map(_is_first_person, words))
            line = words[: max(0, self._after(self._paragraphs, label.speech) - label.speech)]
            return is_talk(line) or (any(w.tag.endswith("FIN") for w in line) and bool(is_play))

        sure = {x.key for x, words in zip(found, said, strict=True) if is_sure(x, words)}
        for n, (label, words) in enumerate(zip(found, said, strict=True)):  # a sure one's partner
            near = (x for x in found[max(0, n - 1) : n + 2] if abs(x.line - label.line) < 400)
            is_partner = label.style != "Capitals" and label.line in self._lines
            if is_partner and (
                counts[label.key] > 1 or (is_talk(words) and label.style == "Colon")
            ):
                sure.update(label.key for x in near if x.key in sure and x.style == label.style)
        return [x for x in found if x.key in sure]

    def _label_at(self, line: int) -> _Label | None:
        tokens, last = self._tokens, len(self._tokens) - 1
        start = line
        while line in self._lines and start < min(last, line + 14):
            if not _STAMP.fullmatch(tokens[start].text):
                break
            start += 1
        first = tokens[start]
        is_nickname = line in self._lines and start < last and tokens[start + 1].text == ":"
        if not (first.text[:1].isupper() or (is_nickname and first.text[:1].isalpha())):
            return None
        if (
            first.tag.startswith(_NO_NAME)
            and not first.text.isupper()
            and not is_first_name(first.text)
        ):
            return None
        end = self._name_end(start, capitals=tokens[start].text.isupper())
        if tokens[start].text.isupper() and tokens[min(last, self._name_end(start))].text == ":":
            end = self._name_end(start)
        if end > last or end - start > _WORDS:
            return None
        after = self._after_gloss(end, has_comma=line in self._lines)
        words = [token.text.lower().rstrip(".") for token in tokens[start:end]]
        mark, key = tokens[after].text.lstrip(")]"), " ".join(filter(None, words))
        if words[0] in HEADINGS or words[-1] in HEADINGS or key in SPEAKERS:
            return None
        if all(token.text.isupper() or not token.text.isalpha() for token in tokens[start:end]):
            if mark == ":" and line in self._lines:
                return _Label(line, start, end, after + 1, key, "Colon")
            if len(key) > 1:
                return _Label(line, start, end, self._after_aside(after), key, "Capitals")
        if mark == ":":
            return _Label(line, start, end, after + 1, key, "Colon")
        if mark == "." and line in self._lines and self._paragraphs[2:] and after < last:
            return _Label(line, start, end, after + 1, key, "Stop")
        return None

    def _after_gloss(self, i: int, *, has_comma: bool) -> int:
        """The mark after what a label adds to its name: Berg (SPD): or Berg, Ministerin:"""
        tokens, opener = self._tokens, self._tokens[i].text
        for j in range(i + 1, min(len(tokens) - 1, i + _ASIDE)):
            word = tokens[j].text
            if opener in ("(", "[") and word[0] in ")]":
                return j + (len(word) == 1)
            if opener == "," and has_comma and word == ":":
                return j
            if opener not in ("(", "[") and (opener != "," or tokens[j].tag.endswith("FIN")):
                break
            if j + 1 in self._lines:
                break
        return i

    def _name_end(self, start: int, *, capitals: bool = False) -> int:
        """Where a run of capitalised words ends, with its particles, initials and number."""
        tokens, end = self._tokens, start + 1
        for i in range(start + 1, min(start + _WORDS + 1, len(tokens))):
            word, before = tokens[i].text, tokens[i - 1].text
            if i in self._lines and before != ".":
                break
            if word.isupper() if capitals else word[:1].isupper() or word.isdecimal():
                end = i + 1
            elif word not in NAME_PARTICLES and not (word == "." and is_short(before)):
                break
        return end

    def _after_aside(self, i: int) -> int:
        """The first spoken token after a label in capitals: MARTHE, leise. Komm!"""
        tokens = self._tokens
        if tokens[i].text in (".", ":"):
            return i + 1
        if tokens[i].text.islower() or tokens[i].text == ",":
            near = range(i, min(i + _ASIDE, len(tokens)))
            return next((j + 1 for j in near if tokens[j].text in (".", ":")), i)
        return i

    @staticmethod
    def _after(starts: Sequence[int], token: int) -> int:
        return starts[min(len(starts) - 1, bisect_right(starts, token))]

    def _labelled_turns(self, labels: Sequence[_Label], known: Container[str]) -> Iterator[Turn]:
        """A turn runs to the next label. Outside a dialogue, it ends with its paragraph."""
        counts = Counter(label.key for label in labels)
        for label, following in zip(labels, [*labels[1:], None], strict=False):
            self.marks.append(Mark(label.start, label.end, "Label"))
            end = following.line if following else len(self._tokens)
            in_dialogue = label.key in known or 2 * len(counts) <= len(labels) + 1 > 2
            if not (in_dialogue or counts[label.key] > 1 or label.speech in self._lines):
                end = min(end, self._after(self._paragraphs, label.speech))
            elif following and following.key == label.key and self._tokens[end - 1].text == "?":
                question = self._paragraphs[bisect_left(self._paragraphs, end) - 1]
                end = question if question > label.speech else end  # an interviewer's, unlabelled
            if label.speech < end:
                yield Turn(label.speech, end, label.key, heading=range(label.start, label.end))

    def _given_turns(self, labels: Sequence[_Label]) -> Iterator[Turn]:
        """One turn for each run of tokens with the same speaker, with the label before it."""
        turn, end = None, 0
        for speaker, run in groupby(self._piece.speakers):
            start, end = end, end + sum(1 for _ in run)
            if not speaker:
                continue
            heading = self._heading(speaker, range(turn.end if turn else 0, start + 1), labels)
            if turn and turn.label == speaker and not heading and start - turn.end < _ASIDE:
                turn.end = end
                continue
            if turn:
                yield turn
            turn = Turn(max(start, min(heading.stop + 1, end - 1) * (heading.stop > start)), end)
            turn.label, turn.heading = speaker, heading
            if heading:
                self.marks.append(Mark(heading.start, heading.stop, "Label"))
        if turn:
            yield turn

    def _heading(self, speaker: str, gap: range, labels: Sequence[_Label]) -> range:
        """The label that the text itself has for a speaker whom the file names."""
        n = bisect_left(labels, gap.stop, key=attrgetter("line"))
        if n and labels[n - 1].line in gap:
            return range(labels[n - 1].start, labels[n - 1].end)
        words = set(label_words(speaker))
        for n in reversed(range(*(bisect_left(self._starts, i) for i in (gap.start, gap[-1])))):
            name = range(self._starts[n], self._name_end(self._starts[n]))
            is_alone = name.stop <= self._starts[n + 1] <= name.stop + 1
            if is_alone and any(name_key(self._tokens[i].text) in words for i in name):
                return name
        return range(0)

    def _letters(self, labels: Sequence[_Label]) -> Iterator[Turn]:
        """From a salutation to the next signature. Both are marked even without the other."""
        tokens, opened, done = self._tokens, -1, 0
        spoken = {label.line: label.speech for label in labels}
        for start in self._starts[:-1]:
            line = spoken.get(start, start)
            if not done <= line < len(tokens) or not tokens[line].text[:1].isalpha():
                continue
            words = " ".join(token.text for token in tokens[line : line + 7]).lower()
            done = line + 1
            if name := self._addressed(line, words):
                self.marks.append(Mark(name.start, name.stop, "Greeted"))
                done = name.stop
            if opened < 0 and line in self._lines and (GREETING.match(words) or DEAR.match(words)):
                opened = line
            found = CLOSING.match(words)
            if found or (opened >= 0 and line in self._lines and _OWN.match(words)):
                start = line + (found[0].count(" ") + 1 if found else 0)
                if name := self._signature(start):
                    self.marks.append(Mark(name.start, name.stop, "Signature"))
                    if 0 <= opened > name.stop - _LETTER:
                        yield Turn(opened, name.stop, is_letter=True)
                    opened, done = -1, name.stop

    def _addressed(self, line: int, words: str) -> range:
        """Whom a sentence begins by calling. The parser often takes that name for its subject."""
        tokens = self._tokens
        found = GREETING.match(words) or DEAR.match(words)
        if found and not CLOSING.match(words):
            name = self._name_before(line + found[0].count(" ") + 1, (",", "!", ".", "?", ":"))
            if found.re is GREETING:
                return name
            return range(line, name.stop) if is_person(tokens[name.start : name.stop]) else range(0)
        if tokens[line].text in ("Herr", "Frau") and (name := self._name_before(line, (",",))):
            rest = tokens[name.stop + 1 : self._after(self._starts, name.stop)]
            if rest and rest[0].tag not in ("ART", "PRELS") and any(w.text in POLITE for w in rest):
                return name
        return range(0)

    def _signature(self, start: int) -> range:
        for i in range(start, min(start + 6, len(self._tokens))):
            word = self._tokens[i].text
            if word[:1].isupper() and not _OWN.fullmatch(word.lower()) and word != "A.":
                name = self._name_before(i, ())
                return name if is_person(self._tokens[name.start : name.stop]) else range(0)
            if word.isalpha() and len(word) > 1 and not _OWN.fullmatch(word.lower()):
                break
        return range(0)

    def _name_before(self, start: int, marks: Container[str]) -> range:
        """The name that starts here, if it ends its line or one of these marks follows."""
        if start >= len(self._tokens) or not self._tokens[start].text[:1].isupper():
            return range(0)
        end = self._name_end(start)
        if end in self._lines or self._tokens[end].text in marks:
            return range(start, end)
        return range(start, end) if end + 1 in self._lines and not marks else range(0)


def _is_first_person(token: Token) -> bool:
    form = token.text.lower()
    return (SPEAKERS.get(form) or SPEAKER_POSSESSIVES.get(form)) == "ich"
