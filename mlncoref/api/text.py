"""The resolved text."""

from mlncoref.render.text import render
from mlncoref.results import Result


def resolved_text(result: Result, *, substitute: bool = False) -> str:
    """The text with each pronoun's antecedent in brackets, or in its place where that fits."""
    return render(result, substitute)
