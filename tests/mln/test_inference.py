"""Scores, probabilities and reasons."""

import math
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from mln import toy
from mln.agreement import check_probabilities

from mlncoref.errors import ModelError
from mlncoref.mln import compiled
from mlncoref.mln.instance import Instance
from mlncoref.mln.learning.estimate import learn
from mlncoref.mln.network import Network, Weight
from mlncoref.mln.pracmln.stock import StockNetwork

UNSEEN = toy.instances(60, seed=1)


@pytest.fixture(scope="module")
def network():
    return learn(toy.formulas(toy.SYMBOLIC, toy.REAL), toy.instances(150), min_support=12)


def test_an_instance_worked_out_by_hand():
    network = Network(
        toy.formulas(toy.SYMBOLIC, toy.REAL),
        {
            "ne_type": {("PPER", "PER"): Weight(1.0), ("PRELS", "ORG"): Weight(9.0)},
            "connector": {("no", "1"): Weight(-0.25), ("yes", "0"): Weight(9.0)},
            "attention": {("h0",): Weight(2.0), ("h1",): Weight(-1.0)},
            "not_speaks": {(): Weight(9.0)},  # the instance does not carry that predicate
        },
    )
    instance = Instance(
        3,
        {"has_pos": "PPER", "has_connector": False},
        {"ne_type": ["PER", "ORG", None], "distance": ["1", "0", None]},
        {"attention": np.array([[0.5, 0.25, 1], [0, 1, 1], [0, 0, 0]])},
    )
    assert network.reasons(instance) == [
        [
            ("ne_type", ("PPER", "PER"), 1.0),
            ("connector", ("no", "1"), -0.25),
            ("attention", (), 0.75),
        ],
        [("attention", (), -1.0)],
        [],
    ]
    assert network.scores(instance) == [1.5, -1.0, 0.0]
    total = math.exp(1.5) + math.exp(-1) + 1
    expected = [math.exp(1.5) / total, math.exp(-1) / total, 1 / total]
    assert network.probabilities(instance) == pytest.approx(expected)
    assert StockNetwork(network).probabilities(instance) == pytest.approx(expected)


def test_stock_pracmln_gives_the_same_probabilities(network):
    check_probabilities(network, UNSEEN)
    check_probabilities(network.select(lambda template: not template.real), UNSEEN)


@pytest.mark.parametrize("cells", [compiled.MAX_CELLS, 2], ids=["arrays", "dictionaries"])
def test_reasons_add_up_to_the_score(network, cells, monkeypatch):
    monkeypatch.setattr(compiled, "MAX_CELLS", cells)
    fresh = Network(network.formulas, network.tables)
    for instance in UNSEEN:
        sums = [sum(weight for _, _, weight in each) for each in fresh.reasons(instance)]
        assert fresh.scores(instance) == pytest.approx(sums, abs=1e-9)


def test_with_nothing_to_go_by_all_candidates_are_alike(network):
    for engine in (network, StockNetwork(network)):
        assert engine.probabilities(Instance(4, {}, {})) == pytest.approx([0.25] * 4)


def test_scaling_multiplies_the_chosen_scores(network):
    real = network.select(lambda template: bool(template.real))
    scaled = network.scaled(3, lambda template: bool(template.real))
    for instance in UNSEEN[:5]:
        expected = np.add(network.scores(instance), 2 * np.array(real.scores(instance)))
        assert scaled.scores(instance) == pytest.approx(expected)


def test_huge_weights_do_not_overflow(network):
    for instance in UNSEEN[:5]:
        assert sum(network.scaled(1e4).probabilities(instance)) == pytest.approx(1)


def test_stock_inference_prints_nothing_and_leaves_the_random_state(network, capfd):
    state = random.getstate()
    pickle.loads(pickle.dumps(StockNetwork(network))).probabilities(UNSEEN[0])
    assert random.getstate() == state
    assert capfd.readouterr() == ("", "")


def test_stock_inference_refuses_a_degree_above_one(network):
    with pytest.raises(ModelError, match="attention has a degree of truth outside 0 to 1"):
        StockNetwork(network).probabilities(Instance(2, {}, {}, {"attention": np.full((2, 3), 2)}))


def test_compiled_inference_imports_neither_pracmln_nor_scipy(network):
    code = (
        "import pickle, sys; import mlncoref.models.store;"
        "network, instance = pickle.load(sys.stdin.buffer);"
        "print(network.probabilities(instance), {'pracmln', 'scipy'} & set(sys.modules))"
    )
    given = pickle.dumps((network, UNSEEN[0]))
    done = subprocess.run([sys.executable, "-c", code], input=given, capture_output=True)
    assert done.stdout.decode().strip() == f"{network.probabilities(UNSEEN[0])} set()"
