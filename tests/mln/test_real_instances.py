"""The two engines on the instances of the sample corpus, which needs no parser."""

import pytest
from mln.agreement import check_export, check_probabilities, check_weights
from support import ROOT

import mlncoref
from mlncoref.corpora.named import load_corpus
from mlncoref.formulas.files import load_formulas
from mlncoref.mln.learning.estimate import learn
from mlncoref.models.store import load_model
from mlncoref.parsing.treebank import to_tiger
from mlncoref.training.collect import collect


@pytest.fixture(scope="module")
def documents():
    path = ROOT / "examples" / "tuebadz-sample.xml"
    return [to_tiger(each) for each in load_corpus("tuebadz", path, "train")[:8]]


def instances_of(documents, formulas):
    return [instance for document in documents for instance in collect(document, formulas)]


@pytest.mark.parametrize(("name", "number"), [("tuggener", 150), ("german", 60)])
def test_stock_dcll_learns_the_same_weights(documents, name, number):
    formulas = load_formulas([name]).select(lambda template: not template.real)
    instances = instances_of(documents, formulas)[:number]
    assert len(instances) == number
    check_weights(learn(formulas, instances), learn(formulas, instances, engine="pracmln"))


def test_stock_inference_gives_the_shipped_models_probabilities(documents):
    network = load_model("de-fast").network
    instances = instances_of(documents, network.formulas)[::10]
    assert len({tuple(instance.candidates) for instance in instances}) > 1  # not only pronouns
    check_probabilities(network, instances)


def test_stock_inference_gives_the_same_probabilities_with_the_real_encoder(documents):
    resolver = mlncoref.load("de")
    network = resolver.model.network
    instances = collect(documents[0], network.formulas, resolver.sources())
    chosen = [each for each in instances if each.real and 2 < each.size < 7][:4]
    assert len(chosen) == 4
    check_probabilities(network, chosen)


def test_pracmln_alone_learns_the_talks_formulas_from_the_export(documents, tmp_path):
    formulas = load_formulas(["tuggener"])
    instances = instances_of(documents, formulas)[:15]
    check_export(learn(formulas, instances, min_support=1), instances, tmp_path, prior_stdev=1)
