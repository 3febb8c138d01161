"""Learning: the optimum, its agreement with stock pracmln, and the standard errors."""

import math
import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from mln import toy
from mln.agreement import check_export, check_weights, weights

from mlncoref.errors import ModelError, UsageError
from mlncoref.mln.instance import Instance
from mlncoref.mln.learning import hessian
from mlncoref.mln.learning.estimate import ENGINES, learn
from mlncoref.mln.network import Network, Weight
from mlncoref.mln.pracmln.export import export

INSTANCES = toy.instances(120)
EVERYTHING = toy.formulas(toy.SYMBOLIC, toy.REAL)
ANIMATE = toy.formulas("0 animate(?c) ^ anaphoric(?p, ?c)")


def coin(heads, tails):
    """Instances in which the animate candidate is right so many times, and wrong so many."""
    evidence = {"animate": [True, False]}
    return [Instance(2, {}, evidence, answer=answer) for answer in [0] * heads + [1] * tails]


def test_one_weight_is_the_log_odds_with_its_textbook_error():
    value, support, error, chosen = learn(ANIMATE, coin(30, 10), prior_stdev=1e4).tables["animate"][
        ()
    ]
    assert value == pytest.approx(math.log(3), abs=1e-6)
    assert (support, chosen) == (40, 30)
    assert error == pytest.approx(math.sqrt(1 / 30 + 1 / 10), rel=1e-3)


def test_the_prior_holds_a_weight_that_would_grow_for_ever():
    network = learn(ANIMATE, coin(10, 0), prior_stdev=9, stdevs={"animate": 2})
    value = network.tables["animate"][()].value
    assert 10 / (1 + math.exp(value)) == pytest.approx(value / 4, abs=1e-6)


def test_no_weight_can_be_improved_with_real_evidence():
    instances = INSTANCES[:50]
    network = learn(EVERYTHING, instances, prior_stdev=2)

    def posterior(name, key, step):
        value = network.tables[name][key].value + step
        table = {**network.tables[name], key: Weight(value)}
        moved = Network(EVERYTHING, {**network.tables, name: table})
        return sum(math.log(moved.probabilities(i)[i.answer]) for i in instances) - value**2 / 8

    for name, key in weights(network):
        slope = (posterior(name, key, 1e-4) - posterior(name, key, -1e-4)) / 2e-4
        assert abs(slope) < 0.02, (name, key)


def test_stock_dcll_learns_the_same_weights(capfd):
    instances = [replace(each, weight=1 + at % 3 / 2) for at, each in enumerate(INSTANCES)]
    options = {"prior_stdev": 2.0, "stdevs": {"word": 0.5}}
    check_weights(
        learn(toy.formulas(), instances, **options),
        learn(toy.formulas(), instances, engine="pracmln", **options),
    )
    assert capfd.readouterr() == ("", "")


def test_stock_pracmln_learns_real_evidence_too():
    check_weights(*(learn(EVERYTHING, INSTANCES[:20], engine=each) for each in ENGINES))


def test_a_warm_start_ends_at_the_same_weights():
    start = learn(toy.formulas(), INSTANCES[:60])
    check_weights(learn(toy.formulas(), INSTANCES), learn(toy.formulas(), INSTANCES, start=start))


@pytest.mark.parametrize("role", ["frozen", "centre"])
def test_both_engines_build_on_a_network_alike(role):
    base = learn(toy.formulas().select(lambda t: t.name == "connector"), INSTANCES[60:])
    ours = learn(toy.formulas(), INSTANCES[:60], **{role: base})
    check_weights(ours, learn(toy.formulas(), INSTANCES[:60], engine="pracmln", **{role: base}))
    assert (ours.tables["connector"] == base.tables["connector"]) == (role == "frozen")


def test_a_narrow_prior_stays_at_its_centre():
    centre = learn(ANIMATE, coin(30, 10))
    check_weights(centre, learn(ANIMATE, coin(0, 5), centre=centre, prior_stdev=1e-3))


def test_instances_that_the_centre_saw_too_count_once_in_the_support():
    again = learn(ANIMATE, coin(30, 10), centre=learn(ANIMATE, coin(30, 10)))
    assert again.tables["animate"][()].support == 40


def test_pracmln_alone_learns_the_same_weights_from_the_export(tmp_path):
    network = learn(toy.formulas(), INSTANCES[:40], prior_stdev=2, min_support=1)
    check_export(network, INSTANCES[:40], tmp_path, prior_stdev=2)


def test_pracmln_alone_infers_with_exported_real_evidence(tmp_path):
    check_export(learn(EVERYTHING, INSTANCES), INSTANCES, tmp_path)


def test_the_export_leaves_out_evidence_that_no_instance_has(tmp_path):
    export(learn(EVERYTHING, INSTANCES), [replace(each, real={}) for each in INSTANCES], tmp_path)
    for name in ("templates.mln", "learned.mln", "train.db", "query.db"):
        text = (tmp_path / name).read_text()
        assert "ne_type" in text and "attention" not in text and "#fuzzy" not in text


def test_an_instance_of_weight_two_counts_as_two():
    doubled = [replace(each, weight=2.0) for each in INSTANCES[:40]]
    check_weights(
        learn(toy.formulas(), doubled + INSTANCES[40:], min_support=1),
        learn(toy.formulas(), INSTANCES[:40] + INSTANCES, min_support=1),
    )


def test_support_counts_answered_instances_and_rare_values_get_no_weight():
    rows = [(["a", "a", "b"], 0), (["a", "b", "c"], 1), (["a", "d", "d"], 0), (["c"] * 3, None)]
    instances = [Instance(3, {}, {"word": words}, answer=answer) for words, answer in rows]
    table = learn(toy.formulas(), instances, min_support=2).tables["word"]
    assert {key: weight.support for key, weight in table.items()} == {("a",): 3, ("b",): 2}


def test_standard_errors_match_the_spread_over_new_samples():
    network = learn(EVERYTHING, INSTANCES * 3, min_support=60)
    odds, rng, samples = list(map(network.probabilities, INSTANCES)), random.Random(0), []
    for _ in range(60):
        drawn = [
            replace(each, answer=rng.choices(range(each.size), chances)[0])
            for each, chances in zip(INSTANCES * 3, odds * 3, strict=True)
        ]
        again = learn(EVERYTHING, drawn, min_support=60, standard_errors=False)
        samples.append(list(weights(again).values()))
    errors = [weight.error for table in network.tables.values() for weight in table.values()]
    ratios = np.std(samples, axis=0, ddof=1) / errors
    assert 0.9 < np.median(ratios) < 1.1
    assert 0.65 < ratios.min() < ratios.max() < 1.4


def test_the_short_cuts_for_large_corpora_keep_weights_and_errors(monkeypatch):
    instances = toy.instances(600)
    exact = learn(EVERYTHING, instances)
    short = {"GUIDE_PAIRS": 300, "ERROR_PAIRS": 1500, "GUIDE_COLUMNS": (10, 5)}
    for name, value in (short | {"_DENSE": 7, "_CHUNK": 400}).items():
        monkeypatch.setattr(hessian, name, value)
    rough = learn(EVERYTHING, instances)
    assert weights(rough) == pytest.approx(weights(exact), abs=0.01)
    for name, key in weights(exact):
        assert rough.tables[name][key].error == pytest.approx(exact.tables[name][key].error, 0.2)


def test_another_process_learns_the_very_same_network():
    code = (
        "import toy; from mlncoref.mln.learning.estimate import learn;"
        "print(ascii(learn(toy.formulas(toy.SYMBOLIC, toy.REAL), toy.instances(120)).tables))"
    )
    done = subprocess.run(
        [sys.executable, "-B", "-c", code],
        cwd=Path(__file__).parent,
        env={**os.environ, "PYTHONHASHSEED": "7"},
        capture_output=True,
        text=True,
    )
    assert (done.stdout.strip(), done.stderr) == (ascii(learn(EVERYTHING, INSTANCES).tables), "")


@pytest.mark.parametrize(
    ("arguments", "error", "said"),
    [
        ({"engine": "mcsat"}, UsageError, "Choose compiled or pracmln"),
        ({"prior_stdev": 0}, UsageError, "above 0"),
        ({"prior_stdev": math.nan}, UsageError, "above 0"),
        ({"min_support": 999}, ModelError, "No formula fires in 999 or more of the 120"),
        ({"instances": []}, ModelError, "nothing to learn from"),
        ({"instances": [Instance(2, {}, {}, answer=2)]}, ModelError, "answer is no candidate"),
        (
            {"instances": [Instance(2, {}, {"word": ["a"]}, answer=0)]},
            ModelError,
            "word does not give one value for each candidate",
        ),
        (
            {"instances": [Instance(2, {}, {"word": [1, 2]}, answer=0)] * 3},
            ModelError,
            "word gives values that are not strings",
        ),
        (
            {"instances": [Instance(2, {}, {}, {"attention": np.full((2, 3), np.nan)}, 0)] * 3},
            ModelError,
            "attention gives a degree of truth that is no number",
        ),
        (
            {"centre": Network(toy.formulas("// word:\n0 animate(?c) ^ anaphoric(?p, ?c)"), {})},
            ModelError,
            "The formula word differs",
        ),
    ],
)
def test_what_cannot_be_learned_is_refused(arguments, error, said):
    with pytest.raises(error, match=said):
        learn(EVERYTHING, **({"instances": INSTANCES} | arguments))
