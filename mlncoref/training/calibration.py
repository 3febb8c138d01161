"""Temperature scaling, folded into the weights."""

from collections.abc import Sequence

import numpy as np

from mlncoref.formulas.instances import families_of
from mlncoref.formulas.registry import ALL_FAMILIES
from mlncoref.mln.instance import Instance
from mlncoref.mln.network import Inference, Network
from mlncoref.training.priors import family_of

ENOUGH = 200  # held-out instances of a family, below which it stays as it is
_FACTORS = np.linspace(0.5, 1.5, 51)


def factors(network: Inference, held_out: Sequence[Instance]) -> dict[str, float]:
    """For each family, the factor on its weights that makes held-out answers likeliest."""
    found = {}
    families = [family_of(each) for each in held_out]
    for family in ALL_FAMILIES:
        own = [each for each, its in zip(held_out, families, strict=True) if its == {family}]
        if len(own) >= ENOUGH:
            likelihood = np.zeros(len(_FACTORS))
            for instance in own:
                scores = np.outer(_FACTORS, network.scores(instance))
                likelihood += scores[:, instance.answer or 0] - np.logaddexp.reduce(scores, 1)
            found[str(family)] = round(float(_FACTORS[likelihood.argmax()]), 2)
    return found


def calibrated(network: Network, by_family: dict[str, float]) -> Network:
    """The network with each family's weights multiplied by its factor."""
    for family, factor in by_family.items():
        own = {t.name for t in network.formulas.templates if families_of(t.predicates) == {family}}
        network = network.scaled(factor, lambda template, own=own: template.name in own)  # type: ignore[misc]
    return network
