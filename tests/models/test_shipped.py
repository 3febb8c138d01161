"""The models in the package, and a stored one that every later release must open."""

import math
import random
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from mln.agreement import check_probabilities

from mlncoref.cli import cli
from mlncoref.mln.instance import Instance
from mlncoref.models.store import SHIPPED, default_model, load_model


def test_a_model_in_format_1_still_opens_and_means_the_same():
    """Never write this folder anew: it stands for the models that users have."""
    model = load_model(Path(__file__).with_name("format-1"))
    assert (model.parser, model.network.size) == ("de_core_news_md-3.8.0", 36)
    instance = Instance(
        3,
        {"has_pos": "PPER", "has_connector": True, "pronoun_function": "Subj"},
        {
            "ne_type": ["PER", None, None],
            "sentence_distance": ["1", "0", None],
            "no_antecedent": [False, False, True],
        },
    )
    scores = [0.252081579 + 0.429535969 - 0.112317449, 1.04939233 - 0.112317449, 0]
    expected = [math.exp(score) / sum(map(math.exp, scores)) for score in scores]
    assert model.network.probabilities(instance) == pytest.approx(expected)


@pytest.mark.parametrize("name", SHIPPED)
def test_stock_pracmln_weighs_a_shipped_models_real_evidence_alike(name):
    network = load_model(name).network.select(lambda template: bool(template.real))
    rng, values = random.Random(0), {}
    for template in network.formulas.templates:
        key = next(iter(network.tables[template.name]), ())
        values |= {
            slot.predicate.name: value for slot, value in zip(template.slots, key, strict=False)
        }
    instance = Instance(3, {}, {}, {})
    for predicate in network.formulas.declared.values():
        rows = 1 if predicate.about == "pronoun" else 3
        if predicate.type == "real":
            degrees = [[rng.random() / 2 for _ in predicate.dimensions] for _ in range(rows)]
            instance.real[predicate.name] = np.array(degrees, np.float16)
        elif predicate.about == "pronoun":
            instance.pronoun[predicate.name] = values.get(predicate.name, True)
        else:
            instance.candidates[predicate.name] = [values.get(predicate.name, True), None, None]
    check_probabilities(network, [instance])


def test_weights_without_a_name_shows_the_default_model_and_says_so():
    done = CliRunner().invoke(cli, ["weights"], catch_exceptions=False)
    assert done.stdout.startswith(f"Model: {default_model()} (")
    assert "For your own, name its folder." in done.stderr
    assert max(table.count("\n") for table in done.stdout.split("\n\n")) < 75
