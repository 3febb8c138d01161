"""Where outputs go: a stream, one file, or a folder that mirrors the inputs."""

import hashlib
import os
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

from mlncoref.batch import names
from mlncoref.batch.job import Outcome
from mlncoref.batch.journal import Journal
from mlncoref.batch.workspace import Draft, Workspace
from mlncoref.errors import UsageError
from mlncoref.files import BadPathError, writing
from mlncoref.inputs.sources import STATE_FILE, Source, identity
from mlncoref.render.formats import INDEX_FILE, Format

WORK_FOLDER = ".mlncoref-work"


class Sink:
    """Takes each source's documents in order, between a `begin` and an `end`."""

    workspace: Workspace | None = None
    on_screen = False
    per_source = False
    """Whether each source has outputs of its own, which a later run can leave as they are."""

    def finished(self, number: int, stamp: str) -> int | None:
        """A token for `keep`, if an earlier run wrote this source's outputs and they are intact."""
        return None

    def keep(self, token: int) -> int:
        """Leave a finished source as it is, and give the number of its documents."""
        raise NotImplementedError

    def begin(self, number: int) -> None:
        pass

    def write(self, key: str, outcome: Outcome, one_of_several: bool) -> None:
        raise NotImplementedError

    def end(self, stamp: str, failed: bool) -> None:
        pass

    def finish(self, failed: bool) -> None:
        """All sources have been through."""

    def close(self, keep_work: bool) -> None:
        if self.workspace:
            self.workspace.close(keep_work)


def needs_folder(form: Format) -> UsageError:
    return UsageError(
        f"--format {form.name} writes a file for each document, and there are several. "
        "Name a folder: -o FOLDER/"
    )


class _Joined(Sink):
    """All documents, one after another."""

    def __init__(self, form: Format, shared: bool) -> None:
        self._format, self._shared = form, shared
        self._documents = 0

    def write(self, key: str, outcome: Outcome, one_of_several: bool) -> None:
        if self._documents and not self._shared:
            raise needs_folder(self._format)
        before = self._format.separator if self._documents else self._format.header
        self._put(before.encode() + outcome.data)
        self._documents += 1

    def finish(self, failed: bool) -> None:
        if not self._documents and not failed:
            self._put(self._format.header.encode())

    def _put(self, data: bytes) -> None:
        raise NotImplementedError


class StreamSink(_Joined):
    """Stdout, a pipe or a device. The stream is unbuffered: each document goes out at once."""

    def __init__(self, form: Format, stream: BinaryIO, name: str) -> None:
        super().__init__(form, form.shared or form.verbatim)
        self._stream, self._name = stream, name
        self.on_screen = stream.isatty()

    def _put(self, data: bytes) -> None:
        rest = memoryview(data)
        with writing(self._name, resumable=False):
            while rest:
                rest = rest[self._stream.write(rest) or 0 :]


class FileSink(_Joined):
    """One file. If every input fails, an earlier file of that name stays."""

    def __init__(self, form: Format, path: Path, resume: bool) -> None:
        super().__init__(form, form.shared)
        target = path.resolve() if path.is_symlink() else path
        tag = hashlib.sha256(target.name.encode("utf-8", "replace")).hexdigest()[:12]
        self.workspace = Workspace(target.with_name(f"{WORK_FOLDER}-{tag}"), path, resume)
        self._draft = self.workspace.draft(target)

    def _put(self, data: bytes) -> None:
        self._draft.write(data)

    def finish(self, failed: bool) -> None:
        super().finish(failed)
        if self._documents or not failed:
            self._draft.commit()


class FolderSink(Sink):
    """A file for each source; or, where documents cannot share a file, a folder of them."""

    per_source = True
    workspace: Workspace

    def __init__(self, form: Format, root: Path, sources: Sequence[Source], resume: bool) -> None:
        self._format, self._root = form, root
        reserved = [STATE_FILE, WORK_FOLDER, *([INDEX_FILE] if form.index else [])]
        self._outputs, self._names = names.mirror(
            [source.relative for source in sources], form.suffix, reserved
        )
        self._inputs = {identity(source.path) for source in sources} - {None}
        for output in (*self._outputs, *reserved):
            if identity(root / output) in self._inputs:
                raise UsageError(
                    f"{root / output}: this input would be overwritten. Choose another -o."
                )
        self.workspace = Workspace(root / WORK_FOLDER, root, resume)
        try:
            with writing(root / STATE_FILE):
                self._state = Journal(root / STATE_FILE, resume, forget=False)
        except BaseException:
            self.workspace.close(keep=True)
            raise
        self._records = array("q")
        self.begin(-1)

    def finished(self, number: int, stamp: str) -> int | None:
        if (offset := self._state.find(stamp)) is None:
            return None
        record = self._state.value(offset)
        intact = record["name"] == self._outputs[number] and all(
            sha256_of(self._root / output["path"]) == output["sha256"]
            for output in record["outputs"]
        )
        return offset if intact else None

    def keep(self, token: int) -> int:
        self._records.append(token)
        return int(self._state.value(token)["documents"])

    def begin(self, number: int) -> None:
        self._output = self._outputs[number] if number >= 0 else ""
        self._documents = 0
        self._draft: Draft | None = None
        self._written: list[dict[str, Any]] = []
        self._inner = names.Names()

    def write(self, key: str, outcome: Outcome, one_of_several: bool) -> None:
        form = self._format
        self._documents += 1
        if form.shared:
            before = form.separator if self._draft else form.header
            self._draft = self._draft or self._open(self._output)
            self._draft.write(before.encode() + outcome.data)
            return
        relative = self._output
        if one_of_several:
            folder = relative.removesuffix(form.suffix)
            taken = folder in self._names or identity(self._root / folder) in self._inputs
            name = self._inner.take(names.file_stem(key), form.suffix)
            relative = f"{relative if taken else folder}/{name}"
        draft = self._open(relative)
        draft.write(form.header.encode() + outcome.data)
        self._commit(draft, relative, outcome)

    def end(self, stamp: str, failed: bool) -> None:
        if self._format.shared and not self._draft and not failed:
            self.write("", Outcome(), False)  # a source without documents
            self._documents = 0
        if self._draft:
            self._commit(self._draft, self._output, Outcome())
        if self._written:
            record = {"name": self._output, "documents": self._documents, "outputs": self._written}
            with writing(self._state.path):
                self._records.append(self._state.add("-" if failed or not stamp else stamp, record))

    def finish(self, failed: bool) -> None:
        records = [*self._left_by_other_runs(), *self._records]
        if self._format.index:
            pages = {
                output["path"]: output["summary"]
                for offset in records
                for output in self._state.value(offset)["outputs"]
                if output["summary"] and os.path.exists(self._root / output["path"])  # noqa: PTH110
            }
            draft = self._open(INDEX_FILE)
            page = self._format.index(list(pages.items()))
            draft.write(page.encode("utf-8", "backslashreplace"))
            draft.commit()
        draft = self.workspace.draft(self._state.path)
        for line in self._state.only(records):
            draft.write(line)
        self._state.close()
        draft.commit()

    def close(self, keep_work: bool) -> None:
        self._state.close()
        super().close(keep_work)

    def _left_by_other_runs(self) -> list[int]:
        """The records of outputs that are still there, and that no later record has replaced."""

        def paths(offset: int) -> set[str]:
            return {output["path"] for output in self._state.value(offset)["outputs"]}

        earlier, left = self._state.offsets, []
        seen = {path for offset in self._records for path in paths(offset)} if earlier else set()
        for offset in reversed(earlier):
            if any(identity(self._root / path) for path in paths(offset) - seen):
                seen |= paths(offset)
                left.append(offset)
        return left[::-1]

    def _open(self, relative: str) -> Draft:
        target = self._root / relative
        if identity(target) in self._inputs:
            raise BadPathError(f"{target}: this input would be overwritten. Choose another -o.")
        return self.workspace.draft(target)

    def _commit(self, draft: Draft, relative: str, outcome: Outcome) -> None:
        self._written.append(
            {"path": relative, "sha256": draft.commit(), "summary": outcome.summary}
        )


def sha256_of(path: Path) -> str:
    """The digest of a regular file, or "" if it is none or cannot be read."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""
