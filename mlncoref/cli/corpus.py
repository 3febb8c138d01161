"""mlncoref corpus: count and convert corpus files."""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from mlncoref import progress
from mlncoref.cli.declaring import one_of, together
from mlncoref.corpora import conversion, counts, named
from mlncoref.corpora.catalogue import CORPORA
from mlncoref.corpora.formats import registry
from mlncoref.corpora.formats.columns import Columns
from mlncoref.document import Document
from mlncoref.inputs.decoding import known_encoding, read_all

FORMAT_VERSION = 1

_input_options = together(
    click.argument("inputs", nargs=-1, metavar="[INPUT]..."),
    click.option("--corpus", metavar="NAME", help=f"Instead of INPUT: {', '.join(CORPORA)}."),
    click.option("--path", metavar="PATH", help="Where that corpus is. Default: in MLNCOREF_DATA."),
    click.option("--split", type=click.Choice(named.SPLITS), help="One split of that corpus."),
    click.option(
        "--from",
        "given",
        type=click.Choice(registry.READ),
        help="The format of INPUT. Default: told from the content.",
    ),
    one_of(
        "--columns",
        ["gold", "predicted"],
        "Which of the two sets of columns to read from a SemEval-2010 file.",
    ),
    click.option("--encoding", help="The encoding of INPUT. Default: told from the bytes."),
)


@dataclass
class _Selection:
    """The documents that the options name: files, or a corpus with its splits."""

    inputs: tuple[str, ...]
    corpus: str | None
    path: str | None
    split: str | None
    given: str | None
    columns: Columns
    encoding: str | None

    def __post_init__(self) -> None:
        alone = self.inputs[0] if not self.corpus and len(self.inputs) == 1 else ""
        if alone in CORPORA and not Path(alone).exists():
            self.corpus, self.inputs = alone, ()
        if not self.corpus and not self.inputs and self.path:
            self.inputs, self.path = (self.path,), None
        if bool(self.corpus) == bool(self.inputs):
            raise click.UsageError("Give either files as INPUT or a corpus with --corpus.")
        if (self.given or self.encoding) if self.corpus else (self.path or self.split):
            raise click.UsageError(
                "--path and --split go with --corpus; --from and --encoding go with INPUT."
            )
        self.encoding = self.encoding and known_encoding(self.encoding)
        self.paths = (
            [named.locate(self.corpus, self.path)] if self.corpus else [*map(Path, self.inputs)]
        )

    def parts(self) -> dict[str, list[Document]]:
        """The documents by split or by input, and under "all"."""
        if not self.corpus:
            parts = {name: list(self._read(name)) for name in self.inputs}
            whole = [document for part in parts.values() for document in part]
            return {**(parts if len(parts) > 1 else {}), "all": whole}
        parts = named.load_splits(self.corpus, self.paths[0], columns=self.columns)
        if self.split:
            return {self.split: named.pick(self.corpus, parts, self.split)}
        return {name: part for name, part in parts.items() if part}

    def documents(self) -> Iterator[Document]:
        if self.corpus:
            yield from self.parts()[self.split or "all"]
        for name in self.inputs:
            yield from self._read(name)

    def _read(self, name: str) -> Iterator[Document]:
        how: dict[str, Any] = {"columns": self.columns, "encoding": self.encoding}
        if name == "-":
            data = read_all(sys.stdin.buffer, "stdin")
            return registry.read_bytes(data, "stdin", self.given, **how)
        return progress.track(registry.read(Path(name), self.given, **how), f"Reading {name}")


@click.group("corpus")
def command() -> None:
    """Count or convert corpus files."""


@command.command()
@_input_options
@click.option("--documents", "each", is_flag=True, help="Show a row for each document.")
@click.option("--json", "as_json", is_flag=True, help="Write JSON.")
def stats(each: bool, as_json: bool, **options: Any) -> None:
    """Count what a corpus holds.

    \b
    mlncoref corpus stats examples/tuebadz-sample.xml
    mlncoref corpus stats --corpus droc --path DROC-Release

    INPUT is a file, a folder, an archive, or - for stdin.
    """
    selection = _Selection(**options)
    parts = selection.parts()
    whole = parts[selection.split or "all"]
    figures = counts.sizes(whole) | counts.details(whole)
    if not selection.corpus:
        del figures["annotates"]  # a file does not say
    figures["parts"] = {name: counts.sizes(part) for name, part in parts.items()}
    if each:
        figures["by_document"] = [{"doc_key": d.key, **counts.sizes([d])} for d in whole]
    if as_json:
        click.echo(json.dumps({"format_version": FORMAT_VERSION, **figures}, indent=1))
    else:
        title = named.describe(selection.corpus).title if selection.corpus else ""
        click.echo(_as_text(title or ", ".join(selection.inputs), figures))


def _as_text(title: str, figures: dict[str, Any]) -> str:
    from mlncoref.render.tabulation import Table, as_text

    parts = [(row["doc_key"], row) for row in figures.get("by_document", ())]
    parts += figures["parts"].items()
    rows = [[name, *(f"{part[size]:,}" for size in counts.SIZES)] for name, part in parts]
    blocks = [as_text(Table(title, ["", *counts.SIZES], rows))]
    if forms := figures["forms"]:
        rows = [[name, f"{n['tokens']:,}", f"{n['in_chains']:,}"] for name, n in forms.items()]
        blocks.append(as_text(Table("Pronouns", ["forms of", "tokens", "in a chain"], rows)))
    lines = [f"Layers: {', '.join(figures['layers']) or 'tokens only'}"]
    if scheme := figures.get("annotates"):
        whose = " (people only)" * scheme["people_only"]
        for label, key in (("throughout", "complete"), ("in part", "partial")):
            lines += [f"Annotated {label}{whose}: {', '.join(scheme[key])}"] * bool(scheme[key])
    marks = {
        "non-referring": figures["non_referring"],
        "without one antecedent": figures["unlabelled"],
    }
    for label, found in (("Pronouns marked", marks), ("In the files", figures["notes"])):
        if listed := ", ".join(f"{count:,} {name}" for name, count in found.items() if count):
            lines.append(f"{label}: {listed}")
    return "\n\n".join([*blocks, "\n".join(lines)])


@command.command()
@_input_options
@click.option(
    "--format",
    "--to",
    "wanted",
    type=click.Choice(list(registry.WRITERS)),
    help="The format to write. Default: told from the ending of the output's name.",
)
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    default="-",
    help="A file, or a folder (one that exists, or a name ending in /) for one file per document. "
    "Default: stdout.",
)
def convert(wanted: str | None, output: str, **options: Any) -> None:
    """Write a corpus in another format.

    \b
    mlncoref corpus convert examples/tuebadz-sample.xml -o sample.conllu
    mlncoref corpus convert --corpus tuebadz --split test --format conll -o test.conll
    mlncoref corpus convert sample.conllu --format webanno -o inception/

    INPUT is a file, a folder, an archive, or - for stdin.
    """
    target = Path(output)
    endings = {writer.suffix: name for name, writer in reversed(registry.WRITERS.items())}
    wanted = wanted or (endings | {".jsonlines": "jsonl"}).get(target.suffix.lower())
    if wanted is None:
        raise click.UsageError(f"Name the format with --format: {', '.join(registry.WRITERS)}.")
    selection = _Selection(**options)
    needs_folder = not registry.WRITERS[wanted].shared and not target.suffix
    if output == "-":
        pieces = registry.write_all(selection.documents(), wanted)
        for piece in pieces if registry.WRITERS[wanted].shared else list(pieces):
            click.echo(piece.encode("utf-8", "replace"), nl=False)
    elif output.endswith(("/", os.sep)) or os.path.isdir(output) or needs_folder:  # noqa: PTH112
        conversion.to_folder(selection.documents(), wanted, target, selection.paths)
    else:
        conversion.refuse_input(target, selection.paths)
        conversion.to_file(selection.documents(), wanted, target)
