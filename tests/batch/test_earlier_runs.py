"""What earlier runs have left, and what the name of an output asks for."""

from pathlib import Path, PureWindowsPath

import pytest
from batch.standin import tree

from mlncoref.inputs.sources import below_common_folder
from mlncoref.parsing.fetch import fingerprint

TEXT = "Der Lotse kam. Er fror."
# What release 0.1.0 wrote for TEXT in a.txt.
RELEASE_STATE = (
    "mlncoref batch state 1\n24b601ff 7982b6ef6c67d8337ca4b7d59b33d259 "
    '{"name": "a.chains.txt", "documents": 1, "outputs": [{"path": "a.chains.txt", "sha256": '
    '"96223719a3e4ff82d1ab7188fa664953aa5f68fcc3288954da75ae0a0c735987", "summary": null}]}\n'
)
RELEASE_OUTPUT = (
    "a.txt: 1 chain, 1 of 1 pronoun linked (sentence numbers in brackets)\n\n"
    "1. Der Lotse: 2 mentions\n   Der Lotse [1] · Er [1]\n"
)


@pytest.mark.parametrize(("version", "redone"), [("0.1.0", []), ("9.9", ["a.txt"])])
def test_the_state_of_the_first_release_resumes(resolve, monkeypatch, version, redone):
    monkeypatch.setattr("mlncoref.cli.resolve.__version__", version)
    resolve.put({"out/.mlncoref-state": RELEASE_STATE, "out/a.chains.txt": RELEASE_OUTPUT})
    resolve.put({"in/a.txt": TEXT, "in/b.txt": TEXT})
    resolve("in", "-o", "out", "--resume")
    assert resolve.worked_on() == [*redone, "b.txt"]


def test_earlier_outputs_among_the_inputs_are_not_read(resolve):
    resolve.put({"in/a.txt": TEXT})
    for output in ("in/x/old/", "in/all.csv", "in/all.jsonl.gz"):
        resolve("in", "-o", output)
    done = resolve("in", "--format", "jsonl")
    assert len(done.stdout.splitlines()) == 1 and "Passing over in/x/old" in done.stderr
    assert len(resolve.rows("in/all.jsonl.gz")) == 1  # unless they are named


def test_the_index_keeps_the_pages_of_earlier_runs(resolve):
    resolve.put({"one/a.txt": TEXT, "one/gone.txt": TEXT, "two/b.txt": TEXT})
    resolve("one", "--format", "html", "-o", "out")
    Path("out/gone.html").unlink()
    for _ in range(2):
        resolve("two", "--format", "html", "-o", "out")
    index = tree("out")["index.html"].decode()
    assert [index.count(f'href="{name}.html"') for name in ("a", "b", "gone")] == [1, 1, 0]


@pytest.mark.parametrize("arguments", [("a.txt",), ("a.txt", "--format", "csv"), (".",)])
@pytest.mark.parametrize("name", ["res.xlsx", "res.PDF.gz"])
def test_an_ending_that_is_not_written_is_refused(resolve, arguments, name):
    resolve.put({"a.txt": TEXT})
    assert ".conllu, .csv" in resolve(*arguments, "-o", name, status=2).stderr
    assert not Path(name).exists()


def test_a_parser_folder_is_known_by_its_content(resolve):
    resolve.put({"p/config.cfg": "", "p/meta.json": "{}", "p/tagger/model": "a"})
    before = fingerprint("p")
    resolve.put({"p/tagger/model": "b"})
    assert before != fingerprint("p") == fingerprint("./p/")


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["C:/x/a/t.txt", "C:/x/b/t.txt"], ["a/t.txt", "b/t.txt"]),
        (["C:/a/t.txt", "D:/a/t.txt"], ["C/a/t.txt", "D/a/t.txt"]),
    ],
)
def test_namesakes_on_one_drive_and_on_two(paths, expected):
    assert below_common_folder(list(map(PureWindowsPath, paths))) == expected


@pytest.mark.parametrize("content", ["<html><script>a()</script>", "```py\nx = 1\n```"])
def test_content_without_text_is_a_warning(resolve, content):
    resolve.put({"a": content, "empty.html": ""})
    assert resolve("a", "empty.html").stderr.splitlines() == [
        "Warning: a: no text was found in it. If it shows some, save that as .txt."
    ]
