"""Weights that can be read: net of the templates that overlap, and contrasts between them."""

import ast
import re
from collections import Counter
from collections.abc import Sequence

from mlncoref.errors import UsageError
from mlncoref.formulas.registry import NO_ANTECEDENT
from mlncoref.mln.instance import Value
from mlncoref.mln.language.formula import YES, Key, Template
from mlncoref.mln.language.templates import nearest
from mlncoref.mln.network import Network
from mlncoref.models.estimates import Column, Contrast

_TERM = re.compile(r"(\w[\w.-]*)\s*\[(.*?)\]")
_EXAMPLE = "ne_type[PPER, PER] - ne_type[PPER, LOC]"


def order(template: Template) -> list[int]:
    """The places of the slots as tables show them: the pronoun's first, a real predicate's last."""
    slots = template.slots
    return sorted(
        range(len(slots)),
        key=lambda at: (slots[at] is template.real, slots[at].predicate.about != "pronoun"),
    )


class Overlap:
    """A template among the others of its network."""

    def __init__(self, network: Network, template: Template) -> None:
        self._network, self._template = network, template
        self._fixed: dict[str, Value] = {}
        for name, test, operand, equal in () if template.logic else template.conditions:
            if test == "constant" and (equal or operand is True):
                self._fixed[name] = operand if equal else False
        known = {*self._fixed, *(slot.predicate.name for slot in template.symbolic_slots)}
        about = {
            name
            for name in template.predicates - {NO_ANTECEDENT}
            if network.formulas.declared[name].about != "pronoun"
        }
        others = [t for t in network.formulas.templates if t != template and network.tables[t.name]]
        is_plain = not (template.logic or template.real)
        self.nested = [
            t for t in others if is_plain and t.predicates <= known and not (t.logic or t.real)
        ]
        """Templates whose weight follows from a row of this one."""
        self.crossing = [t.name for t in others if t.predicates & about and t not in self.nested]
        """Other templates that weigh the same fact of a candidate."""

    def net(self, key: Key) -> list[Column]:
        """The weights that fire whenever this one does."""
        values = dict(self._fixed)
        for slot, value in zip(self._template.symbolic_slots, key, strict=False):
            values[slot.predicate.name] = value == YES if slot.sign == "*" else value
        found = [(other.name, other.key(values)) for other in self.nested]
        tables = self._network.tables
        implied = [(name, x) for name, x in found if x is not None and x in tables[name]]
        return [(self._template.name, key), *implied]


def combined(*terms: tuple[float, Contrast]) -> dict[Column, float]:
    total: dict[Column, float] = {}
    for factor, contrast in terms:
        for column, amount in contrast.items():
            total[column] = total.get(column, 0.0) + factor * amount
    return total


def parse_contrast(text: str, network: Network) -> Contrast:
    """A sum of rows, each with its net weight: TEMPLATE[VALUE, …], +, -, brackets and factors."""
    terms: list[Contrast] = []

    def term(found: re.Match[str]) -> str:
        terms.append(Counter(_row(found[1], found[2], network, text)))
        return f" _{len(terms) - 1} "

    def value(node: ast.expr) -> Contrast:
        match node:
            case ast.Name(id=name) if name[0] == "_":
                return terms[int(name[1:])]
            case ast.UnaryOp(op=ast.USub(), operand=one):
                return combined((-1, value(one)))
            case ast.BinOp(left=one, op=ast.Add() | ast.Sub() as sign, right=other):
                return combined((1, value(one)), (1 - 2 * isinstance(sign, ast.Sub), value(other)))
            case ast.BinOp(left=ast.Constant(value=int(x) | float(x)), op=ast.Mult(), right=other):
                return combined((x, value(other)))
            case ast.BinOp(left=one, op=ast.Div(), right=ast.Constant(value=int(x) | float(x))):
                return combined((1 / x, value(one)))
        raise SyntaxError

    plain = re.sub("[−–]", "-", _TERM.sub(term, text)).strip()
    try:
        return value(ast.parse(plain, mode="eval").body)
    except (SyntaxError, ArithmeticError, IndexError, RecursionError, ValueError):
        raise UsageError(
            f"The contrast {text!r} cannot be read. Write one like: {_EXAMPLE}"
        ) from None


def _row(name: str, listed: str, network: Network, text: str) -> Sequence[Column]:
    templates = {each.name: each for each in network.formulas.templates if not each.hard}
    if name not in templates:
        raise UsageError(
            f"{text}: there is no formula {name!r}. The nearest is {nearest(name, templates)!r}."
        )
    places = order(templates[name])
    rows = {", ".join(key[at] for at in places): key for key in network.tables[name]}
    wanted = listed if listed in rows else ", ".join(part.strip() for part in listed.split(","))
    if wanted not in rows:
        raise UsageError(
            f"{text}: {name} has no weight for [{wanted}], which is misspelt or too rare. "
            + f"The nearest is {name}[{nearest(wanted, rows)}]." * bool(rows)
        )
    return Overlap(network, templates[name]).net(rows[wanted])
