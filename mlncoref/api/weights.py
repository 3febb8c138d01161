"""`mlncoref.load_weights`: a model's weights as tables, contrasts and plots."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mlncoref.dialects import Dialect
from mlncoref.errors import UsageError
from mlncoref.files import atomic_file
from mlncoref.models.estimates import Estimates
from mlncoref.models.store import Model, default_model, load_model
from mlncoref.render import spreadsheets, tabulation
from mlncoref.render.endings import PLOTS, REPORTS, style_of
from mlncoref.weights import data, sheets, tables
from mlncoref.weights.report import Report, Source

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

PathLike = str | os.PathLike[str]


def load_weights(
    model: PathLike | None = None,
    formulas: str | Iterable[str] = (),
    *,
    compare: PathLike | None = None,
    min_support: int = 0,
    whole: bool = False,
) -> "Weights":
    """The weights of a shipped model, or of a folder that training wrote.

    formulas: only these templates. * stands for any letters.
    compare: a second model, whose weights stand beside the first's.
    min_support: only weights that rest on so many instances.
    whole: cut no table short.
    """
    places = [default_model() if model is None else model, *filter(None, [compare])]
    sources = tuple(Source(load_model(place), os.fspath(place)) for place in places)
    patterns = (formulas,) if isinstance(formulas, str) else tuple(formulas)
    return Weights(sources, patterns, min_support, whole)


def _study(model: Model) -> Estimates | None:
    """None unless the model is a study whose weights nobody has edited."""
    if model.statistics is None:
        return None
    found, own = Estimates.from_bytes(model.statistics), model.network.tables
    for (name, key), value in zip(found.columns, found.weights.tolist(), strict=True):
        if name in own and not (key in own[name] and abs(own[name][key].value - value) < 1e-6):
            return None
    return found


@dataclass(frozen=True, repr=False)
class Weights:
    """Tables of weights. Printing shows them, and so does a notebook."""

    _sources: tuple[Source, ...]
    _patterns: Sequence[str] = ()
    _min_support: int = 0
    _whole: bool = False
    _contrasts: Sequence[str] = ()
    _crossed: bool = False

    @cached_property
    def report(self) -> Report:
        """It is not public."""
        networks = [source.model.network for source in self._sources]
        studies = [study for source in self._sources if (study := _study(source.model))]
        studies *= len(studies) == len(networks)
        if self._contrasts and not studies:
            raise UsageError(
                "A contrast needs the statistics of a study, with its weights unedited. "
                "Train the model with --study."
            )
        chosen = [sheets.contrasts(self._contrasts, networks, studies)] if self._contrasts else []
        if self._patterns or not chosen:
            chosen[:0] = sheets.sheets(networks, studies, self._patterns, self._min_support)
        is_named = bool(self._patterns or self._contrasts)
        return Report(self._sources, tuple(chosen), self._whole, is_named, self._crossed)

    def contrast(self, *contrasts: str) -> "Weights":
        """Sums of rows, with intervals: "ne_type[PPER, PER] - ne_type[PPER, LOC]"."""
        found = replace(self, _contrasts=contrasts)
        _ = found.report  # a mistake is raised here
        return found

    def cross(self) -> "Weights":
        """The same weights as cross-tables, where a template has two slots or more."""
        return replace(self, _crossed=True)

    def __repr__(self) -> str:
        return tables.text(self.report)

    def _repr_html_(self) -> str:
        about = tabulation.Table(
            "", [], [], " ".join([*self.report.heading(), self.report.legend()])
        )
        shown = [about, *(table for _, table in tables.tables(self.report))]
        return tabulation.render(shown, [], "html")

    def to_frame(self) -> "pd.DataFrame":
        """A row for each weight, as in the CSV file."""
        return spreadsheets.frame(*data.as_rows(self.report))

    def to_latex(self) -> str:
        return tables.latex(self.report)

    def plot(self) -> "Figure":
        """A forest plot, as a figure of matplotlib."""
        from mlncoref.weights import plots

        return plots.picture(self.report)

    def save(self, path: PathLike) -> None:
        """Write the format that the file's ending names."""
        content = self.written(style_of(Path(path), None, REPORTS | PLOTS))
        with atomic_file(Path(path)) as stream:
            stream.write(content)

    def written(self, style: str, dialect: Dialect | None = None) -> bytes:
        report = self.report
        if style in spreadsheets.STYLES:
            return spreadsheets.written(*data.as_rows(report), style, dialect)
        if style in PLOTS.values():
            from mlncoref.weights import plots

            return plots.written(report, style)
        if style == "html":
            from mlncoref.weights import page

            return page.html(report).encode()
        write = {
            "table": tables.text,
            "list": tables.listing,
            "markdown": tables.markdown,
            "latex": tables.latex,
            "json": data.as_json,
        }[style]
        return write(report).encode()
