"""A Markov logic network with its weights, and inference in it.

Exactly one `anaphoric` atom is true and all others are evidence, so the possible worlds are the
candidates, and the marginals are a softmax over the sums of the weights that fire.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet, Key, Template, candidate_values

if TYPE_CHECKING:
    from mlncoref.mln.compiled import Compiled

Reason = tuple[str, Key, float]
"""A template's name, the values of its symbolic slots, and what it adds to a score."""


class Weight(NamedTuple):
    value: float
    support: int = 0  # training instances in which the formula fired for some candidate
    error: float | None = None  # standard error
    chosen: int | None = None  # of the support, where it fired for the right answer


Table = Mapping[Key, Weight]


class Network:
    """Templates, and for each of them, by name, a table of weights."""

    def __init__(self, formulas: FormulaSet, tables: Mapping[str, Table]) -> None:
        self.formulas = formulas
        self.tables: Mapping[str, Table] = {
            template.name: tables.get(template.name, {}) for template in formulas.templates
        }
        self._compiled: Compiled | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.formulas, self.tables)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.formulas)

    def __repr__(self) -> str:
        return f"<Network of {len(self.tables)} templates and {self.size} weights>"

    @property
    def size(self) -> int:
        """The number of weights."""
        return sum(map(len, self.tables.values()))

    def scores(self, instance: Instance) -> list[float]:
        """For each candidate, the sum of the weights that fire."""
        if self._compiled is None:
            from mlncoref.mln.compiled import Compiled

            self._compiled = Compiled(self.formulas, self.tables)
        return self._compiled.scores(instance)

    def probabilities(self, instance: Instance) -> list[float]:
        """For each candidate, the probability that it is the antecedent."""
        scores = self.scores(instance)
        top = max(scores)
        masses = [math.exp(score - top) for score in scores]
        total = sum(masses)
        return [mass / total for mass in masses]

    def reasons(self, instance: Instance) -> list[list[Reason]]:
        """For each candidate, what its score is the sum of, in the order of the templates."""
        reasons: list[list[Reason]] = [[] for _ in range(instance.size)]
        for template, index, key in firing(self.formulas, instance):
            table = self.tables[template.name]
            if template.real is None:
                if key in table:
                    reasons[index].append((template.name, key, table[key].value))
            else:
                matrix = instance.real[template.real.predicate.name]
                degrees = matrix[min(index, len(matrix) - 1)].tolist()
                total = sum(
                    degrees[at] * table[key + last].value
                    for at, last in template.dimensions
                    if key + last in table
                )
                if total:
                    reasons[index].append((template.name, key, total))
        return reasons

    def select(self, keep: Callable[[Template], bool]) -> "Network":
        """Only some of the templates, with their weights as they are."""
        return Network(self.formulas.select(keep), self.tables)

    def scaled(self, factor: float, keep: Callable[[Template], bool] | None = None) -> "Network":
        """All templates, with the weights of those that `keep` picks multiplied by `factor`."""
        factor = float(factor)
        tables = dict(self.tables)
        for template in filter(keep, self.formulas.templates):
            tables[template.name] = {
                key: Weight(value * factor, support, error and error * abs(factor), chosen)
                for key, (value, support, error, chosen) in tables[template.name].items()
            }
        return Network(self.formulas, tables)


def firing(formulas: FormulaSet, instance: Instance) -> Iterator[tuple[Template, int, Key]]:
    """Each template and candidate for which the symbolic literals hold, with the slots' values."""
    candidates = candidate_values(instance)
    carried = {*instance.pronoun, *instance.candidates, *instance.real}
    for template in formulas.templates:
        if template.predicates <= carried:
            for index, values in enumerate(candidates):
                if (key := template.key(values)) is not None:
                    yield template, index, key
