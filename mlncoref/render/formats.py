"""The table of output formats."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any

from mlncoref.errors import UsageError
from mlncoref.render import table
from mlncoref.results import Result

Summary = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Format:
    """One output format. A file holds `header`, then the documents with `separator` between."""

    name: str
    suffix: str
    render: Callable[[Result], str]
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


INDEX_FILE = "index.html"


def _call(module: str, function: str, *arguments: Any, **options: Any) -> Any:
    return getattr(import_module(f"mlncoref.render.{module}"), function)(*arguments, **options)


def _lazy(module: str, function: str = "render", **options: Any) -> Callable[[Any], Any]:
    """A function that pickles, and whose module is imported only when it is called."""
    return partial(_call, module, function, **options)


FORMATS: Mapping[str, Format] = {
    entry.name: entry
    for entry in (
        Format("chains", ".chains.txt", _lazy("chains"), separator="\n"),
        Format("jsonl", ".jsonl", _lazy("jsonl")),
        Format("text", ".txt", _lazy("text"), shared=False, separator="\n", verbatim=True),
        Format(
            "html",
            ".html",
            _lazy("page"),
            explain=True,
            shared=False,
            summarize=_lazy("page", "summarize"),
            index=_lazy("page", "index"),
        ),
        Format("tsv", ".tsv", _lazy("table", delimiter="\t"), header=table.header("\t")),
        Format("csv", ".csv", _lazy("table", delimiter=";"), header=table.header(";")),
        Format("conll", ".conll", _lazy("corpus", format_name="conll")),
        Format("conllu", ".conllu", _lazy("corpus", format_name="conllu")),
        Format("webanno", ".tsv", _lazy("corpus", format_name="webanno"), shared=False),
    )
}
DEFAULT = "chains"


def get(name: str, *, substitute: bool = False) -> Format:
    """The format of that name."""
    if name not in FORMATS:
        raise UsageError(f"There is no output format {name!r}. Choose from {', '.join(FORMATS)}.")
    if not substitute:
        return FORMATS[name]
    if name != "text":
        raise UsageError("--substitute rewrites the text, so it needs --format text.")
    return replace(FORMATS[name], render=_lazy("text", substitute=True))
