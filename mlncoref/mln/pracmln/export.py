"""A network and its training instances as files that pracmln reads without mlncoref."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mlncoref import progress
from mlncoref.files import atomic_file, write_text
from mlncoref.mln.instance import HIDDEN, Instance, Predicate
from mlncoref.mln.language.formula import (
    CANDIDATE_TYPE,
    NO,
    PRONOUN_TYPE,
    FormulaSet,
    Key,
    Literal,
    Template,
    carries,
)
from mlncoref.mln.network import Network
from mlncoref.mln.pracmln.atoms import THE_PRONOUN, candidate_names, evidence_atoms

QUERIES = 100


def export(network: Network, instances: Sequence[Instance], folder: Path | str) -> None:
    """Write four files into the folder, and leave its other files alone.

    `templates.mln` has the templates, `learned.mln` the expanded formulas with their weights,
    `train.db` the instances with their answers, and `query.db` the first of them without. Templates
    whose predicates no instance carries are left out.
    """
    folder = Path(folder)
    network = network.select(lambda template: any(map(template.applies, instances)))
    formulas, guards = _guarded(network.formulas, instances)

    def weighted(template: Template) -> Iterator[str]:
        for key, weight in network.tables[template.name].items():
            yield f"{weight.value!r} {_expanded(template, key).written()}"

    write_text(folder / "templates.mln", formulas.text)
    write_text(folder / "learned.mln", formulas.written(weighted))
    answered = [instance for instance in instances if instance.answer is not None]
    queries = [replace(instance, answer=None) for instance in instances[:QUERIES]]
    for name, chosen in (("train.db", answered), ("query.db", queries)):
        with atomic_file(folder / name) as stream:
            for at, instance in enumerate(progress.track(chosen, name, len(chosen), "instance")):
                lines = _database(instance, network.formulas, guards)
                stream.write(("---\n" * (at > 0) + "\n".join(lines) + "\n").encode())


def _guarded(
    formulas: FormulaSet, instances: Sequence[Instance]
) -> tuple[FormulaSet, dict[str, str]]:
    """To pracmln, a negated literal is true where its predicate is not carried. A flag stops it."""
    negated = {
        literal.predicate.name
        for template in formulas.templates
        for literal in template.literals
        if literal.sign
    }
    guards = {
        name: f"carries_{name}"
        for name in sorted(negated)
        if not all(carries(instance, name) for instance in instances)
    }
    templates = []
    for template in formulas.templates:
        names = dict.fromkeys(each.predicate.name for each in template.literals if each.sign)
        flags = [Literal(Predicate(guards[n], "pronoun", "flag")) for n in names if n in guards]
        templates.append(replace(template, literals=(*template.literals, *flags)))
    return FormulaSet(tuple(templates)), guards


def _expanded(template: Template, key: Key) -> Template:
    values = {
        slot.variable or slot.predicate.name: value
        for slot, value in zip(template.slots, key, strict=True)
    }
    literals = []
    for literal in template.literals:
        if literal.sign == "*":
            literal = replace(literal, sign="!" if values[literal.predicate.name] == NO else "")
        elif literal.variable in values:
            literal = replace(literal, variable=None, constant=values[literal.variable])
        literals.append(literal)
    return replace(template, literals=tuple(literals))


def _database(instance: Instance, formulas: FormulaSet, guards: dict[str, str]) -> Iterator[str]:
    names = candidate_names(instance)
    if instance.weight != 1:
        yield f"// counts {instance.weight:g} times in mlncoref, once in pracmln"
    yield f"{PRONOUN_TYPE} = {{{THE_PRONOUN}}}"
    yield f"{CANDIDATE_TYPE} = {{{', '.join(names)}}}"
    for name, arguments, degree in evidence_atoms(instance, formulas.declared.values()):
        real = formulas.declared[name].type == "real"
        yield (f"{degree:.6f} " if real else "") + f"{name}({', '.join(arguments)})"
    for name, guard in guards.items():
        if carries(instance, name):
            yield f"{guard}({THE_PRONOUN})"
    if instance.answer is not None:
        yield f"{HIDDEN}({THE_PRONOUN}, {names[instance.answer]})"
