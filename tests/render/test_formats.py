import csv
import io
import json
import pickle
import re
from dataclasses import replace

import pytest
from render.built import built, with_many_reasons

from mlncoref.errors import UsageError
from mlncoref.render import explanation, formats, reasons
from mlncoref.results import Candidate

STORY = "😀 {1 Der Lotse} sah {2 die Fähre}.\r\n\r\n{1 Er} hob {1 seine} Hand. {3 Es} regnete."


def rendered(name, result):
    output = formats.get(name)
    return output.header + output.render(result)


def test_chains():
    assert rendered("chains", built(STORY)) == (
        "probe: 1 chain, 2 of 3 pronouns linked (sentence numbers in brackets)\n\n"
        "1. Der Lotse: 3 mentions\n"
        "   Der Lotse [1] · Er [2] · seine [2]\n"
    )


def test_a_long_chain_wraps_and_a_pronoun_is_no_name():
    lines = rendered("chains", built("{1 Er} lachte. " * 40)).splitlines()
    assert lines[2] == "1. (not named): 40 mentions"
    assert max(map(len, lines)) <= 100
    assert re.findall(r"Er \[(\d+)]", "\n".join(lines)) == [str(n) for n in range(1, 41)]


def test_jsonl_comes_in_small_pieces():
    pieces = list(formats.get("jsonl").pieces(built("{1 Er} lachte. " * 200)))
    line = "".join(pieces)
    assert line == json.dumps(json.loads(line), ensure_ascii=False) + "\n"
    assert max(map(len, pieces)) < len(line) / 10


def test_jsonl():
    result = built(STORY)
    row = json.loads(rendered("jsonl", result))
    words = [word for sentence in row["sentences"] for word in sentence]
    texts = ["Der Lotse", "Er", "seine"]
    assert [" ".join(words[a : b + 1]) for a, b in row["clusters"][0]] == texts
    assert [result.text[a:b] for a, b in row["char_clusters"][0]] == texts
    assert [words[head] for head in row["cluster_heads"][0]] == ["Lotse", "Er", "seine"]
    assert (row["format_version"], row["cluster_names"]) == (1, ["Der Lotse"])
    er, _, es = row["pronouns"]
    assert (er["antecedent"]["char_span"], er["probability"], er["cluster"]) == ([2, 11], 0.9, 0)
    assert er["runners_up"] == [{"antecedent": None, "probability": 0.1}]
    assert (es["kind"], es["antecedent"], es["cluster"]) == ("es", None, None)


def test_jsonl_has_the_text_where_the_user_does_not():
    result = built(STORY)
    assert "text" not in json.loads(rendered("jsonl", result))
    result = replace(result, document=replace(result.document, source={"extracted": True}))
    assert json.loads(rendered("jsonl", result))["text"] == result.text


def test_a_jsonl_line_is_one_line_for_every_reader():
    key = "a\u2028b\x85c\udcff"
    line = rendered("jsonl", built("Hallo.", key))
    assert len(line.splitlines()) == 1
    assert json.loads(line.encode())["doc_key"] == key


@pytest.mark.parametrize(("name", "delimiter"), [("csv", ";"), ("tsv", "\t")])
def test_tables_suit_a_german_excel(name, delimiter):
    output = rendered(name, built(STORY, 'a;b\t"c"'))
    assert output.startswith("\ufeffdoc_key" + delimiter)
    rows = list(csv.DictReader(io.StringIO(output[1:]), delimiter=delimiter))
    assert [(r["pronoun"], r["antecedent"], r["chain_name"], r["probability"]) for r in rows] == [
        ("Er", "Der Lotse", "Der Lotse", "0,9000"),
        ("seine", "Er", "Der Lotse", "0,9000"),
        ("Es", "", "", "0,4000"),
    ]
    assert (rows[1]["doc_key"], rows[1]["context"]) == ('a;b "c"', "Er hob [seine] Hand.")


@pytest.mark.parametrize("start", ["=1+1", "+49", "-x", "@SUMME(A1)", " \t=1", "＝1"])
def test_no_cell_is_a_formula(start):
    output = formats.get("csv").render(built(start + " sagte {1 er}", start))
    (row,) = csv.reader(io.StringIO(output), delimiter=";")
    assert row[0] == "'" + start.strip()
    assert not any(cell.startswith(tuple("=+-@＝ \t")) for cell in row)


@pytest.mark.parametrize("name", ["chains", "tsv", "jsonl", "html"])
def test_no_control_character_reaches_a_terminal(name):
    output = rendered(name, built("{1 Der Lotse} \x1b[2J\x9b lachte, als {1 er} kam.", "\x1b[31m"))
    assert not re.search("[\x1b\x9b]", output)


@pytest.mark.parametrize("name", formats.FORMATS)
def test_every_format_pickles_and_takes_an_empty_document(name):
    output = pickle.loads(pickle.dumps(formats.get(name)))
    assert output.render(built("")) == formats.get(name).render(built(""))


def test_wrong_choices():
    with pytest.raises(UsageError, match="chains, jsonl"):
        formats.get("xml")
    with pytest.raises(UsageError, match="--format text"):
        formats.get("jsonl", substitute=True)


def test_explanation():
    result = built(STORY.replace("{1 seine}", "seine"))
    _, block = explanation.blocks(result, explanation.Choice(sentences=frozenset({2})))
    assert block == (
        "\nSentence 2: [Er] hob seine Hand.\n"
        "Er (personal) → Der Lotse [1], p = 0.900\n"
        "  * p = 0.900  score +2.000  Der Lotse [1]\n"
        "                     +1.250  recency(1)\n"
        "                     +0.400  knowledge(IsA): Lotse IsA Mensch\n"
        "                     +0.350  context: sum of 2 formulas\n"
        "    p = 0.100  score -0.197  (no antecedent)\n"
        "                     -0.197  nothing(PPER)\n"
        "  Filtered out (1 mention):\n"
        "      die Fähre [1]: gender differs\n"
    )


def test_a_brief_explanation_sums_the_weak_formulas_but_keeps_context_and_knowledge():
    shown = "".join(explanation.blocks(with_many_reasons(STORY), explanation.Choice(brief=True)))
    assert [line.strip() for line in shown.splitlines()[4:17]] == [
        "* p = 0.900  score -19.000  Der Lotse [1]",
        "+0.400  knowledge(IsA): Lotse IsA Mensch",
        "+0.350  context: sum of 2 formulas",
        *(f"-{n / 10:.3f}  f{n}" for n in range(13, 21)),
        "-6.550  13 other formulas",
        "p = 0.100  score -0.197  (no antecedent)",
    ]


def test_what_two_candidates_share_is_folded_first():
    (decision,) = with_many_reasons(STORY).decisions
    first = decision.candidates[0]
    rival = Candidate(decision.rejected[0].mention, 0.1, first.reasons[-10:])
    decision = replace(decision, candidates=(first, rival))
    shown = reasons.folded(reasons.lines(first), first, decision)
    assert [line.formula for line in shown] == [
        *("recency", "knowledge", "context"),
        *(f"f{n}" for n in range(5, 11)),
        "14 other formulas",
    ]


def test_an_answer_without_candidates_is_explained_too():
    assert list(explanation.blocks(built(STORY)))[-1].splitlines()[2:5] == [
        "Es (es) → (no antecedent), p = 0.400",
        "  There was no candidate.",
        "  Filtered out (1 mention):",
    ]
