"""The format of a file of tables, by its ending."""

from collections.abc import Mapping
from pathlib import Path

from mlncoref.errors import UsageError

SHEETS = {".csv": "csv", ".tsv": "tsv", ".xlsx": "xlsx"}
REPORTS = {
    **{".txt": "table", ".json": "json", ".md": "markdown", ".tex": "latex", ".html": "html"},
    **SHEETS,
}
PLOTS = {".pdf": "pdf", ".svg": "svg", ".png": "png"}
BINARY = ("xlsx", "pdf", "png")
_ALIASES = {".htm": ".html", ".markdown": ".md", ".log": ".txt", ".out": ".txt", ".text": ".txt"}


def style_of(output: Path | None, chosen: str | None, endings: Mapping[str, str]) -> str:
    """The chosen format, or else the ending's. A name without an ending gets the first."""
    if chosen in BINARY and (output is None or str(output) == "-"):
        raise UsageError(f"{chosen} is not text. Name a file with -o.")
    ending = output.suffix.lower() if output else ""
    named = endings.get(_ALIASES.get(ending, ending))
    if chosen and chosen != named and ((chosen in BINARY and named) or named in BINARY):
        raise UsageError(f"{output} would hold {chosen}. Change its ending, or --format.")
    if ending[1:2].isalpha() and not (chosen or named):
        raise UsageError(f"{output}: {ending} cannot be written. Use {', '.join(endings)}.")
    return chosen or named or next(iter(endings.values()))
