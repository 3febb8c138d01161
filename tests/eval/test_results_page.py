import copy
import importlib

import pytest
from support import ROOT

from mlncoref.mln.network import Weight

DOCS = ROOT / "docs"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return importlib.import_module


def test_the_pages_are_those_of_the_stored_figures(script):
    results = script("results")
    for name, text in results.pages(results.stored(DOCS / "results")).items():
        assert (DOCS / name).read_text("utf-8") == text, "Run: python scripts/results.py page"


def test_a_run_goes_on_with_what_is_missing_or_of_another_model(script, monkeypatch, tmp_path):
    results, measured = script("results"), []
    (tmp_path / "results").mkdir()
    for name, model in (("de-pcc", "new"), ("de-droc", "old")):
        (tmp_path / "results" / f"{name}.json").write_text(f'{{"model": "{model}"}}')
    monkeypatch.setattr(results, "PARTS", dict.fromkeys(["de-pcc", "de-droc", "de-real"]))
    monkeypatch.setattr(results, "digest", lambda _: "new")
    monkeypatch.setattr(results, "measure", lambda name, _: measured.append(name))
    monkeypatch.setattr(results, "pages", lambda _: {})
    monkeypatch.setattr(results, "plot", lambda *_: None)
    monkeypatch.setattr("sys.argv", ["results.py", "--docs", str(tmp_path)])
    results.main()
    assert measured == ["de-droc", "de-real"]


@pytest.mark.parametrize(
    ("interval", "p", "better", "enough"),
    [
        ([0.01, 0.09], 0.01, "yes", "no"),
        ([0.01, 0.09], 0.06, "not shown", "not shown"),
        ([-0.02, 0.03], 0.7, "not shown", "yes"),
        ([-0.09, -0.01], 0.01, "no", "yes"),
    ],
)
def test_verdicts_follow_the_figures(script, interval, p, better, enough):
    claims = script("results_claims").CLAIMS
    found = copy.deepcopy(script("results").stored(DOCS / "results")["talk-parcorfull"])
    for pair in found["differences"]:
        for measure in pair["measures"].values():
            measure.update(value=sum(interval) / 2, interval=interval, p=p)
    assert claims["The MLN is better than TiMBL"](found) == better
    assert claims["Most recent is enough for relatives"](found) == enough


def test_signs_are_compared_with_the_published_ones(script):
    claims = script("results_claims")
    weights = {("PPER", "PER"): Weight(0.3), ("PPER", "LOC"): Weight(0.1)}
    assert "1 of the 2 cases that both have, and differ for PPER LOC." in (
        claims.name_type_table(weights).note
    )
    weights = {
        ("Animate", "Neut", "PRELS"): Weight(0.2),
        ("Inanimate", "Neut", "PRELS"): Weight(0.5),
    }
    assert claims.animacy_table(weights).rows[0][-1] == "yes"
