"""Reading and writing corpus files in any of the formats."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from mlncoref.corpora import sources
from mlncoref.corpora.formats import detection, inception, jsonl
from mlncoref.corpora.formats.columns import Columns
from mlncoref.corpora.sources import Source
from mlncoref.document import Document
from mlncoref.errors import InputError, UsageError


class Writer(NamedTuple):
    """Its module has `write` or `write_all`, and can have a `HEADER` and a `FOOTER`."""

    module: str
    suffix: str
    shared: bool = True  # whether several documents can share one file
    function: str = "write"


# Each format is read by the module of its name.
READ = (
    "exportxml",
    "conll",
    "conllu",
    "jsonl",
    "webanno",
    "inline",
    "mmax",
    "tei",
    "knowtator",
    "i2b2",
)
WRITERS = {
    "conll": Writer("conll_writer", ".conll"),
    "conll-tuebadz": Writer("conll_writer", ".conll", function="write_bare"),
    "conllu": Writer("conllu_writer", ".conllu"),
    "jsonl": Writer("jsonl", ".jsonl"),
    "webanno": Writer("webanno_writer", ".tsv", shared=False),
    "exportxml": Writer("exportxml_writer", ".xml"),
    "inline": Writer("inline", ".txt"),
}
_OLDER = {"exportxml1": "ExportXML version 1", "negra": "the NEGRA export format"}
_KNOWN = "ExportXMLv2, CoNLL, CoNLL-U, jsonl, WebAnno TSV 3, MMAX2"


def detect(content: Path | bytes, encoding: str | None = None) -> str | None:
    """The format of a file, or of its first 64 KiB. None for anything else, such as plain text.

    Every file of JSON objects is "jsonl", whether they hold tokens or running text.
    """
    head = sources.on_disk(content).head() if isinstance(content, Path) else content
    return detection.format_of(head, encoding)


def read(
    path: Path,
    format_name: str | None = None,
    *,
    columns: Columns = "gold",
    encoding: str | None = None,
    wordless: bool = False,
) -> Iterator[Document]:
    """The documents of a file, folder or archive. Files that are no corpus are passed over.

    With `wordless`, a jsonl file may give chains alone. Its documents then have no tokens.
    """
    for source, found in corpus_files(path, format_name, encoding):
        if wordless and found == "jsonl" and not jsonl.has_words(source):
            yield from jsonl.read_wordless(source)
        else:
            yield from read_source(source, found, columns)


def read_bytes(
    data: bytes,
    name: str,
    format_name: str | None = None,
    *,
    columns: Columns = "gold",
    encoding: str | None = None,
) -> Iterator[Document]:
    """The documents of a file held in memory. `name` is for messages and for missing keys."""
    source = replace(Source.of_bytes(data, name), encoding=encoding)
    found = format_name or detection.format_of(source.head(), encoding)
    if found is None:
        raise _no_corpus(name)
    return read_source(source, found, columns)


def corpus_files(
    path: Path, format_name: str | None = None, encoding: str | None = None
) -> list[tuple[Source, str]]:
    """The corpus files at or under the path, each with its format. There is at least one."""
    files = [replace(source, encoding=encoding) for source in sources.walk(path)]
    if format_name and not path.is_dir() and not sources.is_archive(path.name):
        return inception.once([(files[0], format_name)])
    found = []
    for source in files:
        name = detection.format_of(source.head(), encoding)
        if name == "jsonl" and len(files) > 1 and source.path.suffix == ".json":
            continue  # a description of the corpus
        if name and format_name in (None, name):
            found.append((_among(source, files) if name == "i2b2" else source, name))
    if not found:
        if len(files) == 1 and not files[0].head().strip():
            raise files[0].error("is empty. Get a complete copy.")
        if len(files) == 1:
            files[0].text()  # which says so if the file is binary
        raise _no_corpus(str(path), format_name)
    return inception.once([entry for entry in found if entry[1] not in _OLDER] or found)


def _among(source: Source, files: list[Source]) -> Source:
    """i2b2's test records have their chains in one archive and their texts in another."""

    def find(name: str) -> Source | None:
        namesakes = (file for file in files if file.path.name == name.rpartition("/")[2])
        return source.find(name) or next(namesakes, None)

    return replace(source, find=find)


def _no_corpus(label: str, format_name: str | None = None) -> InputError:
    if format_name:
        return InputError(f"{label}: holds no {format_name} file. Check the path and the format.")
    return InputError(
        f"{label}: is no corpus in a known format. Give one of these: {_KNOWN}. "
        "Columns need tabs between them, not semicolons or commas."
    )


def read_source(source: Source, format_name: str, columns: Columns = "gold") -> Iterator[Document]:
    format_name = format_name.removesuffix("-tuebadz")  # only its header differs
    if format_name in _OLDER:
        raise source.error(
            f"is in {_OLDER[format_name]}, which is not read. "
            "Use the treebank's ExportXMLv2, CoNLL-2011 or CoNLL-2010 file."
        )
    if format_name not in READ:
        raise UsageError(f"There is no format {format_name!r}. Choose from {', '.join(READ)}.")
    reader = import_module(f"mlncoref.corpora.formats.{format_name}").read
    documents: Iterator[Document] = (
        reader(source, columns) if format_name == "conll" else reader(source)
    )
    return documents


def write(document: Document, format_name: str) -> str:
    """One document as a whole file. For conll, conllu and jsonl, these can be joined."""
    return "".join(write_all([document], format_name))


def write_all(documents: Iterable[Document], format_name: str) -> Iterator[str]:
    """The pieces of one file that holds the documents."""
    if format_name not in WRITERS:
        raise UsageError(f"{format_name!r} cannot be written. Choose from {', '.join(WRITERS)}.")
    writer = WRITERS[format_name]
    module = import_module(f"mlncoref.corpora.formats.{writer.module}")
    yield getattr(module, "HEADER", "")
    if hasattr(module, "write_all"):
        yield from module.write_all(documents)
        documents = ()
    for count, document in enumerate(documents):
        if count and not writer.shared:
            raise UsageError(f"A {format_name} file holds one document. Write to a folder.")
        yield getattr(module, writer.function)(document)
    yield getattr(module, "FOOTER", "")
