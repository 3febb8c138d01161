"""A group of instances as the ground atoms of a pracmln database, and formulas to match.

One pronoun's database holds its evidence as it is. In that of tied pronouns, a candidate is an
entity that some of them are offered, and each has its own evidence on it: `animacy(?c, ?a)` of a
formula about one pronoun becomes `animacy_for(?p, ?c, ?a)`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mlncoref.errors import ModelError
from mlncoref.mln.instance import HIDDEN, Group, Instance, Predicate
from mlncoref.mln.language import logic
from mlncoref.mln.language.formula import (
    CANDIDATE_TYPE,
    PRONOUN,
    PRONOUN_TYPE,
    Declared,
    FormulaSet,
    Template,
)
from mlncoref.mln.language.logic import EQUALS, Atom, Node, Tree, joined
from mlncoref.mln.pracmln.constants import escape

OFFERED = Predicate("is_offered", "pair", "flag")
_FOR = "_for"

Fact = tuple[str, tuple[str, ...], float]
"""A predicate, its arguments and a degree of truth."""


def pronoun_names(group: Group) -> list[str]:
    return ["P"] if len(group.members) == 1 else [f"P{at}" for at in range(len(group.members))]


def candidate_names(group: Group, place: int) -> list[str]:
    return [f"C{constant}" for constant in group.constants[place]]


def domains(group: Group) -> dict[str, list[str]]:
    names = (name for at in range(len(group.members)) for name in candidate_names(group, at))
    return {PRONOUN_TYPE: pronoun_names(group), CANDIDATE_TYPE: list(dict.fromkeys(names))}


def guarded(template: Template, tree: Tree, guards: Iterable[Atom]) -> Tree:
    """The formula, with its groundings counting only where the guards hold."""
    if template.hard:
        return joined("v", *(atom._replace(sign="" if atom.sign else "!") for atom in guards), tree)
    return joined("^", tree, *guards)


def stock_tree(template: Template, tied: bool) -> Tree:
    """The formula for the databases of lone pronouns, or for those of tied ones."""
    tree = _tree(template, tied)
    if isinstance(tree, Node) and tree.variables:  # with one grounding, it would lose its weight
        return Node("!", (Node("!", (tree,)),))
    return tree


def _tree(template: Template, tied: bool) -> Tree:
    own = template.logic
    if own and template.joint:
        return guarded(template, own.tree, [Atom("!", EQUALS, own.pronouns)])
    if not tied:
        return template.tree
    pronoun, sorts = (own.pronouns[0], own.sorts) if own else (PRONOUN, {})
    renamed = {e.predicate.name for e in template.literals if e.predicate.about == "candidate"}

    def offered(names: Iterable[str]) -> list[Atom]:
        return [Atom("", OFFERED.name, (pronoun, n)) for n in names if sorts[n] == "candidate"]

    def change(tree: Tree) -> Tree:
        if isinstance(tree, Node) and tree.variables:
            return tree._replace(children=(joined("^", *tree.children, *offered(tree.variables)),))
        if isinstance(tree, Atom) and tree.name in renamed:
            return Atom(tree.sign, tree.name + _FOR, (pronoun, *tree.arguments))
        return tree

    return guarded(
        template, logic.rewritten(template.tree, change), offered(own.free if own else ())
    )


def declared(formulas: FormulaSet) -> Declared:
    """All the evidence predicates that `stock_tree` can name."""
    found = {name: (each, formulas.types[name]) for name, each in formulas.declared.items()}
    for name, (each, types) in list(found.items()):
        if each.about == "candidate":
            found[name + _FOR] = replace(each, about="pair"), (PRONOUN_TYPE, *types)
    return found | {OFFERED.name: (OFFERED, (PRONOUN_TYPE, CANDIDATE_TYPE))}


def facts(group: Group, named: Declared, answers: Iterable[int] = ()) -> Iterator[Fact]:
    """The true symbolic atoms, all real ones, and the hidden ones that are not open."""
    pronouns, everyone = pronoun_names(group), domains(group)[CANDIDATE_TYPE]
    for name, (predicate, _) in named.items():
        for one, other in sorted(group.relations.get(name, ())):
            yield name, (pronouns[one], pronouns[other]), 1
        seen: set[tuple[str, ...]] = set()
        for at, member in enumerate(group.members):
            own = candidate_names(group, at)
            lead = () if predicate.about == "candidate" else (pronouns[at],)
            subjects = [lead] if predicate.about == "pronoun" else [(*lead, each) for each in own]
            if predicate.type == "real":
                rest = [(*lead, each) for each in everyone if each not in own]
                more = [] if predicate.about == "pronoun" else rest
                yield from _real(name, member, predicate, [*subjects, *more])
                continue
            if predicate.about == "pronoun":
                values = [member.pronoun.get(name)]
            else:
                values = list(
                    member.candidates.get(predicate.name, [predicate is OFFERED] * len(own))
                )
            for subject, value in zip(subjects, values, strict=True):
                if subject not in seen and (value or value == ""):
                    yield name, (*subject, escape(value)) if isinstance(value, str) else subject, 1
            seen.update(subjects)
    given = dict(enumerate(answers))
    for at, pronoun in enumerate(pronouns):
        own = candidate_names(group, at)
        if at in given:
            yield HIDDEN, (pronoun, own[given[at]]), 1
        else:
            yield from ((HIDDEN, (pronoun, each), 0) for each in everyone if each not in own)


def _real(
    name: str, instance: Instance, predicate: Predicate, subjects: list[tuple[str, ...]]
) -> Iterator[Fact]:
    matrix = instance.real.get(predicate.name)
    if matrix is not None and not 0 <= matrix.min() <= matrix.max() <= 1:
        raise ModelError(
            f"The predicate {predicate.name} has a degree of truth outside 0 to 1, which pracmln "
            "cannot take. Use the compiled engine."
        )
    rows = [] if matrix is None else matrix.tolist()
    for at, subject in enumerate(subjects):
        for index, dimension in enumerate(predicate.dimensions):
            yield name, (*subject, escape(dimension)), rows[at][index] if at < len(rows) else 0
