"""The values of predicates: as they are declared, as they occur, and as the docs list them."""

import runpy
from collections import defaultdict

import pytest
from support import ROOT, run

from mlncoref.corpora.named import load_corpus
from mlncoref.formulas import PREDICATES
from mlncoref.formulas.files import formula_text, load_formulas
from mlncoref.formulas.glossary import CLOSED, OPEN, gloss
from mlncoref.formulas.instances import Instances
from mlncoref.formulas.predicates.clauses import connector_of, field_of
from mlncoref.incremental.engine import Engine
from mlncoref.incremental.rules import by_rule
from mlncoref.mln.language.templates import parse_formulas
from mlncoref.parsing.treebank import to_tiger
from mlncoref.training.collect import collect

SCRIPT = runpy.run_path(str(ROOT / "scripts" / "predicates_page.py"))


def test_the_page_is_current():
    page = SCRIPT["page"]()
    assert SCRIPT["PAGE"].read_text("utf-8") == page, "Run: python scripts/predicates_page.py"
    assert all(f"| `{value}` | " in page for value in ("NounPP", "As", "Open", "PPOSAT"))


def test_every_value_that_occurs_is_declared():
    seen = defaultdict(set, {name: set(values) for name, values in SCRIPT["weighed"]().items()})
    formulas = parse_formulas(
        [("german", formula_text("german"))], PREDICATES
    )  # with its constants
    for document in load_corpus("tuebadz", ROOT / "examples" / "tuebadz-sample.xml", "dev"):
        for instance in collect(to_tiger(document), formulas):
            for name, value in instance.pronoun.items():
                seen[name].add(value)
            for name, values in instance.candidates.items():
                seen[name].update(values)
    assert {*CLOSED, *OPEN} <= PREDICATES.keys()
    assert {name: seen[name] - {None, *CLOSED[name]} for name in CLOSED} == {
        n: set() for n in CLOSED
    }


def test_a_value_that_never_occurs_is_named_with_the_nearest(tmp_path):
    path = tmp_path / "mine.mln"
    path.write_text("0 antecedent_function(?c, SUBJ) ^ anaphoric(?p, ?c)\n")
    done = run("formulas", path)
    assert done.returncode != 0
    assert (
        "line 1: antecedent_function never takes the value 'SUBJ'. The nearest is 'Subj'"
        in done.stderr
    )


def test_a_reason_in_plain_words():
    (template,) = (
        load_formulas(["tuggener"]).select(lambda t: t.name == "mention_distance").templates
    )
    assert gloss(template, ("PPOSAT", "2")) == (
        "Distance in mentions – possessive pronoun (sein, ihr); mention distance: 2"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Der Lotse hat den Kapitän gerufen.", {"Lotse": "VF", "Kapitän": "MF"}),
        ("Gestern rief der Lotse den Kapitän an.", {"Lotse": "MF", "Kapitän": "MF"}),
        ("Sie hat lange gewartet auf den Brief.", {"Sie": "VF", "Brief": "NF"}),
        ("Anna ging, weil er den Hund rief.", {"Anna": "VF", "er": "MF weil", "Hund": "MF weil"}),
        ("Anna ging, denn er rief den Hund.", {"Anna": "VF", "er": "VF denn", "Hund": "MF denn"}),
        ("Ich sah die Frau, die ihn kannte.", {"Ich": "VF", "Frau": "MF", "die": "C", "ihn": "MF"}),
    ],
)
def test_fields_and_connectors(stored_parse, text, expected):
    engine = Engine(by_rule)
    engine.feed(stored_parse(text))
    read = engine.discourse
    assert expected == {
        read.tokens[m.head].text: f"{field_of(read, m)} {connector_of(read, m)}".strip()
        for m in read.mentions
    }


def test_the_verb_and_the_lemma_of_a_candidate(stored_parse):
    text = "0 antecedent_verb(?c, +?v) ^ antecedent_lemma(?c, +?l) ^ anaphoric(?p, ?c)"
    builder, found = Instances(parse_formulas([("", text)], PREDICATES), {}), []
    engine = Engine(lambda q: found.append(builder.build(q).candidates) or by_rule(q))
    engine.feed(stored_parse("Die Kinder riefen an. Sie lachten."))
    assert found[0]["antecedent_verb"] == ("anrufen", None)
    assert found[0]["antecedent_lemma"] == ("kind", None)
