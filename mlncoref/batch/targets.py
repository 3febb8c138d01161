"""What `-o` means for the inputs at hand, checked before anything is resolved."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, Literal

from mlncoref import progress
from mlncoref.batch import sinks
from mlncoref.errors import InputError, UsageError, warn
from mlncoref.files import writing
from mlncoref.inputs.decoding import reading, unpacked
from mlncoref.inputs.reader import may_hold_several
from mlncoref.inputs.sources import STATE_FILE, STDIN, Source, find, identity
from mlncoref.render import formats
from mlncoref.render.formats import Format

_BY_ENDING = {
    **{f".{name}": name for name, form in formats.FORMATS.items() if form.suffix == f".{name}"},
    **dict.fromkeys((".json", ".jsonlines", ".ndjson"), "jsonl"),
    ".htm": "html",
}
_OWN_ENDINGS = {("entities", ".tsv"), *((f.name, f.suffix) for f in formats.FORMATS.values())}
_FILE_ENDINGS = frozenset({*_BY_ENDING, ".txt", ".gz", ".out", ".response"})
_CELL = re.compile(rb"[^\t;,]+")
_NOT_WRITTEN = re.compile(
    r"\.(?:pdf|svg|png|jpe?g|gif|webp|tiff?|eps|docx?|xls[xmb]?|pptx?|od[tsp]|rtf|epub|tex|parquet"
    r"|arrow|feather|pkl|pickle|db|sqlite3?|spacy|gexf|ya?ml|xmi|zip|tar|tgz|bz2|xz|zst|7z|xml|tei)"
)


def format_of(output: str | None, asked: str | None = None) -> str:
    """The format asked for, or else the one that the name of the output says."""
    if not output or _names_folder(output):
        return asked or formats.DEFAULT
    ending = Path(output.lower().removesuffix(".gz")).suffix
    if _NOT_WRITTEN.fullmatch(ending) and (asked, ending) != ("graphml", ".xml"):
        raise UsageError(
            f"{output}: resolve writes no {ending} files. End the name in "
            f"{', '.join(sorted(_BY_ENDING))} or .txt, with or without .gz."
        )
    named = _BY_ENDING.get(ending)
    if asked and named not in (None, asked) and (asked, ending) not in _OWN_ENDINGS:
        warn(f"{output}: is written as {asked}, as asked, although its name says {named}.")
    return asked or named or formats.DEFAULT


@dataclass(frozen=True, slots=True)
class Target:
    """The inputs of a run, and where their outputs go."""

    sources: Sequence[Source]
    format: Format
    kind: Literal["stream", "file", "folder"]
    path: Path | None  # None: stdout

    @property
    def own_encoding(self) -> bool:
        """Whether an output keeps its input's encoding. Joined or on a terminal, it is UTF-8."""
        alone = len(self.sources) == 1 and (self.path is not None or not sys.stdout.isatty())
        return self.format.verbatim and (self.kind == "folder" or alone)

    def open(self, resume: bool) -> sinks.Sink:
        if self.path is None:
            stdout: BinaryIO = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer)
            return sinks.StreamSink(self.format, stdout, "stdout")
        if self.kind == "folder":
            return sinks.FolderSink(self.format, self.path, self.sources, resume)
        with writing(self.path):
            if self.kind == "file":
                return sinks.FileSink(self.format, self.path, resume)
            return sinks.StreamSink(self.format, self.path.open("wb", buffering=0), str(self.path))


def plan(arguments: Sequence[str], output: str | None, form: Format) -> Target:
    """Find the inputs, and refuse an output that would overwrite one or cannot hold them all."""
    if "" in (*arguments, output):  # as an unset variable of the shell leaves it
        raise UsageError("A path is empty. Name a file or a folder, or write - for a stream.")
    if output is None or output == STDIN:
        if sys.stdout is None:
            raise UsageError("There is no stdout to write to. Name an output with -o.")
        target = Target(_not_stdout(find(arguments), arguments), form, "stream", None)
    else:
        with writing(output):
            target = _plan_output(arguments, output, form)
    target = replace(target, sources=_without_outputs(target.sources, arguments))
    joined = form.shared or (form.verbatim and target.kind == "stream")
    if len(target.sources) > 1 and target.kind != "folder" and not joined:
        raise sinks.needs_folder(form)
    return target


def _plan_output(arguments: Sequence[str], output: str, form: Format) -> Target:
    path = Path(output)
    folders = [Path(a) for a in arguments if a != STDIN and Path(a).is_dir()]
    ending = path.suffix.lower()
    if _names_folder(output):
        is_folder = True
    elif path.exists():
        is_folder = False
    elif folders or len(arguments) > 1:
        is_folder = ending not in _FILE_ENDINGS
    else:
        is_folder = not ending and not form.shared and may_hold_several(find(arguments)[0])
    if is_folder:
        _check_folder(path, folders)
        return Target(find(arguments, path), form, "folder", path)
    if path.exists() and not path.is_file():
        return Target(find(arguments), form, "stream", path)
    sources = find(arguments, path if _is_output(path) else None)
    inputs = (identity(0 if source.path == STDIN else source.path) for source in sources)
    if (existing := identity(path)) and existing in inputs:
        raise UsageError(f"{path}: this input would be overwritten. Choose another -o.")
    return Target(sources, form, "file", path)


def _names_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112 (never raises)


def _check_folder(path: Path, folders: Sequence[Path]) -> None:
    """An output folder may lie among the inputs only if all that it holds is output."""
    for folder in folders:
        if not path.is_dir() or not path.resolve().is_relative_to(folder.resolve()):
            continue
        ours = (path / STATE_FILE).exists() or not find([str(path)])
        if path.samefile(folder) or not ours:
            raise UsageError(
                f"{path}: holds inputs, which outputs could overwrite or be taken for. "
                "Choose a new folder for -o."
            )


def _without_outputs(sources: Sequence[Source], arguments: Sequence[str]) -> Sequence[Source]:
    """Earlier results that lie among texts would count those texts twice."""
    named = set(arguments)
    outputs = {
        source.path
        for source in sources
        if source.suffix in _BY_ENDING and source.path not in named and not source.problem
        if _is_output(Path(source.path))
    }
    if len(outputs) == len(sources):
        return sources
    if outputs:
        progress.say(f"Passing over {len(outputs):,} earlier output(s), such as {min(outputs)}.")
    return [source for source in sources if source.path not in outputs]


def _is_output(path: Path) -> bool:
    """Whether a file begins as only an output does."""
    try:
        with reading(str(path)), path.open("rb") as stream:
            head = unpacked(stream).read(4096)
    except InputError:
        return False
    if head.startswith(b'{"doc_key": '):
        return b', "format_version": ' in head
    headers = (form.header.encode().rstrip() for form in formats.FORMATS.values() if form.header)
    return any(_CELL.findall(head[: len(header)]) == _CELL.findall(header) for header in headers)


def _not_stdout(sources: list[Source], arguments: Sequence[str]) -> list[Source]:
    """`resolve texts > texts/all.jsonl` must not read its own output."""
    stdout, named = identity(1), set(arguments)
    return [s for s in sources if s.path in named or not stdout or identity(s.path) != stdout]
