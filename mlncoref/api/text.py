"""The resolved text."""

from typing import Literal

from mlncoref.render.text import render
from mlncoref.results import Result


def resolved_text(
    result: Result, *, substitute: bool | Literal["safe"] = False, threshold: float | None = None
) -> str:
    """The text with each pronoun's antecedent in brackets, or in its place where that fits.

    substitute: "safe" is for search chunks. It adds no brackets, leaves quotations alone, expands
        descriptions, and follows only links that are very likely.
    threshold: how likely they must be. By default, what was measured for the model.
    """
    return render(result, substitute, threshold)
