"""A candidate's reasons as they are shown: rounded, with context evidence in one line."""

import math
from typing import Any, NamedTuple

from mlncoref.render.view import counted, one_line
from mlncoref.results import Candidate, Reason

CONTEXT = "context"
NO_ANTECEDENT = "(no antecedent)"


class Line(NamedTuple):
    """One contribution. It counts in thousandths, so that the lines add up as they are printed."""

    thousandths: int
    formula: str
    values: str
    note: str


def summed(candidate: Candidate) -> list[Reason]:
    """The reasons, from the strongest for the candidate to the strongest against."""
    found = [reason for reason in candidate.reasons if not reason.formula.startswith(CONTEXT)]
    context = [reason.weight for reason in candidate.reasons if reason.formula.startswith(CONTEXT)]
    if context:
        note = f"sum of {counted(len(context), 'formula')}" if len(context) > 1 else ""
        found.append(Reason(CONTEXT, (), math.fsum(context), note))
    return sorted(found, key=lambda reason: -reason.weight)


def lines(candidate: Candidate) -> list[Line]:
    """The same, ready to print."""
    return [
        Line(round(r.weight * 1000), *map(one_line, (r.formula, ", ".join(r.values), r.note)))
        for r in summed(candidate)
    ]


def as_dicts(candidate: Candidate) -> list[dict[str, Any]]:
    """The same, unrounded, in values that JSON can store."""
    return [
        {"formula": r.formula, "values": list(r.values), "weight": float(r.weight), "note": r.note}
        for r in summed(candidate)
    ]


def signed(thousandths: int) -> str:
    return f"{thousandths / 1000:+.3f}"
