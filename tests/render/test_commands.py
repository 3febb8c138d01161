"""`explain` and every format, from text to output with a shipped model."""

import csv
import io
import json
import math
import re

import pytest
from click.testing import CliRunner
from support import ROOT, extra, run

import mlncoref
from mlncoref.cli import cli
from mlncoref.cli.options import Settings
from mlncoref.corpora.formats import registry as corpus_formats
from mlncoref.render import formats

EXAMPLE = ROOT / "examples" / "texts" / "leuchtturm.txt"
TEXT = "Der Lotse sah die Fähre.\r\n\r\nEr hob seine Hand."


@pytest.fixture(scope="module")
def resolver():
    return mlncoref.load("de-fast")


@pytest.fixture
def command(resolver, monkeypatch):
    """The command line in this process, so that the parser is loaded once."""
    monkeypatch.setattr(Settings, "load", lambda _: resolver)

    def invoke(*arguments, stdin=TEXT, status=0):
        done = CliRunner().invoke(cli, list(map(str, arguments)), stdin.encode(), None, False)
        assert done.exit_code == status, done.stderr
        return done

    return invoke


def softmax(scores):
    return [math.exp(score) / sum(map(math.exp, scores)) for score in scores]


def test_the_printed_contributions_add_up_to_the_score_and_give_the_probability():
    done = run("-q", "explain", EXAMPLE, "--model", "de-fast")
    assert (done.returncode, done.stderr) == (0, "")
    blocks = [block for block in re.split(".* → ", done.stdout) if " score " in block]
    assert len(blocks) > 10
    for block in blocks:
        found = re.findall(r"p = (\S+)  score (\S+) .*\n((?: +[+-]\d.*\n)*)", block)
        assert found[0][2]
        for _, score, lines in found[:3]:
            weights = [float(line.split()[0]) for line in lines.splitlines()]
            assert sum(weights) == pytest.approx(float(score), abs=1e-9)
        shares = softmax([float(score) for _, score, _ in found])
        assert shares == pytest.approx([float(p) for p, _, _ in found], abs=0.005)
    assert ": differs in gender or number" in done.stdout


def test_json_is_exact_and_agrees_with_resolve(command):
    decisions = json.loads(command("explain", EXAMPLE, "--json").stdout)["decisions"]
    pronouns = json.loads(command("resolve", EXAMPLE, "--format", "jsonl").stdout)["pronouns"]
    assert len(decisions) > 10
    for decision, pronoun in zip(decisions, pronouns, strict=True):
        assert decision["antecedent"] == pronoun["antecedent"]
        assert decision["probability"] == pytest.approx(pronoun["probability"], abs=1e-6)
        candidates = decision["candidates"]
        scores = [sum(reason["weight"] for reason in c["reasons"]) for c in candidates]
        assert scores == pytest.approx([c["score"] for c in candidates])
        if decision["basis"] != "rule":
            shares = [c["probability"] for c in candidates]
            assert softmax(scores) == pytest.approx(shares, abs=1e-6)


def test_choosing_what_is_explained(command):
    def heads(*arguments):
        return re.findall(r"^(\w+) \(", command("explain", "-", *arguments).stdout, re.MULTILINE)

    assert heads() == heads("--sentence", 2) == ["Er", "seine"]
    assert heads("--kind", "possessive") == ["seine"]
    assert "text of 2 sentences" in command("explain", "-", "--sentence", 9).stdout
    assert "other formulas" in command("explain", "-").stdout
    assert "other formulas" not in command("explain", "-", "--all").stdout


def test_explain_goes_on_past_a_bad_file(command, tmp_path):
    done = command("explain", tmp_path / "absent.txt", "-", status=1)
    assert re.fullmatch(r"Error: .*absent\.txt.*\n", done.stderr)
    assert "Er (personal) → Der Lotse [1]" in done.stdout
    assert "holds no files" in command("explain", tmp_path, status=1).stderr


def test_text(command):
    assert command("resolve", "-", "--format", "text").stdout_bytes.decode() == (
        "Der Lotse sah die Fähre.\r\n\r\nEr [der Lotse] hob seine [der Lotse] Hand."
    )
    done = command("resolve", "-", "--substitute", stdin="Henrike kam. Ihr Schlüssel fehlte.")
    assert done.stdout == "Henrike kam. Henrikes Schlüssel fehlte."


def test_a_table_of_two_documents_has_one_header(command):
    lines = "".join(json.dumps({"doc_key": key, "text": TEXT}) + "\n" for key in "ab")
    output = command("resolve", "-", "--format", "csv", stdin=lines).stdout_bytes
    rows = csv.DictReader(io.StringIO(output.decode("utf-8-sig")), delimiter=";")
    assert [(row["doc_key"], row["pronoun"], row["chain_name"]) for row in rows] == [
        (key, pronoun, "Der Lotse") for key in "ab" for pronoun in ("Er", "seine")
    ]


@pytest.mark.parametrize("name", ["conll", "conllu", "webanno"])
def test_corpus_formats_read_back_and_resolve_to_the_same(command, resolver, tmp_path, name):
    path = tmp_path / f"resolved{formats.get(name).suffix}"
    command("resolve", "-", "--format", name, "-o", path)
    (document,) = corpus_formats.read(path)
    assert document.words == resolver.resolve(TEXT).sentences
    assert [[span[:2] for span in chain] for chain in document.chains] == [[(0, 2), (6, 7), (8, 9)]]
    assert command("resolve", path, "--format", name).stdout == path.read_text(encoding="utf-8")


def test_udapi_reads_several_documents(command, tmp_path):
    lines = "".join(json.dumps({"doc_key": key, "text": TEXT}) + "\n" for key in "ab")
    command("resolve", "-", "--format", "conllu", "-o", tmp_path / "two.conllu", stdin=lines)
    document = extra("udapi").Document(str(tmp_path / "two.conllu"))
    heads = [[m.head.form for m in entity.mentions] for entity in document.coref_entities]
    assert heads == [["Lotse", "Er", "seine"]] * 2


def test_a_folder_of_pages_has_an_index(command, tmp_path):
    command("resolve", EXAMPLE.parent, "--format", "html", "-o", f"{tmp_path}/")
    links = re.findall('href="(.*?)"', (tmp_path / "index.html").read_text(encoding="utf-8"))
    assert len(links) == len(list(EXAMPLE.parent.iterdir()))
    assert all('class="m k0 p"' in (tmp_path / link).read_text(encoding="utf-8") for link in links)
