"""Formulas beyond plain conjunctions, counted in all possible worlds of a group at once.

An array has an axis for the answer of each of the formula's pronouns, and one for each other
variable and each `*`. Atoms are such arrays, and the truth table combines them.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import permutations, product
from operator import and_, or_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlncoref.mln.instance import HIDDEN, Group, Value
from mlncoref.mln.language.formula import NO, YES, Key, Template, carries
from mlncoref.mln.language.logic import EQUALS, Atom, Logic, TruthTable, is_variable
from mlncoref.mln.pracmln.constants import unescape

Truths = NDArray[np.bool_]


class Term(NamedTuple):
    """One formula of a template, for one member of a group or for two.

    `counts` has an axis for each member. It says how many more groundings are true with those
    answers than with none; for a hard formula, it is 1 where that is broken.
    """

    template: Template
    key: Key
    places: tuple[int, ...]
    counts: NDArray[np.integer[Any]]


def terms(templates: Iterable[Template], group: Group) -> Iterator[Term]:
    """The formulas of these templates that count in some world of the group."""
    members = group.members
    for template in templates:
        logic = template.logic
        if logic is None:
            continue
        evidence = template.predicates - group.relations.keys()
        able = [at for at, one in enumerate(members) if all(carries(one, n) for n in evidence)]
        for places in permutations(able, len(logic.pronouns)):
            place = dict(zip(logic.pronouns, places, strict=True))
            if len(places) == 1 or _ties(logic, group, place):
                yield from _Grounding(logic, group, place).terms(template)


def _ties(logic: Logic, group: Group, place: dict[str, int]) -> bool:
    return logic.depends_on_answers(
        lambda atom: (
            tuple(map(place.get, atom.arguments)) in group.relations[atom.name]
            if atom.name in group.relations
            else None
        )
    )


class _Grounding:
    """A formula whose pronouns are fixed."""

    def __init__(self, logic: Logic, group: Group, place: dict[str, int]) -> None:
        self._logic, self._group, self._place = logic, group, place
        # One pronoun sees its own candidates, and two see those of the whole group.
        constants = group.constants
        seen = [constants[at] for at in place.values()] if len(place) == 1 else constants
        self._candidates = list(dict.fromkeys(each for own in seen for each in own))
        self._columns = {
            atom: self._column(atom)
            for atom in logic.atoms
            if atom.name not in (HIDDEN, EQUALS, *group.relations)
        }
        self._ranges: dict[str | Atom, Sequence[Any]] = {
            name: (*constants[at], -1)
            for name, at in place.items()  # -1: no answer
        }
        for name in (*logic.slots, *logic.sorts):
            if isinstance(name, Atom):
                self._ranges[name] = YES, NO
            elif logic.sorts[name] == "candidate":
                self._ranges[name] = self._candidates
            elif name not in self._ranges:
                columns = [own for atom, own in self._columns.items() if name in atom.arguments]
                self._ranges[name] = sorted({v for own in columns for v in own if v is not None})
        self._axes = {name: axis for axis, name in enumerate(self._ranges)}

    def _column(self, atom: Atom) -> list[Value]:
        """The predicate's value for the pronoun, or for each candidate."""
        group, at = self._group, self._place.get(atom.arguments[0])
        if at is not None and atom.name in group.members[at].pronoun:
            return [group.members[at].pronoun[atom.name]]
        if at is None and len(self._place) == 1:
            (at,) = self._place.values()
        values: dict[int, Value] = {}
        for each in reversed(range(len(group.members))) if at is None else [at]:
            column = group.members[each].candidates.get(atom.name, ())
            values.update(zip(group.constants[each], column, strict=False))
        return list(map(values.get, self._candidates))

    def _along(self, name: str | Atom | None, values: Sequence[Any]) -> NDArray[Any]:
        shape = [1] * len(self._axes)
        if name is not None:
            shape[self._axes[name]] = len(values)
        return np.array(values, None if values and type(values[0]) is int else object).reshape(
            shape
        )

    def _operand(self, argument: str) -> NDArray[Any]:
        if not is_variable(argument):
            return self._along(None, [unescape(argument)])
        return self._along(argument, self._ranges[argument])

    def _atom(self, atom: Atom) -> Truths:
        name, arguments = atom.name, atom.arguments
        truths: Truths
        if name == EQUALS and arguments[0] in self._place:
            truths = self._along(None, [arguments[0]]) == arguments[1]
        elif name in (HIDDEN, EQUALS):
            truths = self._operand(arguments[0]) == self._operand(arguments[1])
        elif name in self._group.relations:
            holds = tuple(map(self._place.get, arguments)) in self._group.relations[name]
            truths = np.full([1] * len(self._axes), holds)
        else:
            sorts = [self._logic.sorts.get(each, "value") for each in arguments]
            candidate = arguments[sorts.index("candidate")] if "candidate" in sorts else None
            values = self._along(candidate, self._columns[atom])
            is_flag = sorts[-1] != "value"
            truths = values.astype(bool) if is_flag else values == self._operand(arguments[-1])
        if atom.sign == "*":
            truths = truths == (self._along(atom, (YES, NO)) == YES)
        return truths

    def _truths(self, table: TruthTable) -> Truths:
        leaves = [self._atom(e) if isinstance(e, Atom) else self._truths(e) for e in table.leaves]
        rows = (
            reduce(and_, (leaves[at] if true else ~leaves[at] for at, true in row))
            for row in table.rows
        )
        truths: Truths = reduce(or_, rows)
        if table.variables:
            return np.asarray(
                truths.any(tuple(map(self._axes.__getitem__, table.variables)), keepdims=True)
            )
        return truths

    def terms(self, template: Template) -> Iterator[Term]:
        logic, places = self._logic, tuple(self._place.values())
        truths = self._truths(logic.table)
        summed = tuple(range(len(places) + len(logic.slots), truths.ndim))
        counts = (~truths if logic.hard else truths).sum(summed, np.int32)
        answers = (slice(-1),) * len(places)
        counts = np.minimum(counts, 1) if logic.hard else counts - counts[(-1,) * len(places)]
        counts = counts[answers].reshape(
            *(size - 1 for size in counts.shape[: len(places)]), counts[(0,) * len(places)].size
        )
        if places[0] > places[-1]:
            counts = counts.swapaxes(0, 1)
        shape = [size if at in places else 1 for at, size in enumerate(self._group.shape)]
        keys = list(product(*(self._ranges[slot] for slot in logic.slots)))
        for at in np.flatnonzero(counts.any(tuple(range(len(places))))).tolist():
            yield Term(template, keys[at], places, counts[..., at].reshape(shape))
