"""Our templates and instances as pracmln's objects. Its grammar gets logic, and never a weight."""

import copy
import math
from collections.abc import Iterable
from typing import Any

from mlncoref.mln.instance import HIDDEN, Group
from mlncoref.mln.language.formula import (
    CANDIDATE_TYPE,
    NO,
    PRONOUN_TYPE,
    FormulaSet,
    Key,
    Template,
)
from mlncoref.mln.language.logic import written
from mlncoref.mln.pracmln import atoms
from mlncoref.mln.pracmln.constants import escape
from mlncoref.mln.pracmln.grammar import grammar_in_use
from mlncoref.mln.pracmln.library import MLN, MRF, Database, predicates


class _Expanded(MLN):  # type: ignore[misc]
    """An MLN that holds no templates any more. pracmln would copy it thrice for each database."""

    weights: Any = None  # a plain list: pracmln's property would pass each through `eval`

    def materialize(self, *databases: Any) -> "_Expanded":
        return self


class _Truths(list[float | None]):
    """The atoms' degrees of truth, readable as a dictionary by index."""

    def get(self, index: int, default: None = None) -> float | None:
        return self[index]


class _Field(MRF):  # type: ignore[misc]
    """pracmln sorts all variables and copies all evidence once for each atom. This one does not."""

    def _materialize_weights(self) -> None:
        """They are numbers already. pracmln would pass each through `eval`."""

    @property
    def variables(self) -> Any:
        return self._variables.values()

    def evidence_dicti(self) -> Any:
        return self._evidence


def _field(mln: Any, database: Any) -> Any:
    """As `mln.ground` in a closed world, in linear time. The evidence can then only be read."""
    mrf = _Field(mln, database)
    mrf._evidence = _Truths()
    for predicate in mln.predicates:
        for atom in predicate.groundatoms(mln, mrf.domains):
            mrf.gndatom(atom.predname, *atom.args)
    mrf.set_evidence(dict(database.evidence))
    for atom in mrf.gndatoms:
        if atom.predname != HIDDEN and mrf._evidence[atom.idx] is None:
            mrf._evidence[atom.idx] = 0
    return mrf


class Templates:
    """A formula set in pracmln, from which chosen formulas are expanded and grounded.

    Left alone, pracmln expands a template over the cross product of all values, seen together or
    not. Here it is told which combinations to expand.
    """

    def __init__(self, formulas: FormulaSet) -> None:
        fuzzy = any(template.real for template in formulas.templates)
        with grammar_in_use():
            self._mln = mln = _Expanded("FuzzyLogic" if fuzzy else "FirstOrderLogic")
        mln.predicate(predicates.FunctionalPredicate(HIDDEN, [PRONOUN_TYPE, CANDIDATE_TYPE], 1))
        self._declared = atoms.declared(formulas)
        for name, (predicate, types) in self._declared.items():
            kind = predicates.FuzzyPredicate if predicate.type == "real" else predicates.Predicate
            mln.predicate(kind(name, list(types)))
        self._parsed: dict[tuple[str, bool], Any] = {}

    def ground(
        self, formulas: Iterable[tuple[Template, Key, float]], group: Group, answers: Iterable[int]
    ) -> Any:
        """The ground network of these formulas, in this order, with the first members' answers."""
        mln = copy.copy(self._mln)
        mln._rmformulas()
        mln.domains = {name: [] for name in mln.domains}
        named = {HIDDEN}
        for template, key, weight in formulas:
            formula = self._expanded(template, key, len(group.members) > 1)
            mln.formula(formula, math.inf if template.hard else float(weight))
            named.update(formula.prednames())
        mln._predicates = {name: mln.predicate(name) for name in sorted(named)}

        database = Database(mln)  # its `add` would parse each atom and round its degree of truth
        domains = {name: dict.fromkeys(values) for name, values in atoms.domains(group).items()}
        evidence = {name: each for name, each in self._declared.items() if name in named}
        for name, arguments, degree in atoms.facts(group, evidence, answers):
            database._evidence[f"{name}({','.join(arguments)})"] = degree
            domains.setdefault(mln.predicate(name).argdoms[-1], {})[arguments[-1]] = None
        database.domains.update({name: list(values) for name, values in domains.items()})
        return _field(mln, database)

    def _expanded(self, template: Template, key: Key, tied: bool) -> Any:
        if (template.name, tied) not in self._parsed:
            text = written(atoms.stock_tree(template, tied))
            with grammar_in_use():
                self._parsed[template.name, tied] = self._mln.logic.parse_formula(text)
        assignment, variant = {}, 0
        for slot, value in zip(template.slots, key, strict=True):
            if slot.variable:
                assignment[slot.variable] = escape(value)
            else:  # of the two variants that * gives, the negated one comes second
                variant = 2 * variant + (value == NO)
        return self._parsed[template.name, tied]._ground_template(assignment)[variant]
