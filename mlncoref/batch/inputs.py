"""The documents in an input file, whatever kind of file it is."""

import hashlib
import io
import pickle
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from mlncoref.batch.sources import STDIN, Source
from mlncoref.corpora.formats import registry as corpora
from mlncoref.document import Document
from mlncoref.errors import InputError
from mlncoref.inputs import decoding, jsonlines, language, limits, word
from mlncoref.inputs.decoding import Decoded
from mlncoref.results import Result

if TYPE_CHECKING:
    from mlncoref.api.resolver import Resolver

Annotation = Literal["spacy", "gold"]

_JSON_ENDINGS = frozenset({".jsonl", ".jsonlines", ".ndjson", ".json"})
_HTML_ENDINGS = frozenset({".html", ".htm", ".xhtml"})
_ONE_TEXT_ENDINGS = frozenset({".txt", ".text", ".md", ".docx", ".tei", *_HTML_ENDINGS})
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\r\n]*"\s*:')
_PROLOGUE = r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->)\s*+)*+"
_HTML = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html|head|body)\b", re.I | re.S)
_TEI = re.compile(rf"{_PROLOGUE}<(?:!DOCTYPE\s+)?(?:\w+:)?(?:TEI|teiCorpus)\b", re.I | re.S)
_RESOLVED_FIELDS = ("text", "tokens", "sentences", "paragraphs", "scheme", "speakers", "source")
_XML = re.compile(r"\s*<\?xml\b")


@dataclass(frozen=True, slots=True)
class Reading:
    """How inputs are to be read."""

    encoding: str | None = None
    annotation: Annotation = "spacy"
    assume_german: bool = False


@dataclass(frozen=True, slots=True)
class Item:
    """One document that is ready to be resolved."""

    key: str
    place: str  # the file and the line or document, for messages
    content: str | Document
    one_of_several: bool = False
    own_parse: bool = False
    extracted: bool = False  # whether the text was taken out of markup
    stored: Decoded = Decoded("")  # noqa: RUF009 (frozen)
    """How the file stored the text, without the text."""

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else self.content.text

    def digest(self) -> str:
        """Differs between any two items whose outputs could differ."""
        content: object = self.content
        if isinstance(content, Document):  # its sets are left out: their order is not fixed
            content = [getattr(content, name) for name in _RESOLVED_FIELDS]
        buffer = io.BytesIO()
        pickler = pickle.Pickler(buffer, 5)
        pickler.fast = True  # no references back: equal values give equal bytes
        pickler.dump((replace(self, place="", content=""), content))
        return hashlib.sha256(buffer.getbuffer()).hexdigest()

    def resolve(self, resolver: "Resolver", *, explain: bool = False) -> Result:
        if isinstance(self.content, Document):
            return resolver.resolve_document(
                self.content, explain=explain, own_parse=self.own_parse
            )
        result = resolver.resolve(self.content, doc_key=self.key, explain=explain)
        if self.extracted:
            return replace(result, document=replace(result.document, source={"extracted": True}))
        return result


def may_hold_several(source: Source) -> bool:
    """Whether a file's name leaves open how many documents it holds."""
    return source.suffix not in _ONE_TEXT_ENDINGS


def read(source: Source, reading: Reading) -> Iterator[Item | InputError]:
    """Each document of a file, or what is wrong with it. Nothing is raised for a bad file."""
    try:
        if source.problem:
            raise InputError(f"{source.name}: {source.problem}")
        with ExitStack() as stack:
            with decoding.reading(source.name):
                if source.path != STDIN:
                    stream = decoding.unpacked(stack.enter_context(Path(source.path).open("rb")))
                else:
                    stream = decoding.unpacked(sys.stdin.buffer if sys.stdin else io.BytesIO())
            for item in _items(source, stream, reading):
                yield item if isinstance(item, InputError) else _checked(item, reading)
    except InputError as error:
        yield error
    except MemoryError:
        yield InputError(f"{source.name}: too large for this machine's memory. Split it.")
    except Exception as error:  # one odd file must not end a run of a million
        yield InputError(
            f"{source.name}: mlncoref failed to read this ({error!r}). "
            "That is a bug: please report it with the file."
        )


def _items(
    source: Source, stream: io.BufferedReader, reading: Reading
) -> Iterator[Item | InputError]:
    name, encoding = source.name, reading.encoding
    with decoding.reading(name):
        head = stream.peek(1)
    data = None
    is_json = source.suffix in _JSON_ENDINGS or _JSON.match(decoding.preview(head, encoding))
    if not is_json and (source.path == STDIN or not Path(source.path).is_file()):
        head = data = decoding.read_all(stream, name)  # a pipe may have shown just one line
        stream = decoding.unpacked(io.BytesIO(data))
        is_json = _JSON.match(decoding.preview(head, encoding))
    if is_json:
        for row in jsonlines.rows(stream, name, source.relative, encoding):
            yield row if isinstance(row, InputError) else Item(*row[:3], one_of_several=True)
    elif (found := corpora.detect(head, encoding)) not in (None, "jsonl"):
        # A corpus file can be far larger than one document may be: its reader streams it.
        documents = (
            corpora.read(Path(source.path), found, encoding=encoding)
            if data is None
            else corpora.read_bytes(data, name, found, encoding=encoding)
        )
        yield from _corpus_items(documents, name, reading.annotation == "gold")
    else:
        yield _one_text(source, decoding.read_all(stream, name), encoding)


def _corpus_items(documents: Iterator[Document], name: str, own_parse: bool) -> Iterator[Item]:
    first = list(islice(documents, 2))
    several = len(first) > 1
    for document in chain(first, documents):
        place = f"{name}, document {document.key}" if several else name
        yield Item(document.key, place, document, several, own_parse)


def _one_text(source: Source, data: bytes, encoding: str | None) -> Item:
    name, head = source.name, decoding.preview(data, encoding)
    is_tei = _TEI.match(head)
    if word.is_docx(data) or (source.suffix == ".docx" and data.startswith(b"PK")):
        text = word.read_docx(data, name)
    elif is_tei or source.suffix in _HTML_ENDINGS or _HTML.match(head):
        from mlncoref.inputs import markup

        text = (markup.read_tei if is_tei else markup.read_html)(data, name, encoding)
    elif _XML.match(head) or (source.suffix == ".xml" and head.lstrip().startswith("<")):
        raise InputError(
            f"{name}: this XML is not TEI, XHTML or a known corpus format. Save its text as .txt."
        )
    else:
        decoded = decoding.decode(data, name, encoding)
        return Item(source.relative, name, decoded.text, stored=replace(decoded, text=""))
    return Item(source.relative, name, text, extracted=True)


def _checked(item: Item, reading: Reading) -> Item | InputError:
    try:
        if isinstance(item.content, str):
            inside = item.extracted or item.one_of_several
            limits.check_text(item.content, f"{item.place}, its text" if inside else item.place)
        else:
            limits.check_document(item.content, item.place)
        if not reading.assume_german:
            language.check_german(item.text, item.place)
    except InputError as error:
        return error
    return item
