"""Mentions marked in running text: `[Der Stadtrat]1 vertagte [[seine]1 Sitzung]2.`"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from mlncoref.corpora import limits
from mlncoref.corpora.formats import tokenising
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.formats.writing import is_spaced, one_line
from mlncoref.corpora.sources import Source
from mlncoref.document import Document, Span
from mlncoref.errors import warn

VERSION = 1
HEADER = f"# mlncoref inline {VERSION}\n"
FIRST_LINE = re.compile(r"\s*# ?mlncoref inline ([0-9]{1,9})[ \t]*(?![^\r\n])")
_DOCUMENT = re.compile(r"#\s*doc:(.*)")
_MARK = re.compile(r"\\(.)|(\[)|\]([0-9]{0,9})")


def read(source: Source) -> Iterator[Document]:
    builder = None
    for number, line in enumerate(source.lines(), 1):
        line = line.strip()
        if found := FIRST_LINE.match(line):
            if int(found[1]) > VERSION:
                raise source.error("is in a newer inline format. Upgrade mlncoref.", number)
        elif found := _DOCUMENT.match(line):
            if builder is not None:
                yield builder.build()
            builder = Builder(source, found[1].strip() or f"{source.stem}-{number}")
        elif line:
            builder = Builder(source, source.stem) if builder is None else builder
            add_paragraph(builder, *_unmark(source, line, number))
    if builder is not None:
        yield builder.build()


def _unmark(source: Source, line: str, number: int) -> tuple[str, list[tuple[int, int, int]]]:
    """The line without its marks, and the start, end and chain of each mention."""
    text, done = "", 0
    stack, mentions = [], []
    for mark in _MARK.finditer(line):
        text += line[done : mark.start()]
        done = mark.end()
        place = f"at character {mark.start() + 1}"
        if mark[1]:
            text += mark[1]
        elif mark[2]:
            stack.append((len(text), place))
            if len(stack) > limits.NESTING:
                raise source.error(f"over {limits.NESTING} mentions are open. Close them.", number)
        elif not stack or not mark[3] or not text[stack[-1][0] :].strip():
            raise source.error(
                f"the ] {place} needs a [ and words before it, and a number after it. "
                "Write \\] for a plain bracket.",
                number,
            )
        else:
            mentions.append((stack.pop()[0], len(text), int(mark[3])))
    if stack:
        raise source.error(
            f"the [ {stack[-1][1]} is never closed. Close it, or write \\[ for a plain bracket.",
            number,
        )
    return text + line[done:], mentions


def add_paragraph(builder: Builder, text: str, mentions: list[tuple[int, int, int]]) -> None:
    """Tokenise a paragraph, and add the mentions given by start, end and chain."""
    tokens = tokenising.tokenise(text, {edge for mention in mentions for edge in mention[:2]})
    starts = [start for start, _ in tokens]
    base = len(builder)
    joined: set[int] = set()
    for start, end, chain in mentions:
        first, after = bisect_left(starts, start), bisect_left(starts, end)
        joined.update(range(first + 1, after))
        if chain:
            builder.mention(chain, base + first, base + after)
        else:
            builder.unlabelled.add(base + after - 1)
    builder.start_paragraph()
    for (start, end), following in zip(tokens, [*starts[1:], len(text)], strict=False):
        builder.add(text[start:end], space=text[end:following])
    builder.starts.update(base + n for n in tokenising.sentence_starts(text, tokens, joined))


def write(document: Document) -> str:
    """One document, without the file's first line. Mentions that cross others are left out."""
    marks = [(span, n) for n, chain in enumerate(document.chains or (), 1) for span in chain]
    taken = {span[:2] for span, _ in marks}
    marks += [(Span(i, i + 1), 0) for i in document.unlabelled if (i, i + 1) not in taken]
    before: dict[int, str] = defaultdict(str)
    after: dict[int, str] = defaultdict(str)
    ends: list[int] = []
    breaks = set(document.paragraphs)
    crossing = 0
    for span, chain in sorted(marks, key=lambda mark: mark[0].order):
        while ends and ends[-1] <= span.start:
            ends.pop()
        if ends and span.end > ends[-1]:
            crossing += 1
            continue
        ends.append(span.end)
        breaks.difference_update(range(span.start + 1, span.end))
        before[span.start] += "["
        after[span.end - 1] = f"]{chain}{after[span.end - 1]}"
    if crossing:
        warn(
            f"{document.key}: {crossing} mentions cross another and are left out. "
            "The jsonl format keeps them."
        )
    pieces = [f"# doc: {one_line(document.key)}"]
    for i, token in enumerate(document.tokens):
        gap = "\n" if i == 0 or i in breaks else " " * is_spaced(document, i)
        word = re.sub(r"[\\\[\]]", r"\\\g<0>", one_line(token.text) or "_")
        if (gap == "\n" and word[:1] == "#") or (not gap and after[i - 1] and word[:1].isdigit()):
            word = "\\" + word
        pieces.append(f"{gap}{before[i]}{word}{after[i]}")
    return "".join(pieces) + "\n\n"
