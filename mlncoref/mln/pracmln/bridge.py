"""Our templates and instances as pracmln's objects. They are built directly, never from text."""

import copy
import warnings
from collections.abc import Iterable
from typing import Any

from mlncoref.mln.instance import HIDDEN, Instance
from mlncoref.mln.language.formula import (
    CANDIDATE,
    CANDIDATE_TYPE,
    NO,
    PRONOUN,
    PRONOUN_TYPE,
    FormulaSet,
    Key,
    Template,
)
from mlncoref.mln.pracmln.atoms import THE_PRONOUN, Atom, candidate_names
from mlncoref.mln.pracmln.constants import escape
from mlncoref.mln.pracmln.library import MLN, MRF, Database, predicates

_SIGNS = {"": False, "!": True, "*": 2}


class _Expanded(MLN):  # type: ignore[misc]
    """An MLN that holds no templates any more. pracmln would copy it thrice for each database."""

    def materialize(self, *databases: Any) -> "_Expanded":
        return self


class _Truths(list[float | None]):
    """The atoms' degrees of truth, readable as a dictionary by index."""

    def get(self, index: int, default: None = None) -> float | None:
        return self[index]


class _Field(MRF):  # type: ignore[misc]
    """pracmln sorts all variables and copies all evidence once for each atom. This one does not."""

    @property
    def variables(self) -> Any:
        return self._variables.values()

    def evidence_dicti(self) -> Any:
        return self._evidence


def field(mln: Any, database: Any) -> Any:
    """As `mln.ground`, in linear time. It serves inference, which only reads the evidence."""
    mrf = _Field(mln, database)
    mrf._evidence = _Truths()
    for predicate in mln.predicates:
        for atom in predicate.groundatoms(mln, mrf.domains):
            mrf.gndatom(atom.predname, *atom.args)
    mrf.set_evidence(dict(database.evidence))
    return mrf


class Templates:
    """A formula set in pracmln, from which MLNs of chosen formulas are expanded.

    Left alone, pracmln expands a template over the cross product of all values, seen together or
    not. Here it is told which combinations to expand.
    """

    def __init__(self, formulas: FormulaSet) -> None:
        fuzzy = any(template.real for template in formulas.templates)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # pyparsing's, about old names
            self._mln = mln = _Expanded("FuzzyLogic" if fuzzy else "FirstOrderLogic")
        mln.predicate(predicates.FunctionalPredicate(HIDDEN, [PRONOUN_TYPE, CANDIDATE_TYPE], 1))
        for name, types in formulas.types.items():
            real = formulas.declared[name].type == "real"
            kind = predicates.FuzzyPredicate if real else predicates.Predicate
            mln.predicate(kind(name, list(types)))
        self._templates = {each.name: self._template(each) for each in formulas.templates}

    def _template(self, template: Template) -> Any:
        mln, logic = self._mln, self._mln.logic
        literals = [
            logic.lit(_SIGNS[each.sign], each.predicate.name, each.arguments(), mln)
            for each in template.literals
        ]
        hidden = logic.lit(False, HIDDEN, [PRONOUN, CANDIDATE], mln)
        return logic.conjunction([*literals, hidden], mln)

    def expand(self, formulas: Iterable[tuple[Template, Key, float]]) -> Any:
        """An MLN of these formulas, in this order, with the predicates that they name."""
        mln = copy.copy(self._mln)
        mln._rmformulas()
        mln.domains = {name: [] for name in mln.domains}
        named = {HIDDEN}
        for template, key, weight in formulas:
            assignment, variant = {}, 0
            for slot, value in zip(template.slots, key, strict=True):
                if slot.variable:
                    assignment[slot.variable] = escape(value)
                else:  # of the two variants that * gives, the negated one comes second
                    variant = 2 * variant + (value == NO)
            variants = self._templates[template.name]._ground_template(assignment)
            mln.formula(variants[variant], float(weight))
            named |= template.predicates
        mln._predicates = {name: mln.predicate(name) for name in sorted(named)}
        return mln


def database(mln: Any, instance: Instance, atoms: Iterable[Atom]) -> Any:
    """A database of the atoms. `Database.add` would parse each and round its degree of truth."""
    result = Database(mln)
    domains = {
        PRONOUN_TYPE: {THE_PRONOUN: None},
        CANDIDATE_TYPE: dict.fromkeys(candidate_names(instance)),
    }
    for name, arguments, degree in atoms:
        result._evidence[f"{name}({','.join(arguments)})"] = degree
        domains.setdefault(mln.predicate(name).argdoms[-1], {})[arguments[-1]] = None
    result.domains.update({name: list(values) for name, values in domains.items()})
    return result
