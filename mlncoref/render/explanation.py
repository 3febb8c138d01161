"""Why each pronoun was resolved as it was, as plain text."""

from collections.abc import Iterator

from mlncoref.render import reasons
from mlncoref.render.view import View, counted, one_line
from mlncoref.results import Candidate, Decision, Mention, Result


def blocks(
    result: Result, top: int | None = None, sentences: frozenset[int] = frozenset()
) -> Iterator[str]:
    """A heading, then one block per pronoun.

    `top` limits the candidates whose formulas are shown; `sentences` picks pronouns by sentence.
    """
    view = View(result)
    yield ": ".join(filter(None, [one_line(result.doc_key), view.summary()])) + "\n"
    for decision in view.pronouns:
        if not sentences or view.sentence_number(decision.mention) in sentences:
            yield "\n" + "\n".join(_decision(decision, view, top)) + "\n"


def _decision(decision: Decision, view: View, top: int | None) -> Iterator[str]:
    pronoun = decision.mention
    yield f"Sentence {view.sentence_number(pronoun)}: {view.marked_sentence(pronoun)}"
    answer = _described(decision.antecedent, view)
    yield f"{view.words(pronoun)} ({pronoun.kind}) → {answer}, p = {decision.probability:.3f}"
    for rank, candidate in enumerate(decision.candidates):
        chosen = candidate.antecedent == decision.antecedent
        yield from _candidate(candidate, view, chosen, chosen or top is None or rank < top)
    if not decision.candidates:
        yield "  Decided by rule, without formulas."
    if decision.rejected:
        yield f"  Filtered out ({counted(len(decision.rejected), 'mention')}):"
        for rejection in decision.rejected:
            yield f"      {_described(rejection.mention, view)}: {one_line(rejection.reason)}"


def _candidate(candidate: Candidate, view: View, chosen: bool, in_full: bool) -> Iterator[str]:
    lines = reasons.lines(candidate)
    score = reasons.signed(sum(line.thousandths for line in lines))
    yield (
        f"  {'*' if chosen else ' '} p = {candidate.probability:.3f}  score {score}  "
        + _described(candidate.antecedent, view)
    )
    for line in lines if in_full else ():
        label = f"{line.formula}({line.values})" if line.values else line.formula
        note = f"  ({line.note})" if line.note else ""
        yield f"{reasons.signed(line.thousandths):>27}  {label}{note}"


def _described(mention: Mention | None, view: View) -> str:
    if mention is None:
        return reasons.NO_ANTECEDENT
    name = view.name(mention) if mention.is_pronoun else None
    entity = f" = {view.words(name)}" if name else ""
    return f"{view.words(mention)} [{view.sentence_number(mention)}]{entity}"
