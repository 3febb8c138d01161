"""The spaCy component."""

import json
import math
import multiprocessing
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Token
from support import without_torch

from mlncoref.errors import InputError, ModelError, PipelineError, UsageError
from mlncoref.formulas.own import known
from mlncoref.mln.language.templates import parse_formulas
from mlncoref.mln.network import Network
from mlncoref.mln.weights import Weight
from mlncoref.models.store import find_model, load_model, save_model
from mlncoref.parsing import fetch

TEXT = "Der Lotse sah die Fähre.\r\n\r\nEr  hob seinen Arm, weil sie zu schnell fuhr."
CHAINS = [["Der Lotse", "Er", "seinen"], ["die Fähre", "sie"]]
RESOLVED = (
    "Der Lotse sah die Fähre.\r\n\r\n"
    "Er [der Lotse]  hob seinen [der Lotse] Arm, weil sie [die Fähre] zu schnell fuhr."
)
FAST = {"model": "de-fast"}


def chains(doc, prefix="coref_clusters"):
    count = sum(key.startswith(prefix) for key in doc.spans)
    return [[span.text for span in doc.spans[f"{prefix}_{n + 1}"]] for n in range(count)]


def stored(doc):
    return {key: (list(map(str, group)), group.attrs) for key, group in doc.spans.items()}


@pytest.fixture(scope="module")
def parser():
    return fetch.load_pipeline()


@pytest.fixture
def add(parser):
    """Adds the component to the shared pipeline for one test."""
    before = set(parser.pipe_names)
    yield lambda name=None, **config: parser.add_pipe("mlncoref", name, config=FAST | config)
    for name in set(parser.pipe_names) - before:
        parser.remove_pipe(name)


@pytest.fixture
def nlp(parser, add):
    add()
    return parser


def test_clusters_probabilities_and_text(nlp):
    doc = nlp(TEXT)
    assert chains(doc) == CHAINS
    attrs = doc.spans["coref_clusters_1"].attrs
    er = doc.spans["coref_clusters_1"][1].root
    assert (attrs["name"], attrs["kinds"]) == ("Der Lotse", ["noun", "personal", "possessive"])
    assert [TEXT[start:end] for start, end in attrs["char_spans"]] == CHAINS[0]
    assert attrs["probabilities"][:2] == [None, er._.mlncoref_probability]
    assert 0.5 < er._.mlncoref_probability <= 1
    assert er._.mlncoref_antecedent == doc[:2]
    assert (doc[2]._.mlncoref_antecedent, doc[2]._.mlncoref_probability) == (None, None)
    assert doc._.mlncoref_text == RESOLVED


def test_everything_survives_a_default_docbin(nlp):
    doc = nlp(TEXT)
    (back,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("de").vocab)
    assert stored(back) == stored(doc)
    assert back._.mlncoref_text == RESOLVED
    assert back.spans["coref_clusters_2"][1].root._.mlncoref_antecedent.text == "die Fähre"


def test_merged_tokens_shift_the_spans_until_they_are_realigned(nlp):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    sie = next(token for token in doc if token.text == "sie")
    assert sie._.mlncoref_antecedent.text == "die Fähre"
    assert chains(doc) != CHAINS
    assert stored(nlp.get_pipe("mlncoref").realign(doc)) == stored(nlp(TEXT))


def test_tokens_can_be_merged_before_the_component(parser, add):
    parser.add_pipe("merge_entities")
    add()
    assert chains(parser("Jan Petersen kam an Bord. Er fror.")) == [["Jan Petersen", "Er"]]


def test_entities_speech_and_singletons(parser, add):
    add(singletons=True, substitute="safe", threshold=0.0)
    doc = parser("Anna sah das Schiff. „Ich komme“, sagte sie.")
    assert chains(doc) == [["Anna", "Ich", "sie"], ["das Schiff"]]
    entity = doc.spans["coref_clusters_1"].attrs["entity"]
    assert (entity["name"], entity["type"]) == ("Anna", "person")
    (span,), (turn,) = doc.spans["mlncoref_speech"], doc.spans["mlncoref_speech"].attrs["speech"]
    assert (span.text, turn["speaker"], turn["addressee"]) == ("„Ich komme“", 1, None)
    assert doc._.mlncoref_text == doc.text


def reopened(nlp, folder):
    nlp.to_disk(folder)
    return spacy.load(folder)


def test_a_saved_pipeline_keeps_its_cast_and_pins(parser, tmp_path):
    (cast := tmp_path / "cast.tsv").write_text("Jan Petersen\tLotse\n")
    (pins := tmp_path / "pins.tsv").write_text("doc_key\tmention\tother\trelation\n\t21\t0\tsame\n")
    nlp = spacy.blank("de")
    nlp.add_pipe("mlncoref", config=FAST | {"cast": str(cast), "pins": str(pins)})
    cast.unlink()
    pins.unlink()
    component = reopened(nlp, tmp_path / "saved").get_pipe("mlncoref")
    doc = component(parser("Der Lotse kam heran. Der Gast fror."))
    assert chains(doc) == [["Der Lotse", "Der Gast"]]
    assert doc.spans["coref_clusters_1"].attrs["entity"]["name"] == "Jan Petersen"
    assert doc.spans["mlncoref_decisions"].attrs["decisions"][0]["basis"] == "pin"


PREDICATES = """import mlncoref, pathlib
pathlib.Path(__file__).with_suffix(".ran").touch()

@mlncoref.predicate("candidate")
def long_head(q, c) -> bool:
    return len(c.mention.lemma) > 8
"""
FORMULAS = """// long: A long noun.
0 long_head(?c) ^ anaphoric(?p, ?c)
// marked: The role.
0 antecedent_column_role(?c, +?r) ^ anaphoric(?p, ?c)
"""


def test_own_predicates_run_only_when_the_program_names_them(parser, tmp_path):
    (code := tmp_path / "mine.py").write_text(PREDICATES)
    formulas = parse_formulas([("own.mln", FORMULAS)], known.read(code))
    long, marked = (template.name for template in formulas.templates)
    network = Network(formulas, {long: {(): Weight(3, 1)}, marked: {("Gast",): Weight(6, 1)}})
    save_model(replace(load_model("de-fast"), network=network), tmp_path / "model")
    code = shutil.copy(code, tmp_path / "copy.py")
    nlp = spacy.blank("de")
    nlp.add_pipe("mlncoref", config={"model": str(tmp_path / "model"), "predicates": str(code)})
    Token.set_extension("role", default=None, force=True)
    doc = parser("Der Steuermann sah den Koch. Er fror.")
    assert chains(nlp.get_pipe("mlncoref")(doc)) == [["Der Steuermann", "Er"]]

    nlp.to_disk(saved := tmp_path / "saved")
    assert not list(saved.rglob("*.py"))
    code = shutil.copy(code, tmp_path / "planted.py")
    (saved / "config.cfg").write_text(
        (saved / "config.cfg").read_text().replace("copy.py", code.name)
    )
    component = spacy.load(saved).get_pipe("mlncoref")
    with pytest.raises(ModelError, match="use_predicates"):
        component(doc)
    assert not code.with_suffix(".ran").exists()
    component.use_predicates(code)
    doc[4]._.role = "Gast"
    assert chains(component(doc)) == [["den Koch", "Er"]]
    assert code.with_suffix(".ran").exists()


@pytest.mark.parametrize("text", ["", " \n", "Hallo"])
def test_nothing_to_resolve(nlp, text):
    (doc,) = DocBin(docs=[nlp(text)]).get_docs(nlp.vocab)
    assert (chains(doc), doc._.mlncoref_text) == ([], text)


def test_a_byte_order_mark_stays_out_of_the_brackets(nlp):
    assert (
        nlp("\ufeffDer Lotse kam. Er fror.")._.mlncoref_text.lower().endswith("[der lotse] fror.")
    )


def test_predict_changes_nothing(parser, add):
    doc = parser(TEXT)
    result = add().predict(doc)
    assert [[m.text for m in chain.mentions] for chain in result.chains] == CHAINS
    assert (dict(doc.spans), doc._.mlncoref_text) == ({}, None)


def test_settings(parser, add):
    add("coref", skip=["possessive"], substitute=True, explain=True, span_cluster_prefix="chain")
    doc = parser("Der Lotse kam an Bord. Anna half ihm und trug seine Tasche.")
    assert chains(doc, "chain") == [["Der Lotse", "ihm"]]
    assert doc._.coref_text.endswith("Anna half dem Lotsen und trug seine Tasche.")
    (decision,) = doc.spans["coref_decisions"].attrs["decisions"]
    powers = [math.exp(sum(r["weight"] for r in c["reasons"])) for c in decision["candidates"]]
    assert powers[0] / sum(powers) == pytest.approx(decision["probability"])


def test_a_second_run_replaces_the_first(parser, add):
    add()
    doc = parser(TEXT)
    parser.remove_pipe("mlncoref")
    assert chains(add(skip=["personal", "possessive"])(doc)) == []


def test_what_others_wrote_is_not_overwritten(parser, add):
    doc = parser(TEXT)
    doc.spans["coref_clusters_7"] = [doc[:2]]
    with pytest.raises(ValueError, match=r"coref_clusters_7.*span_cluster_prefix"):
        add()(doc)
    assert list(doc.spans) == ["coref_clusters_7"]
    Doc.set_extension("taken_text", default="", force=True)
    with pytest.raises(ValueError, match="another name"):
        add("taken")


def test_annotation_from_a_newer_release_is_refused(nlp):
    doc = nlp(TEXT)
    doc.spans["mlncoref_decisions"].attrs["format_version"] += 1
    with pytest.raises(InputError, match="Upgrade"):
        _ = doc._.mlncoref_text


@pytest.mark.parametrize("off", ["ner", "lemmatizer"])
def test_without_an_optional_component(nlp, off):
    assert chains(nlp(TEXT, disable=[off])) == CHAINS


@pytest.mark.parametrize(("off", "message"), [("parser", "dependency parse"), ("tagger", "tags")])
def test_what_is_missing_is_named(nlp, off, message):
    with pytest.raises(PipelineError, match=f"{message}.*after the tagger and parser"):
        nlp("Er kam.", disable=[off])


def test_wrong_settings():
    with pytest.raises(PipelineError, match="language is 'en'"):
        spacy.blank("en").add_pipe("mlncoref", config=FAST)
    with pytest.raises(UsageError, match="personal"):
        spacy.blank("de").add_pipe("mlncoref", config=FAST | {"skip": ["pronoun"]})
    nlp = spacy.blank("de")
    nlp.add_pipe("mlncoref", config={"model": "de-fats"})
    with pytest.raises(ModelError, match="de-fats: there is no such model"):
        nlp("Er kam.")


def test_a_parser_of_its_own_needs_none_in_the_pipeline():
    nlp = spacy.blank("de")
    nlp.add_pipe("mlncoref", config=FAST | {"parser": "de_core_news_sm"})
    assert chains(nlp(TEXT)) == CHAINS


def test_the_large_pipeline():
    if not os.environ.get("MLNCOREF_TEST_ALL"):
        pytest.skip("fetches 436 MB: set MLNCOREF_TEST_ALL=1")
    nlp = fetch.load_pipeline("de_core_news_lg")
    nlp.add_pipe("mlncoref", config=FAST)
    assert chains(nlp(TEXT)) == CHAINS


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """The small pipeline, saved with a model and knowledge whose files are then deleted."""
    own, folder = tmp_path_factory.mktemp("own"), tmp_path_factory.mktemp("saved")
    shutil.copytree(find_model("de-fast"), own / "model")
    (own / "facts.tsv").write_text("Fähre\tCapableOf\tfahren\n", encoding="utf-8")
    nlp = fetch.load_pipeline("de_core_news_sm")
    config = {"model": str(own / "model"), "knowledge": [str(own / "facts.tsv")], "explain": True}
    nlp.add_pipe("mlncoref", config=config)
    shutil.rmtree(own)
    nlp.to_disk(folder)
    doc = nlp(TEXT)
    assert chains(doc) == CHAINS
    assert "CapableOf" in str(stored(doc))
    return SimpleNamespace(nlp=nlp, folder=folder, expected=stored(doc))


def test_a_saved_pipeline_loads_in_a_new_process_with_no_import(saved):
    script = (
        "import json, spacy, sys\n"
        "spacy.blank('de')\n"  # imports the entry point, which must cost other pipelines nothing
        "assert 'mlncoref.api.factory' in sys.modules\n"
        "assert not {'pracmln', 'onnxruntime', 'mlncoref.api.resolver'} & set(sys.modules)\n"
        "doc = spacy.load(sys.argv[1])(json.loads(sys.argv[2]))\n"
        "print(json.dumps({k: [list(map(str, g)), g.attrs] for k, g in doc.spans.items()}))"
    )
    command = [sys.executable, "-c", script, saved.folder, json.dumps(TEXT)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | without_torch())
    assert (done.stdout, done.stderr) == (json.dumps(saved.expected) + "\n", "")


def test_bytes_and_pickle(saved):
    component = saved.nlp.get_pipe("mlncoref")
    config = dict(saved.nlp.config["components"]["mlncoref"])
    fresh = spacy.blank("de").add_pipe(config.pop("factory"), config=config)
    for copy in (fresh.from_bytes(component.to_bytes()), pickle.loads(pickle.dumps(component))):
        assert stored(copy(saved.nlp(TEXT, disable=["mlncoref"]))) == saved.expected
    assert fresh.to_bytes() == component.to_bytes()
    with pytest.raises(ModelError, match="no mlncoref component"):
        fresh.from_bytes(b"something else")


@pytest.mark.parametrize(("content", "message"), [('{"format": 2}', "Upgrade"), ("{", "damaged")])
def test_a_newer_or_damaged_folder(saved, tmp_path, content, message):
    (tmp_path / "component.json").write_text(content)
    with pytest.raises(ModelError, match=rf"component\.json: .*{message}"):
        saved.nlp.get_pipe("mlncoref").from_disk(tmp_path)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes(saved, monkeypatch, method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system has no {method}")
    monkeypatch.setenv("PYTHONPATH", without_torch()["PYTHONPATH"])
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    docs = list(saved.nlp.pipe([TEXT, "", TEXT, TEXT], n_process=2, batch_size=1))
    assert [stored(doc) for doc in docs if len(doc)] == [saved.expected] * 3
    assert [doc._.mlncoref_text for doc in docs] == [RESOLVED, "", RESOLVED, RESOLVED]
