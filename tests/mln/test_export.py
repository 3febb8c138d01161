"""pracmln alone reads the export of every formula set."""

import random
from dataclasses import replace

import numpy as np
import pytest
from mln.agreement import check_export

from mlncoref.formulas import PREDICATES
from mlncoref.formulas.files import SETS, formula_text
from mlncoref.formulas.instances import families_of
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.templates import parse_formulas
from mlncoref.mln.learning.estimate import learn
from mlncoref.mln.network import Network, Weight

# pracmln takes minutes over the thousands of dimensions of an encoder.
SMALL = {name: replace(each, dimensions=each.dimensions[:8]) for name, each in PREDICATES.items()}


def made_up(formulas, family, rng):
    """An instance of two candidates, with the predicates of one family."""
    instance = Instance(2, {}, {"no_antecedent": (False, True)}, {}, 0)
    for name, each in formulas.declared.items():
        if name == "no_antecedent" or family not in families_of([name]):
            continue
        value = each.type == "flag" or rng.choice(each.values or ["Fähre", "a b"])
        if each.type == "real":
            shape = 1 if each.about == "pronoun" else 2, len(each.dimensions)
            instance.real[name] = np.random.default_rng(0).random(shape).round(3)
        elif each.about == "pronoun":
            instance.pronoun[name] = value
        else:
            instance.candidates[name] = (value, None)
    return instance


@pytest.mark.parametrize("name", SETS)
def test_the_export_of_a_set_in_which_some_templates_got_no_weight(name, tmp_path):
    formulas, rng = (
        parse_formulas([(name, formula_text(name))], SMALL, shipped=SETS),
        random.Random(0),
    )
    families = sorted(
        {f for template in formulas.templates for f in families_of(template.predicates)}
    )
    instances = [made_up(formulas, family, rng) for family in families]
    learned = learn(formulas, instances, min_support=1, standard_errors=False).tables
    kept = [template for template, table in learned.items() if table][:: 2 + len(learned) // 30]
    tables = {t: {key: Weight(rng.uniform(-1, 1)) for key in learned[t]} for t in kept}
    check_export(Network(formulas, tables), instances, tmp_path)
