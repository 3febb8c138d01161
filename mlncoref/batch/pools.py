"""Where documents are resolved: in this process, or in worker processes on this machine."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing.connection import Connection, wait
from typing import Protocol

from mlncoref import progress
from mlncoref.batch.job import Job, Outcome, died
from mlncoref.errors import PipelineError
from mlncoref.inputs.items import Item

ATTEMPTS = 3  # workers that may die over one document before it counts as failed

_job: Job  # in a worker


class Pending(Protocol):
    def done(self) -> bool: ...

    def result(self) -> Outcome: ...


class Pool(Protocol):
    @property
    def workers(self) -> int: ...

    def submit(self, item: Item) -> Pending: ...

    def close(self) -> None: ...


def ready(outcome: Outcome) -> Pending:
    """An outcome that nobody has to wait for."""
    future: Future[Outcome] = Future()
    future.set_result(outcome)
    return future


class Inline:
    """No workers: each document is resolved as it is handed in."""

    workers = 1

    def __init__(self, job: Job) -> None:
        self._job = job

    def submit(self, item: Item) -> Pending:
        return ready(self._job(item))

    def close(self) -> None:
        pass


class Processes:
    """An executor for each worker, since one fails all its waiting work when a worker dies."""

    def __init__(self, job: Job, workers: int) -> None:
        self.workers = workers
        self._job = pickle.dumps(job)
        self._threads = ThreadPoolExecutor(workers)
        self._executors: dict[int, ProcessPoolExecutor] = {}  # by thread
        self._lifeline, self._held = multiprocessing.Pipe(duplex=False)

    def submit(self, item: Item) -> Pending:
        return self._threads.submit(self._resolve, item)

    def close(self) -> None:
        self._held.close()
        self._threads.shutdown(cancel_futures=True)
        for executor in self._executors.values():
            executor.shutdown()
        self._lifeline.close()

    def _resolve(self, item: Item) -> Outcome:
        thread = threading.get_ident()
        for _ in range(ATTEMPTS):
            if thread not in self._executors:
                self._executors[thread] = self._prepared()
            try:
                return self._executors[thread].submit(_work, item).result()
            except BrokenExecutor:
                self._executors.pop(thread).shutdown()
        return died(item)

    def _prepared(self) -> ProcessPoolExecutor:
        """A worker with its model loaded. If none gets that far, no document is to blame."""
        spawn = multiprocessing.get_context("spawn")
        cause = "The workers die while loading the model, perhaps for lack of memory"
        for _ in range(ATTEMPTS):
            if self._held.closed:
                break
            try:
                executor = ProcessPoolExecutor(1, spawn, _start, (self._lifeline,))
                if sys.platform != "win32":  # the worker inherits this, even before `_start`
                    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                self._executors[threading.get_ident()] = executor
                executor.submit(_load, self._job, progress.is_shown()).result()
                return executor
            except BrokenExecutor:
                executor.shutdown()
            except OSError as error:
                cause = f"A worker cannot be started ({error.strerror})"
        raise PipelineError(f"{cause}. Use fewer jobs.")


def _start(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent. When it lets go or is killed, end, even within a novel."""

    def watch() -> None:
        wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # whatever a library prints must not get into the output
    threading.Thread(target=watch, daemon=True).start()


def _load(pickled: bytes, shown: bool) -> None:
    global _job
    progress.show(shown)
    _job = pickle.loads(pickled)
    _job.resolver.prepare()
    progress.show(False)  # downloads are done, and the parent has the bar


def _work(item: Item) -> Outcome:
    return _job(item)
