"""A Markov logic network with its weights, and exact inference in it.

Exactly one `anaphoric` atom is true of a pronoun and all others are evidence, so its possible
worlds are its candidates, and the marginals are a softmax over the sums of the weights that fire.
The worlds of tied pronouns are the combinations of their candidates.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from mlncoref.mln.instance import Group, Instance
from mlncoref.mln.language.formula import FormulaSet, Key, Template, candidate_values
from mlncoref.mln.weights import BROKEN, Reason, Table, Weight

if TYPE_CHECKING:
    from mlncoref.mln.compiled import Compiled
    from mlncoref.mln.joint import Worlds

__all__ = ["Inference", "Network", "Reason", "Table", "Weight", "firing", "inference", "softmax"]


class Inference(Protocol):
    def scores(self, instance: Instance) -> Sequence[float]: ...

    def probabilities(self, instance: Instance) -> Sequence[float]: ...


class Network:
    """Templates, and for each of them, by name, a table of weights."""

    def __init__(self, formulas: FormulaSet, tables: Mapping[str, Table]) -> None:
        self.formulas = formulas
        self.tables: Mapping[str, Table] = {
            each.name: {(): Weight(BROKEN)} if each.hard else tables.get(each.name, {})
            for each in formulas.templates
        }
        self._general = [each for each in formulas.general if self.tables[each.name]]
        self._alone = [each for each in self._general if not each.joint]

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

    @cached_property
    def _compiled(self) -> "Compiled":
        from mlncoref.mln.compiled import Compiled

        return Compiled(self.formulas, self.tables)

    def worlds(self, group: Group, given: Sequence[int] = ()) -> "Worlds":
        from mlncoref.mln.joint import Worlds

        return Worlds(group, given, self._compiled.scores, self._general, self.tables)

    def _worlds_of(self, instance: Instance) -> "Worlds | None":
        """None where only plain templates apply."""
        if instance.tie:
            return self.worlds(*instance.tie)
        if self._alone and any(each.applies(instance) for each in self._alone):
            return self.worlds(Group.of(instance))
        return None

    def scores(self, instance: Instance) -> list[float]:
        """For each candidate, the sum of the weights that fire.

        A tied pronoun's are given the answers before it, and summed over those after it.
        """
        worlds = self._worlds_of(instance)
        return worlds.scores() if worlds else self._compiled.scores(instance)

    def probabilities(self, instance: Instance) -> list[float]:
        """For each candidate, the probability that it is the antecedent."""
        return softmax(self.scores(instance))

    def reasons(self, instance: Instance) -> list[list[Reason]]:
        """For each candidate, what its score is the sum of, the plain templates first."""
        reasons: list[list[Reason]] = [[] for _ in range(instance.size)]
        for template, index, key in _plain_firing(self.formulas, instance):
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
        if worlds := self._worlds_of(instance):
            for own, more in zip(reasons, worlds.reasons(), strict=True):
                own += more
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
                key: Weight(
                    round(value * factor, 9) + 0.0,
                    support,
                    error and float(f"{error * abs(factor):.4g}"),
                    chosen,
                )
                for key, (value, support, error, chosen) in tables[template.name].items()
            }
        return Network(self.formulas, tables)


def softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    masses = [math.exp(score - top) for score in scores]
    total = sum(masses)
    return [mass / total for mass in masses]


def inference(network: Network, engine: str) -> Inference:
    """The network itself, or for the engine "pracmln" stock pracmln's inference in it."""
    if engine != "pracmln":
        return network
    from mlncoref.mln.pracmln.stock import StockNetwork

    return StockNetwork(network)


def firing(formulas: FormulaSet, instance: Instance) -> Iterator[tuple[Template, int, Key]]:
    """Each template and candidate for which the symbolic part counts, with the slots' values."""
    yield from _plain_firing(formulas, instance)
    if formulas.general:
        from mlncoref.mln.worlds import terms

        place = len(instance.tie.given) if instance.tie else 0
        found = {
            (term.template, index, term.key): None
            for term in terms(formulas.general, Group.of(instance))
            if place in term.places
            for index in range(instance.size)
            if term.counts.take(index, place).any()
        }
        yield from found


def _plain_firing(formulas: FormulaSet, instance: Instance) -> Iterator[tuple[Template, int, Key]]:
    candidates = candidate_values(instance)
    carried = {*instance.pronoun, *instance.candidates, *instance.real}
    for template in formulas.templates:
        if template.predicates <= carried and not template.logic:
            for index, values in enumerate(candidates):
                if (key := template.key(values)) is not None:
                    yield template, index, key
