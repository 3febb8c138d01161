"""Predicates from the extra columns of a corpus: column_NAME and antecedent_column_NAME."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mlncoref.errors import MlncorefWarning
from mlncoref.incremental.question import Option, Question
from mlncoref.mln.instance import Predicate
from mlncoref.mln.language.formula import FormulaSet

_NAME = re.compile(r"(antecedent_)?column_(\w+)", re.ASCII)


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "_", name.lower())


@dataclass(frozen=True)
class Column:
    """A predicate's definition."""

    name: str

    def compute(self, own: Predicate) -> Callable[..., Any]:
        wanted = _plain(self.name)

        def compute(q: Question, c: Option | None = None) -> str | None:
            known = q.discourse.columns
            if (
                name := self.name
                if self.name in known
                else next((n for n in known if _plain(n) == wanted), "")
            ):
                return q.discourse.column(name, (c or q).mention.head) or None
            message = f"A text has no column {self.name}, so {own.name} holds nowhere in it."
            others = f" It has: {', '.join(sorted(known))}." if known else ""
            warnings.warn(message + others, MlncorefWarning, stacklevel=1)
            return None

        return compute


def predicate_of(name: str) -> Predicate | None:
    if not (found := _NAME.fullmatch(name)):
        return None
    doc = f"The column {found[2]} at the head of the {'candidate' if found[1] else 'pronoun'}."
    about: Any = "candidate" if found[1] else "pronoun"
    return Predicate(name, about, "value", doc, definition=Column(found[2]))


def named(formulas: FormulaSet) -> set[str]:
    """The columns that the formulas read."""
    definitions = (predicate.definition for predicate in formulas.declared.values())
    return {each.name for each in definitions if isinstance(each, Column)}
