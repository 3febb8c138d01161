"""A file of records that only grows, so that a run that is killed loses at most the last one."""

import json
import zlib
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mlncoref.errors import OutputError

VERSION = 1
_TITLE = b"mlncoref batch state "
_HEADER = _TITLE + b"%d\n" % VERSION


class Journal:
    """After a header, a line for each record: checksum, key and JSON value, with spaces between.

    Records are found by key only if an earlier run wrote them. A damaged one is passed over,
    which costs no more than doing its work again. SQLite would not do: users have state in this
    form, and a finished run is to leave the same bytes however often it was broken.
    """

    def __init__(self, path: Path, resume: bool, forget: bool = True) -> None:
        """Without `resume`, earlier records are not found, and with `forget` they are lost."""
        self.path, self._resume = path, resume
        self._earlier: dict[bytes, int] = {}
        self.offsets = array("q")  # of the earlier records
        self.records = 0
        self._end = self._scan() if (resume or not forget) and path.exists() else 0
        # Unbuffered, so that a full disk shows where the record is added and not on closing.
        self._file = path.open("a+b", buffering=0)
        self._file.truncate(self._end)
        self._reader = path.open("rb")

    def _scan(self) -> int:
        """Index the sound records, and give the offset at which they end."""
        with self.path.open("rb") as lines:
            header = lines.readline()
            version = header.removeprefix(_TITLE).strip()
            newer = header.startswith(_TITLE) and version.isdigit() and int(version) > VERSION
            if newer and self._resume:
                raise OutputError(
                    f"{self.path}: written by a newer mlncoref (state version {int(version)}, and "
                    f"this one reads {VERSION}). Upgrade, or run without --resume."
                )
            if header != _HEADER:
                return 0
            offset = end = len(header)
            for line in lines:
                checksum, _, record = line.partition(b" ")
                if checksum == b"%08x" % zlib.crc32(record) and record.endswith(b"\n"):
                    self._earlier[record.partition(b" ")[0]] = offset
                    self.offsets.append(offset)
                    self.records += 1
                    end = offset + len(line)
                offset += len(line)
        return end

    def find(self, key: str) -> int | None:
        """The offset of an earlier run's record."""
        return self._earlier.get(key.encode()) if self._resume else None

    def value(self, offset: int) -> Any:
        return json.loads(self._line(offset).split(b" ", 2)[2])

    def add(self, key: str, value: Any) -> int:
        """Write a record, and give its offset."""
        if not self._end:
            self._write(_HEADER)
        offset, record = self._end, f"{key} {json.dumps(value)}\n".encode()
        self._write(b"%08x %b" % (zlib.crc32(record), record))
        self.records += 1
        return offset

    def only(self, offsets: Iterable[int]) -> Iterator[bytes]:
        """The file with these records alone: the same bytes, however often a run was broken."""
        yield _HEADER
        yield from map(self._line, offsets)

    def close(self) -> None:
        self._file.close()
        self._reader.close()

    def _line(self, offset: int) -> bytes:
        self._reader.seek(offset)
        return self._reader.readline()

    def _write(self, data: bytes) -> None:
        self._end += len(data)
        while data:
            data = data[self._file.write(data) :]
