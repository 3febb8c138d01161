"""Checks that the compiled engine and stock pracmln agree, for toy and real instances alike."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from mlncoref.mln.instance import Group
from mlncoref.mln.pracmln.export import export
from mlncoref.mln.pracmln.stock import StockNetwork


def weights(network):
    return {
        (name, key): weight.value
        for name, table in network.tables.items()
        for key, weight in table.items()
    }


def check_weights(one, other):
    assert max(map(abs, weights(one).values())) > 0.1
    assert weights(one) == pytest.approx(weights(other), abs=1e-4)


def check_probabilities(network, instances):
    stock, uneven = StockNetwork(network), False
    for instance in instances:
        compiled = network.probabilities(instance)
        assert compiled == pytest.approx(stock.probabilities(instance), abs=1e-6)
        uneven |= max(compiled) - min(compiled) > 0.1
    assert uneven


def check_export(network, instances, folder, prior_stdev=None):
    """pracmln reads the files and gives our probabilities; with a prior, it learns our weights."""
    export(network, instances, folder)
    script = [sys.executable, "-I", Path(__file__).with_name("alone.py"), folder]
    done = subprocess.run(script + [str(prior_stdev)] * bool(prior_stdev), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    found = json.loads(done.stdout.splitlines()[-1])
    assert found["size"] == network.select(lambda t: any(map(t.applies, instances))).size
    firsts = [each for each in instances if not (each.tie and each.tie.given)]
    assert len(found["probabilities"]) == min(len(firsts), 8)
    for results, instance in zip(found["probabilities"], firsts, strict=False):
        pronoun, constants = "P0" if instance.tie else "P", Group.of(instance).constants[0]
        theirs = [results[f"anaphoric({pronoun},C{each})"] for each in constants]
        assert theirs == pytest.approx(network.probabilities(instance), abs=1e-5)
    if prior_stdev:
        # pracmln also expands over combinations that never occur. Their weights stay 0.
        expected = dict.fromkeys(found["theirs"], 0.0) | found["ours"]
        assert found["theirs"] == pytest.approx(expected, abs=1e-4)
