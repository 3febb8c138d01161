"""Why each decision fell as it did, as plain text or for JSON."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any, NamedTuple

from mlncoref.document import Kind
from mlncoref.render import jsonl, reasons
from mlncoref.render.view import View, counted, one_line, roles
from mlncoref.results import Candidate, Decision, Mention, Result, Speech


class Choice(NamedTuple):
    """What to explain. By default: every pronoun, turn, join and stated link, in full."""

    sentences: frozenset[int] = frozenset()
    kinds: frozenset[Kind] = frozenset()
    brief: bool = False  # only the telling formulas, and only of the likeliest candidates

    def decisions(self, view: View) -> list[Decision]:
        return [
            d
            for d in view.result.decisions
            if (d.mention.kind in self.kinds if self.kinds else d.mention.is_pronoun)
            and self._covers(d.mention, view)
        ]

    def links(self, view: View) -> list[Decision]:
        """The names and noun phrases that were joined, or linked as the user stated."""
        found = () if self.kinds else view.result.decisions
        unusual = (d for d in found if d.basis != "model" and not d.mention.is_pronoun)
        return [d for d in unusual if self._covers(d.mention, view)]

    def speech(self, view: View) -> list[Speech]:
        found = view.result.speech if "speaker" in self.kinds or not self.kinds else ()
        return [turn for turn in found if self._covers(turn, view)]

    def _covers(self, stretch: Mention | Speech, view: View) -> bool:
        first, last = view.sentence_number(stretch), view.sentence_at(stretch.end - 1)
        return not self.sentences or any(first <= number <= last for number in self.sentences)


EVERYTHING = Choice()


def blocks(result: Result, choice: Choice = EVERYTHING) -> Iterator[str]:
    """A heading, then one block per decision or turn, in text order."""
    view = View(result)
    yield ": ".join(filter(None, [one_line(result.doc_key), view.summary()])) + "\n"
    found = [
        *((turn.start, _turn(turn, view, choice)) for turn in choice.speech(view)),
        *(
            (decision.mention.start, _decision(decision, view, choice))
            for decision in (*choice.links(view), *choice.decisions(view))
        ),
    ]
    if not found and (choice.sentences or choice.kinds):
        sentences = counted(len(result.document.sentences), "sentence")
        yield f"Nothing that was asked for occurs in this text of {sentences}.\n"
    for _, lines in sorted(found, key=itemgetter(0)):
        yield "\n" + "\n".join(lines) + "\n"


def as_dict(result: Result, choice: Choice = EVERYTHING) -> dict[str, Any]:
    """The same in lists, dictionaries, strings and numbers."""
    view = View(result)

    def answer(given: Decision | Candidate) -> dict[str, Any]:
        antecedent = jsonl.place(given.antecedent, view) if given.antecedent else None
        return {"antecedent": antecedent, "probability": float(given.probability)}

    def weighed(d: Decision) -> dict[str, Any]:
        return {
            **answer(d),
            "basis": reasons.basis(d),
            "candidates": [
                {**answer(c), "score": c.score, "reasons": reasons.as_dicts(c)}
                for c in d.candidates
            ],
            "rejected": [{**jsonl.place(r.mention, view), "reason": r.reason} for r in d.rejected],
        }

    def placed(d: Decision) -> dict[str, Any]:
        where = {"kind": d.mention.kind, "sentence": view.sentence_number(d.mention)}
        return {**jsonl.place(d.mention, view), **where, **weighed(d)}

    return {
        "doc_key": result.doc_key,
        "format_version": jsonl.FORMAT_VERSION,
        "decisions": list(map(placed, choice.decisions(view))),
        "links": list(map(placed, choice.links(view))),
        "speech": [jsonl.speech(turn, weighed) for turn in choice.speech(view)],
    }


def _decision(decision: Decision, view: View, choice: Choice) -> Iterator[str]:
    mention = decision.mention
    yield f"Sentence {view.sentence_number(mention)}: {view.marked_sentence(mention)}"
    yield from _weighed(f"{view.words(mention)} ({mention.kind})", decision, view, choice)


def _turn(turn: Speech, view: View, choice: Choice) -> Iterator[str]:
    yield f"Speech in sentence {view.sentence_number(turn)}: {view.opening(turn)}"
    for role, _, decision in roles(turn):
        if decision:
            yield from _weighed(role.title(), decision, view, choice, reasons.NOBODY)
        else:
            yield f"{role.title()} → {reasons.NOBODY}"


def _weighed(
    asked: str, decision: Decision, view: View, choice: Choice, none: str = reasons.NO_ANTECEDENT
) -> Iterator[str]:
    """The answer, its candidates and the mentions that were filtered out."""

    def described(mention: Mention | None) -> str:
        if mention is None:
            return none
        words, name = view.words(mention), one_line(view.entity_name(mention) or "")
        entity = f" = {name}" if name and (mention.is_pronoun or name not in words) else ""
        return f"{words} [{view.sentence_number(mention)}]{entity}"

    basis = reasons.basis(decision)
    remark = f" ({reasons.BASES[basis]})" if basis in reasons.BASES else ""
    yield f"{asked} → {described(decision.antecedent)}, p = {decision.probability:.3f}{remark}"
    if not any(candidate.antecedent for candidate in decision.candidates):
        yield "  There was no candidate."
    elif basis == "rule":
        yield f"  The rule: {reasons.rule(decision)}"
    else:
        for rank, candidate in enumerate(decision.candidates):
            chosen = candidate.antecedent == decision.antecedent
            lines = reasons.lines(candidate)
            yield (
                f"  {'*' if chosen else ' '} p = {candidate.probability:.3f}  "
                f"score {reasons.signed(sum(line.thousandths for line in lines))}  "
                + described(candidate.antecedent)
            )
            if not choice.brief:
                yield from map(_contribution, lines)
            elif chosen or rank < reasons.LIKELIEST:
                yield from map(_contribution, reasons.folded(lines, candidate, decision))
    if decision.rejected:
        yield f"  Filtered out ({counted(len(decision.rejected), 'mention')}):"
        for rejection in decision.rejected:
            yield f"      {described(rejection.mention)}: {one_line(rejection.reason)}"


def _contribution(line: reasons.Line) -> str:
    label = f"{line.formula}({line.values})" if line.values else line.formula
    return f"{reasons.signed(line.thousandths):>27}  {label}" + f": {line.note}" * bool(line.note)
