"""What became of each gold pronoun: its candidates and, if it went wrong, why."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from mlncoref.document import Document, Span
from mlncoref.eval.matching.alignment import Aligned, Markable
from mlncoref.eval.matching.markables import markables
from mlncoref.eval.metrics import arcs
from mlncoref.eval.metrics.decisions import Gold
from mlncoref.results import Decision, Mention, Result

Cause = Literal["missed", "filtered", "ranked", "inherited", "spurious"]
CAUSES: tuple[Cause, ...] = get_args(Cause)
LABELS: dict[Cause, str] = {
    "missed": "Mention missed",
    "filtered": "Right candidate filtered",
    "ranked": "Ranked wrong",
    "inherited": "Earlier error inherited",
    "spurious": "Linked, but no anaphor",
}
_BEFORE, _AFTER, _AROUND = 45, 8, 5  # tokens of context


@dataclass(frozen=True, slots=True)
class Case:
    """A pronoun that is an anaphor in the key, or that was wrongly taken for one."""

    document: Document
    pronoun: Markable
    wanted: Markable | None  # its predecessor in the key
    decision: Decision | None
    resolvable: bool  # a candidate belongs to its gold chain
    cause: Cause | None = None  # None: it is right by both success and ARCS
    detail: str = ""

    @property
    def candidates(self) -> int:
        given = self.decision.candidates if self.decision else ()
        return sum(candidate.antecedent is not None for candidate in given)


def cases(document: Document, result: Result, aligned: Aligned) -> list[Case]:
    """The cases in text order. The result must hold all candidates, as with `explain`."""
    return sorted(_Diagnosis(document, result, aligned).cases(), key=lambda c: c.pronoun.head)


class _Diagnosis:
    def __init__(self, document: Document, result: Result, aligned: Aligned) -> None:
        self.document, self.gold = document, Gold(document)
        self.key, self.response = arcs.places(aligned.key), arcs.places(aligned.response)
        self.decisions = {d.mention.head: d for d in result.decisions if d.mention.is_pronoun}
        self.found = {self.gold.head(Span(m.start, m.end)) for m in markables(document)}
        self.chain_at = {self.gold.head(m): c for c in result.chains for m in c.mentions}

    def cases(self) -> Iterator[Case]:
        inferred = dict(arcs.inferred(self.key, self.response))
        success = dict(arcs.success(self.key, self.response))
        for pronoun in (m for m in success | inferred if m.lemma):
            decision = self.decisions.get(pronoun.head)
            wanted = self.key[pronoun].previous if pronoun in self.key else None
            offered = decision.candidates if decision else ()
            resolvable = any(self._is_right(decision, each.antecedent) for each in offered)
            cause: tuple[Cause | None, str] = None, ""
            if wanted is None:
                cause = "spurious", ""
            elif success[pronoun] != "tp":
                cause = self._cause(pronoun, wanted, decision, resolvable)
            elif inferred.get(pronoun, "tp") != "tp":
                cause = "inherited", self._noun_of(pronoun)
            yield Case(self.document, pronoun, wanted, decision, resolvable, *cause)

    def _is_right(self, decision: Decision | None, antecedent: Mention | None) -> bool:
        chain = self.gold.chain(decision.mention) if decision else None
        return chain is not None and self.gold.chain(antecedent) == chain

    def _cause(
        self, pronoun: Markable, wanted: Markable, decision: Decision | None, resolvable: bool
    ) -> tuple[Cause, str]:
        if decision is None:
            return "missed", "the pronoun was not found"
        if self._is_right(decision, decision.antecedent):
            return "inherited", "the link is right, but the chain around it is not"
        if resolvable:
            best = max(
                each.probability
                for each in decision.candidates
                if self._is_right(decision, each.antecedent)
            )
            return "ranked", f"the right candidate had {best:.2f}"
        if wanted.head not in self.found:
            return "missed", "the antecedent was not found"
        chain = self.chain_at.get(wanted.head)
        for other in reversed(chain.mentions if chain else ()):
            is_foreign = other.head < pronoun.head and not self._is_right(decision, other)
            if is_foreign and self.gold.is_judged(other):
                return "inherited", f"the antecedent was in one chain with {other.text!r}"
        for rejection in decision.rejected:
            if self._is_right(decision, rejection.mention):
                return "filtered", f"it {rejection.reason}"
        return "filtered", f"it was not offered, {pronoun.head - wanted.head} tokens back"

    def _noun_of(self, pronoun: Markable) -> str:
        noun = self.response[pronoun].nominal
        if noun is None:
            return "the link is right, but leads to no noun"
        return f"the link is right, but leads to {text(self.document, noun)!r}"


def text(document: Document, markable: Markable) -> str:
    return " ".join(document.tokens[i].text for i in markable.words)


def context(case: Case) -> str:
    """The words around the [[pronoun]], with its {right} and its <chosen> antecedent marked."""
    at, tokens = case.pronoun.head, case.document.tokens
    marks = [(at, at, "[[", "]]")]
    if case.wanted:
        marks.append((case.wanted.words[0], case.wanted.words[-1], "{", "}"))
    if case.decision and (chosen := case.decision.antecedent):
        marks.append((chosen.start, chosen.end - 1, "<", ">"))
    start = max(min(first for first, *_ in marks) - _AROUND, at - _BEFORE)
    shown = set(range(start, at + _AFTER + 1))
    for first, last, *_ in marks:
        shown.update(range(first - _AROUND, last + _AROUND + 1))
    words = {i: tokens[i].text for i in sorted(shown) if 0 <= i < len(tokens)}
    for first, last, opening, closing in sorted(marks, key=lambda mark: mark[1] - mark[0]):
        words[first] = opening + words[first]
        words[last] += closing
    return " ".join(word if i - 1 in words or not i else f"… {word}" for i, word in words.items())
