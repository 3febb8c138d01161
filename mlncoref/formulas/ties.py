"""Which pronouns the joint formulas tie, and their group as the MLN takes it."""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import Any

from mlncoref.formulas.registry import evidence_of
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.question import Foreseen, Question
from mlncoref.mentions.markable import Markable
from mlncoref.mln.instance import Group
from mlncoref.mln.language.formula import FormulaSet


class Ties:
    """The engine's `Joint`. `foresee` makes the instance of a question."""

    def __init__(self, formulas: FormulaSet, foresee: Callable[[Question], Any]) -> None:
        self.foresee = foresee
        self._formulas = [each.logic for each in formulas.general if each.joint and each.logic]
        self._relations = {
            name: evidence_of(predicate).compute
            for name, predicate in formulas.declared.items()
            if predicate.about == "pronouns"
        }
        self._known: dict[tuple[tuple[bool, ...], ...], bool] = {}

    def __bool__(self) -> bool:
        return bool(self._formulas)

    def ties(self, discourse: Discourse, one: Markable, other: Markable) -> bool:
        """Whether the predicates about two pronouns leave some joint formula open for these."""
        relations = self._relations.values()
        there = tuple(holds(discourse, one, other) for holds in relations)
        back = tuple(holds(discourse, other, one) for holds in relations)
        if (there, back) not in self._known:
            self._known[there, back] = self._matters(there, back) or self._matters(back, there)
        return self._known[there, back]

    def _matters(self, there: tuple[bool, ...], back: tuple[bool, ...]) -> bool:
        for logic in self._formulas:
            truths = {
                (name, pronouns): truth
                for pronouns, row in ((logic.pronouns, there), (logic.pronouns[::-1], back))
                for name, truth in zip(self._relations, row, strict=True)
            }
            if logic.depends_on_answers(lambda atom, known=truths: known.get(atom[1:])):  # type: ignore[misc]
                return True
        return False

    def group(self, discourse: Discourse, members: Sequence[Foreseen]) -> Group:
        numbers: dict[int, int] = {}  # each pronoun has a "no antecedent" of its own
        constants = tuple(
            tuple(numbers.setdefault(entity, len(numbers)) for entity in (*each.entities, -1 - at))
            for at, each in enumerate(members)
        )
        pairs = list(permutations(range(len(members)), 2))
        relations = {
            name: frozenset(
                (a, b) for a, b in pairs if holds(discourse, members[a].mention, members[b].mention)
            )
            for name, holds in self._relations.items()
        }
        return Group(tuple(each.evidence for each in members), constants, relations)
