"""Where documents are resolved: in this process, or in worker processes on this machine."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import Protocol

from mlncoref import progress
from mlncoref.batch.inputs import Item
from mlncoref.batch.job import Job, Outcome, died
from mlncoref.errors import MlncorefError, PipelineError

ATTEMPTS = 3  # workers that may die over one document before it counts as failed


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
    """Workers with one document each, so that a death loses that one and it can be tried again.

    The pools of the standard library fail all waiting work when a worker dies, and their workers
    outlive a parent that is killed.
    """

    def __init__(self, job: Job, workers: int) -> None:
        self.workers = workers
        self._greeting = pickle.dumps((pickle.dumps(job), progress.is_shown()))
        self._tasks: queue.SimpleQueue[tuple[Item, Future[Outcome]] | None] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, item: Item) -> Pending:
        future: Future[Outcome] = Future()
        self._tasks.put((item, future))
        if len(self._threads) < self.workers:
            thread = threading.Thread(target=self._feed, daemon=True)
            thread.start()
            self._threads.append(thread)
        return future

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._running:
                process.kill()
        for _ in self._threads:
            self._tasks.put(None)
        for thread in self._threads:
            thread.join()

    def _feed(self) -> None:
        """Keep one worker busy, and replace it when it dies."""
        if sys.platform != "win32":  # workers inherit the mask, which leaves Ctrl-C to the parent
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        process = None
        while (task := self._tasks.get()) and not self._closed:
            item, future = task
            try:
                for _ in range(ATTEMPTS):
                    process = process or self._prepared()
                    if outcome := _ask(process, pickle.dumps(item)):
                        break
                    self._stop(process)
                    process = None
                future.set_result(outcome or died(item))
            except Exception as error:
                future.set_exception(error)
        if process:
            self._stop(process)

    def _prepared(self) -> subprocess.Popen[bytes]:
        """A worker with its model loaded. If none gets that far, no document is to blame."""
        for _ in range(ATTEMPTS):
            process, answer = self._start(), None
            try:
                if answer := _ask(process, self._greeting):
                    return process
            finally:
                if not answer:
                    self._stop(process)
        raise PipelineError(
            "The workers die while loading the model, perhaps for lack of memory. Use fewer jobs."
        )

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", "mlncoref.batch.worker"]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        with self._lock:
            if self._closed:
                raise PipelineError("The run has ended.")
            try:
                process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
                )
            except OSError as error:
                raise PipelineError(
                    f"A worker cannot be started ({error.strerror}). Use fewer jobs."
                ) from error
            self._running.add(process)
        return process

    def _stop(self, process: subprocess.Popen[bytes]) -> None:
        with self._lock:
            self._running.discard(process)
        process.kill()
        with suppress(OSError), process:  # closes its pipes and waits for it
            pass


def _ask(process: subprocess.Popen[bytes], request: bytes) -> Outcome | None:
    """A worker's answer, or None if it has died."""
    assert process.stdin and process.stdout
    try:
        process.stdin.write(request)
        process.stdin.flush()
        answer: Outcome | MlncorefError = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        return None
    if isinstance(answer, MlncorefError):
        raise answer
    return answer
