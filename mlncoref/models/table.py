"""`weights.tsv`: one line for each weight of a network."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import dropwhile

from mlncoref.errors import ModelError
from mlncoref.inputs import tables as spreadsheet
from mlncoref.mln.language.formula import NO, YES, FormulaSet, Key, Template
from mlncoref.mln.network import Network, Weight

_COLUMNS = ["formula", "weight", "error", "support", "values"]
_COUNTED = [*_COLUMNS[:4], "chosen", "values"]

_UNSAFE = re.compile(r"[\\\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff]")
_ESCAPED = re.compile(r"\\u([0-9a-f]{4})")


def write_table(network: Network) -> str:
    """The column `chosen` is left out where no weight has it, as in format 1."""
    tables = network.tables
    is_counted = any(w.chosen is not None for table in tables.values() for w in table.values())
    lines = ["\t".join(_COUNTED if is_counted else _COLUMNS)]
    for name, table in tables.items():
        for key, weight in sorted(table.items()):
            numbers = (weight.value, weight.error, weight.support, weight.chosen)[: 3 + is_counted]
            cells = [name, *("" if number is None else repr(number) for number in numbers)]
            cells += [_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", each) for each in key]
            lines.append("\t".join(cells))
    return "\n".join(lines) + "\n"


def _closed_slots(template: Template) -> list[tuple[int, frozenset[str]]]:
    """The slots that can take only certain values, by position."""
    return [
        (at, frozenset((YES, NO) if slot.sign == "*" else slot.predicate.dimensions))
        for at, slot in enumerate(template.slots)
        if slot.sign == "*" or slot is template.real
    ]


def read_table(text: str, formulas: FormulaSet, file: str, remedy: str) -> Network:
    """The file as it was written, or as a spreadsheet has saved it."""
    lines = text.split("\n")
    with suppress(ModelError):  # in our own form, a quotation mark or a space is part of a value
        rows = ((number, line.split("\t")) for number, line in enumerate(lines, 1) if line)
        return _network(rows, formulas, file, remedy)
    return _network(
        spreadsheet.split(map("{}\n".format, lines), {"formula"}), formulas, file, remedy
    )


def _number(cell: str) -> float:
    return float(cell.replace(",", ".").replace("−", "-"))


def _count(cell: str) -> int:
    return int(re.sub(r"[.,]0\Z", "", cell))  # pandas writes 12.0 in a column with gaps


def _network(
    rows: Iterable[tuple[int, list[str]]], formulas: FormulaSet, file: str, remedy: str
) -> Network:
    shapes = {each.name: (len(each.slots), _closed_slots(each)) for each in formulas.templates}
    tables: dict[str, dict[Key, Weight]] = {name: {} for name in shapes}

    def damaged(number: int, fault: str, advice: str = remedy) -> ModelError:
        return ModelError(f"{file}, line {number}: {fault}. {advice}")

    def names(cells: list[str]) -> list[str]:
        return [cell.strip().lower() for cell in cells]

    rows = dropwhile(lambda row: names(row[1]) not in (_COLUMNS, _COUNTED), rows)
    if not (header := next(rows, None)):
        raise damaged(1, "the header is missing")
    first = len(header[1]) - 1
    for number, cells in rows:
        if any(cell.count(".") > 1 for cell in cells[1:3]):
            advice = "Open the original again, and import it with the point as the decimal mark."
            raise damaged(number, "a spreadsheet took the decimal point for thousands", advice)
        try:
            name, value, error, support, *counts = cells[:first]
            chosen = _count(counts[0]) if any(counts) else None
            weight = Weight(
                _number(value), _count(support), _number(error) if error else None, chosen
            )
        except ValueError:
            advice = f"Write plain numbers, such as -0.25 and 1233. {remedy}"
            raise damaged(number, "the line is cut short or garbled", advice) from None
        if not abs(weight.value) < 1e9 or not 0 <= (weight.error or 0) < math.inf:
            raise damaged(number, "a number is out of range")
        if name not in shapes:
            raise damaged(number, f"the model has no formula {name[:40]!r}")
        values = cells[first:]
        if "\\" in "".join(values):
            values = [_ESCAPED.sub(lambda found: chr(int(found[1], 16)), each) for each in values]
        key, (width, closed) = tuple(values), shapes[name]
        if len(key) != width or (closed and any(key[at] not in known for at, known in closed)):
            raise damaged(number, f"the values do not fit the formula {name}")
        if key in tables[name]:
            raise damaged(number, "this weight is given twice")
        tables[name][key] = weight
    return Network(formulas, tables)
