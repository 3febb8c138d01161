"""Running a model and its rivals over the same documents, on one split or in folds."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from mlncoref import progress
from mlncoref.document import Document
from mlncoref.errors import UsageError
from mlncoref.eval.baselines import rules
from mlncoref.eval.experiments import headline
from mlncoref.eval.matching import alignment
from mlncoref.eval.matching.given import GivenMentions
from mlncoref.eval.metrics import causes, consistency, pronouns, tally
from mlncoref.eval.metrics.decisions import Gold
from mlncoref.eval.metrics.resampling import SEED
from mlncoref.incremental import engine, outcome
from mlncoref.incremental.question import Scorer

MODEL, PAIRWISE, GOLD = "mln", "mention-pair", "gold"
OTHER, WITHOUT = "other model", "without "

_WITHIN_WORK = re.compile(r"__.*|_Act\d+$")  # DROC's "author__title", GerDraCor's "play_Act2"


class System(NamedTuple):
    """What the engine needs for a run."""

    scorer: Scorer
    settings: engine.Settings


class Fold(NamedTuple):
    train: Sequence[Document]
    test: Sequence[Document]


Recipe = Callable[[Sequence[Document]], System]
"""Makes the model from a fold's training documents. A model that is given ignores them."""

Rival = Callable[[System, Sequence[Document]], System]
"""Makes another system from the model and the same training documents."""


class Findings:
    """Everything that was counted. The tallies of all systems are in the order of `documents`."""

    def __init__(self) -> None:
        self.documents: list[Document] = []
        self.tallies: dict[str, list[tally.Tally]] = defaultdict(list)
        self.cases: list[causes.Case] = []
        # In an ablation: whether the decision on each span was right.
        self.judged: dict[str, list[dict[tuple[int, int], bool]]] = defaultdict(list)
        self.counted: list[headline.Counted] = []
        self.chains: dict[str, list[consistency.Consistency]] = defaultdict(list)


def works(documents: Sequence[Document]) -> list[str]:
    """The names of the groups that folds keep together: an author's fragments, a play's acts."""
    return sorted({_WITHIN_WORK.sub("", document.key) for document in documents})


def in_folds(documents: Sequence[Document], number: int) -> list[Fold]:
    """Folds for cross-validation, the same ones in every run."""
    names = works(documents)
    if len(names) < number:
        raise UsageError(
            f"{number} folds need as many documents from different works, and there are "
            f"{len(names)}. Give fewer --folds, or a larger --split."
        )
    random.Random(SEED).shuffle(names)
    fold_of = {work: n % number for n, work in enumerate(names)}
    placed = [(fold_of[_WITHIN_WORK.sub("", d.key)], d) for d in documents]
    return [
        Fold([d for at, d in placed if at != n], [d for at, d in placed if at == n])
        for n in range(number)
    ]


def baseline(learn: Callable[[Sequence[Document]], Scorer]) -> Rival:
    """The model, with another scorer for the third-person pronouns."""
    return lambda model, train: model._replace(
        scorer=rules.for_pronouns(learn(train), model.scorer)
    )


def _jobs(
    folds: Sequence[Fold], recipe: Recipe, rivals: Mapping[str, Rival]
) -> Iterator[tuple[Document, dict[str, System]]]:
    for fold in folds:
        model = recipe(fold.train)
        systems = {name: rival(model, fold.train) for name, rival in rivals.items()}
        systems[MODEL] = model._replace(settings=replace(model.settings, explain=True))
        yield from ((document, systems) for document in fold.test)


def run(
    folds: Sequence[Fold],
    recipe: Recipe,
    rivals: Mapping[str, Rival],
    settings: alignment.Settings = pronouns.DEFAULTS,
    gold_mentions: bool = False,
) -> Findings:
    """Resolve each test document with each system. None is shown its chains or speakers."""
    found = Findings()
    total = sum(len(fold.test) for fold in folds)
    for gold, systems in progress.track(_jobs(folds, recipe, rivals), "Evaluating", total):
        blind = Document(
            gold.key, gold.text, gold.tokens, gold.sentences, gold.paragraphs, gold.scheme
        )
        found.documents.append(gold)
        checker = consistency.Checker(blind) if PAIRWISE in rivals else None
        given = GivenMentions(gold) if gold_mentions else None
        key = Gold(gold) if any(name.startswith(WITHOUT) for name in rivals) else None
        for name, system in systems.items():
            result = outcome.resolve(blind, system.scorer, replace(system.settings, mentions=given))
            if key:
                judged = ((d.mention, key.is_right(d)) for d in result.decisions)
                found.judged[name].append({(m.start, m.end): x for m, x in judged if x is not None})
            response = pronouns.response(gold, result, set(given.spans) if given else None)
            aligned = alignment.align(gold, response, settings)
            found.tallies[name].append(counts := tally.count(aligned))
            if name == MODEL:
                found.cases += causes.cases(gold, result, aligned)
                found.counted.append(
                    headline.count(gold, result, response, aligned, counts, settings)
                )
            if checker and name in (MODEL, PAIRWISE):
                found.chains[name].append(checker.count(response.chains or ()))
        if checker:
            found.chains[GOLD].append(checker.count(gold.chains or ()))
    return found
