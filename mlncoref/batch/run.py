"""One run: read ahead a bounded stretch, resolve wherever there is room, write in input order."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mlncoref import progress
from mlncoref.batch.job import Outcome
from mlncoref.batch.pools import Pending, Pool, ready
from mlncoref.batch.sinks import Sink, sha256_of
from mlncoref.corpora.formats import registry
from mlncoref.errors import InputError, warn
from mlncoref.files import BadPathError
from mlncoref.inputs.items import Item, Reading
from mlncoref.inputs.reader import may_hold_several, read
from mlncoref.inputs.sources import STDIN, Source

# How far each worker may run ahead of a slow document that is next to be written.
_AHEAD_DOCUMENTS = 100
_AHEAD_CHARACTERS = 2_000_000
_WORTH_KEEPING = 100  # documents in shared files: then mending a bad line does not redo the rest


@dataclass(slots=True)
class Tally:
    """What became of the documents."""

    resolved: int = 0
    reused: int = 0
    failed: int = 0


@dataclass(frozen=True, slots=True)
class _Document:
    source: int
    pending: Pending
    key: str = ""
    size: int = 0
    several: bool = False  # whether its source is a collection
    stamp: str = ""  # under which it is to be remembered
    reused: bool = False


@dataclass(frozen=True, slots=True)
class _End:
    source: int
    stamp: str
    finished: int | None = None  # the sink's token, if an earlier run has done it all


@dataclass(slots=True)
class Run:
    """`signature` stands for everything but the input that an output depends on."""

    sources: Sequence[Source]
    pool: Pool
    sink: Sink
    signature: str
    report: Callable[[str], None]
    reading: Reading
    keys: set[str] | None = None
    """Gathers the keys of the documents. It ends as None if a file was kept without reading."""

    def __call__(self) -> Tally:
        """Do all that can be done, and close the sink."""
        tally, keep_work = Tally(), True
        try:
            total = None if any(map(may_hold_several, self.sources)) else len(self.sources)
            steps = self._write(self._in_order(self._submit()), tally)
            if total != 1 and not self.sink.on_screen:
                steps = progress.track(steps, "Resolving", total)
            deque(steps, maxlen=0)
            self.sink.finish(bool(tally.failed))
            keep_work = bool(tally.failed) and tally.resolved + tally.reused >= _WORTH_KEEPING
        finally:
            self.sink.close(keep_work)
        return tally

    def _submit(self) -> Iterator[_Document | _End]:
        for number, source in enumerate(self.sources):
            stamp = ""
            stored = self.sink.per_source and source.path != STDIN
            if stored and (content := sha256_of(Path(source.path))):
                stamp = self._stamp(f"{source.relative}\0{content}")
            finished = self.sink.finished(number, stamp) if stamp else None
            if finished is None:
                for item in read(source, self.reading, registry):
                    if self.keys is not None and isinstance(item, Item):
                        self.keys.add(item.key)
                    yield self._document(number, item)
            else:
                self.keys = None
            yield _End(number, stamp, finished)

    def _document(self, source: int, item: Item | InputError) -> _Document:
        if isinstance(item, InputError):
            return _Document(source, ready(Outcome(error=str(item))))
        stamp, workspace = "", self.sink.workspace
        about = item.key, len(item.text), item.one_of_several
        joined = len(self.sources) > 1 and not self.sink.per_source
        if workspace and (item.one_of_several or joined):
            stamp = self._stamp(item.digest())
            if outcome := workspace.recall(stamp):
                return _Document(source, ready(outcome), *about, reused=True)
        return _Document(source, self.pool.submit(item), *about, stamp)

    def _stamp(self, content: str) -> str:
        both = f"{self.signature}\0{content}".encode("utf-8", "backslashreplace")
        return hashlib.sha256(both).hexdigest()[:32]

    def _in_order(self, events: Iterator[_Document | _End]) -> Iterator[_Document | _End]:
        waiting: deque[_Document | _End] = deque()
        documents = size = 0
        for event in events:
            waiting.append(event)
            if isinstance(event, _Document):
                documents, size = documents + 1, size + event.size
            while waiting:
                if isinstance(first := waiting[0], _Document):
                    if not first.pending.done() and self._has_room(documents, size):
                        break
                    documents, size = documents - 1, size - first.size
                yield waiting.popleft()
        while waiting:
            yield waiting.popleft()

    def _has_room(self, documents: int, size: int) -> bool:
        workers = self.pool.workers
        return documents < 2 * workers or (
            documents < _AHEAD_DOCUMENTS * workers and size < _AHEAD_CHARACTERS * workers
        )

    def _write(self, events: Iterator[_Document | _End], tally: Tally) -> Iterator[None]:
        """Hand the outcomes to the sink, with a step for each document."""
        source, before = -1, Tally()
        warned: set[str] = set()
        for event in events:
            if event.source != source:
                source, before = event.source, replace(tally)
                self.sink.begin(source)
            try:
                if isinstance(event, _Document):
                    self._take(event, tally, warned)
                    yield
                elif event.finished is not None:
                    tally.reused += self.sink.keep(event.finished)
                    yield
                else:
                    self.sink.end(event.stamp, tally.failed > before.failed)
            except BadPathError as error:
                if not self.sink.per_source:
                    raise
                if isinstance(event, _End):  # the file that was to hold them all
                    tally.resolved, tally.reused = before.resolved, before.reused
                tally.failed += 1
                self.report(str(error))

    def _take(self, document: _Document, tally: Tally, warned: set[str]) -> None:
        outcome = document.pending.result()
        for message in outcome.warnings:
            if message not in warned:
                warned.add(message)
                warn(message)
        if outcome.error:
            tally.failed += 1
            self.report(outcome.error)
            return
        if document.stamp and self.sink.workspace:
            self.sink.workspace.remember(document.stamp, outcome)
        self.sink.write(document.key, outcome, document.several)
        tally.reused += document.reused
        tally.resolved += not document.reused
