"""A network and its training instances as files that pracmln reads without mlncoref."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mlncoref import progress
from mlncoref.files import atomic_file, write_text
from mlncoref.mln.instance import HIDDEN, Group, Instance, Predicate
from mlncoref.mln.language.formula import (
    NO,
    PRONOUN,
    PRONOUN_TYPE,
    Declared,
    Key,
    Template,
    carries,
)
from mlncoref.mln.language.logic import EQUALS, Atom, Tree, atoms_of, rewritten
from mlncoref.mln.network import Network
from mlncoref.mln.pracmln import atoms
from mlncoref.mln.pracmln.constants import escape

QUERIES = 100
_CARRIES = "carries_"


def export(network: Network, instances: Sequence[Instance], folder: Path | str) -> None:
    """Write four files into the folder, and leave its other files alone.

    `templates.mln` has the templates, `learned.mln` the expanded formulas with their weights,
    `train.db` the instances with their answers, and `query.db` the first of them without. Tied
    pronouns share a database. Templates that have no weight or apply to no instance are left out,
    and so are their predicates: pracmln cannot ground one that no formula names.
    """
    folder = Path(folder)
    tables = network.tables
    formulas = network.formulas.select(
        lambda t: bool(tables[t.name]) and any(map(t.applies, instances))
    )
    groups = {each.tie.group if each.tie else Group.of(each): each.weight for each in instances}
    tied = any(len(group.members) > 1 for group in groups)
    trees = {each.name: _tree(each, instances, tied) for each in formulas.templates}
    named = {atom.name for tree in trees.values() for atom in atoms_of(tree)}
    declared = {name: each for name, each in atoms.declared(formulas).items() if name in named}
    guards = sorted(named - {HIDDEN, EQUALS, *declared})
    declarations = [(Predicate(name, "pronoun", "flag"), (PRONOUN_TYPE,)) for name in guards]
    header = declared | dict(zip(guards, declarations, strict=True))

    def weighted(template: Template) -> Iterator[str]:
        for key, weight in tables[template.name].items():
            yield template.line(weight.value, _expanded(trees[template.name], template, key))

    write_text(
        folder / "templates.mln", formulas.written(lambda t: [t.line(0, trees[t.name])], header)
    )
    write_text(folder / "learned.mln", formulas.written(weighted, header))
    answered = [each for each in groups if all(m.answer is not None for m in each.members)]
    for name, chosen in (("train.db", answered), ("query.db", list(groups)[:QUERIES])):
        with atomic_file(folder / name) as stream:
            for at, group in enumerate(progress.track(chosen, name, len(chosen), "instance")):
                answers = [member.answer or 0 for member in group.members] * (name == "train.db")
                lines = [*["---"] * (at > 0), *_database(group, declared, guards, answers)]
                if groups[group] != 1:
                    lines.append(f"// counts {groups[group]:g} times in mlncoref, once in pracmln")
                stream.write(("\n".join(lines) + "\n").encode())


def _tree(template: Template, instances: Sequence[Instance], tied: bool) -> Tree:
    """To pracmln, a negated literal is true where its predicate is not carried. A flag stops it."""
    names = dict.fromkeys(e.predicate.name for e in template.literals if e.sign or template.logic)
    pronoun = template.logic.pronouns[0] if template.logic else PRONOUN
    guards = [
        Atom("", _CARRIES + name, (pronoun,))
        for name in names
        if not template.joint and not all(carries(instance, name) for instance in instances)
    ]
    return atoms.guarded(template, atoms.stock_tree(template, tied), guards)


def _expanded(tree: Tree, template: Template, key: Key) -> Tree:
    slots = list(zip(template.slots, key, strict=True))
    values = {slot.variable: escape(value) for slot, value in slots}
    signs = ("!" if value == NO else "" for slot, value in slots if slot.sign == "*")

    def filled(part: Tree) -> Tree:
        if not isinstance(part, Atom):
            return part
        arguments = tuple(values.get(each, each) for each in part.arguments)
        return Atom(next(signs) if part.sign == "*" else part.sign, part.name, arguments)

    return rewritten(tree, filled)


def _database(
    group: Group, declared: Declared, guards: Sequence[str], answers: Sequence[int]
) -> Iterator[str]:
    for name, constants in atoms.domains(group).items():
        yield f"{name} = {{{', '.join(constants)}}}"
    for guard in guards:
        for pronoun, member in zip(atoms.pronoun_names(group), group.members, strict=True):
            if carries(member, guard.removeprefix(_CARRIES)):
                yield f"{guard}({pronoun})"
    for name, arguments, degree in atoms.facts(group, declared, answers):
        real = name != HIDDEN and declared[name][0].type == "real"
        yield (
            f"{degree:.6f} " if real else "" if degree else "!"
        ) + f"{name}({', '.join(arguments)})"
