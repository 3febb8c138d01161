"""The `pracmln` engine: stock `EnumerationAsk` for inference and stock `DCLL` for learning.

Each database is grounded with only the formulas that can fire in it. The others are false in all
its worlds and change nothing, but pracmln would spend most of its time and memory on them.
"""

import random
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlncoref import progress
from mlncoref.mln.instance import HIDDEN, Instance
from mlncoref.mln.language.formula import FormulaSet, Key, Template
from mlncoref.mln.network import Network, Reason, firing
from mlncoref.mln.pracmln.atoms import THE_PRONOUN, candidate_names, evidence_atoms
from mlncoref.mln.pracmln.bridge import Templates, database, field
from mlncoref.mln.pracmln.library import DCLL, EnumerationAsk

if TYPE_CHECKING:
    from mlncoref.mln.learning.grounding import Formula

SLOW = 20_000  # candidates times templates, from which on the user is told
_LOCK = threading.Lock()  # EnumerationAsk keeps its state in globals


def _fired(formulas: FormulaSet, instance: Instance) -> list[tuple[Template, Key]]:
    symbolic = {(t.name, key): (t, key) for t, _, key in firing(formulas, instance)}
    return [
        (template, key + last)
        for template, key in symbolic.values()
        for _, last in template.dimensions or [(0, ())]
    ]


def _database(mln: Any, formulas: FormulaSet, instance: Instance, answered: bool) -> Any:
    named = [each for name, each in formulas.declared.items() if mln.predicate(name)]
    atoms = list(evidence_atoms(instance, named))
    if answered:
        atoms.append((HIDDEN, (THE_PRONOUN, candidate_names(instance)[instance.answer or 0]), 1))
    return database(mln, instance, atoms)


class StockNetwork:
    """A network whose probabilities come from pracmln's exact inference."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.formulas = network.formulas
        self._templates = Templates(network.formulas)

    def __reduce__(self) -> tuple[Any, ...]:
        return StockNetwork, (self.network,)

    def probabilities(self, instance: Instance) -> list[float]:
        tables = self.network.tables
        mln = self._templates.expand(
            (template, key, tables[template.name][key].value)
            for template, key in _fired(self.formulas, instance)
            if key in tables[template.name]
        )
        mrf = field(mln, _database(mln, self.formulas, instance, answered=False))
        with _LOCK:
            state = random.getstate()
            random.seed(0)  # it shuffles the formulas, which would change the last digits
            try:
                results = EnumerationAsk(mrf, [HIDDEN], cw=True).run().results
            finally:
                random.setstate(state)
        names = candidate_names(instance)
        return [float(results[f"{HIDDEN}({THE_PRONOUN},{name})"]) for name in names]

    def reasons(self, instance: Instance) -> list[list[Reason]]:
        return self.network.reasons(instance)


class StockLikelihood:
    """The sum of one `DCLL` learner for each instance, times the instance's weight.

    It is called with the differences of `columns` from the weights in `base`.
    """

    def __init__(
        self, base: Network, columns: Sequence["Formula"], instances: Sequence[Instance]
    ) -> None:
        places = {(template.name, key): at for at, (template, key, _) in enumerate(columns)}
        work = sum(instance.size for instance in instances) * len(base.formulas.templates)
        if work > SLOW:
            progress.say(
                f"Stock pracmln grounds each of the {len(instances):,} instances in Python, which "
                "is slow. The compiled engine learns the same weights in a fraction of the time."
            )
        templates = Templates(base.formulas)
        self._parts = []
        for instance in progress.track(instances, "Grounding", len(instances), "instance"):
            fired = [
                (template, key, weight.value if weight else 0.0)
                for template, key in _fired(base.formulas, instance)
                if (weight := base.tables[template.name].get(key)) or (template.name, key) in places
            ]
            if not fired:
                continue
            mln = templates.expand(fired)
            mrf = mln.ground(_database(mln, base.formulas, instance, answered=True))
            learner = DCLL(mrf, qpreds=[HIDDEN])
            learner._prepare()
            own = np.array([places.get((template.name, key), -1) for template, key, _ in fired])
            start = np.array([weight for _, _, weight in fired])
            self._parts.append((learner, instance.weight, own, start))

    def __call__(self, weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        padded = np.append(weights, 0.0)  # the last place serves all formulas that stay fixed
        value, gradient = 0.0, np.zeros(len(padded))
        for learner, count, own, start in self._parts:
            local = (start + padded[own]).tolist()
            value += count * float(learner._f(local))
            gradient[own] += count * learner._grad(local)
        return value, gradient[:-1]
