"""The MLN as the engine's scorer."""

from collections.abc import Sequence
from functools import cache, lru_cache

from mlncoref.formulas.glossary import gloss
from mlncoref.formulas.instances import Instances, Sources
from mlncoref.formulas.ties import Ties
from mlncoref.incremental.question import Explained, Option, Question, Tied
from mlncoref.incremental.rules import by_rule
from mlncoref.mln import weights
from mlncoref.mln.network import Inference, Network, softmax
from mlncoref.results import Reason

__all__ = ["Inference", "MlnScorer"]

_reason = lru_cache(1 << 16)(Reason)  # a novel has millions, most of them equal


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
        self.joint = Ties(weighted, self.instances.build)
        self.inference = inference or network
        self._explain = explain
        self._templates = by_name = {t.name: t for t in weighted.templates} if explain else {}
        self._gloss = cache(lambda name, values: gloss(by_name[name], values))

    def __call__(self, question: Question) -> Sequence[float]:
        if not self.instances.covers(question):
            return by_rule(question)
        if question.tied:
            return self._jointly(question, question.tied)
        instance = self.instances.build(question)
        probabilities = self.inference.probabilities(instance)
        if self._explain:
            return Explained(probabilities, self._reasons(question, self.network.reasons(instance)))
        return probabilities

    def _jointly(self, question: Question, tied: Tied) -> Sequence[float]:
        instance = self.joint.group(question.discourse, tied.group).member(tied.given)
        scores = self.inference.scores(instance)
        probabilities = softmax([scores[row] for row in tied.rows])
        if not self._explain:
            return probabilities
        reasons = self.network.reasons(instance)
        return Explained(
            probabilities, self._reasons(question, [reasons[row] for row in tied.rows])
        )

    def _note(self, name: str, question: Question, option: Option | None) -> str:
        template = self._templates[name]
        if template.joint and question.tied:
            heads = [each.mention.head for each in question.tied.group]
            words = [question.discourse.tokens[i].text for i in heads if i != question.mention.head]
            return f"jointly with {', '.join(words)}"
        return self.instances.note(template.predicates, question, option) if option else ""

    def _reasons(
        self, question: Question, reasons: Sequence[Sequence[weights.Reason]]
    ) -> list[list[Reason]]:
        return [
            [
                _reason(
                    name,
                    values,
                    weight,
                    self._note(name, question, option),
                    self._gloss(name, values),
                )
                for name, values, weight in fired
            ]
            for option, fired in zip([*question.options, None], reasons, strict=True)
        ]
