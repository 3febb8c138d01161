import json
from pathlib import Path

import pytest
from batch import standin
from click.testing import CliRunner

import mlncoref
from mlncoref.cli import cli


class Desk:
    """An empty working folder, and `mlncoref resolve` with the stand-in resolver."""

    def __init__(self, control):
        self.control = control

    def __call__(self, *arguments, stdin=b"", status=0):
        done = CliRunner().invoke(
            cli, ["resolve", *map(str, arguments)], input=stdin, catch_exceptions=False
        )
        assert status in (None, done.exit_code), done.stderr
        return done

    def rows(self, *arguments, **options):
        done = self(*arguments, "--format", "jsonl", **options)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def refusal(self, *arguments, **options):
        """The one line that a bad input gets."""
        done = self(*arguments, status=1, **options)
        assert done.stdout == ""
        (line,) = done.stderr.splitlines()
        return line.removeprefix("Error: ")

    def put(self, files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)

    def events(self, kind):
        """The process and the rest of each logged event of that kind."""
        log = self.control / "log"
        lines = (
            [line.split(" ", 2) for line in log.read_text().splitlines()] if log.exists() else []
        )
        return [(int(line[1]), *line[2:]) for line in lines if line[0] == kind]

    def worked_on(self):
        """The keys that were resolved since the last call."""
        keys = sorted(key for _, key in self.events("resolve"))
        (self.control / "log").unlink(missing_ok=True)
        return keys

    def close_gate(self):
        """Until `open_gate`, a text with "Schranke" holds up the process that resolves it."""
        (self.control / "waiting").unlink(missing_ok=True)
        (self.control / "closed").touch()

    def held_process(self):
        note = self.control / "waiting"
        return int(standin.until(lambda: note.exists() and note.read_text(), "the gate"))

    def open_gate(self):
        (self.control / "closed").unlink(missing_ok=True)


@pytest.fixture
def resolve(tmp_path, monkeypatch):
    for name in ("control", "desk"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("STANDIN_FOLDER", str(tmp_path / "control"))
    monkeypatch.setattr(mlncoref, "load", standin.load, raising=False)
    monkeypatch.chdir(tmp_path / "desk")
    desk = Desk(tmp_path / "control")
    yield desk
    desk.open_gate()
