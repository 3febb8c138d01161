"""Formula templates: what they are made of, when they fire, and how they are written."""

import typing
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mlncoref.mln.instance import HIDDEN, Instance, Predicate, Value
from mlncoref.mln.language.logic import EQUALS, Atom, Logic, Node, Tree, is_variable, written
from mlncoref.mln.pracmln.constants import escape, quote, unescape

FORMAT = 2  # the newest. A set of plain conjunctions is written in format 1.
PRONOUN, OTHER, CANDIDATE = "?p", "?q", "?c"
PRONOUN_TYPE, CANDIDATE_TYPE = "pron", "cand"
SUBJECTS = {
    "pronoun": (PRONOUN,),
    "candidate": (CANDIDATE,),
    "pair": (PRONOUN, CANDIDATE),
    "pronouns": (PRONOUN, OTHER),
}
TYPES = {PRONOUN: PRONOUN_TYPE, OTHER: PRONOUN_TYPE, CANDIDATE: CANDIDATE_TYPE}
HIDDEN_ATOM = f"{HIDDEN}({PRONOUN}, {CANDIDATE})"
YES, NO = "yes", "no"

Key = tuple[str, ...]
"""The values of a template's slots. Each key is one formula, with one weight."""

Declared = dict[str, tuple[Predicate, tuple[str, ...]]]
"""By their names in pracmln: predicates, and the types of their arguments."""


@dataclass(frozen=True, slots=True)
class Literal:
    """An evidence literal. The sign `*` stands for both the flag and its negation."""

    predicate: Predicate
    sign: str = ""  # "", "!" or "*"
    variable: str | None = None  # as written: "?x" or "+?x"
    constant: str | None = None

    @property
    def atom(self) -> Atom:
        last = self.variable if self.constant is None else escape(self.constant)
        arguments = SUBJECTS[self.predicate.about] + (() if last is None else (last,))
        return Atom(self.sign, self.predicate.name, arguments)


class Condition(NamedTuple):
    """A test of one predicate's value: against a constant, or against another predicate's."""

    predicate: str
    test: typing.Literal["constant", "predicate"]
    operand: Value
    equal: bool


@dataclass(frozen=True)
class Template:
    """A formula with slots. A plain one is the conjunction of its literals and the hidden atom.

    Any other has `logic`, and its literals only list its evidence, without the sign `!`.
    """

    name: str
    literals: tuple[Literal, ...]
    doc: str = ""
    logic: Logic | None = None
    place: str = field(default="", compare=False)  # file and line, where a user wrote it

    @property
    def hard(self) -> bool:
        return self.logic is not None and self.logic.hard

    @property
    def joint(self) -> bool:
        """Whether it is about two pronouns."""
        return self.logic is not None and len(self.logic.pronouns) > 1

    @property
    def tree(self) -> Tree:
        if self.logic:
            return self.logic.tree
        hidden = Atom("", HIDDEN, (PRONOUN, CANDIDATE))
        return Node("^", (*(literal.atom for literal in self.literals), hidden))

    @property
    def text(self) -> str:
        """As a person would write it."""
        return written(self.tree, lambda constant: quote(unescape(constant))) + "." * self.hard

    def line(self, weight: float = 0, tree: Tree | None = None) -> str:
        """Its line in a formula file, or that of a formula which it was turned into."""
        text = written(tree or self.tree)
        if not self.hard:
            return f"{weight!r} {text}"
        return f"{text}." if text.endswith(")") else f"({text})."

    @cached_property
    def constants(self) -> tuple[tuple[Predicate, str], ...]:
        """The values that it names, each with its predicate."""
        found = [(e.predicate, e.constant) for e in self.literals if e.constant is not None]
        for atom in self.logic.atoms if self.logic else ():
            for one, other in (atom.arguments, atom.arguments[::-1]) if atom.name == EQUALS else ():
                owners = [each.predicate for each in self.literals if each.variable == one]
                found += [(owner, unescape(other)) for owner in owners if not is_variable(other)]
        return tuple(found)

    @cached_property
    def predicates(self) -> frozenset[str]:
        """The names of its evidence predicates."""
        return frozenset(literal.predicate.name for literal in self.literals)

    @cached_property
    def real(self) -> Literal | None:
        return next((each for each in self.literals if each.predicate.type == "real"), None)

    @cached_property
    def slots(self) -> tuple[Literal, ...]:
        """The literals that it is expanded over. That of a real predicate comes last."""
        found: dict[object, Literal] = {}
        for at, literal in enumerate(self.literals):
            if literal.sign == "*":
                found[at] = literal
            elif not literal.sign and literal.variable and literal.variable.startswith("+"):
                found.setdefault(literal.variable, literal)
        return tuple(sorted(found.values(), key=lambda slot: slot is self.real))

    @cached_property
    def symbolic_slots(self) -> tuple[Literal, ...]:
        return tuple(slot for slot in self.slots if slot is not self.real)

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """What its symbolic literals ask of the evidence, if it is plain."""
        if self.logic:
            return ()
        conditions: list[Condition] = []
        bound: dict[str, str] = {}
        for literal in sorted(self.literals, key=lambda each: each.sign):  # positive ones bind
            name, positive = literal.predicate.name, not literal.sign
            if literal is self.real or literal.sign == "*":
                continue
            if literal.variable is None:
                wanted = True if literal.constant is None else literal.constant
                conditions.append(Condition(name, "constant", wanted, positive))
            elif literal.variable in bound:
                conditions.append(Condition(name, "predicate", bound[literal.variable], positive))
            else:
                bound[literal.variable] = name
                conditions.append(Condition(name, "constant", None, False))
        return tuple(conditions)

    @cached_property
    def dimensions(self) -> tuple[tuple[int, Key], ...]:
        """The dimensions that it weighs: each one's index, and what it adds to a key."""
        if self.real is None:
            return ()
        names = self.real.predicate.dimensions
        if self.real.constant is not None:
            return ((names.index(self.real.constant), ()),)
        return tuple((index, (name,)) for index, name in enumerate(names))

    def applies(self, instance: Instance) -> bool:
        """Whether the instance carries every predicate that is named."""
        if self.joint:
            return instance.tie is not None and all(
                name in instance.tie.group.relations or carries(instance, name)
                for name in self.predicates
            )
        return all(carries(instance, name) for name in self.predicates)

    def key(self, values: Mapping[str, Value]) -> Key | None:
        """The symbolic slots' values for one candidate, or None if a literal is false of it."""
        for name, test, operand, equal in self.conditions:
            other = operand if test == "constant" else values[str(operand)]
            if (values[name] == other) != equal:
                return None
        return tuple(slot_value(slot, values[slot.predicate.name]) for slot in self.symbolic_slots)


def slot_value(slot: Literal, value: Value) -> str:
    if slot.sign == "*":
        return YES if value else NO
    return str(value)


def carries(instance: Instance, name: str) -> bool:
    return name in instance.pronoun or name in instance.candidates or name in instance.real


def candidate_values(instance: Instance) -> list[dict[str, Value]]:
    """The symbolic evidence, candidate by candidate."""
    return [
        {**instance.pronoun, **{name: column[i] for name, column in instance.candidates.items()}}
        for i in range(instance.size)
    ]


@dataclass(frozen=True)
class FormulaSet:
    """Templates with distinct names, in the order of their files."""

    templates: tuple[Template, ...]

    @cached_property
    def predicates(self) -> frozenset[str]:
        """The names of the evidence predicates that the templates need."""
        return frozenset(self.declared)

    @cached_property
    def declared(self) -> dict[str, Predicate]:
        named = {
            literal.predicate.name: literal.predicate
            for template in self.templates
            for literal in template.literals
        }
        return dict(sorted(named.items()))

    @cached_property
    def types(self) -> dict[str, tuple[str, ...]]:
        """Each predicate's argument types. Predicates that share a variable share a type."""
        first = {name: name for name in self.declared}
        for template in self.templates:
            atoms = template.logic.atoms if template.logic else ()
            alike = [atom.arguments for atom in atoms if atom.name == EQUALS]
            for variables in [*alike, *((e.variable,) for e in template.literals if e.variable)]:
                met = {
                    first[e.predicate.name] for e in template.literals if e.variable in variables
                }
                if len(met) > 1:
                    first = {each: min(met) if to in met else to for each, to in first.items()}
        return {
            name: tuple(TYPES[subject] for subject in SUBJECTS[predicate.about])
            + (() if predicate.type == "flag" else (f"{first[name].lower()}_value",))
            for name, predicate in self.declared.items()
        }

    @cached_property
    def general(self) -> tuple[Template, ...]:
        """The templates that are not plain."""
        return tuple(template for template in self.templates if template.logic)

    def select(self, keep: Callable[[Template], bool]) -> "FormulaSet":
        return FormulaSet(tuple(template for template in self.templates if keep(template)))

    @property
    def text(self) -> str:
        """A complete formula file, which pracmln reads too."""
        declared = {name: (each, self.types[name]) for name, each in self.declared.items()}
        return self.written(lambda template: [template.line()], declared)

    def written(self, formulas: Callable[[Template], Iterable[str]], declared: Declared) -> str:
        """A formula file with the given lines for each template."""
        lines = [f"// mlncoref formulas, format {FORMAT if self.general else 1}", ""]
        lines.append(f"{HIDDEN}({PRONOUN_TYPE}, {CANDIDATE_TYPE}!)")
        for name, (predicate, types) in declared.items():
            lines += [*["#fuzzy"] * (predicate.type == "real"), f"{name}({', '.join(types)})"]
        for template in self.templates:
            lines += ["", f"// {template.name}: {template.doc}".rstrip(), *formulas(template)]
        return "\n".join(lines) + "\n"
