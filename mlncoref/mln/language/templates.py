"""Reading formula files, and checking them against the predicates that exist."""

import difflib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from mlncoref.errors import FormulaError, warn
from mlncoref.mln.instance import HIDDEN, Predicate
from mlncoref.mln.language import syntax, variables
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
from mlncoref.mln.language.logic import EQUALS, Atom, Tree, TruthTable, atoms_of, is_variable
from mlncoref.mln.language.syntax import Mistake, shown
from mlncoref.mln.pracmln.constants import unescape

__all__ = ["FormulaSet", "Template", "nearest", "parse_formulas"]


def parse_formulas(
    sources: Sequence[tuple[str, str]],
    predicates: Mapping[str, Predicate],
    *,
    shipped: Collection[str] = (),
    stored: bool = False,
) -> FormulaSet:
    """Join formula files, each given by name and text, into one set.

    The constants of the files named in `shipped` are not checked. `stored` is for the file of a
    model: its conjunctions need no pracmln, and a wrong constant is only warned of.
    """
    found: list[Template] = []
    places: dict[str, str] = {}
    for file, text in sources:
        before = len(found)
        for line in syntax.lines(file, text):
            place = f"{file}, line {line.number}"
            try:
                if declared := syntax.declaration(line.code):
                    _check_declaration(declared, predicates)
                    continue
                template = replace(
                    _template(line.code, predicates, stored), name=line.name, doc=line.doc
                )
                if line.name in places:
                    raise Mistake(
                        f"the name {shown(line.name)} is taken ({places[line.name]}). "
                        "Give this formula another in the comment above it."
                    )
                for predicate, constant in () if file in shipped else template.constants:
                    if predicate.values and constant not in predicate.values:
                        fault = never_taken(predicate.name, constant, predicate.values)
                        if not stored:
                            raise Mistake(f"{fault} `mlncoref formulas --predicates` lists all.")
                        warn(f"{place}: {fault}")
            except Mistake as mistake:
                raise FormulaError(f"{place}: {mistake}") from None
            found.append(template if stored or file in shipped else replace(template, place=place))
            if line.name:
                places[line.name] = place
        if len(found) == before:
            raise FormulaError(f"{file}: there is no formula. Add a line like: {syntax.EXAMPLE}")
    taken = set(places)
    return FormulaSet(
        tuple(t if t.name else replace(t, name=_new_name(t.literals, taken)) for t in found)
    )


def never_taken(name: str, constant: str, values: Iterable[str], where: str = "") -> str:
    """A sentence on a constant that is none of a predicate's values."""
    near = nearest(constant, values)
    hint = f" The nearest is {near!r}." if near else ""
    return f"{name} never takes the value {shown(constant)}{where}.{hint}"


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name that is most like `name`."""
    by_lower = {each.lower(): each for each in known}
    matches = difflib.get_close_matches(name.lower()[:100], by_lower, 1, 0)
    return by_lower[matches[0]] if matches else ""


def _new_name(literals: Sequence[Literal], taken: set[str]) -> str:
    words = [("not_" if each.sign == "!" else "") + each.predicate.name for each in literals]
    name = stem = "-".join(dict.fromkeys(words)) or "joint"
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    taken.add(name)
    return name


def _predicate(name: str, predicates: Mapping[str, Predicate]) -> Predicate:
    try:
        return predicates[name]
    except KeyError:
        raise Mistake(
            f"unknown predicate {shown(name)}. The nearest is "
            f"{nearest(name, [*predicates, HIDDEN])!r}; `mlncoref formulas --predicates` lists all."
        ) from None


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


def _template(code: str, predicates: Mapping[str, Predicate], stored: bool) -> Template:
    """The template of a line, still without a name."""
    text, hard = syntax.formula(code)
    tree, table = (stored and syntax.one_row(text)) or _by_pracmln(text)
    atoms = list(atoms_of(tree))
    evidence = [
        (a, _predicate(a.name, predicates)) for a in atoms if a.name not in (HIDDEN, EQUALS)
    ]
    hidden = [atom for atom in atoms if atom.name == HIDDEN]
    if not hidden:
        raise Mistake(f"the formula does not name {HIDDEN}. End it with ^ {HIDDEN_ATOM}.")
    for sign, _, subjects in hidden:
        if (
            sign == "*"
            or len(subjects) != 2
            or subjects[0] == subjects[1]
            or subjects == (CANDIDATE, PRONOUN)
            or not all(each[0] == "?" for each in subjects)
        ):
            raise Mistake(f"{HIDDEN} takes the pronoun, then the candidate. Write {HIDDEN_ATOM}.")
    literals = [_literal(atom, predicate) for atom, predicate in evidence]
    sorts = variables.sorts(atoms, {predicate.name: predicate for _, predicate in evidence})
    names = hidden[0].arguments
    if list(sorts.values()).count("pronoun") == 1 and all(
        each.predicate.about == "pronoun" for each in literals
    ):
        raise Mistake(
            "the formula says nothing of the candidate, so it cannot prefer one. "
            "Add a literal about ?c."
        )
    row = None if hard else _deciding_row(table)
    if row is not None and all(sort == "value" or name in names for name, sort in sorts.items()):
        plain = [_plain(literal, truth) for literal, truth in zip(literals, row, strict=True)]
        if all(plain):
            kept = tuple(dict.fromkeys(filter(None, plain)))
            _check_together(kept)
            return Template("", kept)
    if any(each.predicate.type == "real" for each in literals):
        raise Mistake(
            "a real-valued predicate can stand only in a weighted conjunction about one pronoun "
            "and one candidate. Make it a formula of its own."
        )
    logic = variables.checked(tree, table, sorts, hard)
    listed = {atom: each for (atom, _), each in zip(evidence, literals, strict=True)}.values()
    unsigned = (replace(each, sign=each.sign.strip("!")) for each in listed)
    return Template("", tuple(unsigned), logic=logic)


def _by_pracmln(text: str) -> tuple[Tree, TruthTable]:
    from mlncoref.mln.pracmln.grammar import read

    return read(text)


def _deciding_row(table: TruthTable) -> list[bool] | None:
    """The truths of the evidence, if in just one case choosing a candidate makes the formula true.

    Then the formula counts the same as the conjunction of that row, but for a constant.
    """
    names = [leaf.name if isinstance(leaf, Atom) else EQUALS for leaf in table.leaves]
    if names.count(HIDDEN) != 1 or EQUALS in names:
        return None
    hidden = names.index(HIDDEN)
    rows = [dict(row) for row in table.rows if hidden in dict(row)]
    if len(rows) != 1 or len(rows[0]) < len(names) or not rows[0].pop(hidden):
        return None
    return [truth for _, truth in sorted(rows[0].items())]


def _plain(literal: Literal, truth: bool) -> Literal | None:
    """The literal with the sign that its row gives it, and no variable called ?p or ?c."""
    if not truth and (literal.sign == "*" or literal.predicate.type == "real"):
        return None
    variable = literal.variable
    if variable and variable.lstrip("+") in (PRONOUN, CANDIDATE):
        variable += "_"
    sign = "*" if literal.sign == "*" else "" if truth else "!"
    return replace(literal, sign=sign, variable=variable)


def _literal(atom: Atom, predicate: Predicate) -> Literal:
    subjects = SUBJECTS[predicate.about]
    if len(atom.arguments) != len(subjects) + (predicate.type != "flag") or not all(
        each[0] == "?" for each in atom.arguments[: len(subjects)]
    ):
        raise variables.misused(predicate)
    if predicate.type == "flag":
        return Literal(predicate, atom.sign)
    if atom.sign == "*" or (atom.sign and predicate.type == "real"):
        raise Mistake(f"{atom.sign} cannot stand before {atom.name}, which is no flag. Remove it.")
    last = atom.arguments[-1]
    if is_variable(last):
        if predicate.type == "real" and last[0] != "+":
            raise Mistake(f"{atom.name} has a weight for each dimension. Write +{last}.")
        return Literal(predicate, atom.sign, last)
    constant = unescape(last)
    if predicate.type == "real" and constant not in predicate.dimensions:
        raise Mistake(
            f"{atom.name} has no dimension {shown(constant)}. "
            f"The nearest is {nearest(constant, predicate.dimensions)!r}."
        )
    return Literal(predicate, atom.sign, constant=constant)


def _check_together(literals: Sequence[Literal]) -> None:
    if sum(literal.predicate.type == "real" for literal in literals) > 1:
        raise Mistake("a formula may name only one real-valued predicate. Make it two formulas.")
    used = [literal.variable for literal in literals]
    bound = {literal.variable for literal in literals if not literal.sign}
    for literal in literals:
        variable, name = literal.variable, literal.predicate.name
        if variable is None:
            continue
        if variable not in bound:
            raise Mistake(
                f"{variable} occurs only under !. Give !{name} a constant, or use the variable "
                "in a positive literal too."
            )
        if literal.predicate.type == "real" and used.count(variable) > 1:
            raise Mistake(f"{variable} names a dimension of {name}. Use another one elsewhere.")
