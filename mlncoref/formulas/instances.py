"""From the engine's question to the MLN's instance."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from mlncoref.formulas import kindred
from mlncoref.formulas.registry import ALL_FAMILIES, EVIDENCE, NO_ANTECEDENT, Source, evidence_of
from mlncoref.incremental.engine import Settings
from mlncoref.incremental.question import Family, Option, Question
from mlncoref.mln.instance import Instance, Value
from mlncoref.mln.language.formula import FormulaSet, Template

Sources = Mapping[Source, Any]
"""What some predicates need beside the question: knowledge, an encoder, facts of a corpus."""


class _Plan(NamedTuple):
    pronoun: list[tuple[str, Callable[..., Any]]]
    candidates: list[tuple[str, Callable[..., Any], Value]]  # with the value for "no antecedent"
    real: list[tuple[str, Callable[..., Any]]]


def families_of(predicates: Iterable[str]) -> set[Family]:
    """The families of questions that have all of these predicates."""
    named = [EVIDENCE[name].families for name in predicates if name in EVIDENCE]
    return set(ALL_FAMILIES).intersection(*named) if named else {"pronoun"}


def sources_of(predicates: Iterable[str]) -> set[Source]:
    """What these predicates need beside the question."""
    return {EVIDENCE[name].source for name in predicates if name in EVIDENCE} - {""}


def needs(template: Template, source: Source) -> bool:
    return source in sources_of(template.predicates)


def settings_for(predicates: Iterable[str], sources: Sources, settings: Settings) -> Settings:
    """The settings, with the candidates that these predicates and sources bring."""
    knowledge, tuned = sources.get("knowledge"), sources.get("tuned")
    known = frozenset(predicates)
    offer = kindred.offers(knowledge, known)
    return replace(
        settings,
        predicates=known,
        hypernyms=knowledge.hypernyms if knowledge and not offer else None,
        offer=offer,
        propose=tuned.propose if tuned else None,
    )


class Instances:
    """Computes the evidence that some formulas name, and no more."""

    def __init__(self, formulas: FormulaSet, sources: Sources) -> None:
        self._sources, self._declared = sources, formulas.declared
        wanted: dict[Family, set[str]] = {}
        for template in formulas.templates:
            if sources_of(template.predicates) <= sources.keys():
                for family in families_of(template.predicates):
                    wanted.setdefault(family, set()).update(template.predicates)
        self._plans = {family: self._plan(names) for family, names in wanted.items()}

    def _plan(self, names: set[str]) -> _Plan:
        plan = _Plan([], [], [])
        for name in sorted(names - {NO_ANTECEDENT}):
            evidence = evidence_of(self._declared[name])
            compute = evidence.compute
            if evidence.source:
                compute = partial(compute, self._sources[evidence.source])
            if evidence.predicate.type == "real":
                plan.real.append((name, compute))
            elif evidence.predicate.about == "pronoun":
                plan.pronoun.append((name, compute))
            elif evidence.predicate.about != "pronouns":
                nothing = False if evidence.predicate.type == "flag" else None
                plan.candidates.append((name, compute, nothing))
        return plan

    def covers(self, question: Question) -> bool:
        """Whether any formula is about this family of questions."""
        return question.family in self._plans

    def build(self, question: Question) -> Instance:
        plan, options = self._plans[question.family], question.options
        repeated = [question] * len(options)
        candidates = {
            name: (*map(compute, repeated, options), nothing)
            for name, compute, nothing in plan.candidates
        }
        candidates[NO_ANTECEDENT] = (False,) * len(options) + (True,)
        real = {name: compute(question) for name, compute in plan.real}
        return Instance(
            len(options) + 1,
            {name: compute(question) for name, compute in plan.pronoun},
            candidates,
            {name: rows for name, rows in real.items() if rows is not None},
        )

    def note(self, predicates: Iterable[str], question: Question, option: Option) -> str:
        """What lies behind the evidence of one formula, such as a triplet."""
        notes = []
        for name in sorted(predicates):
            if (evidence := EVIDENCE.get(name)) and evidence.note:
                source = [self._sources[evidence.source]] if evidence.source else []
                notes.append(evidence.note(*source, question, option))
        return " ".join(filter(None, notes))
