"""A candidate's reasons as they are shown: rounded, with context evidence in one line."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from mlncoref.render.view import counted, one_line
from mlncoref.results import Candidate, Decision, Reason

CONTEXT = "context"
NO_ANTECEDENT = "(no antecedent)"
NOBODY = "(nobody mentioned so far)"
BASES = {
    "join": "two entities joined at the end",
    "rule": "by rule, as the model has no weights for this",
    "pin": "as a pin states",
    "cast": "as the cast states",
}
_CONTEXT_GLOSS = "how well the frozen encoder finds that the two fit in their context"
LIKELIEST = 3  # the candidates whose formulas a brief explanation shows
TELLING = 8
FEWEST_FOLDED = 8  # so that a model with the talk's formulas is always shown in full


class Line(NamedTuple):
    """One contribution. It counts in thousandths, so that the lines add up as they are printed."""

    thousandths: int
    formula: str
    values: str
    note: str
    gloss: str = ""


def summed(candidate: Candidate) -> list[Reason]:
    """The reasons, from the strongest for the candidate to the strongest against."""
    found = [reason for reason in candidate.reasons if not reason.formula.startswith(CONTEXT)]
    context = [reason.weight for reason in candidate.reasons if reason.formula.startswith(CONTEXT)]
    if context:
        note = f"sum of {counted(len(context), 'formula')}" if len(context) > 1 else ""
        found.append(Reason(CONTEXT, (), math.fsum(context), note, _CONTEXT_GLOSS))
    return sorted(found, key=lambda reason: -reason.weight)


def lines(candidate: Candidate) -> list[Line]:
    """The same, ready to print. Formulas that rest on the same evidence give its note once."""
    found, noted = [], set()
    for r in summed(candidate):
        texts = r.formula, ", ".join(r.values), "" if r.note in noted else r.note, r.gloss
        found.append(Line(round(r.weight * 1000), *map(one_line, texts)))
        noted.add(r.note)
    return found


def folded(every: Sequence[Line], candidate: Candidate, decision: Decision) -> list[Line]:
    """A candidate's lines, cut to context, knowledge, and those that set it apart from its rival.

    The others are summed in one line. The largest weights alone would say little, as they tend to
    be those that all candidates share.
    """
    rivals = (c for c in decision.candidates if c.antecedent and c is not candidate)
    shared = {r.formula: r.weight * 1000 for rival in islice(rivals, 1) for r in rival.reasons}
    ranked = sorted(every, key=lambda line: -abs(line.thousandths - shared.get(line.formula, 0)))
    telling = ranked[:TELLING]
    kept = [line for line in every if line in telling or line.note or line.formula == CONTEXT]
    if len(every) - len(kept) < FEWEST_FOLDED:
        return list(every)
    rest = sum(line.thousandths for line in every) - sum(line.thousandths for line in kept)
    return [*kept, Line(rest, f"{len(every) - len(kept)} other formulas", "", "")]


def as_dicts(candidate: Candidate) -> list[dict[str, Any]]:
    """The reasons unrounded, in values that JSON can store."""
    return [
        {
            "formula": r.formula,
            "values": list(r.values),
            "weight": float(r.weight),
            "note": r.note,
            "gloss": r.gloss,
        }
        for r in summed(candidate)
    ]


def basis(decision: Decision) -> str:
    """A key of `BASES`, or "model". A rule chooses where the model has no weights at all."""
    return "rule" if rule(decision) else decision.basis


def rule(decision: Decision) -> str:
    """The rule that chose, if one did."""
    found = (r for c in decision.candidates for r in c.reasons if r.formula == "rule")
    return next((one_line(reason.note) for reason in found if not reason.weight), "")


def signed(thousandths: int) -> str:
    return f"{thousandths / 1000:+.3f}"
