"""Writing files so that nobody ever sees half of one, and the place for caches."""

import errno
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from mlncoref import progress
from mlncoref.errors import OutputError

_OF_ONE_PATH = (errno.ENAMETOOLONG, errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.EILSEQ)


class BadPathError(OutputError):
    """One output cannot have its name. The others can still be written."""


def cache_folder(name: str) -> Path:
    """A folder in the user's cache, or under `MLNCOREF_CACHE`. It is not created here."""
    if root := os.environ.get("MLNCOREF_CACHE"):
        return Path(root) / name
    from platformdirs import user_cache_path

    return user_cache_path("mlncoref", appauthor=False) / name


def _beside(path: Path, suffix: str = "part") -> Path:
    return path.with_name(f".mlncoref-{uuid.uuid4().hex[:12]}.{suffix}")


@contextmanager
def writing(name: str | Path, resumable: bool = True) -> Iterator[None]:
    """Turn a failure to write into an error that names the output. A closed pipe is none."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"{name}: cannot be written ({error.strerror or error})."
        if error.errno in _OF_ONE_PATH:
            raise BadPathError(f"{cause} Move what is in the way, or change the name.") from error
        then = ", then run again with --resume" if resumable else ""
        raise OutputError(f"{cause} Check the permissions and the free space{then}.") from error


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block has ended well."""
    with writing(path, resumable=False):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file() and not path.is_dir():  # a pipe or a device
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        draft = _beside(target)
        try:
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 atomically, with line ends as they are."""
    with atomic_file(path) as stream:
        stream.write(text.encode("utf-8"))


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """An empty folder that takes the place of `path` only when the block has ended well."""
    with writing(path, resumable=False):
        path.parent.mkdir(parents=True, exist_ok=True)
        target = path.resolve()
        draft, old = _beside(target), _beside(target, "old")
        draft.mkdir()
        try:
            yield draft
            if target.is_dir():
                target.rename(old)
            try:
                draft.rename(target)
            except BaseException:
                if old.exists():
                    old.rename(target)
                raise
            shutil.rmtree(old, ignore_errors=True)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def fill_once(target: Path, is_whole: Callable[[Path], bool], fill: Callable[[Path], Path]) -> None:
    """Make a cache's folder unless it is whole. Of several processes, one does and the rest wait.

    `fill` gets an empty folder to work in, and returns the folder that is to become `target`.
    """
    if is_whole(target):
        return
    from filelock import FileLock, Timeout

    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        progress.say(f"Waiting for another process that is fetching {target.name}.")
        lock.acquire()
    # The name is fixed, so that whatever a killed process left is cleared by the next.
    draft = target.with_name(f".{target.name}.part")
    try:
        if not is_whole(target):
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            made = fill(draft)
            shutil.rmtree(target, ignore_errors=True)
            made.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        lock.release()
