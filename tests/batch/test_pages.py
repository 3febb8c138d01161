"""The documentation's figures are those of the code and of the stored measurements."""

import importlib

from support import ROOT

from mlncoref.inputs import limits


def test_the_performance_page_is_what_the_stored_figures_give(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    page = importlib.import_module("benchmarks.page")
    assert page.PAGE.read_text("utf-8") == page.render(page.stored()["parts"])


def test_the_stated_limits_are_the_real_ones():
    table = (ROOT / "docs" / "input.md").read_text("utf-8").partition("| Limit |")[2]
    for name, value in vars(limits).items():
        if name.startswith("MAX_"):
            assert f"| {value:,} " in table, name
