"""The `pracmln` engine: stock `EnumerationAsk` for inference and stock `DCLL` for learning.

Each database is grounded with only the formulas that can count in it. The others are the same in
all its worlds and change nothing, but pracmln would spend most of its time and memory on them.
"""

import math
import random
import threading
from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlncoref import progress
from mlncoref.mln.instance import HIDDEN, Group, Instance
from mlncoref.mln.language.formula import NO, YES, FormulaSet, Key, Template
from mlncoref.mln.network import Network, firing
from mlncoref.mln.pracmln.atoms import candidate_names, pronoun_names
from mlncoref.mln.pracmln.bridge import Templates
from mlncoref.mln.pracmln.library import DCLL, EnumerationAsk, Unsatisfiable
from mlncoref.mln.weights import BROKEN

if TYPE_CHECKING:
    from mlncoref.mln.learning.evidence import Formula

SLOW = 20_000  # candidates times templates, from which on the user is told
_LOCK = threading.Lock()  # EnumerationAsk keeps its state in globals


def _relevant(formulas: FormulaSet, instance: Instance) -> Iterator[tuple[Template, Key]]:
    """The plain formulas that fire, and all others whose values occur."""
    members, plain = Group.of(instance).members, formulas.select(lambda t: not t.logic)
    symbolic = {(t.name, key): (t, key) for each in members for t, _, key in firing(plain, each)}
    for template, key in symbolic.values():
        yield from ((template, key + last) for _, last in template.dimensions or [(0, ())])

    def values(template: Template, variable: str | None) -> list[str]:
        names = [each.predicate.name for each in template.literals if each.variable == variable]
        columns = (m.candidates.get(n) or [m.pronoun.get(n)] for m in members for n in names)
        return sorted({value for each in columns for value in each if isinstance(value, str)})

    for template in formulas.general:
        if template.applies(instance):
            ranges = [
                values(template, s.variable) if s.variable else [YES, NO] for s in template.slots
            ]
            yield from ((template, key) for key in product(*ranges))


class StockNetwork:
    """A network whose probabilities come from pracmln's exact inference."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._templates = Templates(network.formulas)

    def __reduce__(self) -> tuple[Any, ...]:
        return StockNetwork, (self.network,)

    def probabilities(self, instance: Instance) -> list[float]:
        tables = self.network.tables
        formulas = [
            (template, key, tables[template.name][key].value)
            for template, key in _relevant(self.network.formulas, instance)
            if key in tables[template.name]
        ]
        try:
            return self._ask(formulas, instance)
        except Unsatisfiable:
            return self._ask([each for each in formulas if not each[0].hard], instance)

    def scores(self, instance: Instance) -> list[float]:
        return [math.log(each) if each else BROKEN for each in self.probabilities(instance)]

    def _ask(self, formulas: list[tuple[Template, Key, float]], instance: Instance) -> list[float]:
        group, given = Group.of(instance), instance.tie.given if instance.tie else ()
        mrf = self._templates.ground(formulas, group, given)
        with _LOCK:
            state = random.getstate()
            random.seed(0)  # it shuffles the formulas, which would change the last digits
            try:
                results = EnumerationAsk(mrf, [HIDDEN]).run().results
            finally:
                random.setstate(state)
        pronoun, names = pronoun_names(group)[len(given)], candidate_names(group, len(given))
        return [float(results[f"{HIDDEN}({pronoun},{name})"]) for name in names]


class _Enumerated:
    """In place of `DCLL` where that miscounts: pracmln's true groundings in each of its worlds."""

    def __init__(self, mrf: Any, group: Group) -> None:
        grounded = [list(formula.itergroundings(mrf)) for formula in mrf.formulas]
        hard = [g for f, own in zip(mrf.formulas, grounded, strict=True) if f.ishard for g in own]
        worlds = [world for world in mrf.worlds() if all(each(world) for each in hard)]
        self._counts = np.array(
            [[sum(g(w) for g in own) for own in grounded] for w in worlds], float
        )
        right = [
            mrf.gndatom(f"{HIDDEN}({name},{candidate_names(group, at)[member.answer or 0]})").idx
            for at, (name, member) in enumerate(
                zip(pronoun_names(group), group.members, strict=True)
            )
        ]
        self._counts -= self._counts[[all(world[at] for at in right) for world in worlds]]

    def _f(self, weights: list[float]) -> float:
        return -float(np.logaddexp.reduce(self._counts @ weights))

    def _grad(self, weights: list[float]) -> NDArray[np.float64]:
        return np.asarray(-np.exp(self._counts @ weights + self._f(weights)) @ self._counts)


def _suits_dcll(template: Template) -> bool:
    return not (template.logic or template.real) and len(template.predicates) == len(
        template.literals
    )


class StockLikelihood:
    """The sum of one learner for each instance or group, times its weight.

    It is called with the differences of `columns` from the weights in `base`.
    """

    def __init__(
        self, base: Network, columns: Sequence["Formula"], units: Sequence[Instance]
    ) -> None:
        places = {(each.template.name, each.key): at for at, each in enumerate(columns)}
        if sum(unit.size for unit in units) * len(base.formulas.templates) > SLOW:
            progress.say(
                f"Stock pracmln grounds each of the {len(units):,} instances in Python, which "
                "is slow. The compiled engine learns the same weights in a fraction of the time."
            )
        templates = Templates(base.formulas)
        self._parts = []
        for unit in progress.track(units, "Grounding", len(units), "instance"):
            fired = [
                (template, key, weight.value if weight else 0.0)
                for template, key in _relevant(base.formulas, unit)
                if (weight := base.tables[template.name].get(key)) or (template.name, key) in places
            ]
            if not fired or (unit.size == 1 and not unit.tie):
                continue
            group = Group.of(unit)
            if unit.tie is None and all(_suits_dcll(template) for template, _, _ in fired):
                learner = DCLL(templates.ground(fired, group, [unit.answer or 0]), qpreds=[HIDDEN])
                learner._prepare()
            else:
                learner = _Enumerated(templates.ground(fired, group, ()), group)
            own = np.array([places.get((template.name, key), -1) for template, key, _ in fired])
            start = np.array([weight for _, _, weight in fired])
            self._parts.append((learner, unit.weight, own, start))

    def __call__(self, weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        padded = np.append(weights, 0.0)  # the last place serves all formulas that stay fixed
        value, gradient = 0.0, np.zeros(len(padded))
        for learner, count, own, start in self._parts:
            local = (start + padded[own]).tolist()
            value += count * float(learner._f(local))
            gradient[own] += count * learner._grad(local)
        return value, gradient[:-1]
