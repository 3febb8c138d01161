"""Training instances: the engine's questions on a corpus document, with their right answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast

from mlncoref.document import Document
from mlncoref.formulas.instances import Instances, Sources, settings_for
from mlncoref.formulas.scorer import MlnScorer
from mlncoref.incremental.engine import Engine, Settings
from mlncoref.incremental.joining import join
from mlncoref.incremental.question import Question, Scorer
from mlncoref.incremental.rules import by_rule
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet
from mlncoref.training.labels import Labels


def collect(
    document: Document,
    formulas: FormulaSet,
    sources: Sources | None = None,
    *,
    guide: Scorer | None = None,
    weight: float = 1.0,
    pairwise: bool = False,
    note: Callable[[Question, Instance], None] | None = None,
) -> list[Instance]:
    """One instance for each labelled question that the formulas are about.

    Without a `guide`, the engine goes on from each right answer. With one, it goes on from the
    guide's answers, so that the instances show the half-wrong entities that resolving meets.
    `note` is shown each instance with its question.
    """
    sources = {**(sources or {}), "corpus": document.coverage.people_only}
    builder, labels = Instances(formulas, sources), Labels(document)
    instances: list[Instance] = []
    shares = isinstance(guide, MlnScorer) and guide.predicates <= formulas.predicates
    sharing = cast(MlnScorer, guide) if shares else None  # it can score the instances built here

    def answer(question: Question) -> Sequence[float]:
        right = labels.right(question)
        if right is None:
            return (guide or by_rule)(question)
        nearest = right[0] if right else len(question.options)
        if builder.covers(question):
            instance = builder.build(question)
            halved = {name: rows.astype("float16") for name, rows in instance.real.items()}
            instances.append(replace(instance, real=halved, answer=nearest, weight=weight))
            if note:
                note(question, instances[-1])
            if sharing and sharing.instances.covers(question):
                return sharing.network.probabilities(instance)
        if guide:
            return guide(question)
        return [float(index == nearest) for index in range(len(question.options) + 1)]

    settings = settings_for(formulas.predicates, sources, Settings(pairwise=pairwise))
    engine = Engine(answer, settings)
    engine.feed(document)
    join(engine)
    return instances
