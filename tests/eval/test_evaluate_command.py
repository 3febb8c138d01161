import json
import re

import pytest
from click.testing import CliRunner
from support import ROOT, extra, run

from mlncoref.cli import cli
from mlncoref.eval.baselines import timbl
from mlncoref.eval.report import evaluation
from mlncoref.render import tabulation

SAMPLE = ROOT / "examples" / "tuebadz-sample.xml"
TUEBA = "--corpus", "tuebadz", "--path", SAMPLE
POOLED = "er+sie+sein+ihr"


def evaluate(*arguments):
    return CliRunner().invoke(cli, ["evaluate", *map(str, arguments)], catch_exceptions=False)


def figures(*arguments):
    done = evaluate(*arguments, "--json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def talk():
    extra("timblapi")
    options = "--formulas tuggener --passes 1 --ablate animacy --mention-pair --errors 1000"
    return figures(*TUEBA, *options.split())


def test_the_talks_experiment_has_every_system(talk):
    systems = {name: x["pronouns"][POOLED]["success"] for name, x in talk["systems"].items()}
    assert list(systems) == ["recent", "rules", "timbl", "mention-pair", "without animacy", "mln"]
    assert len({x["anaphors"] for x in systems.values()}) == 1
    assert systems["mln"]["rate"] > systems["recent"]["rate"] > 0.3
    assert (talk["split"], talk["gain_ratios_of"]) == ("test", "the train split")
    for pair in talk["differences"]:
        gain = systems[pair["first"]]["rate"] - systems[pair["second"]]["rate"]
        assert pair["measures"][f"Success {POOLED}"]["value"] == pytest.approx(gain)


def test_the_errors_account_for_the_scores(talk):
    for lemma, candidates in talk["candidates"].items():
        success, causes = talk["pronouns"][lemma]["success"], talk["causes"][lemma]
        failures = success["anaphors"] - success["successes"]
        own = causes["missed"] + causes["filtered"] + causes["ranked"]
        assert candidates["count"] == success["anaphors"]
        assert own <= failures <= own + causes["inherited"]
        assert sum(error["lemma"] == lemma for error in talk["errors"]) == sum(causes.values())


@pytest.mark.parametrize("style", ["table", "markdown", "latex"])
def test_published_figures_are_marked_as_such(talk, style):
    text = tabulation.render(evaluation.tables(talk), [talk["signature"]], style)
    assert re.search(r"MLN \(published\)\W+62\.2\W+75\.4\W+74\.4\W+65\.1\W+79\.5", text)
    assert "Published: not measured here" in text
    assert "formulas:tuggener-" in text


def test_a_model_against_itself_differs_in_nothing():
    done = run(
        "evaluate", *TUEBA, "--model", "de-fast", "--against", "de-fast", "--baseline", "none"
    )
    assert done.returncode == 0
    assert re.search(r"MLN vs Other model +\+0\.0 \[\+0\.0, \+0\.0\] +1\.000", done.stdout)


def test_own_files_are_cross_validated_and_get_no_published_figures(monkeypatch):
    monkeypatch.setattr(timbl, "is_installed", lambda: False)
    path = ROOT / "data" / "modern" / "news-01.txt"
    done = evaluate("--corpus", path, "--formulas", "tuggener", "--passes", "1", "--json")
    found = json.loads(done.stdout)
    assert found["settings"]["folds"] == "5"
    assert "published" not in found
    assert list(found["systems"]) == ["recent", "rules", "mln"]
    assert "TiMBL is left out" in done.stderr


def test_semeval_files_on_their_own_columns(tmp_path):
    rows = [
        ("Ole", "NE", 2, "SUBJ", "(1)"),
        ("putzt", "VVFIN", 0, "ROOT", "_"),
        ("sein", "PPOSAT", 4, "DET", "(1)"),
        ("Rad", "NN", 2, "OBJA", "_"),
    ]
    lines = []
    for n, (word, tag, head, label, chain) in enumerate(rows, 1):
        guessed = "VAINF" if word == "sein" else tag
        cells = [n, word, word, word, tag, guessed, "_", "_", head, head, label, label, *"____"]
        lines.append("\t".join(map(str, [*cells, chain])))
    text = "\n".join(["#begin document a", *lines, "", "#end document a", ""])
    (tmp_path / "de.test.txt").write_text(text)
    options = "--corpus semeval2010 --model de-fast --annotation gold --baseline recent --path"
    for columns, rate in (("gold", 1), ("predicted", 0)):
        found = figures(*options.split(), tmp_path, "--columns", columns)
        assert found["systems"]["recent"]["pronouns"]["sein"]["success"]["rate"] == rate
        assert found["settings"]["parser"] == f"corpus-{columns}"
        assert found["published"]["arcs"]["BART"]["sie"] == 0.344


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("--model de-fast --folds 3", 2, "Leave out --model"),
        ("--formulas tuggener --ablate colour", 2, "Choose from all, ne_type, animacy"),
        ("--model de-fast --baseline none --baseline rules", 2, "stands alone"),
        ("--model de-fast --baseline timbl", 1, "mlncoref[timbl]"),
        ("--model de-fast --against nowhere", 1, "there is no such model"),
    ],
)
def test_wrong_options_are_named(monkeypatch, options, code, message):
    monkeypatch.setattr(timbl, "is_installed", lambda: False)
    done = evaluate(*TUEBA, *options.split())
    assert (done.exit_code, done.stdout) == (code, "")
    assert message in done.stderr


def test_the_corpus_is_never_overwritten(tmp_path):
    (path := tmp_path / "corpus.xml").write_text("kept")
    assert evaluate("--corpus", "tuebadz", "--path", path, "-o", path).exit_code == 2
    assert path.read_text() == "kept"
