"""Formula files: what they mean, and what is said of a wrong one."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mln import toy

from mlncoref.errors import FormulaError, MlncorefWarning
from mlncoref.mln.language.templates import parse_formulas
from mlncoref.mln.learning.estimate import learn
from mlncoref.mln.pracmln.constants import escape, quote, unescape, unquote
from mlncoref.mln.pracmln.stock import StockNetwork

GOOD = "0 ne_type(?c, +?n) ^ anaphoric(?p, ?c)"
ALL = toy.SYMBOLIC + toy.GENERAL + toy.HARD + toy.JOINT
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
        ("0 animate(?c)", "does not name anaphoric"),
        ("0 animate(?c) ^ *anaphoric(?p, ?c)", "the pronoun, then the candidate"),
        ("0 animate(?c) ^ anaphoric(?c, ?p)", "the pronoun, then the candidate"),
        (f"animate(?c) {END}", "starts with a plain number"),
        (f"{GOOD}.", "makes a formula hard"),
        (f"0 animate(?c) & speaks(?p, ?c) {END}", "cannot be read at '& speaks"),
        (f"0 animate(?d) ^ ?d != ?c {END}", "Write =/="),
        (f"0 !EXIST ?d (animate(?d)) {END}", "Write !(EXIST"),
        (f"0 FORALL ?d (animate(?d)) {END}", "The one quantifier is EXIST"),
        (f"0 animate(?c) ^ ?c = ?p {END}", "cannot be compared"),
        (f"0 EXIST ?c (animate(?c)) {END}", "inside and outside its EXIST"),
        (f"0 EXIST ?d (animate(?c)) {END}", "needs a new variable"),
        (f"0 EXIST ?n (!word(?c, ?n)) {END}", "each value of ?n that nothing has"),
        (f"0 (word(?c, +?w) v animate(?c)) {END}", "each value of +?w that nothing has"),
        ("anaphoric(?p, ?c) => word(?c, ?w).", "each value of ?w that nothing has"),
        ("anaphoric(?p, ?c) => *animate(?c).", "has no weights"),
        (f"0 (attention(?p, ?c, h1) v animate(?c)) {END}", "only in a weighted conjunction"),
        (f"0 together(?p, ?q) ^ animate(?c) {END}", "?q has no anaphoric atom"),
        (f"0 anaphoric(?q, ?c) ^ anaphoric(?r, ?c) {END}", "two pronouns at most"),
        (f"0 {'(' * 999}animate(?c){')' * 999} {END}", "10 deep at most"),
        ("0 " + "(animate(?c) v speaks(?p, ?c)) ^ " * 9 + END[2:], "true in over 256 ways"),
        (f"0 function(?c, SUBJ) {END}", "never takes the value 'SUBJ'. The nearest is 'Subj'"),
        (f"0 function(?c, ?f) ^ ?f =/= obj {END}", "The nearest is 'Obj'"),
        (f"0 animate(?c {END}", "Check the brackets"),
        ("0 animate(?c) ^", "breaks off"),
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
        ("// mlncoref formulas, format 3", "Upgrade mlncoref"),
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
    evaluated = set()

    def spy(text):
        evaluated.add(text)
        return eval(text, sys._getframe(1).f_globals, sys._getframe(1).f_locals)

    for module in ("mrf", "base"):
        monkeypatch.setattr(f"pracmln.mln.{module}.eval", spy, raising=False)
    with pytest.warns(MlncorefWarning, match="line 3: word never takes the value .* The nearest"):
        network = learn(formulas, instances, engine="pracmln")
    assert sum(StockNetwork(network).probabilities(instances[0])) == pytest.approx(1)
    assert evaluated == {'FirstOrderLogic("PRACGrammar", self)'}  # and no weight
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff0 ne_type(?c, +?n) ^ anaphoric(?p, ?c)\r\n",
        "-1.5e3\tne_type( ?c,+?n )^anaphoric(?p,?c) // why",
        "0\u00a0ne_type(?c,\u00a0+?n) => anaphoric(?p, ?c)",
        "0 (ne_type(?c, +?n)) => anaphoric(?p, ?c)",
        "0 !ne_type(?c, +?n) v anaphoric(?p, ?c)",
        "0 !(!anaphoric(?p, ?c) ^ ne_type(?c, +?n))",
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
    formulas = toy.formulas(toy.SYMBOLIC, toy.REAL, toy.GENERAL, toy.HARD, toy.JOINT)
    assert toy.formulas(formulas.text) == formulas
    assert parse_formulas([("", formulas.text)], toy.PREDICATES, stored=True) == formulas
    assert [
        toy.formulas(t.text if t.hard else f"0 {t.text}").templates[0].text
        for t in formulas.templates
    ] == [t.text for t in formulas.templates]
    assert "format 2" in formulas.text and "format 1" in toy.formulas().text


def test_a_stored_model_with_a_wrong_constant_opens_with_a_warning():
    with pytest.warns(MlncorefWarning, match="The nearest is 'Subj'"):
        parse_formulas([("", f"0 function(?c, SUBJ) {END}")], toy.PREDICATES, stored=True)


@given(st.text() | st.sampled_from(toy.WORDS))
def test_any_value_can_be_a_constant(value):
    assert unescape(escape(value)) == unquote(quote(value)) == value
    assert escape(value).isascii()
    (template,) = toy.formulas(f"0 word(?c, {escape(value)}) {END}").templates
    assert template.literals[0].constant == value


@given(
    st.integers(0, len(ALL)),
    st.integers(0, 6),
    st.text('()^!*+?,"\\/=>. \nc0é', max_size=4),
)
def test_a_slip_of_the_finger_gives_formulas_or_a_message(at, dropped, typed):
    text = ALL[:at] + typed + ALL[at + dropped :]
    try:
        formulas = parse_formulas([("slip.mln", text)], toy.PREDICATES)
    except FormulaError as error:
        assert str(error).startswith("slip.mln, line ")
    else:
        assert toy.formulas(formulas.text) == formulas
