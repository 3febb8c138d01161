"""Formulas beyond conjunctions, and joint ones: by hand, and against stock pracmln."""

import math
import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from mln import toy
from mln.agreement import check_export, check_probabilities, check_weights, weights

from mlncoref.errors import FormulaError, ModelError
from mlncoref.mln.instance import Group, Instance
from mlncoref.mln.learning.derivatives import derivatives
from mlncoref.mln.learning.estimate import ENGINES, learn
from mlncoref.mln.learning.grounding import learnable
from mlncoref.mln.network import Network, Weight, firing
from mlncoref.mln.pracmln.stock import StockNetwork

EVERYTHING = toy.formulas(toy.SYMBOLIC, toy.GENERAL, toy.HARD, toy.JOINT)
MIXED = toy.tied(14) + toy.instances(20)


@pytest.fixture(scope="module")
def network():
    return learn(EVERYTHING, MIXED)


def test_two_pronouns_worked_out_by_hand():
    """Both may be Anna or Ben, who weigh 3 and 1 for the first. Agreeing costs a factor of 4."""
    first = Instance(3, {}, {"animate": [True, False, False]})
    group = Group((first, Instance(3, {}, {})), ((0, 1, 2), (1, 0, 3)), {"together": {(0, 1)}})
    formulas = toy.formulas("0 animate(?c) ^ anaphoric(?p, ?c)", toy.JOINT)
    tables = {"animate": {(): Weight(math.log(3))}, "same": {(): Weight(-math.log(4))}}
    network = Network(formulas, tables)
    masses = np.array([3 * 2.25, 2.25, 3])  # having no antecedent is not having the same one
    for engine in (network, StockNetwork(network)):
        assert engine.probabilities(group.member([])) == pytest.approx(masses / masses.sum())
        assert engine.probabilities(group.member([0])) == pytest.approx([4 / 9, 1 / 9, 4 / 9])
    assert network.reasons(group.member([0])) == [
        [],
        [("same", (), pytest.approx(-math.log(4)))],
        [],
    ]
    assert [(t.name, at) for t, at, _ in firing(formulas, group.member([0]))] == [
        ("same", 0),
        ("same", 1),
    ]


def test_a_hard_formula_bars_candidates_unless_it_bars_all():
    network = Network(toy.formulas("anaphoric(?p, ?c) => animate(?c)."), {}).scaled(0.001)
    for engine in (network, StockNetwork(network)):
        some, none = (Instance(3, {}, {"animate": [flag, flag, False]}) for flag in (True, False))
        assert engine.probabilities(some) == pytest.approx([0.5, 0.5, 0], abs=1e-300)
        assert engine.probabilities(none) == pytest.approx([1 / 3] * 3)
    assert network.reasons(some) == [[], [], [("animate", (), -1000)]]
    with pytest.raises(ModelError, match="breaks the hard formula animate in 1 of 1"):
        learn(network.formulas, [replace(some, answer=2)])


def random_formula(rng, pronouns):
    def leaf(candidates):
        p, c, d = rng.choice(pronouns), rng.choice(candidates), rng.choice(candidates)
        atoms = [f"animate({c})", f"has_connector({p})", f"anaphoric({p}, {c})", f"role({p}, +?r)"]
        atoms += [f"function({c}, +?r)", f"distance({p}, {c}, 1)", f"ne_type({c}, ?n)"]
        atoms += ["together(?p, ?q)"] * (len(pronouns) - 1) * 2
        if c != d and rng.random() < 0.4:
            return f"{c} {rng.choice(['=', '=/='])} {d}"
        return rng.choice(["", "", "", "", "!", "!", "*"]) + rng.choice(atoms)

    def tree(depth, candidates):
        operator = rng.choice(["^", "^", "v", "=>", "<=>", "!", "EXIST", ""]) if depth else ""
        if operator == "EXIST":
            return f"EXIST ?e{depth} ({tree(depth - 1, [*candidates, f'?e{depth}'])})"
        if operator == "!":
            return f"!({tree(depth - 1, candidates)})"
        if operator:
            return f"({tree(depth - 1, candidates)} {operator} {tree(depth - 1, candidates)})"
        return leaf(candidates)

    candidates = ["?c", "?d"][: rng.randint(1, 2)]
    parts = [tree(2, candidates), *(f"anaphoric({p}, {rng.choice(candidates)})" for p in pronouns)]
    rng.shuffle(parts)
    text = parts.pop()
    for part in parts:
        text = f"({text}) {rng.choice(['^', '^', 'v', '=>'])} {part}"
    return f"{text}." if rng.random() < 0.2 else f"0 {text}"


@pytest.mark.parametrize("pronouns", [["?p"], ["?p", "?q"]], ids=["alone", "joint"])
def test_random_formulas_mean_what_they_mean_to_enumeration_ask(pronouns):
    rng, tried, uneven = random.Random(0), 0, 0
    while tried < 40:
        try:
            formulas = toy.formulas(text := random_formula(rng, pronouns))
        except FormulaError:
            continue
        tried += 1
        (template,) = formulas.templates
        ranges = [["Subj", "Obj", "Gen"] if s.variable else ["yes", "no"] for s in template.slots]
        table = {key: Weight(rng.uniform(-1, 1)) for key in product(*ranges)}
        network = Network(formulas, {template.name: table})
        stock = StockNetwork(network)
        for instance in toy.tied(1, tried)[: 2 - template.hard] + toy.instances(1, tried):
            ours = network.probabilities(instance)
            assert ours == pytest.approx(stock.probabilities(instance), abs=1e-9), text
            uneven += max(ours) - min(ours) > 0.01
    assert uneven > 25


def test_learned_formulas_give_stock_pracmlns_probabilities(network):
    assert all(network.tables[template.name] for template in EVERYTHING.general)
    check_probabilities(network, learnable(EVERYTHING, toy.tied(3, 1) + toy.instances(6, 1)))


def test_reasons_add_up_to_the_score(network):
    for instance in MIXED:
        sums = [sum(weight for _, _, weight in each) for each in network.reasons(instance)]
        assert network.scores(instance) == pytest.approx(sums, abs=1e-6)


def test_stock_pracmln_learns_the_same_weights():
    few = toy.tied(5, most=2) + toy.instances(6)
    check_weights(*(learn(EVERYTHING, few, engine=each, min_support=2) for each in ENGINES))


def test_pracmln_alone_infers_from_the_export(network, tmp_path):
    few = learnable(EVERYTHING, toy.tied(2, most=2) + toy.instances(7))
    check_export(network.select(lambda template: bool(template.logic)), few, tmp_path)


def test_derivatives_are_those_of_the_probabilities_and_vanish_at_the_optimum():
    formulas = toy.formulas(toy.GENERAL, toy.REAL, toy.HARD, toy.JOINT)
    instances = learnable(formulas, MIXED)
    network = learn(formulas, instances)
    found = derivatives(network, instances)
    logs = [math.log(network.probabilities(each)[each.answer]) for each in instances]
    assert found.log_likelihoods.sum() == pytest.approx(sum(logs))
    gradient = np.ravel(found.gradients.sum(0))
    assert gradient == pytest.approx(found.weights, abs=0.02)  # the pull of the prior
    for at in (0, found.columns.index(("same", ())), len(gradient) - 1):
        name, key = found.columns[at]
        table = {**network.tables[name], key: Weight(weights(network)[name, key] + 1e-5)}
        moved = derivatives(Network(formulas, {**network.tables, name: table}), instances)
        change = (gradient - np.ravel(moved.gradients.sum(0))) / 1e-5
        assert change == pytest.approx(found.information[at], abs=1e-3)
    inverse = np.linalg.inv(found.information + np.eye(len(gradient)))
    errors = [network.tables[name][key].error for name, key in found.columns]
    assert errors == pytest.approx(
        np.sqrt(np.diag(inverse @ found.information @ inverse)), abs=0.02
    )
