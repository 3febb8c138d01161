"""A template's weights as sorted rows, alone or beside those of a second model."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import groupby
from typing import NamedTuple

from mlncoref.errors import UsageError
from mlncoref.mln.language.formula import Key, Template
from mlncoref.mln.language.syntax import shown
from mlncoref.mln.language.templates import nearest
from mlncoref.mln.network import Network, Weight
from mlncoref.models.estimates import Column, Contrast, Estimate, Estimates
from mlncoref.weights.effects import Overlap, combined, order, parse_contrast

Z_95 = 1.96
BLOCK = 24  # a real predicate with more dimensions than this is summarised

_NUMBER = re.compile(r"((?:^-)?[0-9]{1,9})")


class Shown(NamedTuple):
    """What tables and charts show of a row: its effect in a study, and otherwise its weight."""

    value: float
    error: float | None = None
    interval: tuple[float, float] | None = None  # 95%

    @classmethod
    def of(cls, value: float, error: float | None) -> "Shown":
        return cls(value, error, (value - Z_95 * error, value + Z_95 * error) if error else None)

    @property
    def is_clear(self) -> bool:
        return bool(self.interval and self.interval[0] * self.interval[1] > 0)


class Cell(NamedTuple):
    """One model's part of a row."""

    weight: Weight
    net: float  # with the weights that fire whenever this one does
    effect: Estimate | None = None  # in a study: the net weight, less that of the reference row

    @property
    def shown(self) -> Shown | None:
        """None for an effect that the data do not determine."""
        if (effect := self.effect) is None:
            return Shown.of(self.weight.value, self.weight.error)
        if not effect.error:
            return Shown(effect.value)
        return Shown(effect.value, effect.error, effect[4:6]) if effect.identified else None


class Row(NamedTuple):
    """One formula. A model that has no weight for it has None."""

    values: Key
    cells: tuple[Cell | None, ...]
    reference: Key | None = None

    @property
    def shown(self) -> list[Shown | None]:
        return [cell and cell.shown for cell in self.cells]

    @property
    def difference(self) -> Shown | None:
        """The first model less the second. The error is that of independent samples."""
        one, other = self.shown
        if one is None or other is None:
            return None
        error = one.error and other.error and math.hypot(one.error, other.error)
        return Shown.of(one.value - other.value, error)

    @property
    def known(self) -> list[float]:
        return [each.value for each in self.shown if each]


@dataclass(frozen=True, slots=True)
class Sheet:
    """The columns name the template's slots. The first `groups` of them describe the pronoun."""

    name: str
    doc: str
    text: str
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    groups: int = 0
    models: int = 1
    is_study: bool = False
    is_hard: bool = False
    dimensions: tuple[Key, ...] = ()
    nested: tuple[str, ...] = ()
    crossing: tuple[str, ...] = ()

    @property
    def is_block(self) -> bool:
        """Whether its weights are those of many dimensions, which say little one by one."""
        return len(self.dimensions) > BLOCK

    def strongest(self, limit: int) -> "Sheet":
        """The rows that are farthest from 0, in their order."""
        strengths = [max(map(abs, row.known), default=0) for row in self.rows]
        ranked = sorted(range(len(self.rows)), key=lambda at: -strengths[at])
        return replace(self, rows=tuple(self.rows[at] for at in sorted(ranked[:limit])))

    def across(self, most_columns: int = 16, most_lines: int = 60) -> int | None:
        """The slot whose values head a cross-table's columns, or None if no cross-table fits."""
        fitting = [
            (lines, at)
            for at in range(len(self.columns) if len(self.columns) > 1 else 0)
            if 1 < len({row.values[at] for row in self.rows}) <= most_columns
            and (lines := len({without(row.values, at) for row in self.rows})) <= most_lines
        ]
        # The candidate's values go across, since weights compare only for the same pronoun.
        return min(fitting, key=lambda each: (each[1] < self.groups, each))[1] if fitting else None

    def grid(self, across: int) -> tuple[list[str], dict[Key, list[Row | None]]]:
        """The values that head the columns, and the rows under them for each line."""
        rows = {row.values: row for row in self.rows}
        tops = _distinct(values[across : across + 1] for values in rows)
        return [top for (top,) in tops], {
            side: [rows.get(side[:across] + top + side[across:]) for top in tops]
            for side in _distinct(without(values, across) for values in rows)
        }


def without(values: Key, at: int) -> Key:
    return values[:at] + values[at + 1 :]


def _distinct(keys: Iterable[Key]) -> list[Key]:
    return sorted(set(keys), key=lambda key: (natural(key), key))


def natural(values: Key) -> list[list[tuple[int, str]]]:
    """A sort key that puts -1 before 2, and 2 before 10."""
    return [
        [(int(part), "") if at % 2 else (0, part) for at, part in enumerate(_NUMBER.split(value))]
        for value in values
    ]


def sheets(
    networks: Sequence[Network],
    studies: Sequence[Estimates] = (),
    patterns: Sequence[str] = (),
    min_support: int = 0,
) -> list[Sheet]:
    """A sheet for each template whose name matches a pattern, or for all of them.

    Two networks share a sheet where a template has the same name and says the same in both.
    """
    found: dict[tuple[str, object], list[Template | None]] = {}
    for at, network in enumerate(networks):
        for each in network.formulas.templates:
            found.setdefault((each.name, _meaning(each)), [None] * len(networks))[at] = each
    wanted = _matching([name for name, _ in found], patterns)
    return [
        _sheet(templates, networks, studies, min_support)
        for (name, _), templates in found.items()
        if name in wanted
    ]


def contrasts(
    texts: Sequence[str], networks: Sequence[Network], studies: Sequence[Estimates]
) -> Sheet:
    columns = []
    for network, study in zip(networks, studies, strict=True):
        wanted = [parse_contrast(text, network) for text in texts]
        if fixed := [
            name for each in wanted for name, key in each if (name, key) not in study.places
        ]:
            raise UsageError(f"The weights of {fixed[0]} were not estimated. Leave it out.")
        found = _estimated(wanted, network, study)
        columns.append([Cell(Weight(x.value, 0, x.error), x.value, x) for x in found])
    rows = tuple(Row((text,), tuple(cells)) for text, *cells in zip(texts, *columns, strict=True))
    return Sheet("contrasts", "", "", ("contrast",), rows, models=len(networks), is_study=True)


def _estimated(wanted: Sequence[Contrast], network: Network, study: Estimates) -> list[Estimate]:
    """A formula that was always or never true of the right answer has no finite weight."""
    real = {template.name for template in network.formulas.templates if template.real}

    def is_infinite(name: str, key: Key) -> bool:
        weight = network.tables[name][key]
        return name not in real and weight.chosen in (0, weight.support)

    return [
        found._replace(identified=False)
        if any(x and is_infinite(*c) for c, x in own.items())
        else found
        for own, found in zip(wanted, study.of(wanted), strict=True)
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


def _meaning(template: Template) -> object:
    """What a template says, whatever its variables are called."""
    if template.logic:
        return template.text
    slots = [template.slots[at] for at in order(template)]
    real = template.real and (template.real.predicate.name, template.real.constant)
    return tuple((s.sign, s.predicate.name) for s in slots), frozenset(template.conditions), real


def _sheet(
    templates: Sequence[Template | None],
    networks: Sequence[Network],
    studies: Sequence[Estimates],
    min_support: int,
) -> Sheet:
    first = next(filter(None, templates))
    slots = [first.slots[at] for at in order(first)]
    groups = sum(slot.predicate.about == "pronoun" for slot in slots[:-1])
    overlaps: list[Overlap] = []
    nets: list[dict[Key, list[Column]]] = [{} for _ in networks]
    cells: list[dict[Key, Cell]] = [{} for _ in networks]
    for template, network, net, own in zip(templates, networks, nets, cells, strict=True):
        if template:
            overlaps.append(Overlap(network, template))
            places = order(template)
            for key, weight in network.tables[template.name].items():
                values = tuple(key[at] for at in places)
                net[values] = overlaps[-1].net(key)
                total = sum(network.tables[name][each].value for name, each in net[values])
                own[values] = Cell(weight, round(total, 9))
    is_study = bool(studies) and all(
        columns[0] in study.places
        for net, study in zip(nets, studies, strict=True)
        for columns in net.values()
    )
    references = _add_effects(cells, nets, networks, studies, groups) if is_study else {}
    keys = {key for own in cells for key, cell in own.items() if cell.weight.support >= min_support}
    rows = [
        Row(key, tuple(own.get(key) for own in cells), references.get(key[:groups])) for key in keys
    ]
    # Distances and ranks stand in their own order, and all else from the highest weight down.
    is_scale = [
        sum(bool(_NUMBER.match(key[at])) for key in keys) > len(keys) / 2
        for at in range(len(slots))
    ]
    depth = len(slots) if any(is_scale[groups:]) else groups
    rows.sort(
        key=lambda row: (natural(row.values[:depth]), -(row.known or [-math.inf])[0], row.values)
    )
    return Sheet(
        *(first.name, first.doc, first.text, tuple(slot.predicate.name for slot in slots)),
        tuple(rows),
        groups,
        len(networks),
        is_study,
        first.hard,
        tuple(last for _, last in first.dimensions),
        tuple(dict.fromkeys(each.name for overlap in overlaps for each in overlap.nested)),
        tuple(dict.fromkeys(name for overlap in overlaps for name in overlap.crossing)),
    )


def _add_effects(
    cells: Sequence[dict[Key, Cell]],
    nets: Sequence[dict[Key, list[Column]]],
    networks: Sequence[Network],
    studies: Sequence[Estimates],
    groups: int,
) -> dict[Key, Key]:
    """Where the data fix only a group's differences, its most frequent row is the reference."""
    sums = [
        {
            values: Counter(x for x in columns if x in study.places)
            for values, columns in net.items()
        }
        for net, study in zip(nets, studies, strict=True)
    ]
    shared = sorted(key for key in set().union(*cells) if all(key in own for own in cells if own))
    references = {}
    for group, members in groupby(shared, lambda values: values[:groups]):
        keys = list(members)
        best = max(keys, key=lambda key: sum(own[key].weight.support for own in cells if own))
        levels = (study.of([own[best]])[0] for own, study in zip(sums, studies, strict=True) if own)
        if len(keys) > 1 and not all(level.identified for level in levels):
            references[group] = best
    for own, net, network, study in zip(cells, sums, networks, studies, strict=True):
        bases: dict[Key, Mapping[Column, float]] = {
            group: net.get(best, {}) for group, best in references.items()
        }
        wanted = [combined((1, net[key]), (-1, bases.get(key[:groups], {}))) for key in own]
        for key, effect in zip(list(own), _estimated(wanted, network, study), strict=True):
            own[key] = own[key]._replace(effect=effect)
    return references
