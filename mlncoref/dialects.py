"""How spreadsheets expect a CSV file, which depends on the user's country."""

from typing import NamedTuple


class Dialect(NamedTuple):
    """A TSV file keeps its tabs, and takes only the decimal mark."""

    delimiter: str
    decimal: str


GERMAN = Dialect(";", ",")
ENGLISH = Dialect(",", ".")
DIALECTS = {"de": GERMAN, "en": ENGLISH}
