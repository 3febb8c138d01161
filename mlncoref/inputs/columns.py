"""A table with one document a row: finding its header, its text and its keys."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from mlncoref.errors import InputError
from mlncoref.inputs import tables
from mlncoref.inputs.items import Item, Reading
from mlncoref.inputs.jsonlines import field
from mlncoref.inputs.wrapping import is_closed

Rows = Iterable[tuple[int, Sequence[Any]]]

_KEYS = ("doc_key", "id")
_TOP = 50  # rows that show the layout
_PLAIN_NAMES = r'(?:"?[\w.-][\w. -]{0,30}"?)?'
_HEADER = re.compile(rf"(?m)^{_PLAIN_NAMES}([\t;,|])(?:{_PLAIN_NAMES}\1)*{_PLAIN_NAMES}\r?$")


class NoTextError(InputError):
    """No column can be told to hold the text."""


def known_names(reading: Reading) -> set[str]:
    return {(reading.column or "text").strip().casefold(), *_KEYS}


def is_table(head: str, reading: Reading) -> bool:
    """Whether a text that is not named as a table begins with a header that names the text."""
    top = "\n".join([line for line in head.splitlines() if line.strip()][:4])
    wanted = {(reading.column or "text").casefold()}
    return any(
        tables.names_any(found[0].replace('"', "").split(found[1]), wanted)
        and found[1] in top[found.end() :]
        for found in _HEADER.finditer(top)
    )


def documents(
    rows: Rows, place: str, stem: str, reading: Reading, *, split: bool = False
) -> Iterator[Item | InputError]:
    """A document for each row, whose number follows `place` and, without a key, `stem`.

    In a table that was `split` at a separator, a row that is too wide is not to be trusted.
    """
    rest = (row for row in rows if any(_text(cell).strip() for cell in row[1]))
    top = list(islice(rest, _TOP))
    if not top:
        return
    header, first = _header([[_text(cell).strip() for cell in cells] for _, cells in top], reading)
    body = [cells for _, cells in top[first:]]
    column = _text_column(header, body, place.rpartition(",")[0], reading)
    for number, cells in chain(top[first:], rest):
        if [_text(cell).strip() for cell in cells] == header:  # tables that were joined
            continue
        if split and any(cell.strip() for cell in cells[len(header) :]):
            yield InputError(
                f"{place} {number}: has more cells than the header. "
                "Put a text that holds the separator in quotation marks."
            )
            continue
        values = dict(zip_longest(header, cells[: len(header)]))
        keys = (_text(field(values, name)).strip() for name in _KEYS)
        key, text = next(filter(None, keys), f"{stem}:{number}"), _text(values[column])
        fields = kept(values, reading, column)
        yield Item(key, f"{place} {number}", text, True, extracted=True, fields=fields)


def kept(values: Mapping[str, Any], reading: Reading, *read: str) -> dict[str, Any] | None:
    """The fields that --keep names. "*" stands for all but those that were `read`."""
    folded = {name.casefold() for name in read}
    others = [name for name in values if name.casefold() not in folded]
    names = [name for asked in reading.keep for name in (others if asked == "*" else [asked])]
    return {name: _storable(field(values, name)) for name in names} if reading.keep else None


def _storable(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_storable, value))
    if isinstance(value, dict):
        return {str(key): _storable(inner) for key, inner in value.items()}
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, str | int | None) else str(value)


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else str(cell)


def _is_prose(cell: str) -> bool:
    return len(cell.split(None, 8)) > (1 if is_closed(cell.strip()) else 7)


def _header(top: list[list[str]], reading: Reading) -> tuple[list[str], int]:
    """The names of the columns, and the first row below them. A nameless one has its number."""
    names = known_names(reading)
    at = max(range(len(top)), key=lambda n: tables.as_header(top[n], names))
    if not tables.names_any(top[at], names):
        widths = [sum(map(bool, row)) for row in top]
        at = next(n for n, width in enumerate(widths) if width >= min(2, max(widths)))
        if any(map(_is_prose, top[at])):
            return [str(n + 1) for n in range(max(map(len, top)))], at
    header: dict[str, None] = {}
    for number, name in enumerate(top[at], 1):
        header[f"{name} {number}".strip() if not name or name in header else name] = None
    return list(header), at + 1


def _text_column(header: list[str], body: list[Sequence[Any]], name: str, reading: Reading) -> str:
    named = {column: column for column in header}
    listed = ", ".join(repr(column[:30]) for column in header[:20])
    for asked in filter(None, (reading.column, *reading.keep)):
        if asked != "*" and field(named, asked.strip()) is None:
            raise NoTextError(f"{name}: has no column {asked!r}. Choose from {listed}.")
    if found := field(named, (reading.column or "text").strip()):
        return str(found)
    prose = []
    for column, *cells in zip_longest(header, *body):
        texts = [cell for cell in cells if isinstance(cell, str) and cell.strip()]
        if column and 2 * sum(map(_is_prose, texts)) >= len(texts) > 0:
            prose.append(column)
    if len(prose) == 1 or len(header) == 1:
        return (prose or header)[0]
    cause = f"{len(prose)} columns hold" if prose else "no column holds"
    raise (InputError if prose else NoTextError)(
        f"{name}: {cause} running text. Name the one to read with --column: {listed}."
    )
