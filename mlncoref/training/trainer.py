"""The stages of training: symbolic weights, context evidence on top, then the user's knowledge."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mlncoref import progress
from mlncoref.document import Document
from mlncoref.formulas.files import load_formulas
from mlncoref.formulas.instances import Sources, sources_of
from mlncoref.formulas.knowledge import STATED
from mlncoref.formulas.registry import Source
from mlncoref.formulas.scorer import MlnScorer
from mlncoref.mln.formula import FormulaSet, Template
from mlncoref.mln.instance import Instance
from mlncoref.mln.learning import learn
from mlncoref.mln.network import Network, Weight
from mlncoref.training import calibration
from mlncoref.training.collect import collect

PRIOR_STDEV = 0.5
_CONTEXT_STDEV = 1.0
_HELD_OUT = 6  # every sixth document measures the calibration


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to learn."""

    formulas: FormulaSet
    sources: Sources = field(default_factory=dict)
    engine: str = "compiled"
    prior_stdev: float = PRIOR_STDEV
    passes: int = 2  # after the first, the engine goes on from the model's own answers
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
        formulas = formulas.select(lambda template: not _needs(template, "corpus"))
    general = formulas.select(lambda template: not _needs(template, "knowledge"))
    symbolic = general.select(lambda template: not _needs(template, "context"))
    is_symbolic = len(symbolic.templates) == len(general.templates)

    guide = None
    for _ in range(recipe.passes - 1 if symbolic.templates else 0):
        guide = run.learn(symbolic, run.collect(symbolic, guide))
    instances = run.collect(general, guide)

    def fit(parts: Sequence[list[Instance]], errors: bool) -> Network:
        base = (
            run.learn(symbolic, parts, errors=errors and is_symbolic)
            if symbolic.templates
            else None
        )
        return base if base and is_symbolic else run.learn(general, parts, base, errors)

    network, factors = fit(instances, recipe.thorough), {}
    held_out = [each for part in instances[_HELD_OUT - 1 :: _HELD_OUT] for each in part]
    if recipe.thorough and recipe.engine == "compiled" and len(held_out) >= calibration.ENOUGH:
        rest = [part for n, part in enumerate(instances, 1) if n % _HELD_OUT]
        factors = calibration.factors(fit(rest, False), held_out)
        network = calibration.calibrated(network, factors)
    network = run.add_knowledge(formulas, network)
    network = network.select(lambda template: not _needs(template, "corpus"))
    return Trained(network, instances, factors)


def _needs(template: Template, source: Source) -> bool:
    return source in sources_of(template.predicates)


@dataclass(frozen=True, slots=True)
class _Run:
    documents: Sequence[Document]
    weights: Sequence[float]
    recipe: Recipe

    def collect(self, formulas: FormulaSet, guide: Network | None) -> list[list[Instance]]:
        sources = self.recipe.sources
        scorers = {
            only: guide and MlnScorer(guide, {**sources, "corpus": only}) for only in (False, True)
        }
        return [
            collect(
                each, formulas, sources, guide=scorers[each.coverage.people_only], weight=weight
            )
            for each, weight in zip(
                progress.track(self.documents, "Collecting evidence"), self.weights, strict=True
            )
        ]

    def learn(
        self,
        formulas: FormulaSet,
        parts: Sequence[list[Instance]],
        centre: Network | None = None,
        errors: bool = False,
    ) -> Network:
        return learn(
            formulas,
            [instance for part in parts for instance in part],
            engine=self.recipe.engine,
            prior_stdev=self.recipe.prior_stdev,
            stdevs={t.name: _CONTEXT_STDEV for t in formulas.templates if _needs(t, "context")},
            centre=centre,
            standard_errors=errors,
        )

    def add_knowledge(self, formulas: FormulaSet, network: Network) -> Network:
        """Add the formulas for a user's knowledge. The others stay right without it."""
        own = formulas.select(lambda template: _needs(template, "knowledge")).templates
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
            [instance for part in parts for instance in part],
            prior_stdev=self.recipe.prior_stdev,
            centre=Network(added, stated),
            frozen=network,
        )
