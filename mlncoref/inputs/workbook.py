"""Excel's .xlsx, with one document a row."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import IO, Any

from mlncoref.errors import InputError, warn
from mlncoref.inputs import columns, limits, office
from mlncoref.inputs.items import Item, Reading


def read_xlsx(
    file: IO[bytes], name: str, stem: str, reading: Reading
) -> Iterator[Item | InputError]:
    """The rows of each visible sheet that has a column of text. Formulas give their last value."""
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
    with (
        office.opened(file, name, "Excel workbook", ".xlsx"),
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
    ):
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        passed_over, any_read = [], False
        for sheet in sheets:
            place, key = name, stem
            if len(sheets) > 1:
                place, key = f"{name}, sheet {sheet.title}", f"{stem}:{sheet.title}"
            try:
                for item in columns.documents(_rows(sheet, name), f"{place}, row", key, reading):
                    any_read = True
                    yield item
            except columns.NoTextError as error:
                passed_over.append(error)
    if passed_over and not any_read:
        raise passed_over[0]
    for problem in passed_over:
        warn(str(problem))


def _rows(sheet: Any, name: str) -> columns.Rows:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs state them wrongly
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > limits.MAX_ROWS:
            raise InputError(f"{name}: more than {limits.MAX_ROWS:,} rows. Save it as CSV.")
        yield number, [unescape(cell) if isinstance(cell, str) else cell for cell in cells]
