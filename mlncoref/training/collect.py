"""Training instances: the engine's questions on a corpus document, with their right answers."""

from collections.abc import Callable, Sequence
from typing import cast

from mlncoref.document import Document
from mlncoref.formulas.instances import Instances, Sources, settings_for
from mlncoref.formulas.scorer import MlnScorer
from mlncoref.formulas.ties import Ties
from mlncoref.incremental.engine import Engine, Settings
from mlncoref.incremental.joining import join
from mlncoref.incremental.question import Question, Scorer, Tied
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
    foreseen: dict[int, Question] = {}
    taken: set[int] = set()  # the tied pronouns whose group has been entered

    def labelled(instance: Instance, question: Question, right: list[int] | None) -> Instance:
        halved = {name: rows.astype("float16") for name, rows in instance.real.items()}
        nearest = None if right is None else right[0] if right else len(question.options)
        return Instance(
            instance.size, instance.pronoun, instance.candidates, halved, nearest, weight
        )

    def enter(instance: Instance, question: Question) -> None:
        instances.append(instance)
        if note:
            note(question, instance)

    def foresee(question: Question) -> Instance:
        foreseen[question.mention.number] = question
        return labelled(builder.build(question), question, labels.right(question))

    def enter_group(question: Question, tied: Tied) -> None:
        """Of the members, those that have a label."""
        taken.update(each.mention.number for each in tied.group)
        members = [each for each in tied.group if each.evidence.answer is not None]
        group, answers = (
            ties.group(question.discourse, members),
            [m.evidence.answer for m in members],
        )
        for at, each in enumerate(members):
            instance = group.member(answers[:at]) if len(members) > 1 else each.evidence
            enter(instance, foreseen[each.mention.number])

    def answer(question: Question) -> Sequence[float]:
        if question.tied and question.mention.number not in taken:
            enter_group(question, question.tied)
        right = labels.right(question)
        if right is None:
            return (guide or by_rule)(question)
        is_taken = question.family == "pronoun" and question.mention.number in taken
        if not (is_taken or question.rehearsal) and builder.covers(question):
            instance = builder.build(question)
            enter(labelled(instance, question, right), question)
            if sharing and sharing.instances.covers(question):
                return sharing.inference.probabilities(instance)
        if guide:
            return guide(question)
        nearest = right[0] if right else len(question.options)
        return [float(index == nearest) for index in range(len(question.options) + 1)]

    ties = Ties(formulas, foresee)
    settings = settings_for(formulas.predicates, sources, Settings(pairwise=pairwise, joint=ties))
    engine = Engine(answer, settings)
    engine.feed(document)
    join(engine)
    return instances
