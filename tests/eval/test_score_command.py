import json

import pytest
from click.testing import CliRunner
from support import run, shared

from mlncoref.cli import cli

SENTENCES = [["Die", "alte", "Uhr", "tickt", "."], ["Sie", "geht", "nach", "."]]
RIGHT = [[[0, 2], [5, 5]]]


def score(*arguments):
    return CliRunner().invoke(cli, ["score", *map(str, arguments)], catch_exceptions=False)


def jsonl(path, *documents):
    rows = ({"doc_key": "a", "sentences": SENTENCES, "clusters": RIGHT} | d for d in documents)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def key(tmp_path):
    return jsonl(tmp_path / "key.jsonl", {}, {"doc_key": "b"})


@pytest.mark.parametrize(("folder", "number"), [("conll-scorer", 36), ("corefud", 73)])
def test_the_reference_scorers_cases(folder, number):
    samples = shared(f"formats/samples/{folder}")
    cases = json.loads((samples / "expected.json").read_text())
    cases = [case for case in cases if not case["key"].startswith("zeros")]
    assert len(cases) == number
    for case in cases:
        match = case.get("matching", "exact").removesuffix("-corefud")
        files = samples / case["key"], samples / case["response"]
        done = score(*files, "--match", match, "--singletons", "--json")
        assert done.exit_code == 0, (case["id"], done.stderr)
        found = json.loads(done.stdout)
        for metric, wanted in case["recall_precision_f1"].items():
            given = [found[metric][part] for part in ("recall", "precision", "f1")]
            assert given == pytest.approx(wanted, abs=1e-4), (case["id"], metric)


@pytest.mark.parametrize(("peer", "wanted"), [("corzu", (74.2, 72.8)), ("coreferee", (62.7, 61.2))])
def test_within_two_points_of_the_yardstick(peer, wanted):
    files = shared("yardstick/gold/pcc.jsonl"), shared(f"yardstick/peers/{peer}-pcc.jsonl")
    found = json.loads(score(*files, "--json").stdout)["pronouns"]["er+sie+sein+ihr"]
    given = 100 * found["success"]["rate"], 100 * found["arcs"]["f1"]
    assert given == pytest.approx(wanted, abs=2)


def test_the_installed_command_prints_tables_and_a_signature(key):
    done = run("score", key, key)
    assert (done.returncode, done.stderr) == (0, "")
    assert "CoNLL mean        100.0      100.0  100.0 [100.0, 100.0]" in done.stdout
    assert "Signature: blanc:conll|docs:2|match:head|singletons:no|heads:guessed|" in done.stdout


@pytest.mark.parametrize(
    ("span", "matches"),
    [([0, 2], "exact partial head"), ([1, 2], "partial head"), ([2, 4], "head"), ([0, 1], "")],
)
def test_ways_of_matching(key, tmp_path, span, matches):
    response = jsonl(tmp_path / "r.jsonl", {"doc_key": "b"}, {"clusters": [[span, [5, 5]]]})
    for match in ("exact", "partial", "head"):
        found = json.loads(score(key, response, "--match", match, "--json").stdout)
        assert found["muc"]["recall"] == (1 if match in matches else 0.5)


def test_singletons_count_only_on_request(key, tmp_path):
    response = jsonl(tmp_path / "r.jsonl", {"clusters": [*RIGHT, [[7, 7]]]}, {"doc_key": "b"})
    for flags, precision in (([], 1), (["--singletons"], 0.8)):
        found = json.loads(score(key, response, "--json", *flags).stdout)
        assert found["bcub"]["precision"] == precision


def test_a_kind_that_the_key_leaves_out_can_be_skipped(tmp_path):
    text = {"sentences": [["Ida", "wäscht", "sich", "."], ["Sie", "singt", "."]]}
    key = jsonl(tmp_path / "k.jsonl", text | {"clusters": [[[0, 0], [4, 4]]]})
    response = jsonl(tmp_path / "r.jsonl", text | {"clusters": [[[0, 0], [2, 2], [4, 4]]]})
    for flags, rate in (([], 0), (["--skip", "reflexive"], 1)):
        assert json.loads(score(key, response, "--json", *flags).stdout)["success"]["rate"] == rate


SHORT = [["Die", "Uhr", "tickt", "."], SENTENCES[1]]


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ([{}], "lacks the key's document 'b' (the key has 2 documents, the response 1)"),
        ([{}, {"doc_key": "c"}], "lacks the key's document 'b' and has 'c'"),
        ([{"doc_key": "x"}, {"doc_key": "y"}], "lacks the key's document 'a' and has 'x'"),
        ([{}, {"doc_key": "b"}, {"doc_key": "c"}], "document 'c' is not in the key"),
        (
            [{}, {"doc_key": "b", "sentences": SHORT}],
            "document 'b' has 8 tokens, but 9 in the key. The first difference is at sentence 1, "
            "token 2, where the key has 'alte' and the response 'Uhr'",
        ),
    ],
    ids=["missing", "renamed", "all-renamed", "extra", "shorter"],
)
def test_files_that_do_not_line_up_are_refused(key, tmp_path, documents, message):
    done = score(key, jsonl(tmp_path / "response.jsonl", *documents))
    assert (done.exit_code, done.stdout) == (1, "")
    assert message in done.stderr
    assert done.stderr.count("\n") == 1


def test_other_word_forms_only_warn(key, tmp_path):
    other = [["Die", "neue", "Uhr", "tickt", "."], SENTENCES[1]]
    done = run("score", key, jsonl(tmp_path / "r.jsonl", {}, {"doc_key": "b", "sentences": other}))
    assert done.returncode == 0
    assert "first in document 'b' at sentence 1, token 2" in done.stderr


def test_a_second_response_gets_a_paired_test(key, tmp_path):
    worse = jsonl(tmp_path / "worse.jsonl", {"clusters": []}, {"doc_key": "b"})
    found = json.loads(score(key, key, "--against", worse, "--json").stdout)
    assert found["difference"]["Success sie"] == {"value": 0.5, "interval": [0, 1], "p": 1}


def test_names_stay_text_in_markdown_and_latex(key, tmp_path):
    odd = jsonl(tmp_path / "<b>|50%&\x1b.jsonl", {}, {"doc_key": "b"})
    for style, wanted in (("markdown", r"\<b\>\|50%\&"), ("latex", r"\textbar{}50\%\&")):
        text = score(key, key, "--against", odd, "--format", style).stdout
        assert wanted in text
        assert "\x1b" not in text


def test_an_input_is_never_overwritten(key):
    before = key.read_bytes()
    assert score(key, key, "-o", key).exit_code == 2
    assert key.read_bytes() == before
