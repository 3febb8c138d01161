"""The stages of training: passes over the documents, calibration, then the user's knowledge."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from mlncoref import progress
from mlncoref.document import Document
from mlncoref.errors import UsageError
from mlncoref.formulas.instances import Sources, families_of, needs
from mlncoref.formulas.scorer import MlnScorer
from mlncoref.incremental.question import Question
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet
from mlncoref.mln.learning.estimate import learn
from mlncoref.mln.learning.grounding import learnable
from mlncoref.mln.network import Network, inference
from mlncoref.training import calibration
from mlncoref.training.collect import collect
from mlncoref.training.knowledge import with_knowledge
from mlncoref.training.priors import PRIOR_STDEV, STUDY_STDEV, Learner, is_encoded

__all__ = ["PRIOR_STDEV", "Recipe", "Trained", "train"]

# A pass before the last reads a sample: so many tokens for each template, within these bounds.
_GUIDE_TOKENS, _FEWEST, _MOST = 2_500, 40_000, 250_000
_HELD_OUT = 6  # every sixth document measures the calibration


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to learn."""

    formulas: FormulaSet
    sources: Sources = field(default_factory=dict)
    learner: Learner = field(default_factory=Learner)
    passes: int = 2  # after the first, the engine goes on from the model's own answers
    temperature: float = 1.0
    pairwise: bool = False  # for a mention-pair model
    thorough: bool = True  # with calibration and standard errors
    calibrates: bool = True

    @classmethod
    def of(
        cls,
        formulas: FormulaSet,
        sources: Sources,
        *,
        study: bool,
        passes: int | None,
        prior_stdev: float | None,
        engine: str,
        start: Network | None = None,
        temperature: float = 1.0,
    ) -> "Recipe":
        """From a user's choices, where None is the default."""
        if study and (start or passes not in (None, 1) or temperature != 1):
            raise UsageError(
                "--study is one pass from a prior of 0, without calibration. "
                "Leave out --from, --passes and --temperature."
            )
        passes = passes if passes is not None else 1 if study else 2
        stdev = prior_stdev if prior_stdev is not None else STUDY_STDEV if study else PRIOR_STDEV
        if not (passes >= 1 and 0 < stdev <= 1000 and 0.1 <= temperature <= 10):
            raise UsageError(
                "Give 1 pass or more, a prior's standard deviation above 0 and up to 1000, "
                "and a temperature from 0.1 to 10."
            )
        if engine == "pracmln" and any(map(is_encoded, formulas.templates)):
            raise UsageError(
                "Stock pracmln is too slow to learn from an encoder's real-valued evidence. "
                "Leave those formulas out, or use the compiled engine."
            )
        if "tuned" in sources:
            sources["tuned"].remember()
        learner = Learner(stdev, engine, start, even=study)
        return cls(formulas, sources, learner, passes, temperature, thorough=not study)


class Trained(NamedTuple):
    network: Network
    instances: list[list[Instance]]  # of each document, as they were last learned from
    calibration: dict[str, float]
    learned: Network  # as it came from those instances, with the formulas of corpus bias
    guide: Network | None  # whose answers the last pass went on from


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Instances are millions of lasting objects, which the garbage collector walks in vain."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_seldom_collecting()
def train(
    documents: Sequence[Document], recipe: Recipe, weights: Sequence[float] | None = None
) -> Trained:
    """Learn from parsed documents with gold chains. `weights` says how much each counts."""
    run = Pass(documents, weights or [1.0] * len(documents), recipe)
    formulas, learner = recipe.formulas, recipe.learner
    if len({document.coverage.people_only for document in documents}) < 2:
        formulas = formulas.select(lambda template: not needs(template, "corpus"))
    general = formulas.select(lambda template: not needs(template, "knowledge"))

    guide = learner.start
    wanted = min(max(_GUIDE_TOKENS * len(general.templates), _FEWEST), _MOST)
    step = 1 + sum(len(document.tokens) for document in documents) // wanted
    sample = Pass(documents[::step], run.weights[::step], recipe)
    for _ in range(recipe.passes - 1):
        guide = learner.learn(general, joined(sample.collect(general, guide)))
    instances = run.collect(general, guide)
    network = learned = learner.learn(
        general, joined(instances), errors=recipe.thorough, near=guide
    )
    factors = {}
    held_out = joined(instances[_HELD_OUT - 1 :: _HELD_OUT])
    rest = joined([part for n, part in enumerate(instances, 1) if n % _HELD_OUT])
    if (
        recipe.thorough
        and recipe.calibrates
        and min(len(held_out), len(rest)) >= calibration.ENOUGH
    ):
        trial = inference(learner.learn(general, rest, near=network), learner.engine)
        factors = calibration.factors(trial, learnable(general, held_out))
        network = calibration.calibrated(network, factors)
    network = _with_knowledge(run, formulas, network.scaled(1 / recipe.temperature))
    network = network.select(lambda template: not needs(template, "corpus"))
    return Trained(network, instances, factors, learned, guide)


def asked(
    document: Document, formulas: FormulaSet, sources: Sources, guide: Network | None = None
) -> list[tuple[Question, Instance]]:
    """A document's instances, each with the question that it stands for."""
    questions: list[Question] = []
    known = {**sources, "corpus": document.coverage.people_only}
    scorer = MlnScorer(guide, known) if guide else None
    instances = collect(
        document,
        formulas,
        sources,
        guide=scorer,
        note=lambda question, _: questions.append(question),
    )
    return list(zip(questions, instances, strict=True))


def joined(parts: Sequence[Sequence[Instance]]) -> list[Instance]:
    return list(chain.from_iterable(parts))


@dataclass(frozen=True, slots=True)
class Pass:
    """The engine's way through some documents."""

    documents: Sequence[Document]
    weights: Sequence[float]
    recipe: Recipe

    def collect(self, formulas: FormulaSet, guide: Network | None) -> list[list[Instance]]:
        sources, stock = self.recipe.sources, guide and inference(guide, self.recipe.learner.engine)
        scorers = {
            only: MlnScorer(guide, {**sources, "corpus": only}, inference=stock) if guide else None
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


def _with_knowledge(run: Pass, formulas: FormulaSet, network: Network) -> Network:
    """Add the formulas for a user's knowledge. The others stay right without it."""
    recipe = run.recipe
    # A model of pronouns alone, such as the talk's, keeps the stated weights and saves this pass.
    is_whole = any("noun" in families_of(each.predicates) for each in network.formulas.templates)
    documents = run.documents if recipe.thorough and is_whole else ()
    drawn = with_knowledge(
        network, formulas, recipe.learner.start, documents, recipe.sources, recipe.learner.engine
    )
    if "knowledge" not in recipe.sources:
        return drawn
    whole = drawn.formulas
    return learn(
        whole,
        joined(run.collect(whole, network if recipe.passes > 1 else None)),
        engine=recipe.learner.engine,
        centre=drawn,
        frozen=network,
    )
