"""The MLN as the engine's scorer."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

from mlncoref.formulas.instances import Instances, Sources
from mlncoref.incremental.question import Explained, Question
from mlncoref.incremental.rules import by_rule
from mlncoref.mln.instance import Instance
from mlncoref.mln.network import Network
from mlncoref.results import Reason

_reason = lru_cache(1 << 16)(Reason)  # a novel has millions, most of them equal


class Inference(Protocol):
    def probabilities(self, instance: Instance) -> Sequence[float]: ...


class MlnScorer:
    """Answers by the network, and by rule for a family of questions that it has no weights for."""

    def __init__(
        self,
        network: Network,
        sources: Sources | None = None,
        *,
        inference: Inference | None = None,
        explain: bool = False,
    ) -> None:
        self.network = network
        weighted = network.formulas.select(lambda template: bool(network.tables[template.name]))
        self.predicates = frozenset(weighted.predicates)
        self.instances = Instances(weighted, sources or {})
        self._inference = inference or network
        self._explain = explain
        self._predicates = {t.name: t.predicates for t in weighted.templates} if explain else {}

    def __call__(self, question: Question) -> Sequence[float]:
        if not self.instances.covers(question):
            return by_rule(question)
        instance = self.instances.build(question)
        probabilities = self._inference.probabilities(instance)
        if self._explain:
            return Explained(probabilities, self._reasons(question, instance))
        return probabilities

    def _reasons(self, question: Question, instance: Instance) -> list[list[Reason]]:
        note = self.instances.note
        return [
            [
                _reason(
                    name,
                    values,
                    weight,
                    note(self._predicates[name], question, option) if option else "",
                )
                for name, values, weight in fired
            ]
            for option, fired in zip(
                [*question.options, None], self.network.reasons(instance), strict=True
            )
        ]
