"""The stages of training: symbolic weights, context evidence on top, then the user's knowledge."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mlncoref import progress
from mlncoref.document import Document
from mlncoref.formulas.files import load_formulas
from mlncoref.formulas.instances import Sources, needs
from mlncoref.formulas.predicates.knowledge import STATED
from mlncoref.formulas.scorer import MlnScorer
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet
from mlncoref.mln.learning.estimate import learn
from mlncoref.mln.network import Network, Weight
from mlncoref.training import calibration
from mlncoref.training.collect import collect
from mlncoref.training.priors import PRIOR_STDEV, fit

__all__ = ["PRIOR_STDEV", "Recipe", "Trained", "train"]

_GUIDE_TOKENS = 250_000  # a pass before the last reads a sample of about this size at most
_HELD_OUT = 6  # every sixth document measures the calibration


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to learn."""

    formulas: FormulaSet
    sources: Sources = field(default_factory=dict)
    engine: str = "compiled"
    prior_stdev: float = PRIOR_STDEV
    passes: int = 2  # after the first, the engine goes on from the model's own answers
    temperature: float = 1.0
    pairwise: bool = False  # for a mention-pair model
    thorough: bool = True  # with calibration and standard errors


class Trained(NamedTuple):
    network: Network
    instances: list[list[Instance]]  # of each document, as they were last learned from
    calibration: dict[str, float]


def train(
    documents: Sequence[Document], recipe: Recipe, weights: Sequence[float] | None = None
) -> Trained:
    """Learn from parsed documents with gold chains. `weights` says how much each counts."""
    run = _Run(documents, weights or [1.0] * len(documents), recipe)
    formulas = recipe.formulas
    if len({document.coverage.people_only for document in documents}) < 2:
        formulas = formulas.select(lambda template: not needs(template, "corpus"))
    general = formulas.select(lambda template: not needs(template, "knowledge"))

    guide = None
    step = 1 + sum(len(document.tokens) for document in documents) // _GUIDE_TOKENS
    sample = _Run(documents[::step], run.weights[::step], recipe)
    for _ in range(recipe.passes - 1):
        guide = fit(general, _joined(sample.collect(general, guide)), recipe.prior_stdev)
    instances = run.collect(general, guide)
    network = fit(
        general, _joined(instances), recipe.prior_stdev, recipe.engine, errors=recipe.thorough
    )
    factors = {}
    held_out = _joined(instances[_HELD_OUT - 1 :: _HELD_OUT])
    rest = _joined([part for n, part in enumerate(instances, 1) if n % _HELD_OUT])
    if recipe.thorough and min(len(held_out), len(rest)) >= calibration.ENOUGH:
        factors = calibration.factors(fit(general, rest, recipe.prior_stdev), held_out)
        network = calibration.calibrated(network, factors)
    network = run.add_knowledge(formulas, network.scaled(1 / recipe.temperature))
    network = network.select(lambda template: not needs(template, "corpus"))
    return Trained(network, instances, factors)


def _joined(parts: Sequence[list[Instance]]) -> list[Instance]:
    return [instance for part in parts for instance in part]


@dataclass(frozen=True, slots=True)
class _Run:
    documents: Sequence[Document]
    weights: Sequence[float]
    recipe: Recipe

    def collect(self, formulas: FormulaSet, guide: Network | None) -> list[list[Instance]]:
        sources = self.recipe.sources
        scorers = {
            only: MlnScorer(guide, {**sources, "corpus": only}) if guide else None
            for only in (False, True)
        }
        return [
            collect(
                each,
                formulas,
                sources,
                guide=scorers[each.coverage.people_only],
                weight=weight,
                pairwise=self.recipe.pairwise,
            )
            for each, weight in zip(
                progress.track(self.documents, "Collecting evidence"), self.weights, strict=True
            )
        ]

    def add_knowledge(self, formulas: FormulaSet, network: Network) -> Network:
        """Add the formulas for a user's knowledge. The others stay right without it."""
        own = formulas.select(lambda template: needs(template, "knowledge")).templates
        taken = {template.name for template in formulas.templates}
        usual = [t for t in load_formulas(["knowledge"]).templates if t.name not in taken]
        added = FormulaSet((*own, *usual))
        stated = {
            template.name: {key: Weight(value) for key, value in STATED[template.name].items()}
            for template in load_formulas(["knowledge"]).templates
            if template in added.templates
        }
        whole = FormulaSet((*network.formulas.templates, *added.templates))
        if "knowledge" not in self.recipe.sources:
            return Network(whole, {**network.tables, **stated})
        parts = self.collect(whole, network if self.recipe.passes > 1 else None)
        return learn(
            whole,
            _joined(parts),
            centre=Network(added, stated),
            frozen=network,
        )
