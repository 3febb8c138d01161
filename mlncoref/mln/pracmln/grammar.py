"""What a formula says: pracmln's grammar parses it, and pracmln's evaluation gives its table."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from mlncoref.mln.instance import HIDDEN
from mlncoref.mln.language.logic import EQUALS, EXIST, Atom, Node, Row, Tree, TruthTable
from mlncoref.mln.language.syntax import Mistake, unparsed
from mlncoref.mln.pracmln.library import FirstOrderLogic, Logic

MAX_ROWS = 256
_SIGNS = {False: "", True: "!", 2: "*"}
_OPERATORS = {
    "Conjunction": "^",
    "Disjunction": "v",
    "Negation": "!",
    "Implication": "=>",
    "Biimplication": "<=>",
    "Exist": EXIST,
}
_LOCK = threading.Lock()  # a grammar keeps the tree that it is building


@contextmanager
def grammar_in_use() -> Iterator[None]:
    """Any block that makes or uses a grammar of pracmln's."""
    with _LOCK, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pyparsing's, about old names
        yield


with grammar_in_use():
    _LOGIC = FirstOrderLogic("PRACGrammar", None)  # without an MLN, it takes any predicate


@lru_cache(4096)
def read(text: str) -> tuple[Tree, TruthTable]:
    """The tree and the truth table of a formula without its weight."""
    try:
        with grammar_in_use():
            formula = _LOGIC.parse_formula(text)
    except Exception as error:  # pracmln raises bare ones
        raise unparsed(text, getattr(error, "loc", 0)) from None
    return _tree(formula), _table(formula)


def _tree(formula: Any) -> Tree:
    if isinstance(formula, Logic.Equality):
        return Atom(_SIGNS[formula.negated], EQUALS, tuple(formula.args))
    if isinstance(formula, Logic.Lit):
        return Atom(_SIGNS[formula.negated], formula.predname, tuple(formula.args))
    if isinstance(formula, Logic.LitGroup):
        raise Mistake("| between predicates is not supported. Join whole literals with v.")
    variables = tuple(formula.vars) if isinstance(formula, Logic.Exist) else ()
    return Node(_OPERATORS[type(formula).__name__], tuple(map(_tree, formula.children)), variables)


def _table(formula: Any, variables: tuple[str, ...] = ()) -> TruthTable:
    """Fix one leaf after another, the hidden ones last, until pracmln knows the truth."""
    leaves: list[Atom | TruthTable] = []

    def ground(part: Any) -> Any:
        tree = _tree(part)
        if isinstance(tree, Node) and not tree.variables:
            return _LOGIC.create(type(part), list(map(ground, part.children)), mln=None)
        leaves.append(tree if isinstance(tree, Atom) else _table(part.formula, tree.variables))
        atom = _LOGIC.gnd_atom("leaf", [str(len(leaves))], None, idx=len(leaves) - 1)
        return _LOGIC.gnd_lit(atom, isinstance(tree, Atom) and tree.sign == "!", None)

    skeleton = ground(formula)
    order = sorted(range(len(leaves)), key=lambda at: leaves[at][1] == HIDDEN)
    world: list[int | None] = [None] * len(leaves)

    def rows(fixed: Row) -> Iterator[Row]:
        truth = skeleton.truth(world)
        if truth is None:
            at = next(at for at in order if world[at] is None and matters(at))
            for value in (True, False):
                world[at] = int(value)
                yield from rows((*fixed, (at, value)))
            world[at] = None
        elif truth:
            yield fixed

    def matters(at: int, part: Any = skeleton) -> bool:
        """Whether all that lies between the leaf and the top is still unknown."""
        if isinstance(part, Logic.GroundLit):
            return bool(part.gndatom.idx == at)
        return part.truth(world) is None and any(matters(at, each) for each in part.children)

    found = []
    for row in rows(()):
        found.append(row)
        if len(found) > MAX_ROWS:
            raise Mistake(f"the formula is true in over {MAX_ROWS} ways. Split it.")
    return TruthTable(tuple(leaves), tuple(found), variables)
