"""Where the output goes, and that it never costs an input."""

import gzip
import json
import os
from pathlib import Path

import pytest
from batch.standin import start, tree
from hypothesis import given
from hypothesis import strategies as st

from mlncoref.batch import names

TEXT = "Der Küster kam. Er fror."
STATE = ".mlncoref-state"


def keys(lines):
    return [json.loads(line)["doc_key"] for line in lines.splitlines()]


def test_a_folder_is_mirrored_and_a_bad_file_stops_nothing(resolve):
    resolve.put({"in/a.txt": TEXT, "in/b.rtf": "{\\rtf1", "in/Mai 1/Grüße.txt": TEXT})
    resolve.put({"in/.git/config": "x", "in/~$a.docx": "x", "in/Thumbs.db": "x", "in/z.txt": ""})
    done = resolve("in", "-o", "out", "--format", "jsonl", status=1)
    assert done.stderr.splitlines() == [
        "Error: in/b.rtf: this is an RTF file, not plain text. "
        "Save its text as .txt, .docx or .html.",
        "Resolved 3 documents, 1 failed. Output: out",
    ]
    assert set(tree("out")) == {STATE, "a.jsonl", "Mai 1/Grüße.jsonl", "z.jsonl"}
    assert keys(tree("out")["Mai 1/Grüße.jsonl"]) == ["Mai 1/Grüße.txt"]


def test_one_file_takes_all_documents_in_order(resolve):
    resolve.put({"in/b.txt": TEXT, "in/a/c.txt": TEXT, "d.txt": TEXT})
    resolve("d.txt", "in", "-o", "new/all.jsonl.gz")
    assert list(tree("new")) == ["all.jsonl.gz"]
    assert keys(gzip.decompress(tree("new")["all.jsonl.gz"])) == ["d.txt", "in/a/c.txt", "in/b.txt"]


def test_a_table_has_one_header(resolve):
    resolve.put({"in/a.txt": TEXT, "in/b.txt": TEXT})
    assert len(resolve("in", "--format", "tsv").stdout.splitlines()) == 3


def test_pages_get_an_index_that_no_input_can_displace(resolve):
    resolve.put({"in/index.txt": TEXT, "in/b.txt": TEXT})
    assert "-o FOLDER/" in resolve("in", "--format", "html", status=2).stderr
    resolve("in", "--format", "html", "-o", "out")
    assert set(tree("out")) == {STATE, "index.html", "index.txt.html", "b.html"}
    assert b'href="index.txt.html"' in tree("out")["index.html"].replace(b"./", b"")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_text_format_keeps_the_bytes_of_its_input(resolve, encoding):
    resolve.put({"a.txt": "Der Küster kam.\r\nEr  fror.".encode(encoding)})
    resolve("a.txt", "--format", "text", "-o", "b.txt")
    assert Path("b.txt").read_bytes() == "Der Küster kam.\r\nEr [Der Küster]  fror.".encode(
        encoding
    )


def test_inputs_with_one_stem_or_one_name_get_outputs_of_their_own(resolve):
    resolve.put({f"x/{name}": TEXT for name in ("a.txt", "a.html", "A.txt", "b.txt", "b.jsonl/c")})
    resolve.put({"y/a.txt": TEXT})
    resolve("x", "-o", "out", "--format", "jsonl")
    found = [key for name, data in tree("out").items() if name != STATE for key in keys(data)]
    assert sorted(found) == ["A.txt", "a.html", "a.txt", "b.jsonl/c", "b.txt"]
    resolve("x/a.txt", "y/a.txt", "-o", "two/")
    assert set(tree("two")) == {STATE, "x/a.chains.txt", "y/a.chains.txt"}


@given(st.sets(st.from_regex(r"([aA](\.x)?/)?[aA](-2)?(\.(txt|x|gz)){0,2}", fullmatch=True)))
def test_no_two_outputs_collide_on_any_file_system(paths):
    outputs, _ = names.mirror(sorted(paths), ".x", ["a.x"])
    folded = {output.lower() for output in outputs}
    assert len(folded) == len(paths)
    assert not folded & {"a.x", *(path.lower().partition("/")[0] for path in paths if "/" in path)}


def test_keys_become_file_names_inside_the_folder(resolve):
    keys = ["../../up", "/root", "a", "A", "a", "", "x" * 400, "\ud800"]
    resolve.put({"a.jsonl": "\n".join(json.dumps({"doc_key": k, "text": TEXT}) for k in keys)})
    resolve("a.jsonl", "--format", "text", "-o", "out/")
    assert sum(Path(name).parent == Path("out/a") for name in tree(".")) == len(keys)
    assert len(tree(".")) == len(keys) + 2


@pytest.mark.parametrize(
    "arguments",
    [
        ("in/a.txt", "-o", "in/a.txt"),
        ("in/a.txt", "-o", "link.txt"),
        ("in/a.txt", "-o", "hard.txt"),
        ("in/a.txt", "-o", "in", "--format", "text"),
        ("in", "-o", "in"),
        ("in", "-o", "in/a.txt"),
        ("in", "-o", "in/sub"),
        ("in", "-o", "in/rows.jsonl"),
    ],
    ids=" ".join,
)
def test_an_input_is_never_overwritten(resolve, arguments):
    resolve.put({"in/a.txt": TEXT, "in/sub/a.txt": TEXT, "in/rows.jsonl": '{"text": "Er"}'})
    os.symlink("in/a.txt", "link.txt")  # noqa: PTH211
    os.link("in/a.txt", "hard.txt")
    before = tree(".")
    assert "overwrit" in resolve(*arguments, status=2).stderr
    assert tree(".") == before


@pytest.mark.parametrize("output", ["in/out", "in/all.jsonl", "in/all.csv"])
def test_an_output_among_the_inputs_is_not_read_the_next_time(resolve, output):
    resolve.put({"in/a.txt": TEXT})
    resolve("in", "-o", output)
    first = tree("in")
    resolve("in", "-o", output)
    assert tree("in") == first


def test_an_earlier_output_survives_a_run_in_which_everything_fails(resolve):
    resolve.put({"a.txt": "%PDF-", "out.jsonl": "earlier"})
    resolve.refusal("a.txt", "-o", "out.jsonl")
    assert tree(".") == {"a.txt": b"%PDF-", "out.jsonl": b"earlier"}


def test_an_output_that_cannot_have_its_name_fails_alone(resolve):
    long = "n" * 250
    resolve.put(
        {f"in/{long}.txt": TEXT, "in/z.txt": TEXT, "in/b.txt": TEXT, "out/b.chains.txt/x": ""}
    )
    lines = resolve("in", "-o", "out", status=1).stderr.splitlines()
    assert "Is a directory" in lines[0] and "File name too long" in lines[1]
    assert lines[2] == "Resolved 1 document, 2 failed. Output: out"
    assert set(tree("out")) == {STATE, "z.chains.txt", "b.chains.txt/x"}


def test_odd_entries_in_a_folder(resolve):
    resolve.put({"in/a.txt": TEXT, os.fsdecode(b"in/K\xfcste.txt"): TEXT})
    Path("in/loop").symlink_to(".")
    Path("in/broken.txt").symlink_to("nowhere")
    os.mkfifo("in/pipe")
    done = resolve("in", "--format", "jsonl", status=1)
    assert len(keys(done.stdout)) == 2
    assert "in/broken.txt: cannot be read" in done.stderr and "in/pipe: is a pipe" in done.stderr


def test_a_stdout_that_is_closed_or_full(resolve):
    resolve.put({"a.txt": TEXT})
    with start("a.txt", preexec_fn=lambda: os.close(1)) as process:
        assert process.communicate()[1].endswith(b"Name an output with -o.\n")
    if Path("/dev/full").exists():
        assert resolve.refusal("a.txt", "-o", "/dev/full").endswith("and the free space.")


def test_a_closed_pipe_ends_the_run_quietly(resolve):
    resolve.put({"a.jsonl": f'{{"text": "{TEXT}"}}\n' * 3000})
    with start("a.jsonl", "--format", "jsonl") as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    "arguments",
    [
        ("--resume",),
        ("-o", ""),
        ("",),
        ("--jobs", "0"),
        ("--jobs", "2", "--scheduler", "unused"),
        ("--format", "jsonl", "--substitute"),
    ],
    ids=" ".join,
)
def test_wrong_usage(resolve, arguments):
    resolve.put({"a.txt": TEXT})
    assert resolve("a.txt", *arguments, status=2).stdout == ""
