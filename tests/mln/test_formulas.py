"""Formula files: what they mean, and what is said of a wrong one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mln import toy

from mlncoref.errors import FormulaError
from mlncoref.mln.language.templates import parse_formulas
from mlncoref.mln.learning.estimate import learn
from mlncoref.mln.pracmln.constants import escape, quote, unescape, unquote
from mlncoref.mln.pracmln.stock import StockNetwork

GOOD = "0 ne_type(?c, +?n) ^ anaphoric(?p, ?c)"
END = "^ anaphoric(?p, ?c)"


def refusal(*texts):
    with pytest.raises(FormulaError) as caught:
        toy.formulas(*texts)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (f"0 ne_typ(?c, +?n) {END}", "unknown predicate 'ne_typ'. The nearest is 'ne_type'"),
        (f"0 has_POS(?p, +?t) ^ animate(?c) {END}", "The nearest is 'has_pos'"),
        ("0 animate(?c) ^ anaforic(?p, ?c)", "The nearest is 'anaphoric'"),
        ("animat(cand)", "The nearest is 'animate'"),
        (f"0 attention(?p, ?c, h11) {END}", "no dimension 'h11'. The nearest is 'h1'"),
        (f"0 ne_type(?p, +?n) {END}", "Write ne_type(?c, +?x)"),
        (f"0 animate(?c, +?n) {END}", "Write animate(?c)"),
        (f"0 distance(?c, ?p, +?d) {END}", "Write distance(?p, ?c, +?x)"),
        ("0 animate(?c)", "names anaphoric once"),
        ("0 animate(?c) ^ !anaphoric(?p, ?c)", "not negated"),
        ("0 animate(?c) ^ anaphoric(?c, ?p)", "the pronoun, then the candidate"),
        (f"animate(?c) {END}", "starts with a plain number"),
        (f"{GOOD}.", "makes a formula hard"),
        (f"0 animate(?c) v speaks(?p, ?c) {END}", "^ is expected at 'v speaks"),
        (f"0 animate(?c {END}", "Check the brackets"),
        ("0 animate(?c) ^", "breaks off"),
        ("0 anaphoric(?p, ?c) => animate(?c)", "only anaphoric(?p, ?c) may follow =>"),
        (f"0 has_pos(?p, +?t) {END}", "says nothing of the candidate"),
        (f"0 !ne_type(?c, +?n) {END}", "occurs only under !"),
        (f"0 *ne_type(?c, +?n) {END}", "which is no flag"),
        (f"0 role(?p, +?f) ^ function(?c, ?f) {END}", "with and without +"),
        (f"0 ne_type(?c, +n) {END}", "'+n' is no variable"),
        (f"0 attention(?p, ?c, ?h) {END}", "Write +?h"),
        (f"0 attention(?p, ?c, +?h) ^ state(?p, +?d) {END}", "only one real-valued"),
        ("0 " + "animate(?c) ^ " * 30 + "anaphoric(?p, ?c)", "30 literals at most"),
        ("anaphoric(pron, cand)", "anaphoric(pron, cand!)"),
        ("ne_type(cand)", "ne_type(cand, ne_type_value)"),
        ("#include other.mln", "'#include' is not supported"),
        ("/* open", "never closed"),
        ("// mlncoref formulas, format 2", "Upgrade mlncoref"),
    ],
)
def test_a_mistake_is_named_with_file_and_line(line, said):
    message = refusal(f"/* two\nlines */\r\n{GOOD}\r\n\n{line}\n")
    assert message.startswith("toy.mln, line 5: ")
    assert said in message


def test_a_file_needs_a_formula_and_a_name_serves_once():
    assert "toy.mln: there is no formula" in refusal("// nothing yet\n")
    named = f"// mine: A test.\n{GOOD}"
    assert "line 3: the name 'mine' is taken (toy.mln, line 2)" in refusal(named, f"\n{named}")


@pytest.mark.parametrize(
    "line",
    [
        "open('ran','w') animate(?c) ^ anaphoric(?p, ?c)",
        "0+open('ran','w').write('') animate(?c) ^ anaphoric(?p, ?c)",
        "${open('ran','w')} animate(?c) ^ anaphoric(?p, ?c)",
        "log(2) animate(?c) ^ anaphoric(?p, ?c)",
        "#include ${open('ran','w')}",
    ],
)
def test_a_weight_is_a_number_and_never_an_expression(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert refusal(line).startswith("toy.mln, line 1: ")
    assert not list(tmp_path.iterdir())


def test_code_in_constants_and_comments_stays_text_in_pracmln(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "open('ran','w')"
    formulas = toy.formulas(
        f'// a: {code}\nd = {{{code}}}\n0 !word(?c, "{code}") ^ animate(?c) {END}'
    )
    assert formulas.templates[0].literals[0].constant == code
    instances = toy.instances(20)
    network = learn(formulas, instances, engine="pracmln")
    assert sum(StockNetwork(network).probabilities(instances[0])) == pytest.approx(1)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff0 ne_type(?c, +?n) ^ anaphoric(?p, ?c)\r\n",
        "-1.5e3\tne_type( ?c,+?n )^anaphoric(?p,?c) // why",
        "0\u00a0ne_type(?c,\u00a0+?n) => anaphoric(?p, ?c)",
        "0 (ne_type(?c, +?n)) => anaphoric(?p, ?c)",
        "0 anaphoric(?pron, ?a) ^ /* names */ ne_type(?a, +?n)",
        f"anaphoric(pron, cand!)\rne_type(cand, kind)\rkind = {{PER, ORG}}\r{GOOD}",
    ],
)
def test_other_spellings_mean_the_same(text):
    assert toy.formulas(text) == toy.formulas(GOOD)


def test_names_and_descriptions():
    text = f"// kinds: Which kinds\n// of name.\n{GOOD}\n// lost: above a gap\n\n{GOOD}\n{GOOD}"
    assert [(t.name, t.doc) for t in toy.formulas(text).templates] == [
        ("kinds", "Which kinds of name."),
        ("ne_type", ""),
        ("ne_type-2", ""),
    ]


def test_a_written_set_reads_back():
    formulas = toy.formulas(toy.SYMBOLIC, toy.REAL)
    assert toy.formulas(formulas.text) == formulas


@given(st.text() | st.sampled_from(toy.WORDS))
def test_any_value_can_be_a_constant(value):
    assert unescape(escape(value)) == unquote(quote(value)) == value
    assert escape(value).isascii()
    (template,) = toy.formulas(f"0 word(?c, {escape(value)}) {END}").templates
    assert template.literals[0].constant == value


@given(
    st.integers(0, len(toy.SYMBOLIC)),
    st.integers(0, 6),
    st.text('()^!*+?,"\\/=>. \nc0é', max_size=4),
)
def test_a_slip_of_the_finger_gives_formulas_or_a_message(at, dropped, typed):
    text = toy.SYMBOLIC[:at] + typed + toy.SYMBOLIC[at + dropped :]
    try:
        formulas = parse_formulas([("slip.mln", text)], toy.PREDICATES)
    except FormulaError as error:
        assert str(error).startswith("slip.mln, line ")
    else:
        assert toy.formulas(formulas.text) == formulas
