"""Weight tables as arrays, so that a score takes a fixed, small number of numpy calls.

Each evidence value is turned into a code. A template is a few terms, each of which maps the codes
of one column to a part of an index: the value's position in a slot, or `_FALSE` where a literal is
false. The parts add up to the place of the weight in one flat array, whose first cell is 0.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from operator import eq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlncoref.mln.instance import Instance, Value
from mlncoref.mln.language.formula import NO, YES, FormulaSet, Key, Template, candidate_values
from mlncoref.mln.weights import Table

MAX_CELLS = 250_000  # a table with more combinations of values stays a dictionary
_FALSE = -(2**40)

Column = str | tuple[str, str]
"""A predicate, or two of them for a column that says whether their values are the same."""


class _Term(NamedTuple):
    column: Column
    parts: Mapping[Value, int]
    otherwise: int


class _Real(NamedTuple):
    predicate: str
    weights: NDArray[np.float64]  # a row of zeros, then a row for each key


class Compiled:
    """Scores by the plain templates, with one plan for each family of predicates."""

    def __init__(self, formulas: FormulaSet, tables: Mapping[str, Table]) -> None:
        self._templates = [
            each for each in formulas.templates if tables[each.name] and not each.logic
        ]
        self._tables = tables
        self._plans: dict[tuple[tuple[str, ...], ...], _Plan] = {}

    def scores(self, instance: Instance) -> list[float]:
        family = tuple(instance.pronoun), tuple(instance.candidates), tuple(instance.real)
        plan = self._plans.get(family)
        if plan is None:
            templates = [each for each in self._templates if each.applies(instance)]
            plan = self._plans[family] = _Plan(templates, self._tables, instance)
        return plan.scores(instance)


def _cells(template: Template, table: Table) -> tuple[dict[Key, float], _Real | None]:
    """What stands under each key: a weight, or the number of a row of real weights."""
    if template.real is None:
        return {key: weight.value for key, weight in table.items()}, None
    width = len(template.symbolic_slots)
    rows = {key: row for row, key in enumerate(dict.fromkeys(key[:width] for key in table), 1)}
    places = {last: index for index, last in template.dimensions}
    weights = np.zeros((len(rows) + 1, len(template.real.predicate.dimensions)))
    for key, weight in table.items():
        weights[rows[key[:width]], places[key[width:]]] = weight.value
    return dict(rows), _Real(template.real.predicate.name, weights)


def _terms(template: Template, strides: Sequence[Mapping[str, int]]) -> list[_Term]:
    terms = []
    for slot, parts in zip(template.symbolic_slots, strides, strict=True):
        name = slot.predicate.name
        if slot.sign == "*":
            terms.append(_Term(name, {True: parts.get(YES, _FALSE)}, parts.get(NO, _FALSE)))
        else:
            terms.append(_Term(name, dict(parts.items()), _FALSE))
    slotted = {term.column for term in terms}
    for name, test, operand, equal in template.conditions:
        column: Column = name
        if test == "predicate":
            column, operand = (name, str(operand)), True
        elif operand is None and name in slotted:  # the slot's term rules None out already
            continue
        terms.append(_Term(column, {operand: 0 if equal else _FALSE}, _FALSE if equal else 0))
    return terms


class _Plan:
    def __init__(
        self, templates: Sequence[Template], tables: Mapping[str, Table], sample: Instance
    ) -> None:
        self._wide: list[tuple[Template, dict[Key, float], _Real | None]] = []
        self._reals: list[_Real] = []
        weights, starts, terms = [np.zeros(1)], [], []
        for template in sorted(templates, key=lambda each: each.real is None):
            cells, real = _cells(template, tables[template.name])
            domains = [dict.fromkeys(values) for values in zip(*cells, strict=True)]
            if math.prod(map(len, domains)) > MAX_CELLS:
                self._wide.append((template, cells, real))
                continue
            size, strides = 1, []
            for domain in domains:
                strides.append({value: at * size for at, value in enumerate(domain)})
                size *= len(domain)
            flat = np.zeros(size)
            flat[[sum(map(dict.__getitem__, strides, key)) for key in cells]] = [*cells.values()]
            starts.append(sum(map(len, weights)))
            weights.append(flat)
            terms.append(_terms(template, strides))
            if real:
                self._reals.append(real)
        self._weights = np.concatenate(weights)
        self._lay_out(terms, starts, sample)

    def _lay_out(self, terms: list[list[_Term]], starts: list[int], sample: Instance) -> None:
        """Number the columns and their values, and put all terms into one array."""
        codes: dict[Column, dict[Value, int]] = {}
        for term in chain.from_iterable(terms):
            known = codes.setdefault(term.column, {})
            for value in term.parts:
                known.setdefault(value, len(known) + 1)  # 0 is any other value
        names = [column for column in codes if isinstance(column, str)]
        self._pronoun = [name for name in names if name in sample.pronoun]
        self._candidate = [name for name in names if name not in sample.pronoun]
        self._pairs = [column for column in codes if not isinstance(column, str)]
        wide: list[Column] = [*self._candidate, *self._pairs]
        self._pronoun_codes = [codes[name] for name in self._pronoun]
        self._wide_codes = [codes[column] for column in wide]

        # A pronoun's terms are the same for all candidates, so they are summed apart, once.
        self._starts = np.array(starts, np.intp)
        parts: list[int] = [0] * (max(map(len, codes.values()), default=0) + 1)  # for padding
        layouts = []
        for columns in (self._pronoun, wide):
            rows = {column: row for row, column in enumerate(columns)}
            own = [[term for term in each if term.column in rows] for each in terms]
            source, offset = np.zeros((2, max(map(len, own), default=0), len(terms)), np.intp)
            for template, each in enumerate(own):
                for depth, (column, part, otherwise) in enumerate(each):
                    source[depth, template], offset[depth, template] = rows[column], len(parts)
                    parts += [otherwise, *map(part.get, codes[column], repeat(otherwise))]
            layouts.append((source, offset))
        (self._pronoun_source, self._pronoun_offset), (self._source, self._offset) = layouts
        self._parts = np.array(parts, np.int64)
        self._repeated: dict[int, list[dict[Value, int]]] = {}

    def scores(self, instance: Instance) -> list[float]:
        size, pronoun, candidates = instance.size, instance.pronoun, instance.candidates
        dictionaries = self._repeated.get(size)
        if dictionaries is None:
            dictionaries = self._wide_codes * size + self._pronoun_codes
            if size <= 100:
                self._repeated[size] = dictionaries
        columns = list(map(candidates.__getitem__, self._candidate))
        for pair in self._pairs:
            one, other = (candidates.get(name) or [pronoun[name]] * size for name in pair)
            columns.append(list(map(eq, one, other)))
        values = chain(*zip(*columns, strict=True), map(pronoun.__getitem__, self._pronoun))
        codes = np.fromiter(
            map(dict.get, dictionaries, values, repeat(0)), np.intp, len(dictionaries)
        )
        split = size * len(columns)
        found = codes[:split].reshape(size, len(columns)).take(self._source, 1)
        found += self._offset
        index: NDArray[np.int64] = np.add.reduce(self._parts.take(found), 1)
        index += np.add.reduce(
            self._parts.take(codes[split:].take(self._pronoun_source) + self._pronoun_offset), 0
        )
        index += self._starts
        cells: NDArray[np.float64] = self._weights.take(index, mode="clip")
        scores = np.add.reduce(cells[:, len(self._reals) :], 1)
        for at, real in enumerate(self._reals):
            scores += _weighed(real, cells[:, at], instance)
        if self._wide:
            scores += self._wide_scores(instance)
        result: list[float] = scores.tolist()
        return result

    def _wide_scores(self, instance: Instance) -> NDArray[np.float64]:
        scores, candidates = np.zeros(instance.size), candidate_values(instance)
        for template, cells, real in self._wide:
            keys = map(template.key, candidates)
            found = np.array([0.0 if key is None else cells.get(key, 0.0) for key in keys])
            scores += _weighed(real, found, instance) if real else found
        return scores


def _weighed(real: _Real, rows: NDArray[np.float64], instance: Instance) -> NDArray[np.float64]:
    products: NDArray[np.float64] = real.weights.take(rows.astype(np.intp), 0)
    products *= instance.real[real.predicate]
    sums: NDArray[np.float64] = products.sum(1)
    return sums
