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
from typing import IO, Any, cast

from mlncoref.errors import InputError, UsageError
from mlncoref.inputs import limits

ENCODINGS = (
    *("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"),
    *("cp1252", "iso8859-1", "cp850", "mac-roman"),
)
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
WIDE = ("utf-16", "utf-32")
_GZIP = b"\x1f\x8b"
_SAMPLE = 65_536
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c\x1d]")
_NOT_ASCII = re.compile(rb"[\0\x80-\xff]")
_NO_CONTROLS = bytes.maketrans(bytes([*range(9), *range(14, 32)]), b" " * 27)
_DECLARED = re.compile(rb"(?i)(?:encoding|charset)\s*=\s*[\"']?(?:iso.?8859|windows|latin|cp|mac)")
_LATIN_1 = re.compile(rb"(?i)(?:8859|latin).?1\b")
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

    def __init__(self, stream: IO[bytes]) -> None:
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


def unpacked(stream: IO[bytes]) -> io.BufferedReader:
    """The stream, unpacked if it is gzip data. Use it inside `reading`."""
    buffered: io.BufferedReader = io.BufferedReader(_WholeLines(stream), _SAMPLE)
    if buffered.peek(2).startswith(_GZIP):
        return io.BufferedReader(cast(io.RawIOBase, gzip.GzipFile(fileobj=buffered)), _SAMPLE)
    return buffered


def read_all(stream: IO[bytes], name: str) -> bytes:
    """What is left of a stream, up to the limit for one document."""
    parts, size = [], 0
    with reading(name):
        while block := stream.read(1 << 20):
            parts.append(block)
            size += len(block)
            if size > limits.MAX_BYTES:
                raise InputError(
                    f"{name}: more than {limits.MAX_BYTES:,} bytes, which is the limit for one "
                    "document. Split it into several."
                )
    return b"".join(parts)


def read_bytes(path: Path) -> bytes:
    """The content of a file, unpacked if it is gzip data."""
    with reading(str(path)), path.open("rb") as stream:
        return read_all(unpacked(stream), str(path))


def read_text(path: Path, encoding: str | None = None) -> Decoded:
    """The text of a file, in the encoding named or else the one that it shows."""
    return decode(read_bytes(path), str(path), encoding)


def encoding_of(data: bytes, named: str | None = None) -> tuple[str, bytes]:
    """The encoding of a file or of its start, and its byte-order mark."""
    named = known_encoding(named).removesuffix("-sig") if named else ""
    for mark, marked in _MARKS:
        if data.startswith(mark) and marked.startswith(named):
            return marked, mark
    if named not in ("", "utf-16", "utf-32"):
        return named, b""
    choices = [name for name in ENCODINGS if name.startswith(named)]
    if not (odd := _NOT_ASCII.search(data)):
        return choices[0], b""
    import chardet

    # chardet is shown the stretch that tells. Given the file, it would take "BMW …" for a bitmap,
    # a terminal's colours for binary data, and miss an umlaut that comes late.
    start = max(odd.start() - 24, 0) & ~3
    sample = data[start : start + _SAMPLE]
    if sample.count(0) * 8 < len(sample):  # a stray zero byte does not make it UTF-16
        sample = b"\n\n\n\n" + sample.translate(_NO_CONTROLS)
    found = chardet.detect(
        sample, include_encodings=choices, compat_names=False, prefer_superset=True
    )
    if (name := found["encoding"] or choices[0]).startswith("utf-16"):
        # To chardet, JSON reads better byte-swapped, as Chinese. Latin letters have a zero byte.
        name = "utf-16-be" if sample[::2].count(0) > sample[1::2].count(0) else "utf-16-le"
    return name, b""


def markup_encoding(data: bytes, named: str | None = None) -> str | None:
    """The `encoding` for an lxml parser. With None, lxml follows what the file declares.

    Editors save a file anew and leave its declaration, and Latin-1 stands for Windows-1252.
    """
    found, _ = encoding_of(data, named)
    declared = _DECLARED.search(data, 0, 4096)
    if declared and not named and (data.isascii() or not found.startswith("utf")):
        return "cp1252" if _LATIN_1.search(data, declared.start(), declared.end() + 4) else None
    return re.sub("-(?=[lb]e$)", "", found).replace("mac-roman", "macintosh").replace("n-1", "n1")


def preview(head: bytes, encoding: str | None = None) -> str:
    """The start of a file, decoded well enough to tell its kind."""
    found, mark = encoding_of(head[:_SAMPLE], encoding)
    return head[len(mark) : _SAMPLE].decode(found, "replace").lstrip("\ufeff")


def decode(data: bytes, name: str, encoding: str | None = None, first_line: int = 1) -> Decoded:
    """The text in some bytes. `name` is their file, for messages."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise _binary(name, kind)
    found, mark = encoding_of(data, encoding)
    body = data[len(mark) :]
    if not encoding and not found.startswith("utf") and _UTF8_LETTER.search(body):
        found = "utf-8"  # with a few bad bytes: as a code page, every umlaut would be garbled
    _refuse_binary(body[:_SAMPLE].decode(found, "replace"), name)
    try:
        return Decoded(body.decode(found), found, mark)
    except UnicodeDecodeError as error:
        before = body[: error.start].decode(found, "replace")
        line = limits.line_at(before, len(before)) + first_line - 1
        byte = f"byte {error.start + len(mark):,}" if first_line == 1 else "a byte"
        raise InputError(
            f"{name}{f', line {line}' if line > 1 else ''}: {byte} is not valid {found.upper()}. "
            "The file is cut short, mixes encodings or has another one: save it as UTF-8, or name "
            "it with --encoding."
        ) from None


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file of any size, packed or not, with their ends as they are."""
    with reading(str(path)), path.open("rb") as stream:
        yield from lines(unpacked(stream), str(path), encoding)


def lines(stream: io.BufferedReader, name: str, encoding: str | None = None) -> Iterator[str]:
    """The lines of a stream. The first stretch that is not ASCII settles the encoding."""
    number = 1
    for block, known in blocks(stream, name, encoding, 16 * _SAMPLE):
        decoded = decode(block, name, known or encoding, number)
        encoding = encoding if block.isascii() else decoded.encoding
        number += limits.line_at(decoded.text, len(decoded.text)) - 1
        yield from io.StringIO(decoded.text, newline="")


def blocks(
    stream: io.BufferedReader, name: str, encoding: str | None, size: int
) -> Iterator[tuple[bytes, str | None]]:
    """`size` characters and the rest of their line, undecoded, with the encoding if it is sure."""
    with reading(name):
        found, mark = encoding_of(stream.peek(1), encoding)
        wide = found.startswith(WIDE)
        stream.read(len(mark))
        # Latin-1 keeps the bytes. Wide encodings cannot be split so, and are passed on as UTF-8.
        split, passed = (found, "utf-8") if wide else ("latin-1", "latin-1")
        text = io.TextIOWrapper(stream, split, "replace", newline="" if size else None)
        while block := text.read(size) + text.readline(limits.MAX_BYTES + 1):
            if len(block) > limits.MAX_BYTES:
                raise InputError(
                    f"{name}: a line is longer than {limits.MAX_BYTES:,} bytes, which is the limit "
                    "for one document. Split it into several."
                )
            yield block.encode(passed), "utf-8" if wide else found if mark or encoding else None


def _refuse_binary(sample: str, name: str) -> None:
    controls = len(_CONTROL.findall(sample))
    if controls * 50 > len(sample) and (controls > 2 or "\0" in sample):
        raise _binary(name, "a binary file")


def _binary(name: str, kind: str) -> InputError:
    return InputError(
        f"{name}: this is {kind}, not plain text. Save its text as .txt, .docx or .html."
    )
