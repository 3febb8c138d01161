"""`weights.tsv`: one line for each weight of a network."""

import math
import re

from mlncoref.errors import ModelError
from mlncoref.mln.language.formula import NO, YES, FormulaSet, Key, Template
from mlncoref.mln.network import Network, Weight

HEADER = "formula\tweight\terror\tsupport\tvalues"

_UNSAFE = re.compile(r"[\\\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff]")
_ESCAPED = re.compile(r"\\u([0-9a-f]{4})")


def write_table(network: Network) -> str:
    lines = [HEADER]
    for name, table in network.tables.items():
        for key, (value, support, error, *_) in sorted(table.items()):
            cells = [name, repr(value), "" if error is None else repr(error), str(support)]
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
    shapes = {each.name: (len(each.slots), _closed_slots(each)) for each in formulas.templates}
    tables: dict[str, dict[Key, Weight]] = {name: {} for name in shapes}
    lines = text.split("\n")

    def damaged(number: int, fault: str) -> ModelError:
        return ModelError(f"{file}, line {number}: {fault}. {remedy}")

    if lines[0] != HEADER:
        raise damaged(1, "the header is missing")
    for number, line in enumerate(lines[1:], 2):
        if not line:
            continue
        try:
            name, value, error, support, *values = line.split("\t")
            weight = Weight(float(value), int(support), float(error) if error else None)
        except ValueError:
            raise damaged(number, "the line is cut short or garbled") from None
        if not abs(weight.value) < 1e9 or not 0 <= (weight.error or 0) < math.inf:
            raise damaged(number, "a number is out of range")
        if name not in shapes:
            raise damaged(number, f"the model has no formula {name[:40]!r}")
        if "\\" in line:
            values = [_ESCAPED.sub(lambda found: chr(int(found[1], 16)), each) for each in values]
        key, (width, closed) = tuple(values), shapes[name]
        if len(key) != width or (closed and any(key[at] not in known for at, known in closed)):
            raise damaged(number, f"the values do not fit the formula {name}")
        if key in tables[name]:
            raise damaged(number, "this weight is given twice")
        tables[name][key] = weight
    return Network(formulas, tables)
