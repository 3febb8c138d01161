"""Why each pronoun was resolved as it was, as plain text or for JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from mlncoref.document import Kind
from mlncoref.render import jsonl, reasons
from mlncoref.render.view import View, counted, one_line
from mlncoref.results import Candidate, Decision, Mention, Result


class Choice(NamedTuple):
    """What to explain. By default, every pronoun in full."""

    sentences: frozenset[int] = frozenset()
    kinds: frozenset[Kind] = frozenset()
    brief: bool = False  # only the telling formulas, and only of the likeliest candidates

    def decisions(self, view: View) -> list[Decision]:
        return [
            d
            for d in view.result.decisions
            if (d.mention.kind in self.kinds if self.kinds else d.mention.is_pronoun)
            and (not self.sentences or view.sentence_number(d.mention) in self.sentences)
        ]


EVERYTHING = Choice()


def blocks(result: Result, choice: Choice = EVERYTHING) -> Iterator[str]:
    """A heading, then one block per decision."""
    view = View(result)
    yield ": ".join(filter(None, [one_line(result.doc_key), view.summary()])) + "\n"
    decisions = choice.decisions(view)
    if not decisions and (choice.sentences or choice.kinds):
        sentences = counted(len(result.document.sentences), "sentence")
        yield f"Nothing that was asked for occurs in this text of {sentences}.\n"
    for decision in decisions:
        yield "\n" + "\n".join(_decision(decision, view, choice)) + "\n"


def as_dict(result: Result, choice: Choice = EVERYTHING) -> dict[str, Any]:
    """The same in lists, dictionaries, strings and numbers."""
    view = View(result)

    def answer(given: Decision | Candidate) -> dict[str, Any]:
        antecedent = jsonl.place(given.antecedent, view) if given.antecedent else None
        return {"antecedent": antecedent, "probability": float(given.probability)}

    decisions = [
        {
            **jsonl.place(d.mention, view),
            "kind": d.mention.kind,
            "sentence": view.sentence_number(d.mention),
            **answer(d),
            "candidates": [
                {**answer(c), "score": c.score, "reasons": reasons.as_dicts(c)}
                for c in d.candidates
            ],
            "rejected": [{**jsonl.place(r.mention, view), "reason": r.reason} for r in d.rejected],
        }
        for d in choice.decisions(view)
    ]
    return {
        "doc_key": result.doc_key,
        "format_version": jsonl.FORMAT_VERSION,
        "decisions": decisions,
    }


def _decision(decision: Decision, view: View, choice: Choice) -> Iterator[str]:
    pronoun = decision.mention
    yield f"Sentence {view.sentence_number(pronoun)}: {view.marked_sentence(pronoun)}"
    answer = _described(decision.antecedent, view)
    yield f"{view.words(pronoun)} ({pronoun.kind}) → {answer}, p = {decision.probability:.3f}"
    if any(candidate.antecedent for candidate in decision.candidates):
        for rank, candidate in enumerate(decision.candidates):
            chosen = candidate.antecedent == decision.antecedent
            lines = reasons.lines(candidate)
            yield (
                f"  {'*' if chosen else ' '} p = {candidate.probability:.3f}  "
                f"score {reasons.signed(sum(line.thousandths for line in lines))}  "
                + _described(candidate.antecedent, view)
            )
            if not choice.brief:
                yield from map(_contribution, lines)
            elif chosen or rank < reasons.LIKELIEST:
                yield from map(_contribution, reasons.folded(lines, candidate, decision))
    else:
        yield "  There was no candidate."
    if decision.rejected:
        yield f"  Filtered out ({counted(len(decision.rejected), 'mention')}):"
        for rejection in decision.rejected:
            yield f"      {_described(rejection.mention, view)}: {one_line(rejection.reason)}"


def _contribution(line: reasons.Line) -> str:
    label = f"{line.formula}({line.values})" if line.values else line.formula
    return f"{reasons.signed(line.thousandths):>27}  {label}" + f": {line.note}" * bool(line.note)


def _described(mention: Mention | None, view: View) -> str:
    if mention is None:
        return reasons.NO_ANTECEDENT
    name = view.name(mention) if mention.is_pronoun else None
    entity = f" = {view.words(name)}" if name else ""
    return f"{view.words(mention)} [{view.sentence_number(mention)}]{entity}"
