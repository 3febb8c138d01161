"""Rows of words and numbers as CSV, TSV, an Excel workbook or a data frame."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from mlncoref.dialects import ENGLISH, Dialect
from mlncoref.errors import OutputError, PipelineError
from mlncoref.files import atomic_file
from mlncoref.render.endings import SHEETS, style_of
from mlncoref.render.view import one_line

if TYPE_CHECKING:
    import pandas as pd

_Rows = Iterable[Sequence[object]]

STYLES = ("csv", "tsv", "xlsx")
_EXCEL_ROWS = 1_048_576
_INTEGER = re.compile(r"-[0-9]+")


@dataclass(frozen=True, repr=False)
class Rows:
    """More rows than one would print."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def __repr__(self) -> str:
        return f"<{len(self.rows):,} rows of {', '.join(self.header)}>"

    def to_frame(self) -> "pd.DataFrame":
        return frame(self.header, self.rows)

    def save(self, path: str | os.PathLike[str], dialect: Dialect | None = None) -> None:
        """Write .csv, .tsv or .xlsx."""
        content = written(self.header, self.rows, style_of(Path(path), None, SHEETS), dialect)
        with atomic_file(Path(path)) as stream:
            stream.write(content)


def _inert(text: str) -> str:
    """An apostrophe before whatever a spreadsheet would compute, if it split at semicolons too."""
    if _INTEGER.fullmatch(text):
        return text
    return ";".join(
        "'" * unicodedata.normalize("NFKC", part).lstrip(' "').startswith(tuple("=+-@")) + part
        for part in one_line(text).split(";")
    )


def written(
    header: Sequence[str], rows: _Rows, style: str, dialect: Dialect | None = None
) -> bytes:
    """By default with commas and decimal points, as R and pandas read them."""
    if style == "xlsx":
        return _workbook([header, *rows])
    delimiter, decimal = dialect or ENGLISH

    def cell(value: object) -> object:
        if isinstance(value, float):
            return repr(value).replace(".", decimal)
        return _inert(value) if isinstance(value, str) else value

    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t" if style == "tsv" else delimiter, lineterminator="\n")
    writer.writerow(map(cell, header))
    writer.writerows(map(cell, row) for row in rows)
    # Where the comma is the decimal mark, the reader is Excel, which needs the byte order mark.
    return out.getvalue().encode("utf-8" if decimal == "." else "utf-8-sig")


def _workbook(rows: Sequence[Sequence[object]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(rows) > _EXCEL_ROWS:
        raise OutputError(f"{len(rows):,} rows are more than Excel holds. Write .csv instead.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def text(value: str) -> object:
        cell = WriteOnlyCell(sheet, one_line(value))
        cell.data_type = "s"  # never a formula
        return cell

    for row in rows:
        sheet.append([text(value) if isinstance(value, str) else value for value in row])
    book.save(out := io.BytesIO())
    return out.getvalue()


def frame(header: Sequence[str], rows: _Rows) -> "pd.DataFrame":
    try:
        import pandas as pd
    except ImportError:
        raise PipelineError("to_frame needs pandas: pip install 'mlncoref[pandas]'") from None
    return pd.DataFrame(list(rows), columns=list(header))
