"""A formula as a tree, and as the truth table that pracmln gives it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from mlncoref.mln.instance import HIDDEN

EQUALS, EXIST = "=", "EXIST"
Sort = Literal["pronoun", "candidate", "value"]


class Atom(NamedTuple):
    """A literal, or with the name `EQUALS` an equality. Constants stand escaped."""

    sign: str  # "", "!" or "*"
    name: str
    arguments: tuple[str, ...]


class Node(NamedTuple):
    operator: str  # ^, v, !, =>, <=> or EXIST
    children: tuple["Node | Atom", ...]
    variables: tuple[str, ...] = ()  # of EXIST


Tree = Node | Atom
Row = tuple[tuple[int, bool], ...]
"""Some leaves, by number, with a truth for each. The other leaves do not matter."""


class TruthTable(NamedTuple):
    """The rows, which exclude each other, in which a formula is true.

    A leaf is an atom, taken without its `!`, or the table of an EXIST.
    """

    leaves: tuple["Atom | TruthTable", ...]
    rows: tuple[Row, ...]
    variables: tuple[str, ...] = ()  # of an EXIST: true if some values of them make a row hold


@dataclass(frozen=True)
class Logic:
    """A formula that is more than a conjunction about one pronoun and one candidate."""

    tree: Tree
    table: TruthTable
    sorts: Mapping[str, Sort]  # of each variable, in the order of the text
    hard: bool = False

    def __hash__(self) -> int:
        return hash(self.tree)

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(dict.fromkeys(atoms_of(self.tree)))

    @cached_property
    def pronouns(self) -> tuple[str, ...]:
        return tuple(name for name, sort in self.sorts.items() if sort == "pronoun")

    @cached_property
    def free(self) -> tuple[str, ...]:
        """The variables for candidates and values that no EXIST binds."""
        bound = {name for node in nodes_of(self.tree) for name in node.variables}
        return tuple(name for name in self.sorts if name not in {*bound, *self.pronouns})

    @cached_property
    def slots(self) -> tuple[str | Atom, ...]:
        """The variables with + and the atoms with *, in the order of the text."""
        found = (atom if atom.sign == "*" else atom.arguments[-1] for atom in self.atoms)
        return tuple(dict.fromkeys(s for s in found if isinstance(s, Atom) or s[0] == "+"))

    def depends_on_answers(self, known: Callable[[Atom], bool | None]) -> bool:
        """Whether a hidden atom still matters, given the truth of some other atoms."""
        left = undecided(self.tree, known)
        return not isinstance(left, bool) and any(atom.name == HIDDEN for atom in left)


def is_variable(argument: str) -> bool:
    return argument[0] in "?+"


def atoms_of(tree: Tree) -> Iterator[Atom]:
    if isinstance(tree, Atom):
        yield tree
    else:
        for child in tree.children:
            yield from atoms_of(child)


def nodes_of(tree: Tree) -> Iterator[Node]:
    if isinstance(tree, Node):
        yield tree
        for child in tree.children:
            yield from nodes_of(child)


def rewritten(tree: Tree, change: Callable[[Tree], Tree]) -> Tree:
    """The tree with each part changed, from the atoms upwards."""
    if isinstance(tree, Node):
        tree = tree._replace(children=tuple(rewritten(child, change) for child in tree.children))
    return change(tree)


def joined(operator: str, *parts: Tree) -> Tree:
    """A conjunction or disjunction, without needless brackets."""
    children = [
        child
        for part in parts
        for child in (part.children if isinstance(part, Node) and part[0] == operator else [part])
    ]
    return Node(operator, tuple(children)) if len(children) > 1 else children[0]


def written(tree: Tree, spell: Callable[[str], str] = str) -> str:
    """The formula in pracmln's syntax. `spell` is given each escaped constant."""
    if isinstance(tree, Atom):
        arguments = [each if is_variable(each) else spell(each) for each in tree.arguments]
        if tree.name == EQUALS:
            return (" =/= " if tree.sign else " = ").join(arguments)
        return f"{tree.sign}{tree.name}({', '.join(arguments)})"
    if tree.operator in ("!", EXIST):
        opening = f"{EXIST} {', '.join(tree.variables)} " if tree.variables else "!"
        return f"{opening}({written(tree.children[0], spell)})"
    return f" {tree.operator} ".join(
        written(child, spell)
        if isinstance(child, Atom) or child.operator in ("!", EXIST)
        else f"({written(child, spell)})"
        for child in tree.children
    )


def undecided(tree: Tree, known: Callable[[Atom], bool | None]) -> bool | list[Atom]:
    """The formula's truth if the known atoms settle it, or else the atoms that still matter."""
    if isinstance(tree, Atom):
        truth = None if tree.sign == "*" else known(tree)
        return [tree] if truth is None else truth != (tree.sign == "!")
    parts = [undecided(child, known) for child in tree.children]
    if tree.operator in ("!", "=>") and isinstance(parts[0], bool):
        parts[0] = not parts[0]
    settling = {"^": False, "v": True, "=>": True}.get(tree.operator)
    if any(part is settling for part in parts):
        return bool(settling)
    if left := [atom for part in parts if not isinstance(part, bool) for atom in part]:
        return left
    return parts[0] == parts[1] if tree.operator == "<=>" else parts[0]
