"""Bytes to text as given: no newline translation, and only a leading byte-order mark dropped."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast

from mlncoref.errors import InputError, UsageError
from mlncoref.inputs import limits

_MARKS = (  # UTF-32 first: its little-endian mark begins with that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"PK\x03\x04": "a ZIP archive",
    b"\xd0\xcf\x11\xe0": "an old Office file",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\xfd7zXZ": "an xz archive",
    b"BZh91AY": "a bzip2 archive",
}
_GZIP = b"\x1f\x8b"
_SAMPLE = 65_536
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c\x1d]")
_UMLAUT_IN_WORD = re.compile(r"[A-Za-z][äöüß]{1,2}[a-z]")
_UTF8_LETTER = re.compile(rb"\xc3[\x84\x96\x9c\x9f\xa4\xb6\xbc]|\xe2\x80[\x80-\xbf]|\xcc\x88")


@dataclass(frozen=True, slots=True)
class Decoded:
    """A text, and how its file stored it."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""  # the byte-order mark that was dropped

    def encode(self, text: str) -> bytes:
        """Store a text in the same way. For `self.text`, that gives the file's own bytes."""
        return self.mark + text.encode(self.encoding, "replace")


def known_encoding(name: str) -> str:
    """Python's own name for an encoding that a user named."""
    try:
        "a".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise UsageError(
            f"{name!r} is no known encoding. Try utf-8, utf-16, windows-1252 or latin-1."
        ) from None


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn a failure to read or unpack into an error that names the file."""
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{name}: the gzip data is damaged or cut short ({error}). Copy or pack it again."
        ) from error
    except OSError as error:
        raise InputError(
            f"{name}: cannot be read ({error.strerror or error}). "
            "Check the path and its permissions."
        ) from error


class _WholeLines(io.RawIOBase):
    """Passes a pipe's lines on as they come, so that a program can wait for each answer."""

    def __init__(self, stream: BinaryIO) -> None:
        self._read = stream.read if stream.seekable() else getattr(stream, "read1", stream.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = 0
        while size < len(buffer) and (block := self._read(len(buffer) - size)):
            buffer[size : size + len(block)] = block
            size += len(block)
            if block.endswith(b"\n"):
                break
        return size


def unpacked(stream: BinaryIO) -> io.BufferedReader:
    """The stream, unpacked if it is gzip data. Use it inside `reading`."""
    buffered: io.BufferedReader = io.BufferedReader(_WholeLines(stream), _SAMPLE)
    if buffered.peek(2).startswith(_GZIP):
        return io.BufferedReader(cast(io.RawIOBase, gzip.GzipFile(fileobj=buffered)), _SAMPLE)
    return buffered


def read_all(stream: BinaryIO, name: str) -> bytes:
    """What is left of a stream, up to the limit for one document."""
    blocks, size = [], 0
    with reading(name):
        while block := stream.read(1 << 20):
            blocks.append(block)
            size += len(block)
            if size > limits.MAX_BYTES:
                raise InputError(
                    f"{name}: more than {limits.MAX_BYTES:,} bytes, which is the limit for one "
                    "document. Split it into several."
                )
    return b"".join(blocks)


def read_bytes(path: Path) -> bytes:
    """The content of a file, unpacked if it is gzip data."""
    with reading(str(path)), path.open("rb") as stream:
        return read_all(unpacked(stream), str(path))


def read_text(path: Path, encoding: str | None = None) -> Decoded:
    """The text of a file, in the encoding named or else the one that it shows."""
    return decode(read_bytes(path), str(path), encoding)


def unicode_form(head: bytes, encoding: str | None = None) -> tuple[str | None, bytes]:
    """The encoding that is named, or that a file's first bytes settle, and its byte-order mark."""
    named = known_encoding(encoding).removesuffix("-sig") if encoding else None
    for mark, marked in _MARKS:
        if head.startswith(mark) and marked.startswith(named or ""):
            return marked, mark
    if named not in (None, "utf-16", "utf-32"):
        return named, b""
    if named == "utf-32":
        return "utf-32-be" if head.startswith(b"\0\0") else "utf-32-le", b""
    sample = head[:4096]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if named or (max(even, odd) * 3 > len(sample) and min(even, odd) * 20 <= len(sample)):
        return "utf-16-be" if even > odd else "utf-16-le", b""
    return None, b""


def preview(head: bytes, encoding: str | None = None) -> str:
    """The start of a file, decoded well enough to tell its kind."""
    found, mark = unicode_form(head, encoding)
    return head[len(mark) : _SAMPLE].decode(found or "latin-1", "replace").lstrip("\ufeff")


def decode(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    """The text in some bytes. `name` is their file, for messages."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise _binary(name, kind)
    found, mark = unicode_form(data, encoding)
    body = data[len(mark) :]
    _refuse_binary(body[:_SAMPLE].decode(found or "latin-1", "replace"), name)
    try:
        return Decoded(body.decode(found or "utf-8"), found or "utf-8", mark)
    except UnicodeDecodeError as error:
        # UTF-8 with a few bad bytes would pass as Windows-1252, with every umlaut garbled.
        if found or _UTF8_LETTER.search(body):
            before = body[: error.start].decode(found or "utf-8", "replace")
            line = limits.line_at(before, len(before))
            raise InputError(
                f"{name}{f', line {line}' if line > 1 else ''}: byte {error.start + len(mark):,} "
                f"is not valid {(found or 'utf-8').upper()}. The file is cut short, mixes "
                "encodings or has another one: save it as UTF-8, or name it with --encoding."
            ) from None
    return _eight_bit(body)


def _eight_bit(data: bytes) -> Decoded:
    """Windows-1252, unless the code page of DOS or the old Mac puts more umlauts into words."""
    sample = data[: 16 * _SAMPLE]
    encoding = max(
        ("cp1252", "cp850", "mac-roman"),
        key=lambda name: len(_UMLAUT_IN_WORD.findall(sample.decode(name, "replace"))),
    )
    try:
        return Decoded(data.decode(encoding), encoding)
    except UnicodeDecodeError:  # one of the five bytes that Windows-1252 leaves out
        return Decoded(data.decode("latin-1"), "latin-1")


def _refuse_binary(sample: str, name: str) -> None:
    controls = len(_CONTROL.findall(sample))
    if controls * 50 > len(sample) and (controls > 2 or "\0" in sample):
        raise _binary(name, "a binary file")


def _binary(name: str, kind: str) -> InputError:
    return InputError(
        f"{name}: this is {kind}, not plain text. Save its text as .txt, .docx or .html."
    )
