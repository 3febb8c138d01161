"""What each fuzz target does with its bytes. Any exception but an `MlncorefError` is a finding."""

import io
import tarfile
import tempfile
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from mlncoref.corpora.formats import registry as formats
from mlncoref.corpora.sources import Source
from mlncoref.document import Document
from mlncoref.errors import MlncorefError
from mlncoref.formulas import PREDICATES
from mlncoref.inputs import cleaning, items, reader, sources
from mlncoref.knowledge.triplets.readers import read_triplets
from mlncoref.mln.language.templates import parse_formulas
from mlncoref.parsing.treebank import to_tiger

CHECKOUT = Path(__file__).resolve().parent.parent
SAMPLES = CHECKOUT / "tests" / "corpora" / "data"
NEXT_FILE = b"\n====\n"  # in the input of a format that takes several files

SINGLE = {
    "conll": ("story.conll", "story.conll2010", "story.corzu"),
    "conllu": ("story.conllu", "fused.conllu"),
    "exportxml": ("story.xml",),
    "jsonl": ("story.jsonl",),
    "webanno": ("story.tsv",),
    "inline": ("story.txt",),
    "tei": ("tei/story.xml",),
}
SEVERAL = {"mmax": "story.mmax", "knowtator": "story.xml", "i2b2": "story.txt.chains"}
TEXTS = {
    "text": (
        "Die Säge\r\n\r\nJörg ölt seine Sä-\nge, und sie glänzt.",
        "<html><meta charset='utf-8'><p>Jörg ölt die S&auml;ge.<br>Sie glänzt.</p></html>",
        "<?xml version='1.0'?><TEI><text><p>Er ölt die Sä<lb break='no'/>ge.</p></text></TEI>",
        "---\ntitle: a\n---\n# Säge\n\n> **Er** ölt [sie](a/b).[^1]\n\n|a|b|\n|-|-|\n|c|d|\n",
        "1\n00:00:01,000 --> 00:00:02,000\n- <i>Er ölt</i>\n",
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Jörg>Er &amp; sie\n",
        "From: a\nTo: b\nContent-Transfer-Encoding: quoted-printable\n\n> Er =F6lt.\n",
        'sep=;\nid;text\n1;"Er ölt; sie glänzt."\n',
        "<html><style>p>.a{display:none}</style><p>Er<sup>1</sup><b class=a>ölt</b>",
    ),
    "triplets": (
        "Säge\tIsA\tWerkzeug\n",
        'head;relation;tail\n"Säge";IsA;Werkzeug\n',
        '/a/x\t/r/IsA\t/c/de/säge/n\t/c/de/werkzeug\t{"weight": 3.0}\n',
        'format-version: 1.2\n\n[Term]\nid: X:1\nname: saw\nsynonym: "a" EXACT []\nis_a: X:1 ! b\n',
    ),
}


def check_document(document: Document) -> None:
    """What the rest of mlncoref relies on."""
    size = len(document.tokens)
    assert [i for sentence in document.sentences for i in sentence] == list(range(size))
    assert all(document.sentences)
    assert len(document.speakers) in (0, size)
    assert all(0 <= t.start <= t.end <= len(document.text) for t in document.tokens)
    assert all(-1 <= token.head < size for token in document.tokens)
    marked = (*document.paragraphs, *document.non_referring, *document.unlabelled)
    assert all(0 <= i < size for i in marked)
    for chain in document.chains or ():
        assert all(0 <= span.start < span.end <= size for span in chain)
        assert all(span.head == -1 or span.start <= span.head < span.end for span in chain)


def check_tree(document: Document) -> None:
    """Each word reaches a root inside its sentence."""
    for sentence in document.sentences:
        for i in sentence:
            for _ in sentence:
                i = document.tokens[i].head
                assert i in sentence
            assert document.tokens[i].head == i


def check_writers(document: Document) -> None:
    """Whatever was read can be written in each format, and read back."""
    for name in formats.WRITERS:
        written = formats.write(document, name).encode("utf-8", "replace")
        again = list(formats.read_bytes(written, "written", name))
        if name != "inline":  # which has no tokens of its own
            assert sum(len(d.tokens) for d in again) == len(document.tokens), name


def _check(read: Callable[[], Iterable[Document]]) -> None:
    with warnings.catch_warnings(action="ignore"):
        try:
            documents = list(read())
        except MlncorefError as error:
            assert "\n" not in str(error)
            return
        for document in documents:
            check_document(document)
            if document.scheme:
                check_tree(to_tiger(document))
            check_writers(document)
            # With other chains, no writer can copy its input.
            check_writers(replace(document, chains=(document.chains or ())[1:]))


def _single(name: str, data: bytes) -> None:
    formats.detect(data)
    _check(partial(formats.read_bytes, data, "input", name))


def _files(name: str) -> list[Path]:
    return sorted(path for path in (SAMPLES / name).rglob("*") if path.is_file())


def _several(name: str, data: bytes) -> None:
    files: dict[str, Source] = {}
    for path, content in zip(_files(name), data.split(NEXT_FILE), strict=False):
        files[path.as_posix()] = replace(Source.of_bytes(content, path.as_posix()), find=files.get)
    for source in files.values():
        if source.path.name == SEVERAL[name]:
            _check(partial(formats.read_source, source, name))


@contextmanager
def _on_disk(name: str, data: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        Path(folder, name).write_bytes(data)
        with suppress(MlncorefError):
            yield Path(folder, name)


def _archive(data: bytes) -> None:
    with _on_disk("corpus.zip" if data.startswith(b"PK") else "corpus.tar.gz", data) as path:
        list(formats.read(path))


def _text(data: bytes) -> None:
    """Texts and tables, as `resolve` reads them."""
    with _on_disk("input", data) as path:
        for item in reader.read(sources.Source(str(path), "input"), items.Reading(), formats):
            if isinstance(item, MlncorefError):
                assert "That is a bug" not in str(item), item
            else:
                list(cleaning.paragraphs(item.text))


def _formulas(data: bytes) -> None:
    with suppress(MlncorefError):
        parse_formulas([("input.mln", data.decode("utf-8", "replace"))], PREDICATES)


def _triplets(data: bytes) -> None:
    with _on_disk("input", data) as path:
        list(read_triplets(path))


def _archives() -> list[bytes]:
    packed = [io.BytesIO() for _ in range(3)]
    with zipfile.ZipFile(packed[0], "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("a/story.txt"), (SAMPLES / "story.corzu").read_bytes())
    for stream, mode in zip(packed[1:], ("w", "w:xz"), strict=True):
        with tarfile.open(fileobj=stream, mode=mode, format=tarfile.GNU_FORMAT) as tar:
            entry = tarfile.TarInfo("a/story.txt")
            entry.size = (SAMPLES / "story.corzu").stat().st_size
            tar.addfile(entry, io.BytesIO((SAMPLES / "story.corzu").read_bytes()))
    return [stream.getvalue()[:2048] for stream in packed]


TARGETS: dict[str, Callable[[bytes], None]] = {
    **{name: partial(_single, name) for name in SINGLE},
    **{name: partial(_several, name) for name in SEVERAL},
    "archive": _archive,
    "text": _text,
    "formulas": _formulas,
    "triplets": _triplets,
}


def seeds(target: str) -> list[bytes]:
    """Valid inputs to start from."""
    if target in SINGLE:
        return [(SAMPLES / name).read_bytes() for name in SINGLE[target]]
    if target in SEVERAL:
        return [NEXT_FILE.join(path.read_bytes() for path in _files(target))]
    if target == "formulas":
        return [(CHECKOUT / "mlncoref" / "formulas" / "sets" / "tuggener.mln").read_bytes()]
    return _archives() if target == "archive" else [text.encode() for text in TEXTS[target]]
