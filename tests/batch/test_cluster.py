"""A real Dask scheduler and two worker processes, on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from batch.standin import TESTS, start, tree, until
from support import extra

distributed = extra("distributed")


@contextmanager
def dask(part, *arguments):
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    process = subprocess.Popen(
        [sys.executable, "-m", f"distributed.cli.dask_{part}", *map(str, arguments), *local],
        env={**os.environ, "PYTHONPATH": str(TESTS)},
        stderr=subprocess.DEVNULL,
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def cluster(resolve, tmp_path):
    note = tmp_path / "scheduler.json"
    with ExitStack() as stack:
        scheduler = stack.enter_context(dask("scheduler", "--port", 0, "--scheduler-file", note))
        until(lambda: note.exists() and note.read_text().rstrip().endswith("}"), "the scheduler")
        address = json.loads(note.read_text())["address"]
        options = "--nthreads", 1, "--no-nanny", "--local-directory", tmp_path
        for _ in range(2):
            stack.enter_context(dask("worker", address, *options))
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=180)
        yield address, scheduler


def test_a_run_outlives_a_worker_and_resumes_after_the_scheduler(resolve, cluster):
    address, scheduler = cluster
    resolve.put({f"in/{n:02}.txt": f"Der Lotse{n} kam. Er fror." for n in range(40)})
    resolve.put({"in/20.txt": "Der Zug hielt an der Schranke. Er pfiff.", "in/bad.txt": "%PDF-"})
    resolve("in", "-o", "whole", status=1)
    resolve.worked_on()

    resolve("in", "-o", "calm", "--scheduler", address, status=1)
    assert tree("calm") == tree("whole")
    workers = {pid for pid, _ in resolve.events("resolve")}
    assert len(workers) == 2 and os.getpid() not in workers
    assert sorted(resolve.events("load")) == [(pid,) for pid in sorted(workers)]

    refusal = resolve.refusal("in", "-o", "none", "--scheduler", address, "--model", "offline")
    assert refusal.startswith("On a worker: The parser cannot be fetched")

    resolve.close_gate()
    with start("in", "-o", "out", "--scheduler", address) as process:
        os.kill(resolve.held_process(), signal.SIGKILL)
        resolve.open_gate()
        message = process.communicate()[1].decode()
    assert message.splitlines()[1:] == ["Resolved 40 documents, 1 failed. Output: out"], message
    assert tree("out") == tree("whole")

    resolve.close_gate()
    with start("in", "-o", "cut", "--scheduler", address) as process:
        resolve.held_process()
        scheduler.kill()
        message = process.communicate()[1].decode()
    resolve.open_gate()
    assert process.returncode == 1 and message.count("\n") == 1
    assert message.startswith(f"Error: {address}: the cluster failed")
    resolve("in", "-o", "cut", "--resume", status=1)
    assert tree("cut") == tree("whole")


def test_an_address_where_no_scheduler_listens(resolve):
    import dask

    resolve.put({"a.txt": "Er kam."})
    with socket.socket() as ours, dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}):
        ours.bind(("127.0.0.1", 0))  # held, so that nothing else can be listening there
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "no Dask scheduler answers" in resolve.refusal("a.txt", "--scheduler", address)


def test_without_the_extra(resolve, monkeypatch):
    resolve.put({"a.txt": "Er kam."})
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert '".[dask]"' in resolve.refusal("a.txt", "--scheduler", "unused")
