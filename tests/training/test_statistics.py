"""A study's figures against statsmodels, and its intervals against simulated truth."""

import numpy as np
import pytest
from support import extra

from mlncoref.formulas import PREDICATES
from mlncoref.formulas.files import load_formulas
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet
from mlncoref.mln.language.templates import parse_formulas
from mlncoref.models.estimates import Estimates
from mlncoref.training import statistics
from mlncoref.training.priors import STUDY_STDEV, Learner
from mlncoref.weights.effects import parse_contrast
from mlncoref.weights.sheets import sheets

TYPES = {"PER": 1.0, "ORG": 0.4, "LOC": 0.0}
PARALLEL = 0.7
PER_LESS_LOC = "ne_type[PPER, PER] - ne_type[PPER, LOC]"


def chosen(*names):
    return load_formulas(["tuggener"]).select(lambda template: template.name in names)


FORMULAS = chosen("ne_type", "parallel")


def simulated(seed, documents, each, size=3, copies=1):
    """Copies of an instance within a document are as dependent as instances can be."""
    random = np.random.default_rng(seed)
    types = random.choice(list(TYPES), (documents, each, size))
    flags = random.random(types.shape) < 0.4
    scores = np.vectorize(TYPES.get)(types) + PARALLEL * flags
    answers = (scores + random.gumbel(size=types.shape)).argmax(2)
    return [
        [
            Instance(size, {"has_pos": "PPER"}, {"ne_type": t, "parallel": f}, answer=answer)
            for t, f, answer in zip(*document, strict=True)
        ]
        * copies
        for document in zip(types.tolist(), flags.tolist(), answers.tolist(), strict=True)
    ]


def study(documents, stdev=STUDY_STDEV, formulas=FORMULAS):
    instances = [each for document in documents for each in document]
    network = Learner(stdev, even=True).learn(formulas, instances)
    return network, statistics.estimates(network, documents, stdev)


def contrasts(network, found, *texts):
    return found.of([parse_contrast(text, network) for text in texts])


def columns(instance):
    pairs = zip(instance.candidates["ne_type"], instance.candidates["parallel"], strict=True)
    return np.array([[name == "PER", name == "ORG", flag] for name, flag in pairs], float)


TERMS = PER_LESS_LOC, "ne_type[PPER,ORG] - ne_type[PPER,LOC]", "parallel[PPER]"


def test_estimates_errors_and_ratio_tests_are_those_of_the_conditional_logit():
    logit = extra("statsmodels.discrete.conditional_models").ConditionalLogit
    instances = [each for document in simulated(1, 10, 20) for each in document]
    x = np.vstack([columns(each) for each in instances])
    y = np.array([at == each.answer for each in instances for at in range(each.size)], int)
    groups = np.repeat(np.arange(len(instances)), 3)
    full, reduced = (logit(y, own, groups=groups).fit(method="newton") for own in (x, x[:, 2:]))
    ours = contrasts(*study([instances], 300), *TERMS)
    assert [each.value for each in ours] == pytest.approx(full.params, abs=1e-3)
    assert [each.error for each in ours] == pytest.approx(full.bse, rel=1e-3)
    assert [each.p for each in ours] == pytest.approx(full.pvalues, abs=1e-3)
    test = statistics.ratio_tests(FORMULAS, instances, Learner(300, even=True), ["ne_type"])
    statistic = 2 * (full.llf - reduced.llf)
    assert test["ne_type"] == pytest.approx((statistic, 2, np.exp(-statistic / 2)), rel=1e-3)


def test_clustered_errors_are_those_of_statsmodels():
    """With two candidates, the conditional logit is a logit on their difference."""
    logit = extra("statsmodels.discrete.discrete_model").Logit
    documents = simulated(2, 25, 8, size=2, copies=3)
    instances = [each for document in documents for each in document]
    x = np.array([np.diff(columns(each), axis=0)[0] for each in instances])
    clusters = {"groups": np.repeat(np.arange(25), 24), "use_correction": False}
    theirs = logit([each.answer for each in instances], x).fit(
        disp=0, cov_type="cluster", cov_kwds=clusters
    )
    network, found = study(documents, 300)
    ours = contrasts(network, Estimates.from_bytes(found.to_bytes()), *TERMS)
    assert [each.error for each in ours] == pytest.approx(theirs.bse * (25 / 24) ** 0.5, rel=1e-3)
    assert all(each.error > 1.2 * each.independent_error for each in ours)


def coverage(samples, copies):
    """How often the interval holds the truth, and how often one for independent instances would."""
    held = []
    for seed in range(samples):
        found = contrasts(*study(simulated(seed, 30, 5, copies=copies)), *TERMS)
        for x, true in zip(found, (1.0, 0.4, PARALLEL), strict=True):
            held.append([x.low < true < x.high, abs(x.value - true) < 1.96 * x.independent_error])
    return np.mean(held, 0)


def test_intervals_cover_the_truth_where_instances_of_a_document_are_alike():
    clustered, independent = coverage(60, copies=3)
    assert 0.91 < clustered < 0.99 and independent < 0.85


def test_a_value_of_one_document_gets_a_wide_interval():
    rare = {"ne_type": ["OTH", "LOC"], "parallel": [False, False]}
    odd = [Instance(2, {"has_pos": "PPER"}, rare, answer=answer) for answer in (0, 0, 1)]
    network, found = study([*simulated(3, 20, 20), odd])
    (x,) = contrasts(network, found, "ne_type[PPER, OTH] - ne_type[PPER, LOC]")
    assert x.value == pytest.approx(np.log(2), abs=0.02)
    assert x.error == pytest.approx(1.5**0.5, rel=0.02)


def test_overlapping_templates_give_net_effects_and_no_others():
    documents = simulated(4, 20, 20)
    for each in (each for document in documents for each in document):
        each.candidates["antecedent_pos"] = each.candidates["ne_type"]
    formulas = chosen("antecedent_pos", "pos_concat", "parallel")
    network, found = study(documents, formulas=formulas)
    tables = {sheet.name: sheet for sheet in sheets([network], [found])}
    net = {row.values[1]: row.shown[0].value for row in tables["pos_concat"].rows}
    assert net["PER"] - net["LOC"] == pytest.approx(
        contrasts(*study(documents), PER_LESS_LOC)[0].value, abs=0.01
    )
    assert 0 in net.values() and tables["pos_concat"].nested == ("antecedent_pos",)
    assert [row.shown[0] for row in tables["antecedent_pos"].rows].count(None) == 2
    instances = [each for document in documents for each in document]
    tests = statistics.ratio_tests(formulas, instances, Learner(10, even=True), ["antecedent_pos"])
    assert tests["antecedent_pos"] == (0, 0, None)


def test_adapting_passes_over_a_family_with_too_few_instances():
    documents = simulated(5, 1, 50)
    start, _ = study(documents)
    nouns = parse_formulas([("x", "0 match_type(?p, ?c, +?a) ^ anaphoric(?p, ?c)")], PREDICATES)
    noun = Instance(2, {}, {"match_type": ["SameNoun", None]}, answer=0)
    formulas = FormulaSet((*FORMULAS.templates, *nouns.templates))
    adapted = Learner(start=start).learn(formulas, [noun])
    assert {name: adapted.tables[name] for name in start.tables} == start.tables


def test_a_value_that_never_was_the_antecedent_gets_no_estimate():
    never = {"ne_type": ["OTH", "LOC"], "parallel": [False, False]}
    odd = [Instance(2, {"has_pos": "PPER"}, never, answer=1)] * 30
    network, found = study([*simulated(3, 5, 20), odd])
    (sheet,) = sheets([network], [found], ["ne_type"])
    assert [row.values[1] for row in sheet.rows if not row.shown[0]] == ["OTH"]
