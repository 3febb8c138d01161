"""The documents in a user's file, whatever kind of file it is."""

import gzip
import io
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Protocol

from mlncoref.document import Document
from mlncoref.errors import InputError
from mlncoref.inputs import columns, decoding, jsonlines, language, limits, mail, subtitles, tables
from mlncoref.inputs.items import Item, Reading, warn_of_no_text
from mlncoref.inputs.sources import STDIN, Source

Items = Iterator[Item | InputError]

_JSON_ENDINGS = frozenset({".jsonl", ".jsonlines", ".ndjson", ".json"})
_HTML_ENDINGS = frozenset({".html", ".htm", ".xhtml"})
_TABLE_ENDINGS = frozenset({".csv", ".tsv", ".tab"})
_ONE_TEXT_ENDINGS = _HTML_ENDINGS | {
    *(".txt", ".text", ".md", ".docx", ".odt", ".pdf", ".tei", ".eml", ".srt", ".vtt")
}
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\r\n]*"\s*:')
_PROLOGUE = r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->)\s*+)*+"
_HTML = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html|head|body)\b", re.I | re.S)
_TEI = re.compile(rf"{_PROLOGUE}<(?:!DOCTYPE\s+)?(?:\w+:)?(?:TEI|teiCorpus)\b", re.I | re.S)
_XML = re.compile(r"\s*<\?xml\b")
_ZIP = b"PK\x03\x04"


class Corpora(Protocol):
    """`corpora.formats.registry`, which builds on this folder and so is handed in."""

    def detect(self, content: bytes, encoding: str | None, /) -> str | None: ...

    def read(self, path: Path, kind: str, /, *, encoding: str | None) -> Iterator[Document]: ...

    def read_bytes(
        self, data: bytes, name: str, kind: str, /, *, encoding: str | None
    ) -> Iterator[Document]: ...


def may_hold_several(source: Source) -> bool:
    """Whether a file's name leaves open how many documents it holds."""
    return source.suffix not in _ONE_TEXT_ENDINGS


def read(source: Source, reading: Reading, corpora: Corpora) -> Items:
    """Each document of a file, or what is wrong with it. Nothing is raised for a bad file."""
    try:
        if source.problem:
            raise InputError(f"{source.name}: {source.problem}")
        with ExitStack() as stack:
            with decoding.reading(source.name):
                file: IO[bytes] = sys.stdin.buffer if sys.stdin else io.BytesIO()
                if source.path != STDIN:
                    file = stack.enter_context(Path(source.path).open("rb"))
                stream = decoding.unpacked(file)
                empty, item = not stream.peek(1).strip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n[]"), None
            for item in _items(source, file, stream, reading, corpora):
                yield item if isinstance(item, InputError) else _checked(item, reading)
            if item is None and not empty:
                warn_of_no_text(source.name)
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
    source: Source, file: IO[bytes], stream: io.BufferedReader, reading: Reading, corpora: Corpora
) -> Items:
    name, encoding = source.name, reading.encoding
    head, data = stream.peek(1), None
    on_disk = source.path != STDIN and Path(source.path).is_file()
    is_json = source.suffix in _JSON_ENDINGS or _JSON.match(decoding.preview(head, encoding))
    if not is_json and not on_disk:
        head = data = decoding.read_all(stream, name)  # a pipe may have shown just one line
        stream = decoding.unpacked(io.BytesIO(data))
    start = decoding.preview(head, encoding)
    if head.startswith(b"PAR1\x15") or source.suffix == ".parquet":
        from mlncoref.inputs.parquet import read_parquet

        whole = _seekable(file if on_disk else None, stream, name)
        yield from read_parquet(whole, name, source.relative, reading)
    elif head.startswith(_ZIP):
        yield from _office(source, _seekable(file if on_disk else None, stream, name), reading)
    elif is_json or _JSON.match(start):
        read = reading.column or "text", "sentences", "speakers", "doc_key"
        for row in jsonlines.rows(stream, name, source.relative, encoding, reading.column):
            if isinstance(row, InputError):
                yield row
            else:
                yield Item(*row[:3], True, fields=columns.kept(row.fields, reading, *read))
    elif (found := corpora.detect(head, encoding)) and found != "jsonl":
        # A corpus file can be far larger than one document may be: its reader streams it.
        documents = (
            corpora.read(Path(source.path), found, encoding=encoding)
            if data is None
            else corpora.read_bytes(data, name, found, encoding=encoding)
        )
        yield from _corpus_items(documents, name, reading.annotation == "gold")
    elif source.suffix in _TABLE_ENDINGS or columns.is_table(start, reading):
        lines = decoding.lines(stream, name, encoding)
        rows = tables.records(lines, columns.known_names(reading), prose=True)
        yield from columns.documents(rows, f"{name}, line", source.relative, reading, split=True)
    elif mail.is_mail(start) or source.suffix == ".eml":
        yield from _messages(source, decoding.read_all(stream, name), encoding)
    else:
        yield _one_text(source, decoding.read_all(stream, name), start, encoding)


def _seekable(file: IO[bytes] | None, stream: io.BufferedReader, name: str) -> IO[bytes]:
    """The file itself, unless it is a pipe or gzipped."""
    if file is None or isinstance(stream.raw, gzip.GzipFile):
        return io.BytesIO(decoding.read_all(stream, name))
    file.seek(0)
    return file


def _corpus_items(documents: Iterator[Document], name: str, own_parse: bool) -> Items:
    first = list(islice(documents, 2))
    several = len(first) > 1
    for document in chain(first, documents):
        place = f"{name}, document {document.key}" if several else name
        yield Item(document.key, place, document, several, own_parse)


def _office(source: Source, file: IO[bytes], reading: Reading) -> Items:
    from mlncoref.inputs import office, opendocument, word, workbook

    name, ending = source.name, office.ending_of(file) or source.suffix
    if ending == ".xlsx":
        yield from workbook.read_xlsx(file, name, source.relative, reading)
    elif ending in (".docx", ".odt"):
        text = (word.read_docx if ending == ".docx" else opendocument.read_odt)(file, name)
        yield Item(source.relative, name, text, extracted=True)
    else:
        raise InputError(
            f"{name}: this is a ZIP archive or an office file that is not read. "
            "Unpack it, or save it as .docx, .odt, .xlsx or .txt."
        )


def _messages(source: Source, data: bytes, encoding: str | None) -> Items:
    if decoding.encoding_of(data, encoding)[0].startswith(decoding.WIDE):
        narrow = decoding.decode(data, source.name, encoding).text.encode()
        messages, coding = mail.messages(narrow), "utf-8"
    else:
        messages, coding = mail.messages(data), encoding or ""
    if len(messages) == 1:
        text, verbatim = mail.body(messages[0], source.name, coding)
        extracted = Item(source.relative, source.name, text, extracted=True)
        yield _plain(source, data, encoding) if verbatim else extracted
        return
    for number, message in enumerate(messages, 1):
        place = f"{source.name}, message {number}"
        try:
            text, _ = mail.body(message, place, coding)
            yield Item(f"{source.relative}:{number}", place, text, True, extracted=True)
        except InputError as error:
            yield error


def _one_text(source: Source, data: bytes, start: str, encoding: str | None) -> Item:
    key, name = source.relative, source.name
    if data.lstrip().startswith(b"%PDF-"):
        from mlncoref.inputs.pdf import read_pdf

        return Item(key, name, read_pdf(data, name), extracted=True)
    if _TEI.match(start):
        from mlncoref.inputs.tei import read_tei

        text, turns = read_tei(data, name, encoding)
        return Item(key, name, text, extracted=True, turns=turns)
    if (source.suffix in _HTML_ENDINGS and start.strip()) or _HTML.match(start):
        from mlncoref.inputs.html import read_html

        return Item(key, name, read_html(data, name, encoding), extracted=True)
    if _XML.match(start) or (source.suffix == ".xml" and start.lstrip().startswith("<")):
        raise InputError(
            f"{name}: this XML is not TEI, XHTML or a known corpus format. Save its text as .txt."
        )
    return _plain(source, data, encoding)


def _plain(source: Source, data: bytes, encoding: str | None) -> Item:
    decoded = decoding.decode(data, source.name, encoding)
    return Item(source.relative, source.name, decoded.text, stored=replace(decoded, text=""))


def _checked(item: Item, reading: Reading) -> Item | InputError:
    try:
        if isinstance(item.content, str):
            inside = item.extracted or item.one_of_several
            limits.check_text(item.content, f"{item.place}, its text" if inside else item.place)
            if subtitles.are_subtitles(item.content):
                item = replace(item, turns=subtitles.voices(item.content))
        else:
            limits.check_document(item.content, item.place)
        if not reading.assume_german:
            language.check_german(item.text, item.place)
    except InputError as error:
        return error
    return item
