"""A template's weights as sorted rows, alone or beside those of a second model."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from mlncoref.errors import UsageError
from mlncoref.mln.language.formula import Key, Template
from mlncoref.mln.language.syntax import shown
from mlncoref.mln.language.templates import nearest
from mlncoref.mln.network import Network, Table, Weight

Z_95 = 1.96
BLOCK = 24  # a real predicate with more dimensions than this is summarised

_NUMBER = re.compile(r"((?:^-)?[0-9]{1,9})")


class Row(NamedTuple):
    """One formula. A model that has no weight for it has None."""

    values: Key
    weights: tuple[Weight | None, ...]  # one for each model

    @property
    def difference(self) -> Weight | None:
        """The first model's weight less the second's. The error is that of independent samples."""
        one, other = self.weights
        if one is None or other is None:
            return None
        if one.error is None or other.error is None:
            return Weight(one.value - other.value)
        return Weight(one.value - other.value, 0, math.hypot(one.error, other.error))

    @property
    def known(self) -> list[Weight]:
        return [weight for weight in self.weights if weight is not None]

    @property
    def strength(self) -> float:
        return max(abs(weight.value) for weight in self.known)


@dataclass(frozen=True, slots=True)
class Sheet:
    """The columns name the template's slots. The first `groups` of them describe the pronoun."""

    template: Template
    columns: tuple[str, ...]
    groups: int
    rows: tuple[Row, ...]
    models: int = 1

    @property
    def is_block(self) -> bool:
        """Whether its weights are those of many dimensions, which say little one by one."""
        return len(self.template.dimensions) > BLOCK

    def strongest(self, limit: int) -> "Sheet":
        """The rows that are farthest from 0, in their order."""
        ranked = sorted(range(len(self.rows)), key=lambda at: -self.rows[at].strength)
        return replace(self, rows=tuple(self.rows[at] for at in sorted(ranked[:limit])))


def is_clear(weight: Weight | None) -> bool:
    """Whether the 95% interval leaves out 0."""
    return bool(weight and weight.error and abs(weight.value) > Z_95 * weight.error)


def natural(values: Key) -> list[list[tuple[int, str]]]:
    """A sort key that puts -1 before 2, and 2 before 10."""
    return [
        [(int(part), "") if at % 2 else (0, part) for at, part in enumerate(_NUMBER.split(value))]
        for value in values
    ]


def sheets(*networks: Network, patterns: Sequence[str] = (), min_support: int = 0) -> list[Sheet]:
    """A sheet for each template whose name matches a pattern, or for all of them.

    Two networks share a sheet where a template has the same name and says the same in both.
    """
    found: dict[tuple[str, object], tuple[Template, list[Table]]] = {}
    for at, network in enumerate(networks):
        for template in network.formulas.templates:
            meaning = template.name, _meaning(template)
            _, tables = found.setdefault(meaning, (template, [{} for _ in networks]))
            places = _order(template)
            tables[at] = {
                tuple(key[place] for place in places): weight
                for key, weight in network.tables[template.name].items()
            }
    wanted = _matching([name for name, _ in found], patterns)
    return [
        _sheet(template, tables, min_support)
        for template, tables in found.values()
        if template.name in wanted
    ]


def _matching(names: Sequence[str], patterns: Sequence[str]) -> set[str]:
    wanted = set(() if patterns else names)
    for pattern in patterns:
        matches = {name for name in names if fnmatchcase(name, pattern)}
        if not matches:
            raise UsageError(
                f"The model has no formula {shown(pattern)}. The nearest is "
                f"{nearest(pattern, names)!r}; --list names them all."
            )
        wanted |= matches
    return wanted


def _order(template: Template) -> list[int]:
    """The places of the slots: the pronoun's first, and a real predicate's last."""
    slots = template.slots
    return sorted(
        range(len(slots)),
        key=lambda at: (slots[at] is template.real, slots[at].predicate.about != "pronoun"),
    )


def _meaning(template: Template) -> object:
    """What a template says, whatever its variables are called."""
    slots = [template.slots[at] for at in _order(template)]
    real = template.real and (template.real.predicate.name, template.real.constant)
    return tuple((s.sign, s.predicate.name) for s in slots), frozenset(template.conditions), real


def _sheet(template: Template, tables: Sequence[Table], min_support: int) -> Sheet:
    slots = [template.slots[at] for at in _order(template)]
    groups = sum(slot.predicate.about == "pronoun" for slot in slots[:-1])
    keys = {key for table in tables for key, each in table.items() if each.support >= min_support}
    rows = [Row(key, tuple(table.get(key) for table in tables)) for key in keys]
    rows.sort(key=lambda row: (natural(row.values[:groups]), -row.known[0].value, row.values))
    columns = tuple(slot.predicate.name for slot in slots)
    return Sheet(template, columns, groups, tuple(rows), len(tables))
