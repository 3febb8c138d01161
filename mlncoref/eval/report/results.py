"""What `evaluate` and `score` found, and the files that it can be written as."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlncoref.dialects import Dialect
from mlncoref.errors import UsageError
from mlncoref.files import atomic_file
from mlncoref.render import spreadsheets, tabulation
from mlncoref.render.endings import REPORTS, style_of
from mlncoref.render.markup import frame
from mlncoref.render.tabulation import Table

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
_LONG = ("table", "row", "column", "value", "low", "high")


@dataclass(frozen=True, repr=False)
class Evaluation:
    """`figures` holds everything as JSON has it, and `tables` as it is printed."""

    figures: dict[str, Any]
    tables: Sequence[Table]

    @property
    def signature(self) -> str:
        """The settings behind the figures, to be quoted beside them."""
        return str(self.figures["signature"])

    def __getitem__(self, title: str) -> Table:
        """The first table whose title begins so."""
        for table in self.tables:
            if table.title.lower().startswith(title.lower()):
                return table
        titles = "; ".join(table.title for table in self.tables)
        raise UsageError(f"There is no table {title!r}. Choose from: {titles}.")

    def __repr__(self) -> str:
        return tabulation.render(self.tables, [self.signature], "table")

    def _repr_html_(self) -> str:
        return tabulation.render(self.tables, [self.signature], "html")

    def _long(self) -> list[Sequence[object]]:
        return [(table.title, *cell) for table in self.tables for cell in table.long()]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each cell of each table. A single table has a `to_frame` of its own."""
        return spreadsheets.frame(_LONG, self._long())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the format that the file's ending names."""
        content = self.written(style_of(Path(path), None, REPORTS))
        with atomic_file(Path(path)) as stream:
            stream.write(content)

    def written(self, style: str, dialect: Dialect | None = None) -> bytes:
        if style in spreadsheets.STYLES:
            rows = [*self._long(), ("Signature", "", "", self.signature, None, None)]
            return spreadsheets.written(_LONG, rows, style, dialect)
        if style == "json":
            text = json.dumps({"format_version": FORMAT_VERSION, **self.figures}, indent=1) + "\n"
        else:
            text = tabulation.render(self.tables, [self.signature], style)
        if style == "html":
            text = frame("Scores", text, style=tabulation.CSS)
        return text.encode("utf-8", "backslashreplace")
