"""Resolving on a Dask cluster. Documents and outputs travel over the wire: no shared disk."""

import hashlib
import importlib
import logging
import pickle
import threading
import time
import uuid
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from mlncoref import progress
from mlncoref.batch.job import Job, Outcome, died
from mlncoref.batch.pools import Pending
from mlncoref.errors import MlncorefError, PipelineError
from mlncoref.inputs.items import Item
from mlncoref.version import __version__

_RECOUNT = 10.0  # seconds between looks at the size of the cluster
_KEPT_JOBS = 2  # so that two runs can share a cluster without loading their models in turn

_jobs: dict[str, Job] = {}  # in a worker
_one_at_a_time = threading.Lock()  # a job records warnings, which is not made for threads


def _work(token: str, version: str, job: bytes, item: bytes) -> Outcome | MlncorefError:
    """Runs in a worker. An error is returned, since a raised one is logged with its traceback."""
    if version != __version__:
        return PipelineError(
            f"A worker has mlncoref {__version__}, and this command has {version}. "
            "Install the same version everywhere."
        )
    with _one_at_a_time:
        try:
            _jobs[token] = _jobs.pop(token) if token in _jobs else pickle.loads(job)
            if len(_jobs) > _KEPT_JOBS:
                del _jobs[next(iter(_jobs))]
            return _jobs[token](pickle.loads(item))
        except MlncorefError as error:
            return type(error)(f"On a worker: {error}")


class Cluster:
    """The workers of a Dask scheduler, which gives a dead worker's documents to the others."""

    def __init__(self, job: Job, address: str) -> None:
        try:
            distributed = importlib.import_module("distributed")
        except ImportError:
            raise PipelineError(
                '--scheduler needs Dask. Install the extra in the checkout: pip install ".[dask]"'
            ) from None
        for name in ("distributed", "distributed.client"):  # each has a level of its own
            logging.getLogger(name).setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Sending large graph")
        self._address = address
        try:
            self._client: Any = distributed.Client(address, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise PipelineError(
                f"{address}: no Dask scheduler answers there. Start one with `dask scheduler`, "
                "and give its address as tcp://HOST:PORT."
            ) from error
        pickled = pickle.dumps(job)
        self._token = hashlib.sha256(pickled).hexdigest()
        self._counted, self._workers = -_RECOUNT, 0
        with _connected(address):
            # A task and not scattered data, which would be lost with the worker that holds it.
            self._job = self._client.submit(bytes, pickled, key=f"job-{uuid.uuid4().hex}")
            if not self._client.nthreads():
                progress.say(f"Waiting for workers. Start them with: dask worker {address}")

    @property
    def workers(self) -> int:
        if time.monotonic() - self._counted > _RECOUNT:
            with _connected(self._address):
                self._counted, self._workers = time.monotonic(), len(self._client.nthreads())
        return max(1, self._workers)

    def submit(self, item: Item) -> Pending:
        arguments = self._token, __version__, self._job, pickle.dumps(item)
        with _connected(self._address):
            future = self._client.submit(_work, *arguments, key=f"resolve-{uuid.uuid4().hex}")
        return _Remote(future, died(item), self._address)

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            self._client.close(timeout=5)


@dataclass(frozen=True, slots=True)
class _Remote:
    future: Any
    if_killed: Outcome
    address: str

    def done(self) -> bool:
        return bool(self.future.done())

    def result(self) -> Outcome:
        from distributed import KilledWorker

        with _connected(self.address):
            try:
                answer: Outcome | MlncorefError = self.future.result()
            except KilledWorker:
                return self.if_killed
        if isinstance(answer, MlncorefError):
            raise answer
        return answer


@contextmanager
def _connected(address: str) -> Iterator[None]:
    try:
        yield
    except (Exception, CancelledError) as error:  # Dask passes on whatever any of its parts met
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:160]
        raise PipelineError(
            f"{address}: the cluster failed ({cause}). Check that the scheduler runs and that it "
            "and the workers have mlncoref installed, then add --resume."
        ) from error
