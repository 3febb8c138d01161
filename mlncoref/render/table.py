"""One row per pronoun, written the way a German Excel reads it."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence

from mlncoref.render.view import View, one_line
from mlncoref.results import Decision, Mention, Result

COLUMNS = (
    "doc_key",
    "sentence",
    "char_start",
    "char_end",
    "pronoun",
    "kind",
    "antecedent",
    "antecedent_start",
    "antecedent_end",
    "probability",
    "chain",
    "chain_name",
    "runner_up",
    "runner_up_probability",
    "context",
)
NO_ANTECEDENT = "(none)"

Cell = str | int | float | None


def header(delimiter: str) -> str:
    """The column names, after the byte-order mark without which Excel misreads umlauts."""
    return "\ufeff" + _lines([COLUMNS], delimiter)


def render(result: Result, delimiter: str) -> str:
    """The rows of one document."""
    view = View(result)
    return _lines((_row(decision, view) for decision in view.pronouns), delimiter)


def _row(decision: Decision, view: View) -> Sequence[Cell]:
    def words(mention: Mention | None) -> str:
        return view.words(mention) if mention else ""

    pronoun, antecedent = decision.mention, decision.antecedent
    second = next((c for c in decision.candidates if c.antecedent != antecedent), None)
    return (
        view.result.doc_key,
        view.sentence_number(pronoun),
        pronoun.char_start,
        pronoun.char_end,
        words(pronoun),
        pronoun.kind,
        words(antecedent),
        antecedent.char_start if antecedent else None,
        antecedent.char_end if antecedent else None,
        float(decision.probability),
        view.chain_number(pronoun),
        words(view.name(pronoun)),
        (words(second.antecedent) or NO_ANTECEDENT) if second else None,
        float(second.probability) if second else None,
        view.marked_sentence(pronoun),
    )


def _lines(rows: Iterable[Sequence[Cell]], delimiter: str) -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([_cell(c) for c in row] for row in rows)
    return out.getvalue()


def _cell(value: Cell) -> str:
    if isinstance(value, float):
        return f"{value:.4f}".replace(".", ",")
    text = one_line("" if value is None else str(value))
    starts_formula = unicodedata.normalize("NFKC", text[:1]).startswith(("=", "+", "-", "@"))
    return "'" + text if starts_formula else text
