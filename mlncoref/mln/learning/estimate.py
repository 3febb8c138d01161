"""Learning the weights of templates from instances with known answers."""

import math
from collections.abc import Mapping, Sequence
from itertools import count
from types import MappingProxyType

import numpy as np

from mlncoref import progress
from mlncoref.errors import ModelError, UsageError
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet, Key
from mlncoref.mln.learning import hessian as curvature
from mlncoref.mln.learning.grounding import Design, Floats
from mlncoref.mln.learning.learner import Likelihood, Posterior, SparseLearner
from mlncoref.mln.network import Network, Weight
from mlncoref.mln.pracmln.bridge import Templates, database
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
    standard_errors: bool = True,
) -> Network:
    """The most probable weights, given the instances' answers and a Gaussian prior.

    `stdevs` overrides `prior_stdev` for templates by name. A combination of values gets a weight if
    it occurs in `min_support` instances. The weights of `centre` are the prior's mean. All the
    templates of `frozen` are part of the result, unchanged. Instances without an answer are
    passed over.
    """
    if engine not in ENGINES:
        raise UsageError(f"There is no engine {engine!r}. Choose {' or '.join(ENGINES)}.")
    if not all(0 < stdev < math.inf for stdev in (prior_stdev, *stdevs.values())):
        raise UsageError("The prior's standard deviation must be a number above 0.")
    base = _base(formulas, centre, frozen)
    if engine == "pracmln":
        _refuse_real(base.formulas)
    instances = _answered(instances)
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
    offsets = np.zeros(len(design.owner))
    if base.size:
        offsets[:] = [score for instance in instances for score in base.scores(instance)]
    spreads = [stdevs.get(formula.template.name, prior_stdev) for formula in design.formulas]
    posterior = Posterior(design, offsets, np.array(spreads, np.float64) ** -2)
    likelihood: Likelihood = posterior.likelihood
    if engine == "pracmln":
        likelihood = StockLikelihood(base, design.formulas, instances)
    weights = _optimum(free, posterior, likelihood)

    errors = np.full(len(weights), np.nan)
    if standard_errors:
        probabilities = np.exp(posterior.log_probabilities(weights))
        errors = curvature.standard_errors(design, probabilities, posterior.precisions)
    tables: dict[str, dict[Key, Weight]] = {name: dict(t) for name, t in base.tables.items()}
    for (template, key, support), weight, error in zip(
        design.formulas, weights.tolist(), errors.tolist(), strict=True
    ):
        mean = tables[template.name].get(key, Weight(0.0))
        tables[template.name][key] = Weight(
            round(mean.value + weight, 9) + 0.0,  # adding 0.0 turns -0.0 into 0.0
            support,
            None if math.isnan(error) else float(f"{error:.4g}"),
        )
    return Network(base.formulas, tables)


def _answered(instances: Sequence[Instance]) -> list[Instance]:
    for instance in instances:
        if not 0 <= (instance.answer or 0) < instance.size or not 0 <= instance.weight < math.inf:
            raise ModelError("An instance's answer is no candidate, or its weight is below 0.")
    answered = [each for each in instances if each.answer is not None and each.weight]
    if not answered:
        raise ModelError("There is nothing to learn from. Use a corpus with annotated pronouns.")
    return answered


def _refuse_real(formulas: FormulaSet) -> None:
    for template in formulas.templates:
        if template.real:
            raise UsageError(
                f"Stock pracmln cannot learn from real-valued evidence, which the formula "
                f"{template.name} has ({template.real.predicate.name}). Leave that formula out, "
                "or use the compiled engine."
            )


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
            if templates[template.name].literals != template.literals:
                raise ModelError(
                    f"The formula {template.name} differs from the one of that name in the model "
                    "that is built on. Give it another name."
                )
            tables[template.name] = network.tables[template.name]
    return Network(FormulaSet(tuple(templates.values())), tables)


def _optimum(formulas: FormulaSet, posterior: Posterior, likelihood: Likelihood) -> Floats:
    """Have pracmln expand the templates and run the learner."""
    columns = posterior.design.formulas
    mln = Templates(formulas).expand((template, key, 0.0) for template, key, _ in columns)
    found = np.zeros(len(mln.formulas))
    steps = progress.track(count(), f"Learning {len(found):,} weights", unit="step")
    mln.learn(
        [database(mln, Instance(1, {}, {}), [])],  # the learner has the evidence already
        SparseLearner,
        posterior=posterior,
        likelihood=likelihood,
        tick=steps.__next__,
        found=found,
    )
    return found
