"""Each kind of input, through the command."""

import gzip
import io
import json
import os
import threading

import docx
import pytest
from batch import standin
from hypothesis import given
from hypothesis import strategies as st

from mlncoref.corpora.formats import registry
from mlncoref.errors import InputError
from mlncoref.inputs import items, reader
from mlncoref.inputs.sources import Source

TEXT = "Der Küster kam. Er fror."
CHAIN = [["Der Küster", "Er"]]
ROW = json.dumps({"doc_key": "a", "text": TEXT}, ensure_ascii=False)
OTHER = '{"doc_key": "b", "sentences": [["Der", "Küster", "kam"], ["Er", "fror"]]}'
CONLL = (
    "#begin document ({key}); part 000\n"
    + "".join(f"{{key}}\t0\t{n}\t{word}\t-\n" for n, word in enumerate(["Der", "Küster", "Er"]))
    + "\n#end document\n"
)


def word_file():
    document, stream = docx.Document(), io.BytesIO()
    document.add_paragraph(TEXT)
    document.save(stream)
    return stream.getvalue()


KINDS = {
    "a b ü.txt": TEXT.encode(),
    "a.TXT.gz": gzip.compress(TEXT.encode("cp1252")),
    "README": TEXT.encode("utf-16"),
    "a.docx": word_file(),
    "a.html": f"<!DOCTYPE html><title>Der Titel</title><p>{TEXT}".encode(),
    "a.xml": f'<?xml version="1.0"?><!-- c --><TEI><text><p>{TEXT}</p></text></TEI>'.encode(),
    "a.jsonl": ROW.encode(),
    "a.conll": CONLL.format(key="a").encode(),
}


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_by_name_by_content_and_on_stdin(resolve, name):
    resolve.put({name: KINDS[name], "export.txt": KINDS[name]})
    for rows in (
        resolve.rows(name),
        resolve.rows("export.txt"),
        resolve.rows("-", stdin=KINDS[name]),
    ):
        assert [row["cluster_texts"] for row in rows] == [CHAIN]


@pytest.mark.parametrize(
    "data",
    [
        f"{ROW}\r\n{OTHER}".encode("utf-8-sig"),
        f"{ROW}\r\n{OTHER}\r\n".encode("utf-16"),
        f"{ROW}\r{OTHER}\r\x1a".encode("cp1252"),
        f"\n {ROW} \n\n\ufeff{OTHER}\n\n".encode(),
        f"{ROW},\n{OTHER},\n".encode(),
        f"[{ROW}, {OTHER}]".encode(),
        json.dumps([json.loads(ROW), json.loads(OTHER)], indent=2).encode(),
        "\n".join(json.dumps(json.loads(row), indent=2) for row in (ROW, OTHER)).encode(),
        gzip.compress(f"{ROW}\n{OTHER}".encode()),
    ],
    ids="bom powershell dos joined commas array indented-array indented gzip".split(),  # noqa: SIM905
)
def test_jsonl_as_programs_save_it(resolve, data):
    resolve.put({"a.jsonl": data})
    for rows in (resolve.rows("a.jsonl"), resolve.rows("-", stdin=data)):
        assert [(row["doc_key"], row["cluster_texts"]) for row in rows] == [
            ("a", CHAIN),
            ("b", CHAIN),
        ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"doc_key": "x", "text": "Er', "not valid JSON (unterminated string"),
        ("[1]", "not a JSON object"),
        ('{"doc_key": "x", "body": "Er kam."}', 'has neither "text" nor "sentences"'),
        ('{"text": ["Er"]}', '"text" is not a string'),
        ('{"sentences": ["Er kam."]}', '"sentences" is not a list of lists'),
        ('{"doc_key": [], "text": ""}', '"doc_key" is not a string'),
        ("[" * 100_000, "not valid JSON (nested too deeply)"),
        ('{"text": "He said that the wind was too strong for the ship."}', "this is not German"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_and_spoils_no_other(resolve, line, message):
    resolve.put({"a.jsonl": f"{ROW}\n{line}\n{OTHER}\n"})
    done = resolve("a.jsonl", "--format", "jsonl", status=1)
    assert [json.loads(row)["doc_key"] for row in done.stdout.splitlines()] == ["a", "b"]
    assert done.stderr.startswith(f"Error: a.jsonl, line 2: {message}")


def test_keys_tokens_and_the_text_beside_them(resolve):
    both = {"doc_key": 7, "text": "Der  Küster:\nEr", "sentences": [["Der", "Küster", ":", "Er"]]}
    resolve.put({"a.jsonl": f'{json.dumps(both)}\n{{"text": "Er\u2028kam"}}'})
    first, second = resolve.rows("a.jsonl")
    assert (first["doc_key"], second["doc_key"]) == ("7", "a.jsonl:2")
    assert first["sentences"] == both["sentences"]
    assert first["char_clusters"] == [[[0, 11], [13, 15]]]


def test_a_line_on_stdin_is_answered_before_the_next_comes(resolve):
    with standin.start("-", "--format", "jsonl", stdin=-1) as process:
        for row in (ROW, OTHER):
            process.stdin.write(f"{row}\n".encode())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["cluster_texts"] == CHAIN
    assert process.returncode == 0


def test_a_named_pipe_is_read_once(resolve):
    os.mkfifo("pipe")
    threading.Thread(target=resolve.put, args=({"pipe": CONLL.format(key="a")},)).start()
    assert resolve.rows("pipe")[0]["cluster_texts"] == CHAIN


def test_a_corpus_file_gives_a_folder_of_pages_only_if_it_holds_several(resolve):
    two = CONLL.format(key="a") + CONLL.format(key="../b")
    resolve.put({"in/one.conll": CONLL.format(key="a"), "in/two.conll": two})
    resolve("in", "--format", "text", "-o", "out")
    names = [name.split("/") for name in standin.tree("out")]
    assert [name[0] for name in names] == [".mlncoref-state", "one.txt", "two", "two"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"\x89PNG\r\n\x1a\n", "a.txt: this is an image, not plain text"),
        ("a.txt", b"It is the end of the road, and he was not there.", "a.txt: this is not German"),
        ("a.txt", b"Apfel " * 20_000, "a.txt, line 1: more than 5,000 words"),
        ("a.xml", b"<rss><item>Er kam.</item></rss>", "a.xml: this XML is not TEI"),
        ("a.docx", b"PK\x03\x04abc", "a.docx: not a readable Word document"),
        ("a.gz", gzip.compress(b"Er kam.")[:15], "a.gz: the gzip data is damaged"),
        ("a.conll", CONLL.format(key="a").replace("-", "(1", 1), "a.conll, line"),
        ("a\nb.txt", b"%PDF-", "a\\nb.txt: not a readable PDF file"),
    ],
    ids=["binary", "english", "list", "xml", "docx", "gzip", "brackets", "line-break"],
)
def test_a_bad_file_gets_one_line(resolve, name, data, message):
    resolve.put({name: data})
    assert resolve.refusal(name).startswith(message)
    assert resolve.events("load") == []  # refused before the parser is loaded


def test_a_missing_file_and_an_empty_folder(resolve):
    assert resolve.refusal("a.txt").startswith("a.txt: cannot be read (No such file")
    resolve.put({"in/.hidden": TEXT})
    assert resolve.refusal("in").startswith("in: holds no files")


def test_the_options_that_overrule_a_guess(resolve):
    resolve.put({"a.txt": "Der Łoś kam. Er".encode("iso8859-2"), "b.txt": "It is the end of it"})
    assert resolve.rows("a.txt", "--encoding", "latin2")[0]["cluster_texts"] == [["Der Łoś", "Er"]]
    assert "no known encoding" in resolve("a.txt", "--encoding", "rot13", status=2).stderr
    assert "--assume-german" in resolve.refusal("b.txt")
    assert resolve.rows("b.txt", "--assume-german")[0]["clusters"] == []


PARTS = [*KINDS.values(), b"\xff\xfe", b"\n", b"\0", b"[", b"<", b"&x;", b"\x1f\x8b"]


@given(st.lists(st.tuples(st.sampled_from(PARTS), st.slices(120)), max_size=3), st.data())
def test_any_wreck_of_a_file_is_read_or_refused(tmp_path_factory, pieces, data):
    path = tmp_path_factory.getbasetemp() / data.draw(st.sampled_from(list(KINDS)))
    path.write_bytes(b"".join(part[cut.start : cut.stop] for part, cut in pieces))
    for item in reader.read(Source(str(path), path.name), items.Reading(), registry):
        if isinstance(item, InputError):
            assert str(item).startswith(str(path))
            assert "\n" not in str(item) and "That is a bug" not in str(item)
