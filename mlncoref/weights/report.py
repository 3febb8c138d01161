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
        """Each with its split and size, where they are recorded."""
        return list(
            dict.fromkeys(
                f"{each.get('name', '?')}"
                + f" {each.get('split')} ({each.get('documents')} documents)"
                * ("documents" in each)
                for each in self.model.corpora
            )
        )

    @property
    def settings(self) -> str:
        """All that the size of a weight depends on, beside the data."""
        model, known = self.model, self.model.settings
        factors = known.get("calibration")
        listed = (f"{x} ×{y}" for x, y in factors.items()) if isinstance(factors, dict) else ()
        facts = [
            "study" * bool(known.get("study")),
            f"adapted from {known['from']}" if "from" in known else "",
            "gold annotation" if model.annotation == "gold" else model.parser,
            f"prior s.d. {known['prior_stdev']}" if "prior_stdev" in known else "",
            f"passes {known['passes']}" if "passes" in known else "",
            "" if factors is None else f"calibration {', '.join(listed) or 'none'}",
            f"temperature {known['temperature']}" if known.get("temperature", 1) != 1 else "",
            f"digest {model.digest}",
        ]
        return one_line("; ".join(filter(None, facts)))

    def described(self) -> str:
        network = self.model.network
        size = f"{counted(network.size, 'weight')} in {counted(len(network.tables), 'template')}"
        data = f"trained on {', '.join(self.corpora)}; " * bool(self.corpora)
        return one_line(f"{self.place} ({size}; {data}{self.settings})")


@dataclass(frozen=True, slots=True)
class Report:
    """The sheets of one model or two."""

    sources: tuple[Source, ...]
    sheets: tuple[Sheet, ...]
    whole: bool = False  # nothing is cut short
    named: bool = False  # the user chose the sheets, so only blocks are cut short
    crossed: bool = False

    @property
    def is_study(self) -> bool:
        return any(sheet.is_study for sheet in self.sheets)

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
        meaning = (
            "A positive weight speaks for a candidate. The error is one standard error, and the "
            "support counts the training instances in which the formula fired"
        )
        caution = (
            "The prior has shrunk weights and errors, most where support is low: to test a "
            "hypothesis, train with --study."
        )
        if self.is_study:
            meaning = (
                "An effect is in log odds, with the other templates held fixed, and a positive "
                "one speaks for a candidate. The support counts the instances in which the "
                "formula fired"
            )
            caution = "The 95% intervals are clustered by document."
        return (
            f"{meaning}; under antecedent stand those in which it fired for the right answer. "
            f"{caution} A star marks a 95% interval that leaves out 0."
            + " The error of a difference holds for models trained on different texts."
            * self.compares
        )

    def limit(self, sheet: Sheet) -> int:
        """How many of the sheet's rows are listed."""
        if sheet.is_block and not self.whole:
            return MOST_IN_BLOCK
        return len(sheet.rows) if self.whole or self.named else MOST_ROWS
