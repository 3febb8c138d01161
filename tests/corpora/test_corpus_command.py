"""mlncoref corpus stats and convert."""

import json
import shutil

import pytest
from click.testing import CliRunner
from support import ROOT, run

from mlncoref.cli import cli
from mlncoref.corpora.formats import registry as formats

DATA = ROOT / "tests" / "corpora" / "data"
SAMPLE = ROOT / "examples" / "tuebadz-sample.xml"


def corpus(*arguments, stdin=None):
    arguments = ["-q", "corpus", *map(str, arguments)]
    return CliRunner().invoke(cli, arguments, input=stdin, catch_exceptions=False)


def content(documents):
    return [(d.words, [[span[:2] for span in chain] for chain in d.chains]) for d in documents]


def test_stats_of_a_file():
    figures = json.loads(corpus("stats", DATA / "story.xml", "--json", "--documents").stdout)
    sizes = {
        "documents": 1,
        "sentences": 2,
        "tokens": 9,
        "chains": 2,
        "mentions": 4,
        "singletons": 0,
    }
    assert figures["by_document"] == [{"doc_key": "story", **sizes}]
    assert figures["forms"]["sie"] == {"tokens": 1, "in_chains": 1}


def test_stats_of_the_sample_corpus_from_the_installed_command():
    done = run("corpus", "stats", "--corpus", "tuebadz", "--path", SAMPLE)
    rows = [line.split()[:2] for line in done.stdout.split("\n")[3:7]]
    assert rows == [["train", "24"], ["dev", "8"], ["test", "8"], ["all", "40"]]
    assert "lemmas, tags, morphology, names, dependencies (TüBa-D/Z or ParZu)" in done.stdout
    assert "20/20/60" in done.stderr


def test_the_sample_survives_a_tour_of_the_formats(tmp_path):
    place = SAMPLE
    for name in ("a.conllu", "b.jsonl", "c.conll", "d.xml"):
        assert corpus("convert", place, "-o", tmp_path / name).exit_code == 0
        place = tmp_path / name
    assert corpus("convert", place, "--format", "webanno", "-o", tmp_path / "e").exit_code == 0
    assert sorted(content(formats.read(tmp_path / "e"))) == sorted(content(formats.read(SAMPLE)))


def test_convert_from_stdin_to_stdout():
    done = corpus("convert", "-", "--to", "inline", stdin=(DATA / "story.conllu").read_bytes())
    assert done.stdout.strip() == (DATA / "story.txt").read_text("utf-8").strip()


def test_keys_become_distinct_names_inside_the_folder(tmp_path):
    line = (DATA / "story.jsonl").read_text("utf-8").replace('"story"', '"../a"')
    corpus("convert", "-", "--to", "conll", "-o", f"{tmp_path}/out/", stdin=line * 2)
    assert sorted(path.name for path in tmp_path.glob("*/*")) == ["_._a-2.conll", "_._a.conll"]


def test_a_failure_leaves_the_old_output_and_the_input(tmp_path):
    good, bad = shutil.copy(DATA / "story.conll", tmp_path), tmp_path / "bad.conll"
    bad.write_text("#begin document (x)\n")
    assert corpus("convert", DATA / "story.xml", bad, "-o", good).exit_code == 1
    for output in (good, tmp_path):
        assert "among the inputs" in corpus("convert", good, "--to", "conll", "-o", output).stderr
    assert (tmp_path / "story.conll").read_bytes() == (DATA / "story.conll").read_bytes()


@pytest.mark.parametrize(
    "arguments",
    [
        ("stats",),
        ("stats", DATA / "story.xml", "--split", "dev"),
        ("stats", DATA / "story.xml", "--encoding", "plattdeutsch"),
        ("convert", DATA / "story.xml"),
        ("convert", DATA / "story.xml", DATA / "story.tsv", "--to", "webanno"),
    ],
)
def test_wrong_usage(arguments):
    done = corpus(*arguments)
    assert (done.exit_code, done.stdout) == (2, "")
