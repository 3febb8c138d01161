"""Which column of a CoNLL file holds what, told from the content."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from mlncoref.corpora.formats import features
from mlncoref.document import Scheme

Columns = Literal["gold", "predicted"]
Rows = Sequence[Sequence[str]]

COREFERENCE = re.compile(r"(?:[-_*]|[\d()|]*)\Z")
_NAMED_CHAIN = re.compile(r"\([A-Za-z][\w.:]*-[\w.:()|-]*[0-9]\)?\Z")  # (abstract-1
_BLANK = frozenset({"", "_", "-", "--", "*"})
_LETTER = re.compile("[A-Za-z]")
_MANGLED = re.compile(r"[0-9]+(?:\.0|E\+)|(?:[^;,]*[;,]){4}")  # 1.0, or a row of a CSV file
_QUOTED_CELL = re.compile(r'"(?:[^"\t]|"")+"(?:\t|\Z)')
_TAG = re.compile(r"[A-Z$][A-Z$.,(]*\Z")
_NAME = re.compile(r"\(([A-Za-z_]+)|\A[BI]-([A-Z]+)\Z|\A([A-Z]{3})\Z")
_SCHEMES: dict[Scheme, frozenset[str]] = {
    "tueba": frozenset({"subj", "obja", "objd", "pn", "gmod", "attr", "adv", "kon", "pred", "pp"}),
    "tiger": frozenset({"sb", "oa", "da", "nk", "mo", "mnr", "ag", "oc", "pd", "pnc"}),
    "ud": frozenset({"nsubj", "obj", "obl", "nmod", "amod", "advmod", "case", "conj", "mark"}),
}


@dataclass(frozen=True, slots=True)
class Layout:
    """Columns counted from 0; -1 where the file has none. Coreference is always last."""

    name: str
    form: int
    lemma: int = -1
    tag: int = -1
    morphology: tuple[int, ...] = ()
    head: int = -1
    dep: int = -1
    parse: int = -1
    names: int = -1
    speaker: int = -1
    width: int = 0  # where every row has the same
    fallbacks: tuple[str, ...] = ()  # layers taken from the other set of SemEval columns

    @property
    def needed(self) -> int:
        """The number of cells without which a row is incomplete."""
        return max(self.form, self.dep, self.tag) + 1

    def further(self, row: Sequence[str]) -> Iterator[tuple[str, str]]:
        """The filled cells that are no layer of a token, by their column's number from 1."""
        used = self.lemma, self.tag, self.head, self.dep, self.parse, self.names, self.speaker
        for column in range(self.form + 1, len(row)):
            if row[column] not in _BLANK and column not in used and column not in self.morphology:
                yield str(column + 1), row[column]

    def reaches_last(self, row: Sequence[str]) -> bool:
        """Whether the row's last cell is that of the last column. LitBank leaves it empty."""
        return len(row) > self.needed and len(row) >= self.width


def unquoted(line: str) -> str:
    """The line without the quotation marks that a spreadsheet puts around cells."""
    if '\t""""' not in line and not _QUOTED_CELL.match(line):
        return line
    return "\t".join(
        cell[1:-1].replace('""', '"') if _QUOTED_CELL.match(cell) else cell
        for cell in line.split("\t")
    )


def split(line: str) -> list[str]:
    """A row's cells, without empty ones at its end. A no-break space separates nothing."""
    line = line.rstrip(" \t")
    if "\t" not in line:
        return [cell for cell in line.split(" ") if cell]
    cells = line.split("\t")
    return [cell.strip(" ") for cell in cells] if " " in line else cells


def is_number(cell: str) -> bool:
    return cell.isascii() and cell.isdigit() and len(cell) < 10


def scheme_of(labels: Iterable[str]) -> Scheme:
    """Whose dependency labels these are."""
    seen = [label.lower().partition(":")[0] for label in labels]
    votes = {name: sum(label in own for label in seen) for name, own in _SCHEMES.items()}
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] else ""


def _values(rows: Rows, column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and row[column] not in _BLANK]


def _mostly(rows: Rows, column: int, test: Callable[[str], object], share: float = 0.8) -> bool:
    values = _values(rows, column)
    return bool(values) and sum(bool(test(value)) for value in values) >= share * len(values)


def _numbered(rows: Rows, column: int) -> bool:
    return sum(column < len(row) and is_number(row[column]) for row in rows) >= 0.8 * len(rows)


def _is_name(cell: str) -> bool:
    return any(features.name_type("".join(groups)) for groups in _NAME.findall(cell))


def guess(lines: Sequence[str], columns: Columns = "gold") -> Layout:
    """The layout of these rows, which are no comments and not empty."""
    rows = [split(line) for line in lines]
    widths = sorted(map(len, rows)) or [0]
    usual = widths[len(widths) // 2]
    even = len({line.count("\t") for line in lines}) == 1 and "\t" in lines[0]
    width = widths[-1] if even else 0
    if usual >= 4 and _numbered(rows, 2) and (_numbered(rows, 1) or not _numbered(rows, 0)):
        return _document_first(rows, widths[-1], width)
    if _mostly(rows, 0, _MANGLED.match):
        return Layout("conll", -1)
    if not _numbered(rows, 0):
        return Layout("conll", 2 if usual > 3 and _numbered(rows, 1) else 0, width=width)
    if usual >= 14:
        return _semeval(rows, columns, width)
    if usual >= 8 and _numbered(rows, 6) and _mostly(rows, 7, _LETTER.search, 0.5):
        tag = 4 if _values(rows, 4) else 3
        return Layout("parzu", 1, 2, tag, (5,), 6, 7, width=width)
    return Layout("conll", min(1, max(usual - 2, 0)), width=width)


def _semeval(rows: Rows, columns: Columns, width: int) -> Layout:
    fallbacks = []

    def pick(layer: str, gold: int, test: Callable[[str], object] = bool) -> int:
        wanted, other = (gold, gold + 1) if columns == "gold" else (gold + 1, gold)
        if any(map(test, _values([row[:-1] for row in rows], wanted))):
            return wanted
        if any(map(test, _values([row[:-1] for row in rows], other))):
            fallbacks.append(layer)
            return other
        return -1

    lemma, tag, morphology = pick("lemmas", 2), pick("tags", 4), pick("morphology", 6)
    dep, names = pick("dependencies", 10), pick("names", 12, _is_name)
    return Layout(
        "conll2010",
        1,
        lemma,
        tag,
        (morphology,) if morphology >= 0 else (),
        dep - 2 if dep >= 0 else -1,
        dep,
        names=names,
        width=width,
        fallbacks=tuple(fallbacks),
    )


def _document_first(rows: Rows, widest: int, width: int) -> Layout:
    rows = [row[:-1] if len(row) > 4 else row for row in rows]
    later = range(5, min(widest - 1, 14))
    parse = next((c for c in later[:1] if _mostly(rows, c, lambda cell: "*" in cell)), -1)
    names = next((c for c in later if c > 6 and _mostly(rows, c, _is_name, 0.15)), -1)
    morphology = tuple(
        c for c in later if c != parse and _mostly(rows, c, _is_morphology, 0.7) and c != names
    )
    speaker = 9 if widest >= 12 and 9 not in (names, *morphology) else -1
    return Layout(
        "conll",
        3,
        lemma=6 if widest > 7 and 6 not in morphology else -1,
        tag=4 if _mostly(rows, 4, _TAG.match, 0.5) else -1,
        morphology=morphology,
        parse=parse,
        names=names,
        speaker=speaker,
        width=width,
    )


def _is_morphology(cell: str) -> bool:
    return features.is_compact(cell) or (not cell.isdigit() and any(features.morphology(cell)))


def has_coreference(layout: Layout, rows: Iterable[Sequence[str]]) -> bool:
    """Whether the last column is one for coreference, in a file with no document markers."""
    last = {row[-1] for row in rows if len(row) > max(layout.form, layout.dep) + 1}
    return "-" in last or any(
        "(" in cell and (COREFERENCE.match(cell) or _NAMED_CHAIN.match(cell)) for cell in last
    )
