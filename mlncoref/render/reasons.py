"""A candidate's reasons as they are shown: rounded, with context evidence in one line."""

import math
from typing import NamedTuple

from mlncoref.render.view import counted, one_line
from mlncoref.results import Candidate

CONTEXT = "context"
NO_ANTECEDENT = "(no antecedent)"


class Line(NamedTuple):
    """One contribution. It counts in thousandths, so that the lines add up as they are printed."""

    thousandths: int
    formula: str
    values: str
    note: str


def lines(candidate: Candidate) -> list[Line]:
    """The contributions, from the strongest for the candidate to the strongest against."""
    found = []
    context = []
    for reason in candidate.reasons:
        if reason.formula.startswith(CONTEXT):
            context.append(reason.weight)
        else:
            values, note = one_line(", ".join(reason.values)), one_line(reason.note)
            found.append(Line(round(reason.weight * 1000), one_line(reason.formula), values, note))
    if context:
        note = f"sum of {counted(len(context), 'formula')}" if len(context) > 1 else ""
        found.append(Line(round(math.fsum(context) * 1000), CONTEXT, "", note))
    return sorted(found, key=lambda line: -line.thousandths)


def signed(thousandths: int) -> str:
    return f"{thousandths / 1000:+.3f}"
