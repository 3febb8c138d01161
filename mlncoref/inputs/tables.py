"""The rows of a table, as people and spreadsheets save it."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from mlncoref.errors import InputError
from mlncoref.inputs import decoding, limits

SEPARATORS = "\t;,|"
_NAMED = re.compile(r'\s*"?sep=(.)"?[\t;,\s]*', re.IGNORECASE)  # Excel's way to name one
_TOP = 200  # lines that show the layout


class Row(NamedTuple):
    """A row that is not empty, without the empty cells at its end."""

    line: int
    cells: list[str]


def read_table(
    path: Path, *, header: Collection[str] = (), width: int = 1, comment: str | tuple[str, ...] = ""
) -> Iterator[Row]:
    """The rows of a CSV or TSV file, with no space around a cell and no empty column in front.

    header: names of columns, in lower case. If a row near the top has one, it comes first.
    width: without such a row, those at the top with fewer cells are a title, and are left out.
    comment: lines that begin so are left out.
    """
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: a workbook is not read here. Save the sheet as CSV.")
    lines = decoding.read_lines(path)
    if comment:
        lines = ("\n" if line.startswith(comment) else line for line in lines)
    rows = split(lines, header)
    top = list(islice(rows, _TOP))
    below = dropwhile(lambda row: not names_any(row.cells, header), top)
    wide = dropwhile(lambda row: sum(bool(cell.strip()) for cell in row.cells) < width, top)
    top = list(below) or list(wide) or top
    margin = min(map(_margin, top), default=0)
    for row in chain(top, rows):
        yield Row(row.line, [cell.strip() for cell in row.cells[min(margin, _margin(row)) :]])


def split(lines: Iterable[str], header: Collection[str] = ()) -> Iterator[Row]:
    """The rows of these lines, titles too. `header` is as for `read_table`."""
    for line, cells in records(lines, header):
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield Row(line, cells)


def records(
    lines: Iterable[str], header: Collection[str] = (), *, prose: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """The rows with their padding. In `prose`, commas with a space after them separate nothing."""
    rest = iter(lines)
    top = list(islice(rest, _TOP))
    first = next((n for n, line in enumerate(top) if line.strip()), 0)
    if top and (named := _NAMED.fullmatch(top[first])):
        top[first], separator = "\n", named[1]
    else:
        separator = _separator(top, header, prose)
    return _records(chain(top, rest), separator)


def names_any(cells: Iterable[str], names: Collection[str]) -> bool:
    return as_header(cells, names) > 0


def as_header(cells: Iterable[str], names: Collection[str]) -> int:
    """How many of the names a row has. A title may have one of them too."""
    return len({cell.strip().casefold() for cell in cells}.intersection(names))


def _margin(row: Row) -> int:
    return next(n for n, cell in enumerate(row.cells) if cell.strip())


def _separator(top: list[str], header: Collection[str], prose: bool) -> str:
    tries = [(line.replace('"', "").split(s), s) for line in top if header for s in SEPARATORS]
    cells, separator = max(tries, key=lambda found: as_header(found[0], header), default=([], ""))
    if names_any(cells, header):
        return separator
    import clevercsv

    sample = "".join(top)[:30_000]
    possible = [s for s in SEPARATORS if re.search(rf"\{s}(?! )" if prose else rf"\{s}", sample)]
    found = clevercsv.Detector().detect(sample, possible) if len(possible) > 1 else None
    return (found and found.delimiter) or next(iter(possible), "\t")


def _records(lines: Iterator[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with its first line. A stray quotation mark is text, and swallows no rows."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CHARACTERS))
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True):
                if separator != "\t" and f'{separator} "' in taken[0]:  # typed with spaces
                    spaced = list(csv.reader(taken, delimiter=separator, skipinitialspace=True))
                    cells = min(cells, spaced[0], key=lambda row: "".join(row).count('"'))
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield number, taken[0].rstrip("\r\n").split(separator)
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()
