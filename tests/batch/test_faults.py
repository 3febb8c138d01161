"""Runs that break, and `--resume`."""

import errno
import json
import os
import resource
import signal
from pathlib import Path

import pytest
from batch.standin import start, tree, until

TEXTS = {f"{n}.txt": f"Der Lotse{n} kam. Er fror." for n in range(6)}
TEXTS["3.txt"] += " Die Schranke fiel."
FOLDER = {f"in/{name}": text for name, text in TEXTS.items()}
ROWS = "".join(json.dumps({"doc_key": key, "text": text}) + "\n" for key, text in TEXTS.items())
RUNS = {
    "folder": ("in", "--format", "html", "-o", "{}/pages"),
    "file": ("rows.jsonl", "-o", "{}/all.jsonl"),
    "rows-in-folder": ("rows.jsonl", "--format", "jsonl", "-o", "{}/"),
}


def into(folder, run):
    return [argument.format(folder) for argument in RUNS[run]]


def visible(folder):
    return {name: data for name, data in tree(folder).items() if ".mlncoref-" not in name}


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


@pytest.fixture(autouse=True)
def files(resolve):
    resolve.put({**FOLDER, "rows.jsonl": ROWS})


@pytest.mark.parametrize("run", RUNS)
def test_the_output_does_not_depend_on_the_jobs(resolve, run):
    resolve(*into("one", run))
    resolve(*into("three", run), "--jobs", 3)
    assert tree("three") == tree("one") != {}


@pytest.mark.parametrize(
    ("run", "jobs", "stop"),
    [
        ("folder", 1, signal.SIGINT),
        ("folder", 2, signal.SIGKILL),
        ("file", 2, signal.SIGINT),
        ("file", 1, signal.SIGKILL),
        ("rows-in-folder", 1, signal.SIGTERM),
    ],
)
def test_a_stopped_run_leaves_no_half_and_resumes_to_the_same_bytes(resolve, run, jobs, stop):
    resolve(*into("whole", run))
    resolve.worked_on()
    resolve.close_gate()
    with start(*into("out", run), "--jobs", jobs) as process:
        held = resolve.held_process()
        until(lambda: any(b"0.txt" in data for data in journals("out")), "a first result")
        # A terminal sends Ctrl-C to the workers too; kill reaches the parent alone.
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        message = process.communicate()[1].decode()
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert message.strip() == "Interrupted. Run it again with --resume to finish."
    until(lambda: is_gone(held), "the worker's end")
    assert visible("out").items() < visible("whole").items()
    resolve.open_gate()
    resolve.worked_on()
    resolve(*into("out", run), "--resume")
    assert tree("out") == tree("whole")
    redone = resolve.worked_on()
    assert "0.txt" not in redone and "3.txt" in redone


def journals(folder):
    paths = [*Path(folder).rglob(".mlncoref-state"), *Path(folder).rglob("documents")]
    return [path.read_bytes() for path in paths]


def test_a_second_run_into_the_same_place_is_refused(resolve):
    resolve.close_gate()
    with start("in", "-o", "out") as process:
        resolve.held_process()
        message = resolve.refusal("in", "-o", "out")
        resolve.open_gate()
        process.communicate()
    assert message.startswith("out: another run is writing there")
    assert process.returncode == 0 and len(visible("out")) == len(TEXTS)


def test_a_dead_worker_is_replaced_and_its_document_tried_again(resolve):
    resolve.put({"in/2.txt": "Der Lotse fiel in Ohnmacht. Er erwachte."})
    resolve("in", "-o", "out", "--jobs", 2)
    assert resolve.worked_on() == sorted([*TEXTS, "2.txt"])
    resolve("in", "-o", "whole")
    assert tree("out") == tree("whole")


@pytest.mark.parametrize(
    ("word", "jobs", "message"),
    [("Gift", 2, "every worker that tried this document died"), ("Fehler", 1, "mlncoref failed")],
)
def test_a_fatal_document_fails_alone(resolve, word, jobs, message):
    resolve.put({"in/2.txt": word})
    done = resolve("in", "-o", "out", "--jobs", jobs, status=1)
    assert done.stderr.startswith(f"Error: in/2.txt: {message}")
    assert len(visible("out")) == len(TEXTS) - 1


@pytest.mark.parametrize(
    ("model", "jobs", "message"),
    [
        ("offline", 1, "The parser cannot be fetched"),
        ("offline", 2, "The parser cannot be fetched"),
        ("huge", 2, "The workers die while loading the model"),
    ],
)
def test_a_fault_that_every_document_would_meet_is_told_once(resolve, model, jobs, message):
    assert resolve.refusal("in", "-o", "a.jsonl", "--model", model, "-j", jobs).startswith(message)
    assert set(tree(".")) == {*FOLDER, "rows.jsonl"}


@pytest.mark.parametrize("run", RUNS)
def test_a_disk_that_is_full_at_any_flush(resolve, monkeypatch, run):
    resolve(*into("whole", run))
    for room in range(99):
        left = iter(range(room))

        def flush(_, left=left):
            if next(left, None) is None:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", flush)
            done = resolve(*into(room, run), status=None)
        if done.exit_code == 0:
            break
        assert "No space left on device" in done.stderr and "--resume" in done.stderr
        assert visible(str(room)).items() <= visible("whole").items()
        resolve(*into(room, run), "--resume")
        assert tree(str(room)) == tree("whole")
    assert 0 < room < 98


@pytest.mark.parametrize("run", RUNS)
def test_a_write_that_the_system_cuts_off_in_the_middle(resolve, run):
    resolve(*into("whole", run))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))

    with start(*into("out", run), preexec_fn=limit) as process:
        (line,) = process.communicate()[1].decode().splitlines()
    assert process.returncode == 1 and "cannot be written (File too large)" in line
    assert visible("out").items() < visible("whole").items()
    resolve(*into("out", run), "--resume")
    assert tree("out") == tree("whole")


def test_resume_redoes_just_what_has_changed(resolve):
    resolve("in", "-o", "out")
    resolve.worked_on()
    assert "kept 6 from the earlier run" in resolve("in", "-o", "out", "--resume").stderr
    assert resolve.worked_on() == []

    status = Path("in/1.txt").stat()
    resolve.put({"in/1.txt": TEXTS["1.txt"].replace("Lotse", "Bauer"), "in/new.txt": "Er"})
    os.utime("in/1.txt", ns=(status.st_atime_ns, status.st_mtime_ns))  # same size, same date
    resolve.put({"out/2.chains.txt": "edited"})
    Path("out/4.chains.txt").unlink()
    resolve("in", "-o", "out", "--resume")
    assert resolve.worked_on() == ["1.txt", "2.txt", "4.txt", "new.txt"]
    resolve("in", "-o", "whole")
    assert tree("out") == tree("whole")


@pytest.mark.parametrize("change", [("--model", "other"), ("--encoding", "cp1252")], ids=" ".join)
def test_resume_redoes_all_under_other_settings(resolve, change):
    resolve("in", "-o", "out")
    resolve.worked_on()
    resolve("in", "-o", "out", "--resume", *change)
    assert resolve.worked_on() == list(TEXTS)


def test_mending_a_bad_line_does_not_redo_the_others(resolve):
    rows = [json.dumps({"doc_key": str(n), "sentences": [["Er"]]}) for n in range(101)]
    resolve.put({"rows.jsonl": "\n".join([rows[0][:-1], *rows[1:]])})
    resolve("rows.jsonl", "-o", "out/all.jsonl", status=1)
    resolve.worked_on()
    resolve.put({"rows.jsonl": "\n".join(rows)})
    resolve("rows.jsonl", "-o", "out/all.jsonl", "--resume")
    assert resolve.worked_on() == ["0"]
    resolve("rows.jsonl", "-o", "whole/all.jsonl")
    assert tree("out") == tree("whole")


def test_a_damaged_state_costs_only_work_and_a_newer_one_is_refused(resolve):
    resolve("in", "-o", "out")
    whole, state = tree("out"), Path("out/.mlncoref-state")
    resolve.worked_on()
    state.write_bytes(state.read_bytes().replace(b"1.chains", b"1.chaims")[:-9])
    resolve("in", "-o", "out", "--resume")
    assert resolve.worked_on() == ["1.txt", "5.txt"] and tree("out") == whole
    state.write_bytes(b"mlncoref batch state 2\n")
    assert "written by a newer mlncoref" in resolve.refusal("in", "-o", "out", "--resume")
