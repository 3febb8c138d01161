"""What `mlncoref weights` shows, whatever the format: which models, and which sheets."""

from dataclasses import dataclass
from typing import NamedTuple

from mlncoref.models.store import Model
from mlncoref.render.view import counted, one_line
from mlncoref.weights.sheets import Sheet

LETTERS = "AB"
MOST_ROWS, MOST_IN_BLOCK = 60, 8


class Source(NamedTuple):
    """A model, and the shipped name or the folder by which the user asked for it."""

    model: Model
    place: str

    @property
    def corpora(self) -> list[str]:
        return [str(corpus.get("name", "?")) for corpus in self.model.corpora]

    def described(self) -> str:
        model = self.model
        facts = [
            f"{counted(model.network.size, 'weight')} in "
            f"{counted(len(model.network.tables), 'template')}",
            f"trained on {', '.join(self.corpora)}" if self.corpora else "",
            "gold annotation" if model.annotation == "gold" else model.parser,
            f"digest {model.digest}",
        ]
        return one_line(f"{self.place} ({'; '.join(filter(None, facts))})")


@dataclass(frozen=True, slots=True)
class Report:
    """The sheets of one model or two."""

    sources: tuple[Source, ...]
    sheets: tuple[Sheet, ...]
    whole: bool = False  # nothing is cut short
    named: bool = False  # the user chose the sheets, so only blocks are cut short

    @property
    def compares(self) -> bool:
        return len(self.sources) > 1

    @property
    def title(self) -> str:
        return one_line(" against ".join(source.place for source in self.sources))

    def heading(self) -> list[str]:
        """A line for each model."""
        labels = [f"Model {letter}" for letter in LETTERS] if self.compares else ["Model"]
        return [
            f"{label}: {each.described()}" for label, each in zip(labels, self.sources, strict=True)
        ]

    def legend(self) -> str:
        return (
            "A positive weight speaks for a candidate. The error is one standard error, and the "
            "support counts the training instances in which the formula fired."
            + " The error of a difference holds for models trained on different texts."
            * self.compares
        )

    def limit(self, sheet: Sheet) -> int:
        """How many of the sheet's rows are listed."""
        if sheet.is_block and not self.whole:
            return MOST_IN_BLOCK
        return len(sheet.rows) if self.whole or self.named else MOST_ROWS
