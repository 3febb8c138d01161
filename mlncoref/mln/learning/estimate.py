"""Learning the weights of templates from instances with known answers."""

import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType

import numpy as np

from mlncoref.errors import ModelError, UsageError
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet, Key
from mlncoref.mln.learning import hessian
from mlncoref.mln.learning.grounding import Design, learnable
from mlncoref.mln.learning.learner import Likelihood, Posterior, optimum
from mlncoref.mln.network import Network, Weight
from mlncoref.mln.pracmln.stock import StockLikelihood

ENGINES = ("compiled", "pracmln")


def learn(
    formulas: FormulaSet,
    instances: Sequence[Instance],
    *,
    engine: str = "compiled",
    prior_stdev: float = 1.0,
    stdevs: Mapping[str, float] = MappingProxyType({}),
    min_support: int = 3,
    centre: Network | None = None,
    frozen: Network | None = None,
    start: Network | None = None,
    standard_errors: bool = True,
) -> Network:
    """The most probable weights, given the instances' answers and a Gaussian prior.

    `stdevs` overrides `prior_stdev` for templates by name. A combination of values gets a weight if
    it occurs in `min_support` instances. The weights of `centre` are the prior's mean. All the
    templates of `frozen` are part of the result, unchanged. The search begins at the weights of
    `start`, which only saves time. Instances without an answer are passed over, and so are those
    whose answer a hard formula forbids.
    """
    if engine not in ENGINES:
        raise UsageError(f"There is no engine {engine!r}. Choose {' or '.join(ENGINES)}.")
    if not all(0 < stdev < math.inf for stdev in (prior_stdev, *stdevs.values())):
        raise UsageError("The prior's standard deviation must be a number above 0.")
    base = _base(formulas, centre, frozen)
    instances = learnable(base.formulas, instances)
    free = formulas.select(lambda template: not frozen or template.name not in frozen.tables)
    design = Design(free, instances, min_support)
    if not design.formulas:
        if base.size:
            return base
        raise ModelError(
            f"No formula fires in {min_support} or more of the {len(instances)} instances. "
            "Train on more text, or check the constants in the formulas."
        )

    # What is learned is the difference from the base, whose scores are a constant of each row.
    spreads = [stdevs.get(formula.template.name, prior_stdev) for formula in design.formulas]
    posterior = Posterior(design, design.offsets(base), np.array(spreads, np.float64) ** -2)
    likelihood: Likelihood = posterior.likelihood
    if engine == "pracmln":
        likelihood = StockLikelihood(base, design.formulas, design.units)
    known = design.weights(start) - design.weights(base) if start else np.zeros(len(spreads))
    weights = optimum(posterior, likelihood, known)

    errors = np.full(len(weights), np.nan)
    if standard_errors:
        probabilities = np.exp(posterior.log_probabilities(weights))
        errors = hessian.standard_errors(design, probabilities, posterior.precisions)
    tables: dict[str, dict[Key, Weight]] = {name: dict(t) for name, t in base.tables.items()}
    for (template, key, support, chosen), weight, error in zip(
        design.formulas, weights.tolist(), errors.tolist(), strict=True
    ):
        mean = tables[template.name].get(key, Weight(0.0))
        tables[template.name][key] = Weight(
            round(mean.value + weight, 9) + 0.0,  # adding 0.0 turns -0.0 into 0.0
            support,
            None if math.isnan(error) else float(f"{error:.4g}"),
            chosen,
        )
    return Network(base.formulas, tables)


def _base(formulas: FormulaSet, centre: Network | None, frozen: Network | None) -> Network:
    """All the templates of the result, with the weights that they have before learning."""
    templates = {template.name: template for template in formulas.templates}
    tables = {}
    for network in filter(None, (centre, frozen)):
        for template in network.formulas.templates:
            if network is frozen:
                templates.setdefault(template.name, template)
            if template.name not in templates:
                continue
            if templates[template.name].text != template.text:
                raise ModelError(
                    f"The formula {template.name} differs from the one of that name in the model "
                    "that is built on. Give it another name."
                )
            tables[template.name] = network.tables[template.name]
    return Network(FormulaSet(tuple(templates.values())), tables)
