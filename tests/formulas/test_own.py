"""A user's own predicates: functions, word lists and columns, from training to a worker."""

import json
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from support import ROOT

import mlncoref
from mlncoref.errors import FormulaError, InputError, MlncorefWarning, ModelError, UsageError
from mlncoref.formulas.files import load_formulas
from mlncoref.formulas.instances import Instances
from mlncoref.formulas.own import view
from mlncoref.formulas.own.words import read_words
from mlncoref.incremental.engine import Engine
from mlncoref.incremental.rules import by_rule
from mlncoref.mln.network import Network, Weight
from mlncoref.models.store import Model, load_model, save_model

TEXT = "Der Hafenmeister lobte den Kapitän, weil er arbeitete."
CODE = '''
import pathlib
import mlncoref

pathlib.Path(__file__).with_name("ran").touch()

@mlncoref.predicate("candidate")
def long_head(q, c) -> bool:
    """The head is long."""
    return len(c.mention.lemma) > 8
'''
LONG = "0 long_head(?c) ^ anaphoric(?p, ?c)"
CAUSAL = "0 ic_antecedent_verb(?c, +?v) ^ antecedent_function(?c, +?f) ^ anaphoric(?p, ?c)"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(f"{CODE}# {tmp_path}\n")
    (tmp_path / "ic.tsv").write_text("loben\tNP2\nsich ärgern\tNP1\n", "utf-8")


def formulas_of(text, **own):
    Path("mine.mln").write_text(text, "utf-8")
    return load_formulas(["mine.mln"], **own)


def evidence(formulas, document):
    builder, found = Instances(formulas, {}), []
    Engine(lambda q: found.append(builder.build(q)) or by_rule(q)).feed(document)
    return {**found[-1].pronoun, **found[-1].candidates}


def antecedent(resolver, document):
    return resolver.resolve_document(document, own_parse=True).decisions[-1].antecedent.text


def test_a_model_records_its_code_but_never_runs_it(stored_parse, tmp_path):
    network = Network(formulas_of(LONG, predicates="mine.py"), {"long_head": {(): Weight(3.0)}})
    save_model(Model("mine", network), "model")
    (tmp_path / "ran").unlink()
    assert "len(c.mention" not in "".join(f.read_text() for f in (tmp_path / "model").iterdir())
    assert json.loads((tmp_path / "model" / "model.json").read_text())["format"] == 2
    assert load_model("model").network == network
    with pytest.raises(
        ModelError, match=r"own predicate long_head. Give its file with --predicates mine.py"
    ):
        mlncoref.load("model")
    (tmp_path / "other.py").write_text(CODE.replace("> 8", "> 3"))
    with pytest.raises(ModelError, match=r"from mine.py with the checksum .* other.py has"):
        mlncoref.load("model", predicates="other.py")
    assert not (tmp_path / "ran").exists()

    resaved = (tmp_path / "mine.py").read_text().replace("\n", "\r\n").encode("utf-8-sig")
    (tmp_path / "moved.py").write_bytes(resaved)
    resolver = mlncoref.load("model", predicates=["moved.py"])
    assert antecedent(resolver, stored_parse(TEXT)) == "Der Hafenmeister"

    (tmp_path / "moved.py").unlink()  # a worker on another machine has no such file
    code = (
        "import pickle, sys; resolver, document = pickle.load(sys.stdin.buffer);"
        "print(resolver.resolve_document(document, own_parse=True).decisions[-1].antecedent.text)"
    )
    given = pickle.dumps((resolver, stored_parse(TEXT)))
    done = subprocess.run([sys.executable, "-c", code], input=given, capture_output=True)
    assert done.stdout.decode().strip() == "Der Hafenmeister", done.stderr


def test_the_view_is_documented_and_cannot_be_changed(stored_parse):
    seen = {}

    @mlncoref.predicate("pair")
    def probe(q, c):
        seen[c.mention.text] = q, c
        return c.rank

    formulas = formulas_of("0 probe(?p, ?c, +?v) ^ anaphoric(?p, ?c)", predicates=[probe])
    assert evidence(formulas, stored_parse(TEXT))["probe"] == ("0", "1", None)
    q, c = seen["den Kapitän"]
    assert (q.mention.connector, q.mention.verb, q.mention.field) == ("weil", "arbeiten", "MF")
    assert (c.mention.function, c.mention.head.case, c.category) == ("Acc", "a", "person")
    assert (len(q.words), len(q.candidates), q.in_speech) == (10, 2, False)
    docs = (ROOT / "docs" / "formulas.md").read_text("utf-8")
    for each in (q, c, c.mention):
        for name in (name for name in dir(each) if name[0] != "_"):
            assert getattr(each, name) is not None and f"`{name}`" in docs
            with pytest.raises(AttributeError):
                setattr(each, name, "")
    assert all(f"`{name}`" in docs for name in view.Word._fields)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (".lemma", ".lema", r"mine.py, line 10: long_head failed on 'er' in sentence 1 \(Attr"),
        ("> 8", "> > 8", r"mine.py, line 10: the file does not run \(SyntaxError"),
        ('("candidate")', "", "line 7: .* with one of"),
        ('@mlncoref.predicate("candidate")', "", "there is no predicate"),
        ("(q, c)", "(c)", r"Write long_head\(q, c\)"),
        ("def long_head", "def parallel", "There is a predicate parallel already"),
    ],
)
def test_a_mistake_in_the_code_is_named(stored_parse, tmp_path, old, new, said):
    (tmp_path / "mine.py").write_text(CODE.replace(old, new))
    with pytest.raises((FormulaError, UsageError), match=said):
        evidence(formulas_of(LONG, predicates="mine.py"), stored_parse(TEXT))


def test_a_word_list_is_stored_in_the_model(stored_parse, tmp_path):
    tables = {"ic_antecedent_verb-antecedent_function": {("NP2", "Acc"): Weight(3.0)}}
    model = Model("mine", Network(formulas_of(CAUSAL, words=["ic=ic.tsv"]), tables))
    save_model(model, "model")
    (tmp_path / "ic.tsv").write_text("tadeln\tNP2\n")
    other = Model("mine", Network(formulas_of(CAUSAL, words={"ic": "ic.tsv"}), tables))
    resolver = pickle.loads(pickle.dumps(mlncoref.load("model")))
    assert resolver.model.digest == model.digest != other.digest
    assert antecedent(resolver, stored_parse(TEXT)) == "den Kapitän"
    with pytest.raises(FormulaError, match=r"never takes the value 'np2'. The nearest is 'NP2'"):
        formulas_of(CAUSAL.replace("+?v", "np2"), words=["ic=ic.tsv"])


def test_a_list_without_classes_gives_flags(stored_parse, tmp_path):
    (tmp_path / "ic.tsv").write_text("weil\nKapitän\narbeiten\n", "utf-8")
    text = "0 w_connector(?p) ^ w_verb(?p) ^ w_head(?p) ^ w_antecedent_head(?c) ^ anaphoric(?p, ?c)"
    found = evidence(formulas_of(text, words=["w=ic.tsv"]), stored_parse(TEXT))
    assert [found[f"w_{part}"] for part in ("connector", "verb", "head")] == [True, True, False]
    assert found["w_antecedent_head"] == (True, False, False)


@pytest.mark.parametrize(
    "saved",
    [
        "Verb;Klasse\r\nTadeln;NP2\r\n;\r\nsich ärgern;NP1\r\nloben;np2\r\n".encode("cp1252"),
        "Meine Verben\n\nverb,class,bias\ntadeln,NP2,0.9\närgern,NP1,0.1\nloben,NP2,1\n".encode(
            "utf-16"
        ),
        "# three verbs\ntadeln NP2\nsich a\u0308rgern  NP1\nloben NP2".encode(),
        "Implicit causality\ntadeln\tNP2\närgern\tNP1\nloben\tNP2\nloben\tNP2\n".encode(
            "utf-8-sig"
        ),
        "Klasse\tVerb\nNP2\ttadeln\nNP1\tärgern\nNP2\tloben\n".encode(),
    ],
    ids=["excel", "title", "spaces", "no-header", "class-first"],
)
def test_a_word_list_as_people_save_it(tmp_path, saved):
    (tmp_path / "ic.tsv").write_bytes(saved)
    assert read_words(tmp_path / "ic.tsv") == {"tadeln": "NP2", "ärgern": "NP1", "loben": "NP2"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("tadeln\tNP2\nTadeln\tNP1\n", "line 2: 'Tadeln' has the class NP2 already"),
        ("tadeln\tNP2\nloben\nehren\tNP2\n", "line 2: 'loben' has no class"),
        ("\n\n", "there is no word"),
    ],
)
def test_an_unclear_word_list_is_refused(tmp_path, text, said):
    (tmp_path / "ic.tsv").write_text(text)
    with pytest.raises(InputError, match=said):
        read_words(tmp_path / "ic.tsv")


def test_the_columns_of_a_corpus(stored_parse):
    formulas = formulas_of(
        "0 column_topic(?p, +?a) ^ antecedent_column_topic(?c, +?b) ^ anaphoric(?p, ?c)"
    )
    cells = ("", "Given", "", "", "", "", "", "Focus", "", "")
    found = evidence(formulas, replace(stored_parse(TEXT), columns={"Topic": cells}))
    assert (found["column_topic"], found["antecedent_column_topic"]) == (
        "Focus",
        (None, "Given", None),
    )
    with pytest.warns(MlncorefWarning, match="no column topic, .* It has: 13"):
        assert (
            evidence(formulas, replace(stored_parse(TEXT), columns={"13": cells}))["column_topic"]
            is None
        )
