"""A worker process: reads a job and then documents from its parent, and answers each."""

import os
import pickle
import queue
import signal
import threading
from typing import Any, BinaryIO

from mlncoref import progress
from mlncoref.batch.job import Job, Outcome
from mlncoref.errors import MlncorefError


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get into the answers
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(
        target=_listen, args=(os.fdopen(os.dup(0), "rb"), requests), daemon=True
    ).start()

    def answer(value: Outcome | MlncorefError) -> None:
        answers.write(pickle.dumps(value))
        answers.flush()

    try:
        pickled, shown = requests.get()
        progress.show(shown)
        try:
            job: Job = pickle.loads(pickled)
            job.resolver.prepare()
            progress.show(False)  # downloads are done, and the parent has the bar
            answer(Outcome())
            while True:
                answer(job(requests.get()))
        except MlncorefError as error:
            answer(error)
    except BrokenPipeError:
        os._exit(0)


def _listen(stream: BinaryIO, requests: queue.SimpleQueue[Any]) -> None:
    """Pass requests on. When the parent is gone, end at once, even in the middle of a novel."""
    try:
        while True:
            requests.put(pickle.load(stream))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
