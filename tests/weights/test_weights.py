"""`mlncoref weights`, on models whose weights are given here."""

import csv
import io
import json
import re
import shutil

import pytest
from click.testing import CliRunner
from mln import toy
from support import extra, missing

import mlncoref
from mlncoref.cli import cli
from mlncoref.mln.instance import Predicate
from mlncoref.mln.language.templates import parse_formulas
from mlncoref.mln.network import Network, Weight
from mlncoref.models.store import Model, save_model
from mlncoref.weights.sheets import natural

HEADS = tuple(f"head{n}" for n in range(100))
PREDICATES = toy.PREDICATES | {"heads": Predicate("heads", "pair", "real", dimensions=HEADS)}
FORMULAS = """
// names: Kinds of name, <i>by</i> pronoun & 100%.
0 ne_type(?c, +?n) ^ has_pos(?p, +?t) ^ anaphoric(?p, ?c)
// words:
0 word(?c, +?w) ^ anaphoric(?p, ?c)
// odd_words:
0 function(?c, +?w) ^ anaphoric(?p, ?c)
// never:
0 speaks(?p, ?c) ^ anaphoric(?p, ?c)
// context_heads:
0 heads(?p, ?c, +?h) ^ anaphoric(?p, ?c)
"""
ODD = [
    "=1+1",
    "@x",
    " +x",
    "a;=1",
    "<b>x</b>",
    "a|b",
    "[a](b)",
    "\\input{x}",
    "$,",
    "\x1b[2J",
    "-1",
]
TABLES = {
    "names": {
        ("ORG", "PPER"): Weight(-0.125, 40, 0.2),
        ("PER", "PPER"): Weight(0.5, 1200, 0.03, 900),
        ("LOC", "PPER"): Weight(-0.75, 7, 0.5),
        ("PER", "PRELS"): Weight(-0.25, 9, 0.4),
        ("ORG", "PRELS"): Weight(1.23456789, 11),
    },
    "words": {(f"w{n}",): Weight(n / 100 - 0.5, 3, 0.1) for n in range(100)},
    "odd_words": {(word,): Weight(-at / 10, 3, 0.1) for at, word in enumerate(ODD)},
    "context_heads": {(head,): Weight(-at / 100, 50, 0.1) for at, head in enumerate(HEADS)},
}
OTHER = """
// names:
0 has_pos(?p, +?a) ^ ne_type(?c, +?b) ^ anaphoric(?p, ?c)
// words:
0 word(?c, +?w) ^ animate(?c) ^ anaphoric(?p, ?c)
"""
OTHER_TABLES = {
    "names": {
        ("PPER", "PER"): Weight(0.25, 100, 0.04),
        ("PPER", "ORG"): Weight(0.5, 5, 0.5),
        ("PPER", "MISC"): Weight(-1.0, 4, 0.5),
    },
    "words": {("w1",): Weight(1.0, 3, 0.1)},
}


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("mlncoref.formulas.PREDICATES", PREDICATES)
    for name, text, tables in [("mine", FORMULAS, TABLES), ("other", OTHER, OTHER_TABLES)]:
        network = Network(parse_formulas([(name, text)], PREDICATES), tables)
        save_model(Model(name, network, ({"name": "toy"},)), name)


def weights(*arguments, code=0):
    done = CliRunner().invoke(cli, ["weights", *arguments], catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done.stderr if code else done.stdout


def test_a_table_is_grouped_by_pronoun_and_sorted_by_weight():
    heading, body = weights("mine", "--formula", "names").split("\n\n")
    assert heading.startswith("Model: mine (216 weights in 5 templates; trained on toy; digest ")
    assert body.splitlines() == [
        "names: Kinds of name, <i>by</i> pronoun & 100%.",
        "ne_type(?c, +?n) ^ has_pos(?p, +?t) ^ anaphoric(?p, ?c)",
        "has_pos  ne_type  weight  error  antecedent  support",
        "-------------------------------------------------------",
        "PPER     PER      +0.500  0.030         900    1,200  *",
        "         ORG      -0.125  0.200           -       40",
        "         LOC      -0.750  0.500           -        7",
        "PRELS    ORG      +1.235      -           -       11",
        "         PER      -0.250  0.400           -        9",
    ]


def test_long_tables_and_context_are_cut_short_until_asked_for():
    def listed(*options):
        text = weights("mine", *options)
        return [re.findall(rf"^{start}(\d+) ", text, re.MULTILINE) for start in ("w", "head")]

    words, heads = listed()
    assert (len(words), words[0], words[-1]) == (60, "99", "0")
    assert heads == [str(n) for n in range(92, 100)]
    assert "100 weights from -0.990 to +0.000, root mean square 0.573." in weights("mine")
    assert list(map(len, listed("--formula", "words", "--formula", "context*"))) == [100, 8]
    assert list(map(len, listed("--all"))) == [100, 100]


def test_a_weight_without_support_is_said_not_to_be_learned():
    formulas = parse_formulas([("set", FORMULAS)], PREDICATES)
    save_model(Model("set", Network(formulas, {"never": {(): Weight(2.0)}})), "set")
    assert "was set, not learned" in weights("set", "--formula", "never")
    assert "was set, not learned" not in weights("mine")


def test_the_list_and_the_least_support():
    lines = weights("mine", "--list", "--min-support", "10").splitlines()
    assert [line.split() for line in lines[4:6]] == [
        ["names", "has_pos", "×", "ne_type", "3"],
        ["words", "word", "0"],
    ]


@pytest.mark.parametrize("style", ["table", "csv", "markdown", "latex", "json", "html"])
def test_each_format_names_its_models_and_holds_no_control_characters(style):
    assert "./mine" in weights("./mine", "--format", style)
    compared = weights("./mine", "--compare", "./other", "--format", style)
    assert "./mine" in compared and "./other" in compared
    assert "\x1b" not in compared and "[2J" in compared.replace("{[}", "[")
    assert weights("mine", "--format", style, "--min-support", "9999")


def test_csv_has_every_digit_and_no_formulas(tmp_path):
    assert weights("mine", "-o", "w.CSV") == ""
    text = (tmp_path / "w.CSV").read_text(encoding="utf-8")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len(rows) == 216
    assert list(rows[3].values())[:9] == [
        *("mine", "names", "has_pos", "PRELS", "ne_type", "ORG", "1.23456789", "", "11")
    ]
    odd = [row["value_1"] for row in rows if row["formula"] == "odd_words"]
    assert odd[:4] == ["'=1+1", "'@x", "'+x", "a;'=1"]
    assert odd[-1] == "-1"


def test_the_german_dialect_and_a_workbook(tmp_path):
    assert ";PRELS;ne_type;ORG;1,23456789;;11;" in weights("mine", "--format=csv", "--dialect=de")
    weights("mine", "--formula", "odd_words", "-o", "w.xlsx")
    _, first, *_ = extra("openpyxl").load_workbook(tmp_path / "w.xlsx").active.rows
    assert [(cell.value, cell.data_type) for cell in first[3:5]] == [("=1+1", "s"), (0, "n")]


@pytest.mark.parametrize(("name", "start"), [("w.pdf", b"%PDF"), ("w.png", b"\x89PNG")])
def test_a_plot_is_what_its_ending_says(tmp_path, name, start):
    weights("mine", "--formula", "odd_words", "-o", name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_forest_plot_has_each_model_at_its_weights():
    found = mlncoref.load_weights("mine", "names", compare="other", min_support=50)
    (axes,) = found.plot().axes
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["mine", "other"]
    assert [list(line.get_xdata()) for line in axes.lines[1:]] == [[0.5], [0.25]]
    assert list(axes.collections[0].get_segments()[0][:, 0]) == pytest.approx([0.4412, 0.5588])


def test_a_cross_table():
    lines = weights("mine", "--formula", "names", "--cross").split("\n\n")[1].splitlines()
    assert lines[2].split() == ["has_pos", "LOC", "ORG", "PER"]
    assert lines[4] == "PPER     -0.75 (7)  -0.12 (40)  +0.50* (900 / 1,200)"


def test_overlapping_templates_are_summed_or_named():
    text = FORMULAS + "// any:\n0 ne_type(?c, +?n) ^ anaphoric(?p, ?c)\n"
    tables = TABLES | {"any": {("PER",): Weight(-2.0, 9)}}
    save_model(Model("both", Network(parse_formulas([("x", text)], PREDICATES), tables)), "both")
    assert re.search(r"PPER +PER +\+0.500 +0.030 +-1.500", weights("both", "--formula", "names"))
    assert "Overlaps with names" in weights("both", "--formula", "any")


def test_json_keeps_values_as_they_are():
    content = json.loads(weights("mine", "--format", "json"))
    assert (content["format_version"], content["model"]["corpora"]) == (1, [{"name": "toy"}])
    names, _, odd, never, heads = content["formulas"]
    assert names["predicates"] == ["has_pos", "ne_type"]
    first = {"values": ["PPER", "PER"], "weight": 0.5, "error": 0.03, "support": 1200}
    first |= {"antecedent": 900, "net": 0.5}
    assert names["weights"][0] == first
    assert [row["values"][0] for row in odd["weights"]] == ODD
    assert (len(never["weights"]), len(heads["weights"])) == (0, 100)


def test_markdown_renders_values_as_text():
    reader = extra("markdown_it").MarkdownIt().enable("table")
    page = reader.render(weights("mine", "--format", "markdown"))
    for cell in ("&lt;b&gt;x&lt;/b&gt;", "a|b", "[a](b)", "\\input{x}", "$,"):
        assert f"<td>{cell}</td>" in page
    assert "&lt;i&gt;by&lt;/i&gt; pronoun &amp; 100%" in page


def test_latex_escapes_values_and_splits_long_tables():
    text = weights("mine", "--format", "latex", "--formula", "*s")
    assert r"\textbackslash{}input\{x\} & -0.700" in text
    assert r"pronoun \& 100\%. Model: mine (216" in text
    assert r"\input" not in text
    assert text.count(r"\caption{words") == 3
    compared = weights("mine", "--compare", "other", "--format", "latex")
    assert "PPER & PER & +0.500 & {[}+0.44, +0.56{]} & +0.250 & {[}+0.17, +0.33{]} &" in compared
    assert r"\label{tab:mine-against-other-names}" in compared


def test_a_comparison_pairs_templates_that_say_the_same():
    names, words, *_, own_words = weights("mine", "--compare", "other").split("\n\n")[1:]
    assert [line.split() for line in names.splitlines()[4:8]] == [
        [
            "PPER",
            "PER",
            "+0.500",
            "0.030",
            "900",
            "1,200",
            "+0.250",
            "0.040",
            "100",
            "+0.250",
            "0.050",
            "*",
        ],
        ["ORG", "-0.125", "0.200", "-", "40", "+0.500", "0.500", "5", "-0.625", "0.539"],
        ["LOC", "-0.750", "0.500", "-", "7", "-", "-", "-", "-", "-"],
        ["MISC", "-", "-", "-", "-", "-1.000", "0.500", "4", "-", "-"],
    ]
    assert names.endswith("Same sign in 1 of 2 shared weights.")
    assert own_words.endswith("No weight is in both models.\n") and "B: no weights" in words
    itself = weights("mine", "--compare", "mine", "--formula", "names")
    assert itself.endswith("Same sign in 5 of 5 shared weights; correlation 1.00.\n")


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["mine", "--formula", "nmaes"], 2, "no formula 'nmaes'. The nearest is 'names'"),
        (["mine", "--list", "--format", "json"], 2, "--list cannot be written as json"),
        (["mine", "-o", "mine/model.json"], 2, "is part of the model"),
        (["mine", "--compare", "gone"], 1, "gone: there is no such model"),
        (["mine", "-o", "w.docx"], 2, ".docx cannot be written. Use .txt, .json"),
        (["mine", "--format", "png"], 2, "Name a file with -o"),
        (["."], 1, "model.json is missing"),
        (["mine", "-o", "mine/model.json/x"], 1, "cannot be written"),
    ],
)
def test_wrong_requests(arguments, code, said):
    assert said in weights(*arguments, code=code)


def test_numbers_in_values_sort_as_numbers():
    values = [("-1",), ("0",), ("2to3",), ("10up",), ("head2",), ("head10",)]
    assert sorted(values, key=natural) == values != sorted(values)


def test_the_page_in_chromium(tmp_path):
    playwright = extra("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        missing("needs Chromium on the PATH")
    weights("mine", "-o", "w.html")
    with playwright.sync_playwright() as driver:
        page, events = driver.chromium.launch(executable_path=path).new_page(offline=True), []
        page.on("console", lambda message: events.append(message.text))
        page.on("request", lambda request: events.append(request.url))
        page.goto((tmp_path / "w.html").as_uri())
        assert events == [(tmp_path / "w.html").as_uri()]
        assert page.title() == "Weights of mine"
        assert page.locator("#t0 .heat tbody tr").all_inner_texts() == [
            "PPER\t-0.75\t-0.12\t+0.50",
            "PRELS\t\t+1.23\t-0.25",
        ]
        shades = page.eval_on_selector_all(
            "#t0 .heat td[title]", "cells => cells.map(c => getComputedStyle(c).backgroundColor)"
        )
        channels = [[int(n) for n in re.findall(r"\d+", shade)] for shade in shades]
        assert [blue > red for red, _, blue in channels] == [False, False, True, True, False]
        assert "<b>x</b>" in page.locator("#t2 svg text").all_text_contents()
        assert page.locator("b, i, script").count() == 0
        assert page.locator("#t4 .tiles td[title]").count() == 100
