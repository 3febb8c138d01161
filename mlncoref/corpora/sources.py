"""The files behind a path, whether it is a file, a folder, an archive or gzipped."""

import gzip
import io
import lzma
import os
import posixpath
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from mlncoref.corpora import limits
from mlncoref.errors import InputError, warn
from mlncoref.inputs.decoding import decode, read_all

ARCHIVE_ENDINGS = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_LITTER = re.compile("[\x00-\x08\x0e-\x1f\ufeff]")
_CHUNK = 1 << 20
_HELD_BYTES = 256 << 20  # of a tar archive's members, which are slow to reach out of order
_DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    NotImplementedError,  # zipfile: an unknown compression
    RuntimeError,  # zipfile: a password
    UnicodeDecodeError,  # zipfile: a damaged name
)


@contextmanager
def _reading(label: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0] or "cut short"
        raise InputError(
            f"{label}: cannot be read ({reason}). Check that it is complete and readable."
        ) from error


def _nothing(name: str) -> "Source | None":
    return None


@dataclass(frozen=True, slots=True)
class Source:
    """One file. `label` is what messages call it; `path` is its name, without `.gz`."""

    label: str
    path: PurePosixPath
    open: "_Opener"
    find: "Callable[[str], Source | None]" = _nothing
    encoding: str | None = None  # None: told from the bytes

    @classmethod
    def of_bytes(cls, data: bytes, name: str) -> "Source":
        """A file that is held in memory."""
        return cls(name, _plain(name), partial(io.BytesIO, data))

    @property
    def stem(self) -> str:
        """The file's name without its ending, as a key for its document."""
        return self.path.stem

    def beside(self, relative: str) -> "Source | None":
        """The file at a path counted from this one's folder, if there is one."""
        name = posixpath.normpath(str(self.path.parent / relative.replace("\\", "/")))
        return self.find(name) or self.find(name + ".gz")

    def needed(self, relative: str) -> "Source":
        """A file beside this one that it cannot be read without."""
        if file := self.beside(relative):
            return file
        raise self.error(f"its file {relative[:200]!r} is missing. Copy the whole folder.")

    def chunks(self, limit: int = limits.FILE_BYTES, size: int = _CHUNK) -> Iterator[bytes]:
        """The unpacked content, piece by piece."""
        with _reading(self.label), self.open() as raw:
            packed = raw.read(2) == b"\x1f\x8b"
            raw.seek(0)
            stream = gzip.GzipFile(fileobj=raw) if packed else raw
            while chunk := stream.read(size):
                limit -= len(chunk)
                if limit < 0:
                    raise self.error("is larger than a corpus file may be. Split it.")
                yield chunk

    def head(self, size: int = 1 << 16) -> bytes:
        """The first bytes, enough to tell the format."""
        return next(self.chunks(size=size), b"")

    def text(self) -> str:
        """The decoded content, with its line ends as they are."""
        return decode(b"".join(self.chunks()), self.label, self.encoding).text

    def lines(self) -> list[str]:
        """The lines, without control characters and byte-order marks. Only CR and LF end one."""
        return _LITTER.sub("", self.text()).replace("\r\n", "\n").replace("\r", "\n").split("\n")

    def error(self, message: str, line: int | None = None) -> InputError:
        """An error that names this file, to be raised."""
        return InputError(f"{self.label}{f', line {line}' if line else ''}: {message}")

    def warn(self, message: str) -> None:
        warn(f"{self.label}: {message}")


def quoted(text: object) -> str:
    """A piece of a file, fit to stand in a one-line message."""
    text = str(text)
    return repr(text if len(text) <= 40 else text[:40] + "…")


def is_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVE_ENDINGS)


def walk(path: Path) -> list[Source]:
    """Every file at or under the path, in the order of their names. Archives are opened."""
    with _reading(str(path)):
        if not path.exists():
            raise InputError(f"{path}: no such file or folder. Check the path.")
        if not path.is_dir():
            return list(_expand(on_disk(path), 0))
        files = []
        for folder, folders, names in os.walk(path):
            folders[:] = [name for name in folders if not _is_hidden(name)]
            files += [Path(folder, name) for name in names if not _is_hidden(name)]
    files.sort(key=lambda file: file.parts)
    return [source for file in files if file.is_file() for source in _expand(on_disk(file), 0)]


def _is_hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith((".", "~$")) and name not in (".", ".."))


def _plain(name: str) -> PurePosixPath:
    name = name.encode("utf-8", "replace").decode()
    return PurePosixPath(name if is_archive(name) else name.removesuffix(".gz"))


def on_disk(path: Path) -> Source:
    if not path.is_file():  # a pipe can be read only once
        with _reading(str(path)), path.open("rb") as stream:
            return Source.of_bytes(read_all(stream, str(path)), str(path))
    return Source(str(path), _plain(path.absolute().as_posix()), lambda: path.open("rb"), _find)


def _find(name: str) -> Source | None:
    return on_disk(Path(name)) if os.path.isfile(name) else None  # noqa: PTH113 (never raises)


def _expand(source: Source, depth: int) -> Iterator[Source]:
    if not is_archive(source.path.name):
        yield source
        return
    if depth == limits.ARCHIVE_DEPTH:
        raise source.error("archives are nested too deeply. Unpack the outer one.")
    members: dict[str, Source] = {}
    with _reading(source.label):
        for count, (name, opener) in enumerate(_members(source)):
            if count == limits.ARCHIVE_FILES:
                raise source.error(f"holds more than {count:,} files. Unpack what you need.")
            name = unicodedata.normalize("NFC", name.replace("\\", "/")).lstrip("/")
            if not any(map(_is_hidden, name.split("/"))):
                path = _plain(posixpath.normpath(f"{source.path}/{name}"))
                members[str(path)] = Source(f"{source.label}/{name}", path, opener, members.get)
    for member in sorted(members.values(), key=lambda member: member.path.parts):
        yield from _expand(member, depth + 1)


_Entry = zipfile.ZipInfo | tarfile.TarInfo
_Opener = Callable[[], AbstractContextManager[IO[bytes]]]


@contextmanager
def _archive(source: Source) -> Iterator[tuple[Iterable[tuple[str, int, _Entry]], Any]]:
    """Each file's name, size and entry, and what opens an entry."""
    with source.open() as stream:
        if source.path.suffix.lower() == ".zip":
            with zipfile.ZipFile(stream) as zipped:
                files = (e for e in zipped.infolist() if e.filename and not e.is_dir())
                yield ((e.filename, e.file_size, e) for e in files), zipped.open
        else:
            with tarfile.open(fileobj=stream) as tar:
                yield ((e.name, e.size, e) for e in tar if e.isfile()), tar.extractfile


@contextmanager
def _member(source: Source, entry: _Entry) -> Iterator[IO[bytes]]:
    with _archive(source) as (_, opener), opener(entry) as stream:
        yield stream


def _members(source: Source) -> Iterator[tuple[str, _Opener]]:
    """No archive stays open, since a project can hold thousands. So small files are held."""
    with _archive(source) as (entries, opener):
        room = _HELD_BYTES
        for name, size, entry in entries:
            if size > limits.XML_BYTES:
                raise source.error(f"{quoted(name)} is too large. Split it.")
            if size <= (min(room, _CHUNK) if isinstance(entry, zipfile.ZipInfo) else room):
                room -= size
                with opener(entry) as stream:
                    yield name, partial(io.BytesIO, stream.read())
            else:
                yield name, partial(_member, source, entry)
