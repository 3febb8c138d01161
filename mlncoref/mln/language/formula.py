"""Formula templates: what they are made of, when they fire, and how they are written."""

import typing
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mlncoref.mln.instance import HIDDEN, Instance, Predicate, Value
from mlncoref.mln.pracmln.constants import escape, quote

FORMAT = 1
PRONOUN, CANDIDATE = "?p", "?c"
PRONOUN_TYPE, CANDIDATE_TYPE = "pron", "cand"
SUBJECTS = {"pronoun": (PRONOUN,), "candidate": (CANDIDATE,), "pair": (PRONOUN, CANDIDATE)}
TYPES = {PRONOUN: PRONOUN_TYPE, CANDIDATE: CANDIDATE_TYPE}
HIDDEN_ATOM = f"{HIDDEN}({PRONOUN}, {CANDIDATE})"
YES, NO = "yes", "no"

Key = tuple[str, ...]
"""The values of a template's slots. Each key is one formula, with one weight."""


@dataclass(frozen=True, slots=True)
class Literal:
    """An evidence literal. The sign `*` stands for both the flag and its negation."""

    predicate: Predicate
    sign: str = ""  # "", "!" or "*"
    variable: str | None = None  # as written: "?x" or "+?x"
    constant: str | None = None

    def arguments(self, spell: Callable[[str], str] = escape) -> tuple[str, ...]:
        last = self.variable if self.constant is None else spell(self.constant)
        return SUBJECTS[self.predicate.about] + (() if last is None else (last,))

    def written(self, spell: Callable[[str], str] = escape) -> str:
        return f"{self.sign}{self.predicate.name}({', '.join(self.arguments(spell))})"


class Condition(NamedTuple):
    """A test of one predicate's value: against a constant, or against another predicate's."""

    predicate: str
    test: typing.Literal["constant", "predicate"]
    operand: Value
    equal: bool


@dataclass(frozen=True)
class Template:
    """A conjunction of evidence literals and the hidden atom."""

    name: str
    literals: tuple[Literal, ...]
    doc: str = ""

    @property
    def text(self) -> str:
        return self.written(quote)

    def written(self, spell: Callable[[str], str] = escape) -> str:
        return " ^ ".join([*(literal.written(spell) for literal in self.literals), HIDDEN_ATOM])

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
        found: dict[str, Literal] = {}
        for literal in self.literals:
            if literal.sign == "*":
                found[literal.predicate.name] = literal
            elif not literal.sign and literal.variable and literal.variable.startswith("+"):
                found.setdefault(literal.variable, literal)
        return tuple(sorted(found.values(), key=lambda slot: slot is self.real))

    @cached_property
    def symbolic_slots(self) -> tuple[Literal, ...]:
        return tuple(slot for slot in self.slots if slot is not self.real)

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """What its symbolic literals ask of the evidence."""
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
            for name, test, other, _ in template.conditions:
                if test == "predicate":
                    kept, dropped = sorted([first[name], first[str(other)]])
                    first = {each: kept if to == dropped else to for each, to in first.items()}
        return {
            name: tuple(TYPES[subject] for subject in SUBJECTS[predicate.about])
            + (() if predicate.type == "flag" else (f"{first[name].lower()}_value",))
            for name, predicate in self.declared.items()
        }

    def select(self, keep: Callable[[Template], bool]) -> "FormulaSet":
        return FormulaSet(tuple(template for template in self.templates if keep(template)))

    def declarations(self) -> list[str]:
        lines = [f"{HIDDEN}({PRONOUN_TYPE}, {CANDIDATE_TYPE}!)"]
        for name, types in self.types.items():
            if self.declared[name].type == "real":
                lines.append("#fuzzy")
            lines.append(f"{name}({', '.join(types)})")
        return lines

    @property
    def text(self) -> str:
        """A complete formula file, which pracmln reads too."""
        return self.written(lambda template: [f"0 {template.written()}"])

    def written(
        self, formulas: Callable[[Template], Iterable[str]], declarations: Iterable[str] = ()
    ) -> str:
        """A formula file with the given lines for each template, and further declarations."""
        lines = [f"// mlncoref formulas, format {FORMAT}", "", *self.declarations(), *declarations]
        for template in self.templates:
            lines += ["", f"// {template.name}: {template.doc}".rstrip(), *formulas(template)]
        return "\n".join(lines) + "\n"
