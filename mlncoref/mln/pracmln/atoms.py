"""An instance as the ground atoms of a pracmln database."""

from collections.abc import Iterable, Iterator

from mlncoref.errors import ModelError
from mlncoref.mln.instance import Instance, Predicate
from mlncoref.mln.pracmln.constants import escape

THE_PRONOUN = "P"

Atom = tuple[str, tuple[str, ...], float]
"""A predicate, its arguments and a degree of truth."""


def candidate_names(instance: Instance) -> list[str]:
    return [f"C{index}" for index in range(instance.size)]


def evidence_atoms(instance: Instance, predicates: Iterable[Predicate]) -> Iterator[Atom]:
    """The true symbolic atoms, and all real ones: pracmln does not take those to be false."""
    candidates = candidate_names(instance)
    subjects_of: dict[str, list[tuple[str, ...]]] = {
        "pronoun": [(THE_PRONOUN,)],
        "candidate": [(name,) for name in candidates],
        "pair": [(THE_PRONOUN, name) for name in candidates],
    }
    for predicate in predicates:
        name, subjects = predicate.name, subjects_of[predicate.about]
        if predicate.type == "real":
            yield from _real_atoms(instance, predicate, subjects)
            continue
        if predicate.about == "pronoun":
            values = [instance.pronoun.get(name)]
        else:
            values = list(instance.candidates.get(name, ()))
        for subject, value in zip(subjects, values, strict=False):
            if isinstance(value, str):
                yield name, (*subject, escape(value)), 1
            elif value:
                yield name, subject, 1


def _real_atoms(
    instance: Instance, predicate: Predicate, subjects: list[tuple[str, ...]]
) -> Iterator[Atom]:
    dimensions = [escape(name) for name in predicate.dimensions]
    matrix = instance.real.get(predicate.name)
    if matrix is not None and not 0 <= matrix.min() <= matrix.max() <= 1:
        raise ModelError(
            f"The predicate {predicate.name} has a degree of truth outside 0 to 1, which pracmln "
            "cannot take. Use the compiled engine."
        )
    rows = [[0] * len(dimensions)] * len(subjects) if matrix is None else matrix.tolist()
    for subject, row in zip(subjects, rows, strict=True):
        for dimension, degree in zip(dimensions, row, strict=True):
            yield predicate.name, (*subject, dimension), degree
