"""The table of output formats."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any, Literal

from mlncoref.dialects import GERMAN, Dialect
from mlncoref.errors import UsageError
from mlncoref.render.table import Sheet
from mlncoref.results import Result

Summary = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Format:
    """One output format. A file holds `header`, then the documents with `separator` between."""

    name: str
    suffix: str
    write: Callable[[Result], str | Iterable[str]]
    """One document, whole or in pieces."""
    explain: bool = False
    """Whether the results must come from resolving with `explain=True`."""
    shared: bool = True
    """Whether several documents can share one file."""
    header: str = ""
    separator: str = ""
    verbatim: bool = False
    """Whether the output is the input with additions, and so keeps its encoding and its mark."""
    summarize: Callable[[Result], Summary] | None = None
    """What the index needs of one document, in values that JSON can store."""
    index: Callable[[Sequence[tuple[str, Summary]]], str] | None = None
    """A folder's `INDEX_FILE`, from each document's relative path and summary."""

    def pieces(self, result: Result) -> Iterable[str]:
        written = self.write(result)
        return [written] if isinstance(written, str) else written

    def render(self, result: Result) -> str:
        return "".join(self.pieces(result))


INDEX_FILE = "index.html"
_TABLES = ("tsv", "csv", "entities")


def _call(module: str, function: str, *arguments: Any, **options: Any) -> Any:
    return getattr(import_module(f"mlncoref.render.{module}"), function)(*arguments, **options)


def _lazy(module: str, function: str = "render", **options: Any) -> Callable[[Any], Any]:
    """A function that pickles, and whose module is imported only when it is called."""
    return partial(_call, module, function, **options)


_text = partial(_lazy, "text", "resolved_text")


def _table(name: str, dialect: Dialect, keep: Sequence[str] = (), tabs: bool = False) -> Format:
    if tabs := name == "tsv" or (tabs and name == "entities"):
        dialect = dialect._replace(delimiter="\t")
    sheet = Sheet(name == "entities", dialect, tuple(keep))
    return Format(name, ".tsv" if tabs else ".csv", sheet, header=sheet.header)


FORMATS: Mapping[str, Format] = {
    entry.name: entry
    for entry in (
        Format("chains", ".chains.txt", _lazy("chains"), separator="\n"),
        Format("jsonl", ".jsonl", _lazy("jsonl")),
        Format("text", ".txt", _text(), shared=False, separator="\n", verbatim=True),
        Format(
            "html",
            ".html",
            _lazy("page"),
            explain=True,
            shared=False,
            summarize=_lazy("page", "summarize"),
            index=_lazy("page", "index"),
        ),
        *(_table(name, GERMAN) for name in _TABLES),
        Format("graphml", ".graphml", _lazy("graph"), shared=False),
        Format("conll", ".conll", _lazy("corpus", format_name="conll")),
        Format("conll-tuebadz", ".conll", _lazy("corpus", format_name="conll-tuebadz")),
        Format("conllu", ".conllu", _lazy("corpus", format_name="conllu")),
        Format("webanno", ".tsv", _lazy("corpus", format_name="webanno"), shared=False),
    )
}
DEFAULT = "chains"


def get(
    name: str,
    *,
    substitute: bool | Literal["safe"] = False,
    threshold: float | None = None,
    dialect: Dialect | None = None,
    keep: Sequence[str] = (),
    tabs: bool = False,
) -> Format:
    """The format of that name. With `tabs`, the table of entities is a TSV file."""
    if name not in FORMATS:
        raise UsageError(f"There is no output format {name!r}. Choose from {', '.join(FORMATS)}.")
    if substitute and name != "text":
        raise UsageError("--substitute rewrites the text, so it needs --format text.")
    if threshold is not None and substitute != "safe":
        raise UsageError("--threshold belongs to safe substitution. Add --safe.")
    if name in _TABLES and "*" in keep:
        raise UsageError("A table's header comes first, so name each column with its own --keep.")
    if name in _TABLES:
        return _table(name, dialect or GERMAN, keep, tabs)
    if keep and name != "jsonl":
        raise UsageError(f"{name} has no place for --keep. Choose jsonl, {', '.join(_TABLES)}.")
    if substitute:
        return replace(FORMATS[name], write=_text(substitute=substitute, threshold=threshold))
    return FORMATS[name]
