"""The variables of a formula: what each ranges over, and whether its meaning is well defined."""

from collections.abc import Mapping, Sequence
from functools import partial

from mlncoref.mln.instance import HIDDEN, Predicate
from mlncoref.mln.language.formula import CANDIDATE, SUBJECTS
from mlncoref.mln.language.logic import (
    EQUALS,
    Atom,
    Logic,
    Sort,
    Tree,
    TruthTable,
    atoms_of,
    is_variable,
    nodes_of,
    undecided,
)
from mlncoref.mln.language.syntax import Mistake

MAX_VARIABLES = 5  # for candidates and values; the work grows with the product of their ranges


def misused(predicate: Predicate) -> Mistake:
    usual = SUBJECTS[predicate.about] + (() if predicate.type == "flag" else ("+?x",))
    name = predicate.name
    return Mistake(f"{name} has the wrong arguments. Write {name}({', '.join(usual)}).")


def sorts(atoms: Sequence[Atom], predicates: Mapping[str, Predicate]) -> dict[str, Sort]:
    """What each variable stands for. The hidden atoms say it first."""
    found: dict[str, Sort] = {}
    for atom in sorted(atoms, key=lambda atom: (atom.name == EQUALS, atom.name != HIDDEN)):
        if atom.name == EQUALS:
            kinds = {found.get(each) if is_variable(each) else "value" for each in atom.arguments}
            if len(kinds) > 1 or None in kinds or not any(map(is_variable, atom.arguments)):
                raise Mistake(
                    f"{' and '.join(atom.arguments)} cannot be compared. Compare two pronouns, two "
                    "candidates or two values, whose variables, without +, also stand in a literal."
                )
            continue
        predicate = predicates.get(atom.name) or Predicate(HIDDEN, "pair", "flag")
        wanted: list[Sort] = [
            "candidate" if each == CANDIDATE else "pronoun" for each in SUBJECTS[predicate.about]
        ]
        wanted.append("value")
        for argument, sort in zip(atom.arguments, wanted, strict=False):
            if is_variable(argument) and found.setdefault(argument, sort) != sort:
                raise misused(predicate)
        if predicate.about == "pronouns" and atom.arguments[0] == atom.arguments[1]:
            raise misused(predicate)
    for name in found:
        if f"+{name}" in found:
            raise Mistake(f"{name} stands with and without +. Write it the same way each time.")
    return found


def checked(tree: Tree, table: TruthTable, sorts: Mapping[str, Sort], hard: bool) -> Logic:
    """The logic of a formula that is not plain."""
    logic = Logic(tree, table, sorts, hard)
    decided = {atom.arguments[0] for atom in logic.atoms if atom.name == HIDDEN}
    if idle := [name for name in logic.pronouns if name not in decided]:
        raise Mistake(f"the pronoun {idle[0]} has no {HIDDEN} atom. Add one, or correct the name.")
    if len(logic.pronouns) > 2:
        raise Mistake("a formula may be about two pronouns at most. Split it.")
    if len(sorts) - len(logic.pronouns) > MAX_VARIABLES:
        raise Mistake(
            f"only a plain conjunction may have over {MAX_VARIABLES} variables. Split it."
        )
    if hard and logic.slots:
        raise Mistake("a hard formula has no weights, so + and * mean nothing in it. Remove them.")
    starred = [atom for atom in atoms_of(tree) if atom.sign == "*"]
    if len(set(starred)) < len(starred):
        raise Mistake("the same literal has * twice. Make it two formulas.")
    _check_scopes(tree, sorts, frozenset(), logic)
    for name in logic.free:
        if sorts[name] == "value" and not _is_safe(logic, name):
            raise _unsafe(name)
    return logic


def _check_scopes(
    tree: Tree, sorts: Mapping[str, Sort], bound: frozenset[str], logic: Logic
) -> None:
    if isinstance(tree, Atom):
        for name in tree.arguments:
            if name not in bound and any(name in node.variables for node in nodes_of(logic.tree)):
                raise Mistake(f"{name} stands inside and outside its EXIST. Rename one of them.")
        return
    named = {name for atom in atoms_of(tree) if atom.name != EQUALS for name in atom.arguments}
    for name in tree.variables:
        if name in bound or name not in named or sorts[name] == "pronoun":
            raise Mistake(
                f"EXIST {name} needs a new variable, for a candidate or a value, that stands in a "
                "literal inside its brackets."
            )
        if sorts[name] == "value" and undecided(tree, partial(_absent, name)) is not False:
            raise _unsafe(name)
    for child in tree.children:
        _check_scopes(child, sorts, bound.union(tree.variables), logic)


def _absent(variable: str, atom: Atom) -> bool | None:
    """What is known where the variable takes a value that nothing has."""
    return False if atom.name != EQUALS and variable in atom.arguments else None


def _is_safe(logic: Logic, variable: str) -> bool:
    """Whether values that nothing has make no difference, however many of them there are."""
    left = undecided(logic.tree, partial(_absent, variable))
    if logic.hard or isinstance(left, bool):
        return left is True or not logic.hard
    evidence = [atom for atom in left if atom.name not in (HIDDEN, EQUALS)]
    if not any(atom.name == HIDDEN for atom in left):
        return True
    # With no evidence on candidates, it is the same which one is chosen.
    return len(logic.pronouns) == 1 and not any(
        logic.sorts.get(name) == "candidate" for atom in evidence for name in atom.arguments
    )


def _unsafe(variable: str) -> Mistake:
    return Mistake(
        f"the formula would count for each value of {variable} that nothing has. Use a constant, "
        f"put the literal into EXIST {variable.lstrip('+')} (...), or join it to the rest with ^."
    )
