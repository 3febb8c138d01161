"""Reading formula files, and checking them against the predicates that exist."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence

from mlncoref.errors import FormulaError
from mlncoref.mln.instance import HIDDEN, Predicate
from mlncoref.mln.language import syntax
from mlncoref.mln.language.formula import (
    CANDIDATE,
    HIDDEN_ATOM,
    PRONOUN,
    SUBJECTS,
    TYPES,
    FormulaSet,
    Literal,
    Template,
)
from mlncoref.mln.language.syntax import Atom, Mistake, shown
from mlncoref.mln.pracmln.constants import unquote

__all__ = ["FormulaSet", "Template", "nearest", "parse_formulas"]

MAX_LITERALS = 30
_VARIABLE = re.compile(r"\+?\?[A-Za-z0-9_]+")


def parse_formulas(
    sources: Sequence[tuple[str, str]], predicates: Mapping[str, Predicate]
) -> FormulaSet:
    """Join formula files, each given by name and text, into one set."""
    found: list[tuple[syntax.Line, tuple[Literal, ...]]] = []
    places: dict[str, str] = {}
    for file, text in sources:
        before = len(found)
        for line in syntax.lines(file, text):
            place = f"{file}, line {line.number}"
            try:
                if declared := syntax.declaration(line.code):
                    _check_declaration(declared, predicates)
                    continue
                found.append((line, _literals(syntax.formula(line.code), predicates)))
                if line.name in places:
                    raise Mistake(
                        f"the name {shown(line.name)} is taken ({places[line.name]}). "
                        "Give this formula another in the comment above it."
                    )
            except Mistake as mistake:
                raise FormulaError(f"{place}: {mistake}") from None
            if line.name:
                places[line.name] = place
        if len(found) == before:
            raise FormulaError(f"{file}: there is no formula. Add a line like: {syntax.EXAMPLE}")
    taken = set(places)
    return FormulaSet(
        tuple(
            Template(line.name or _new_name(literals, taken), literals, line.doc)
            for line, literals in found
        )
    )


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name that is most like `name`."""
    by_lower = {each.lower(): each for each in known}
    matches = difflib.get_close_matches(name.lower()[:100], by_lower, 1, 0)
    return by_lower[matches[0]] if matches else ""


def _new_name(literals: Sequence[Literal], taken: set[str]) -> str:
    words = [("not_" if each.sign == "!" else "") + each.predicate.name for each in literals]
    name = stem = "-".join(dict.fromkeys(words))
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    taken.add(name)
    return name


def _predicate(name: str, predicates: Mapping[str, Predicate]) -> Predicate:
    if name not in predicates:
        raise Mistake(
            f"unknown predicate {shown(name)}. The nearest is "
            f"{nearest(name, [*predicates, HIDDEN])!r}; `mlncoref formulas --predicates` lists all."
        )
    return predicates[name]


def _check_declaration(atom: Atom, predicates: Mapping[str, Predicate]) -> None:
    if atom.name == HIDDEN:
        if atom.arguments != ("pron", "cand!"):
            raise Mistake(f"the hidden predicate is declared as {HIDDEN}(pron, cand!). Write that.")
        return
    predicate = _predicate(atom.name, predicates)
    types = [TYPES[subject] for subject in SUBJECTS[predicate.about]]
    wanted = types if predicate.type == "flag" else [*types, f"{atom.name}_value"]
    if list(atom.arguments[: len(types)]) != types or len(atom.arguments) != len(wanted):
        raise Mistake(
            f"{atom.name} is declared as {atom.name}({', '.join(wanted)}). "
            "Write that, or leave the declaration out."
        )


def _literals(atoms: Sequence[Atom], predicates: Mapping[str, Predicate]) -> tuple[Literal, ...]:
    if len(atoms) > MAX_LITERALS:
        raise Mistake(f"a formula may have {MAX_LITERALS} literals at most. Shorten this one.")
    evidence = [(atom, _predicate(atom.name, predicates)) for atom in atoms if atom.name != HIDDEN]
    hidden = [atom for atom in atoms if atom.name == HIDDEN]
    if len(hidden) != 1 or hidden[0].sign:
        raise Mistake(f"a formula names {HIDDEN} once, not negated. End it with ^ {HIDDEN_ATOM}.")
    subjects = hidden[0].arguments
    if (
        len(subjects) != 2
        or subjects[0] == subjects[1]
        or subjects == (CANDIDATE, PRONOUN)
        or not all(_VARIABLE.fullmatch(each) and each[0] == "?" for each in subjects)
    ):
        raise Mistake(f"{HIDDEN} takes the pronoun, then the candidate. Write {HIDDEN_ATOM}.")
    names = dict(zip((PRONOUN, CANDIDATE), subjects, strict=True))
    literals = tuple(dict.fromkeys(_literal(atom, known, names) for atom, known in evidence))
    _check_together(literals)
    return literals


def _literal(atom: Atom, predicate: Predicate, names: Mapping[str, str]) -> Literal:
    """`names` says what this formula calls the pronoun and the candidate."""
    subjects = tuple(names[subject] for subject in SUBJECTS[predicate.about])
    usual = subjects if predicate.type == "flag" else (*subjects, "+?x")
    misused = Mistake(
        f"{atom.name} has the wrong arguments. Write {atom.name}({', '.join(usual)})."
    )
    if atom.arguments[: len(subjects)] != subjects or len(atom.arguments) != len(usual):
        raise misused
    if predicate.type == "flag":
        return Literal(predicate, atom.sign)
    if atom.sign == "*" or (atom.sign and predicate.type == "real"):
        raise Mistake(f"{atom.sign} cannot stand before {atom.name}, which is no flag. Remove it.")
    last = atom.arguments[-1]
    if _VARIABLE.fullmatch(last):
        if last.lstrip("+") in names.values():
            raise misused
        if predicate.type == "real" and last[0] != "+":
            raise Mistake(f"{atom.name} has a weight for each dimension. Write +{last}.")
        return Literal(predicate, atom.sign, last + "_" * (last.lstrip("+") in names))
    if last[0] in "?+" and len(last) > 1:
        raise Mistake(
            f"{shown(last)} is no variable. Write one as +?x, or a constant in quotation marks."
        )
    constant = unquote(last)
    if predicate.type == "real" and constant not in predicate.dimensions:
        raise Mistake(
            f"{atom.name} has no dimension {shown(constant)}. "
            f"The nearest is {nearest(constant, predicate.dimensions)!r}."
        )
    return Literal(predicate, atom.sign, constant=constant)


def _check_together(literals: Sequence[Literal]) -> None:
    if all(literal.predicate.about == "pronoun" for literal in literals):
        raise Mistake(
            "the formula says nothing of the candidate, so it cannot prefer one. "
            "Add a literal about ?c."
        )
    if sum(literal.predicate.type == "real" for literal in literals) > 1:
        raise Mistake("a formula may name only one real-valued predicate. Make it two formulas.")
    variables = [literal.variable for literal in literals]
    bound = {literal.variable for literal in literals if not literal.sign}
    for literal in literals:
        variable, name = literal.variable, literal.predicate.name
        if variable is None:
            continue
        if f"+{variable}" in variables:
            raise Mistake(f"{variable} stands with and without +. Write it the same way each time.")
        if variable not in bound:
            raise Mistake(
                f"{variable} occurs only under !. Give !{name} a constant, or use the variable "
                "in a positive literal too."
            )
        if literal.predicate.type == "real" and variables.count(variable) > 1:
            raise Mistake(f"{variable} names a dimension of {name}. Use another one elsewhere.")
