"""Reading the CoNLL family: 2012, 2011, 2010 (SemEval), DIRNDL, ParZu, CorZu and CoNLL-X."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from sys import intern

from mlncoref.corpora.formats import columns, features
from mlncoref.corpora.formats.brackets import Brackets
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.formats.columns import Columns, Layout
from mlncoref.corpora.sources import Source, quoted
from mlncoref.document import Document, Scheme

BEGIN = re.compile(r"\s*#\s*begin document\b(.*)")
END = re.compile(r"\s*#\s*end document\b")
_TITLE = re.compile(r"\((.*)\)(?:;\s*(?:part\s+(\d{1,9}))?.*)?\Z")
_NAME_ITEM = re.compile(r"\(([A-Za-z_]+)|\)")
_ESCAPED = {"/.": ".", "/?": "?", "/-": "-", "-LRB-": "(", "-RRB-": ")", "-LSB-": "["}
_ESCAPED |= {"-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_NO_VALUE = ("_", "-", "--")
_SAMPLE = 5000


@dataclass(frozen=True, slots=True)
class Original:
    """A document's lines as they were read, for the writer."""

    text: str
    layout: Layout
    has_coreference: bool


def is_row(line: str) -> bool:
    """Whether the line holds a token. A `#` can be one, in a layout that starts with the form."""
    return bool(line.strip(" \t")) and (
        not line.lstrip(" ").startswith("#") or line.startswith("#\t")
    )


def read(source: Source, choice: Columns = "gold") -> Iterator[Document]:
    """The documents of a file. `choice` picks between SemEval's two sets of columns."""
    lines = list(map(columns.unquoted, source.lines()))
    marked = any(BEGIN.match(line) or END.match(line) for line in lines if "#" in line)
    blocks = list(_blocks(source, lines)) if marked else [("", 0, len(lines))]
    layouts = _layouts([lines[start:end] for _, start, end in blocks], choice)
    if any(layout.form < 0 for layout in layouts):
        raise source.error(
            "its columns cannot be told apart. Separate them with tabs, and number the words "
            "with plain digits.",
            next(n for n, line in enumerate(lines, 1) if is_row(line)),
        )
    if not marked and layouts[0].tag < 0:
        _refuse_ragged(source, lines)
    if missing := sorted({layer for layout in layouts for layer in layout.fallbacks}):
        source.warn(f"the {choice} columns have no {', '.join(missing)}; the others are used.")
    for (title, start, end), layout in zip(blocks, layouts, strict=True):
        rows = map(columns.split, filter(is_row, lines))
        annotated = marked or columns.has_coreference(layout, rows)
        builder = Builder(source, key_of(title) or source.stem)
        block = lines[start:end]
        scheme = _fill(builder, block, start + 1, layout, annotated)
        if builder.tokens and all(token.text == "[WORD]" for token in builder.tokens):
            raise source.error("is a skeleton file, with no words. Use the *_conll files.")
        if builder.tokens or marked:
            # One more column would make rows of no known layout look like another layout.
            is_known = annotated or layout.tag >= 0
            kept = {"conll": Original("\n".join(block), layout, annotated)} if is_known else {}
            yield builder.build(annotated=annotated, kept=kept, scheme=scheme)


def _refuse_ragged(source: Source, lines: list[str]) -> None:
    """With no markers and no known layout, only even rows show that the last column is whole."""
    widths = [(len(columns.split(line)), n) for n, line in enumerate(lines, 1) if is_row(line)]
    if widths and max(widths)[0] - min(widths)[0] > 1:
        raise source.error(
            f"this row has {min(widths)[0]} columns, and line {max(widths)[1]} has "
            f"{max(widths)[0]}. Give all rows the same columns.",
            min(widths)[1],
        )


def _layouts(blocks: list[list[str]], choice: Columns) -> list[Layout]:
    """Each document's layout, told from all that look alike: files of several kinds get joined."""
    samples: dict[object, list[str]] = defaultdict(list)
    kinds = []
    for block in blocks:
        rows = list(islice(filter(is_row, block), _SAMPLE))
        rough = columns.guess(rows[:20])
        kinds.append((rough.name, rough.form))
        if len(samples[kinds[-1]]) < _SAMPLE:
            samples[kinds[-1]] += rows
    layouts = {kind: columns.guess(rows, choice) for kind, rows in samples.items()}
    return [layouts[kind] for kind in kinds]


def _blocks(source: Source, lines: list[str]) -> Iterator[tuple[str, int, int]]:
    title, start = None, 0
    for n, line in enumerate(lines):
        if found := BEGIN.match(line):
            if title is not None:
                raise source.error("the last document is still open. Add '#end document'.", n + 1)
            title, start = found[1], n
        elif END.match(line):
            if title is not None:
                yield title, start, n + 1
            title = None
        elif title is None and is_row(line):
            raise source.error("a row stands outside any document. Add '#begin document'.", n + 1)
    if title is not None:
        raise source.error(
            "this document has no '#end document', so the file may be cut short. "
            "Get a complete copy, or add that line.",
            start + 1,
        )


def key_of(title: str) -> str:
    """The name; and the part, as e2e-coref joins it on, unless it is the first."""
    title = title.strip()
    found = _TITLE.match(title)
    if not found:
        return title
    name, part = found[1].strip("_") and found[1], int(found[2] or 0)
    return f"{name}_{part}" if part else name


def _fill(builder: Builder, block: list[str], first: int, layout: Layout, coref: bool) -> Scheme:
    # GerDraCor-Coref's own export has a few unpaired brackets, which its users cannot mend.
    brackets = Brackets(builder, lenient=builder.key.endswith(".Dirndl.conll"))
    sentence: list[tuple[int, list[str]]] = []
    for number, line in enumerate([*block, ""], first):
        if is_row(line):
            cells = columns.split(line)
            if len(cells) < layout.needed or not cells[layout.form]:
                raise builder.source.error(
                    f"the row {quoted(line)} lacks columns that the others have. Complete it.",
                    number,
                )
            token, has_brackets = len(builder) + len(sentence), coref and layout.reaches_last(cells)
            if has_brackets:
                brackets.read(cells[-1], token, number)
            builder.further(token, layout.further(cells[:-1] if has_brackets else cells))
            sentence.append((number, cells))
        elif sentence and (not line.lstrip().startswith("#") or END.match(line)):
            _add_sentence(builder, sentence, layout)
            sentence = []
    brackets.finish()
    return columns.scheme_of(token.dep for token in builder.tokens)


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if 0 <= column < len(cells) and cells[column] not in _NO_VALUE else ""


def _add_sentence(builder: Builder, rows: list[tuple[int, list[str]]], layout: Layout) -> None:
    start = len(builder)
    for number, cells in rows:
        written = _cell(cells, layout.head)
        head = builder.governor(written, start, len(rows), number) if written else -1
        form = cells[layout.form]
        speaker = _cell(cells[:-1], layout.speaker)
        speaker = "" if speaker == "_stage" else speaker  # GerDraCor's stage directions
        if builder.speakers and speaker != builder.speakers[-1] and len(builder) == start:
            builder.start_paragraph()
        builder.speakers.append(intern(speaker))
        builder.add(
            intern(_ESCAPED.get(form, form)),
            features.lemma(_cell(cells, layout.lemma)),
            intern(_cell(cells, layout.tag)),
            head,
            intern(_cell(cells, layout.dep)),
            *features.morphology("|".join(_cell(cells, c) for c in layout.morphology)),
        )
    if layout.names >= 0:
        _mark_names(builder, start, [_cell(cells[:-1], layout.names) for _, cells in rows])
    builder.end_sentence()


def _mark_names(builder: Builder, start: int, cells: list[str]) -> None:
    """Names are written as brackets, as B-PER and I-PER, or as the bare type on each word."""
    stack: list[tuple[int, str]] = []
    features.mark_tagged_names(builder.tokens, start, cells)
    for i, cell in enumerate(cells, start):
        for label in _NAME_ITEM.findall(cell):
            if label:
                stack.append((i, label))
            elif stack:
                first, label = stack.pop()
                if not stack:
                    features.mark_name(builder.tokens, list(range(first, i + 1)), label)
