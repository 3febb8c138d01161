"""The hidden folder of one run: its lock, the output being written, and finished documents."""

import errno
import gzip
import hashlib
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from mlncoref.batch.job import Outcome
from mlncoref.batch.journal import Journal
from mlncoref.errors import OutputError
from mlncoref.files import atomic_file, writing


class Draft:
    """An output that appears under its name only when it is whole."""

    def __init__(self, path: Path, target: Path) -> None:
        self._path, self.target = path, target
        self._hash = hashlib.sha256()
        with writing(target):
            self._file = path.open("wb")
        packed = target.suffix.lower() == ".gz"
        self._stream = gzip.GzipFile("", "wb", 6, self._file, mtime=0) if packed else self._file

    def write(self, data: bytes) -> None:
        self._hash.update(data)
        with writing(self.target):
            self._stream.write(data)

    def commit(self) -> str:
        """Put the file in its place, and give the SHA-256 of what was written."""
        with writing(self.target):
            if self._stream is not self._file:
                self._stream.close()
            self._file.flush()
            os.fsync(self._file.fileno())
            self._file.close()
            self.target.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):
                shutil.copymode(self.target, self._path)  # a private output stays private
            try:
                self._path.replace(self.target)
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
                with self._path.open("rb") as source, atomic_file(self.target) as copy:
                    shutil.copyfileobj(source, copy)
        return self._hash.hexdigest()

    def discard(self) -> None:
        for close in (self._stream.close, self._file.close, self._path.unlink):
            with suppress(OSError):
                close()


class Workspace:
    """It outlasts a broken run only if it holds something that `--resume` can use."""

    def __init__(self, folder: Path, output: Path, resume: bool) -> None:
        self._folder, self._output = folder, output
        self._draft: Draft | None = None
        self._lock = FileLock(folder / "lock")
        with writing(output):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire(timeout=0)
            except Timeout:
                raise OutputError(
                    f"{output}: another run is writing there. Wait for it, or choose another -o."
                ) from None
            self._done = Journal(folder / "documents", resume)

    def draft(self, target: Path) -> Draft:
        """Begin an output, giving up any that is unfinished."""
        if self._draft:
            self._draft.discard()
        self._draft = Draft(self._folder / "draft", target)
        return self._draft

    def remember(self, stamp: str, outcome: Outcome) -> None:
        """Keep a document whose output file is not finished yet."""
        text = outcome.data.decode("utf-8", "surrogateescape")
        with writing(self._output):
            self._done.add(stamp, {"output": text, "summary": outcome.summary})

    def recall(self, stamp: str) -> Outcome | None:
        """What an earlier run remembered."""
        if (offset := self._done.find(stamp)) is None:
            return None
        record = self._done.value(offset)
        return Outcome(record["output"].encode("utf-8", "surrogateescape"), record["summary"])

    def close(self, keep: bool) -> None:
        if self._draft:
            self._draft.discard()
        self._done.close()
        if not (keep and self._done.records):
            if sys.platform == "win32":  # where an open file cannot be deleted
                self._lock.release()
            shutil.rmtree(self._folder, ignore_errors=True)
        self._lock.release()
