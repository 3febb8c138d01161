"""The evidence of all training instances as columns, in which plain templates are grounded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlncoref.errors import ModelError, warn
from mlncoref.mln.instance import Instance, Predicate, Value
from mlncoref.mln.language.formula import FormulaSet, Key, Template, slot_value
from mlncoref.mln.language.templates import never_taken

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]

_ABSENT = -1  # the code of a predicate that the instance does not carry
_BATCH = 256  # so many instances stay in the processor's cache while their columns are read


class Formula(NamedTuple):
    template: Template
    key: Key
    support: int
    chosen: int


class Block(NamedTuple):
    """The columns of one real template under one key, and the rows in which they are filled."""

    start: int
    rows: Indices


@dataclass
class Real:
    """A real predicate's degrees of truth, stored once for all the blocks that weigh them."""

    degrees: NDArray[np.float32]
    source: Indices  # for each candidate, its row in `degrees`
    blocks: list[Block] = field(default_factory=list)

    @property
    def width(self) -> int:
        return int(self.degrees.shape[1])


def _renumbered(numbers: Indices, limit: int) -> tuple[Indices, int]:
    """Numbers below `limit` mapped onto 0, 1, 2 and so on, and how many distinct ones there are."""
    if limit > 4_000_000:
        distinct, inverse = np.unique(numbers, return_inverse=True)
        return inverse, len(distinct)
    seen = np.zeros(limit, bool)
    seen[numbers] = True
    return (np.cumsum(seen) - 1)[numbers], int(seen.sum())


class Evidence:
    """Each predicate as a column of codes, which all predicates share."""

    def __init__(self, formulas: FormulaSet, instances: Sequence[Instance]) -> None:
        self._instances = instances
        self._sizes = sizes = np.array([instance.size for instance in instances], np.intp)
        self.starts = np.cumsum(sizes) - sizes
        self._owner = owner = np.repeat(np.arange(len(instances)), sizes)
        self._right = np.zeros(len(owner), bool)
        self._right[self.starts + [instance.answer or 0 for instance in instances]] = True
        self._codes: defaultdict[Value, int] = defaultdict(count().__next__)
        self._columns = {name: np.full(len(owner), _ABSENT, np.int32) for name in formulas.declared}
        families = defaultdict(list)
        for at, each in enumerate(instances):
            families[tuple(each.pronoun), tuple(each.candidates), tuple(each.real)].append(at)
        for members in families.values():
            for start in range(0, len(members), _BATCH):
                self._fill(members[start : start + _BATCH])
        self._values = list(self._codes)
        for template in formulas.templates:
            if template.place:
                self._check_constants(template)

    def _check_constants(self, template: Template) -> None:
        """Where a predicate's values are not known beforehand, the instances show them."""
        for predicate, constant in template.constants:
            name, column = predicate.name, self._columns[predicate.name]
            if predicate.values or predicate.type == "real" or self._code(constant) in column:
                continue
            if codes := np.unique(column[column != _ABSENT]).tolist():
                seen = [value for code in codes if isinstance(value := self._values[code], str)]
                fault = never_taken(name, constant, seen, " in the training instances")
                warn(f"{template.place}: {fault}")

    def _fill(self, members: list[int]) -> None:
        """Enter the codes of instances that carry the same predicates, in the same order."""
        chosen, sizes = [self._instances[at] for at in members], self._sizes[members]
        rows = np.repeat(self.starts[members] - np.cumsum(sizes) + sizes, sizes)
        rows += np.arange(len(rows))
        first, code, lengths = chosen[0], self._codes.__getitem__, sizes.tolist()
        for name in self._columns.keys() & first.real.keys():
            self._columns[name][rows] = 0
        for name, *values in zip(first.pronoun, *(e.pronoun.values() for e in chosen), strict=True):
            if name in self._columns:
                self._columns[name][rows] = np.repeat(list(map(code, values)), sizes)
        columns = zip(*(each.candidates.values() for each in chosen), strict=True)
        for name, found in zip(first.candidates, columns, strict=True):
            if name not in self._columns:
                continue
            if list(map(len, found)) != lengths:
                raise ModelError(
                    f"The predicate {name} does not give one value for each candidate."
                )
            codes = map(code, chain.from_iterable(found))
            self._columns[name][rows] = np.fromiter(codes, np.int32, len(rows))

    def ground(self, template: Template, least: int) -> tuple[Indices, Indices, list[Formula]]:
        """The formulas that fire in `least` instances or more, their rows, and which is where."""
        true = np.ones(len(self._owner), bool)
        for name in template.predicates:
            true &= self._columns[name] != _ABSENT
        for name, test, operand, equal in template.conditions:
            other = self._columns[str(operand)] if test == "predicate" else self._code(operand)
            true &= (self._columns[name] == other) == equal
        rows = np.flatnonzero(true)

        numbers: Indices = np.zeros(len(rows), np.int64)
        distinct = int(len(rows) > 0)
        for slot in template.symbolic_slots:
            codes = self._columns[slot.predicate.name][rows]
            if slot.sign == "*":
                codes = codes == self._code(True)
            radix = max(len(self._values), 2)
            numbers, distinct = _renumbered(numbers * radix + codes, distinct * radix)

        pairs = np.sort(self._owner[rows] * distinct + numbers)
        once = pairs[np.diff(pairs, prepend=-1) > 0]
        support = np.bincount(once % max(distinct, 1), minlength=distinct)
        example = np.zeros(distinct, np.intp)
        example[numbers] = rows
        kept = np.flatnonzero(support >= least)
        keys = self._keys(template, example[kept])
        order = sorted(range(len(keys)), key=keys.__getitem__)
        place = np.full(distinct, -1, np.int32)
        place[kept[order]] = np.arange(len(order))
        columns = place[numbers]
        chosen = np.bincount(numbers[self._right[rows]], minlength=distinct)
        tallies = np.array([support[kept], chosen[kept]]).T.tolist()
        formulas = [Formula(template, keys[at], *tallies[at]) for at in order]
        return rows[columns >= 0], columns[columns >= 0], formulas

    def _code(self, value: Value) -> int:
        return self._codes.get(value, -2)

    def _keys(self, template: Template, rows: Indices) -> list[Key]:
        columns = []
        for slot in template.symbolic_slots:
            name = slot.predicate.name
            values = [self._values[code] for code in self._columns[name][rows].tolist()]
            if not slot.sign and not all(isinstance(value, str) for value in values):
                raise ModelError(f"The predicate {name} gives values that are not strings.")
            columns.append([slot_value(slot, value) for value in values])
        return list(zip(*columns, strict=True)) if columns else [()] * len(rows)

    def real(self, predicate: Predicate, dimension: str | None) -> Real:
        name, alone = predicate.name, predicate.about == "pronoun"
        carriers = [instance for instance in self._instances if name in instance.real]
        width = len(predicate.dimensions)
        if any(each.real[name].shape != (1 if alone else each.size, width) for each in carriers):
            raise ModelError(f"The predicate {name} gives an array of the wrong shape.")
        wanted = slice(None) if dimension is None else [predicate.dimensions.index(dimension)]
        degrees = np.concatenate([e.real[name][:, wanted] for e in carriers], dtype=np.float32)
        if not np.isfinite(degrees.sum(dtype=np.float64)):
            raise ModelError(f"The predicate {name} gives a degree of truth that is no number.")
        advances = self._columns[name] != _ABSENT
        if alone:
            advances &= np.diff(self._owner, prepend=-1) > 0
        return Real(degrees, np.cumsum(advances) - 1)
