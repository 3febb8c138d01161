"""What an evaluation compares: a model, loaded or trained, and its rivals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from mlncoref import progress
from mlncoref.api.corpus import Corpus, choose
from mlncoref.api.resolver import Resolver
from mlncoref.api.train import tuned_on, unseen
from mlncoref.document import Document
from mlncoref.errors import ModelError, PipelineError, UsageError, warn
from mlncoref.eval.baselines import features, rules, timbl
from mlncoref.eval.experiments import ablation, runs
from mlncoref.eval.experiments.findings import BASELINES
from mlncoref.eval.experiments.runs import MODEL, OTHER, PAIRWISE, WITHOUT, Fold, Rival, System
from mlncoref.formulas.instances import needs
from mlncoref.incremental.question import Scorer
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet
from mlncoref.mln.network import Network
from mlncoref.models.store import Model
from mlncoref.training import statistics, trainer
from mlncoref.training.collect import collect
from mlncoref.tuning.adapter import mark

_FOLDS = 5  # where a corpus has nothing else to train on


@dataclass
class Experiment:
    """The folds and the systems, and how to describe them."""

    corpus: Corpus
    annotation: str
    resolver: Resolver  # with a recipe, its model has no weights
    around: Callable[[Model], Resolver]
    recipe: trainer.Recipe | None
    fold_count: int | None
    baselines: list[str]
    other: Resolver | None
    ablated: Sequence[str]
    mention_pair: bool
    mentions: str
    _networks: dict[int, dict[str, Network]] = field(default_factory=dict)  # by fold and template
    _instances: dict[int, list[Instance]] = field(default_factory=dict)

    @property
    def split(self) -> str:
        return self.corpus.split or self.corpus.entry.evaluation_split

    def _documents(self, split: str) -> list[Document]:
        documents = self.corpus.parsed(split, self.annotation, self.resolver.parser)
        if self.recipe and not (documents := unseen(self.resolver.model, documents, self.corpus)):
            raise ModelError(f"The encoder was tuned on all of the split {split}. Use another.")
        return documents

    @cached_property
    def folds(self) -> list[Fold]:
        test = self._documents(self.split)
        if not self.recipe and "timbl" not in self.baselines:
            return [Fold([], test)]
        if self.fold_count:
            return runs.in_folds(test, self.fold_count)
        if self.corpus.splits["train"] and self.split in ("dev", "test"):
            return [Fold(self._documents("train"), test)]
        number = min(_FOLDS, len(runs.works(test)))
        if number < 2 and self.recipe:
            raise UsageError(
                f"{self.corpus.name} has no train split and only one work, so there is nothing to "
                "learn the formulas from. Add documents, or name a --model."
            )
        if number < 2:
            warn("TiMBL is left out, as there is no other document for it to learn from.")
            self.baselines.remove("timbl")
            return [Fold([], test)]
        progress.say(f"There is no separate train split, so training takes {number} folds.")
        return runs.in_folds(test, number)

    def model(self, train: Sequence[Document], without: str = "", pairwise: bool = False) -> System:
        """The model that was named, or one learned from these documents."""
        resolver = self.resolver
        if self.recipe:
            formulas = self.recipe.formulas.select(lambda template: template.name != without)
            recipe = replace(self.recipe, formulas=formulas, thorough=False, pairwise=pairwise)
            network = trainer.train(train, recipe).network
            if not pairwise:
                self._networks.setdefault(id(train), {})[without] = network
            resolver = self.around(replace(resolver.model, network=network))
        scorer, settings = resolver.system()
        return System(scorer, replace(settings, pairwise=pairwise))

    def rivals(self) -> dict[str, Rival]:
        rivals = {name: runs.baseline(partial(self._baseline, name)) for name in self.baselines}
        if other := self.other:
            rivals[OTHER] = lambda *_: System(*other.system())
        if self.mention_pair:
            rivals[PAIRWISE] = lambda _, train: self.model(train, pairwise=True)
        return rivals | {WITHOUT + name: partial(self._without, name) for name in self.ablated}

    def _without(self, template: str, _: System, train: Sequence[Document]) -> System:
        progress.say(f"Training without {template}.")
        return self.model(train, template)

    def _baseline(self, name: str, train: Sequence[Document]) -> Scorer:
        return rules.RULES.get(name) or timbl.Timbl(self._examples(train))

    def _examples(self, documents: Sequence[Document]) -> dict[str, features.Examples]:
        formulas = features.formulas()
        for document in progress.track(documents, "Collecting features"):
            if id(document) not in self._instances:
                self._instances[id(document)] = collect(document, formulas)
        return features.examples(i for d in documents for i in self._instances[id(d)])

    def gain_ratios(self) -> dict[str, Any]:
        """Those of the train split where it is used, otherwise those of the evaluated one."""
        first = self.folds[0]
        is_apart = len(self.folds) == 1 and first.train
        documents = first.train if is_apart else [*first.train, *first.test]
        return {
            "gain_ratios": features.gain_ratios(self._examples(documents)),
            "gain_ratios_of": f"the {'train' if is_apart else self.split} split",
        }

    def ablation(self, found: runs.Findings, where: Sequence[ablation.Condition]) -> dict[str, Any]:
        """What each ablated template adds on the test documents, and in a study its test."""
        if not (recipe := self.recipe) or not self.ablated:
            return {}
        formulas = recipe.formulas.select(
            lambda template: not (needs(template, "corpus") or needs(template, "knowledge"))
        )
        networks = (self._networks[id(fold.train)] for fold in self.folds for _ in fold.test)
        ask = partial(trainer.asked, formulas=formulas, sources=recipe.sources)
        figures: dict[str, Any] = {"ablation": ablation.figures(found, networks, ask, where)}
        if recipe.learner.even:
            documents = found.documents if len(self.folds) > 1 else self.folds[0].train
            instances = trainer.joined([collect(d, formulas, recipe.sources) for d in documents])
            tests = statistics.ratio_tests(formulas, instances, recipe.learner, self.ablated)
            figures["likelihood_ratio"] = {name: test._asdict() for name, test in tests.items()}
        return figures

    def methods(self) -> dict[str, str]:
        """For each system, in words, what it was made from."""
        learned = f"the {len(self.folds[0].train):,} train documents"
        if len(self.folds) > 1:
            learned = f"these documents, in {len(self.folds)}-fold cross-validation"
        known = {
            "recent": "the nearest agreeing candidate",
            "rules": "mlncoref's own rules in the manner of CorZu, not CorZu itself",
            "timbl": f"the talk's features, learned from {learned}",
        }
        found = {name: known[name] for name in self.baselines}
        if self.other:
            found[OTHER] = self._describe(self.other.model)
        if self.mention_pair:
            source = "formulas, learned anew" if self.recipe else "weights"
            found[PAIRWISE] = f"the MLN's {source} in an engine without entities"
        model = self.resolver.model
        if not self.recipe:
            return found | {MODEL: self._describe(model)}
        if "from" in model.settings:
            return found | {MODEL: f"the model {model.settings['from']}, adapted to {learned}"}
        sets = "+".join(model.settings["formulas"])
        return found | {MODEL: f"the formulas {sets}, learned from {learned}"}

    def _describe(self, model: Model) -> str:
        names = dict.fromkeys(str(corpus.get("name")) for corpus in model.corpora)
        text = f"the model {model.name}, learned from {', '.join(names) or 'unnamed data'}"
        marks = (str(each.get("marks", "")).split() for each in model.corpora)
        seen = tuned_on(model).union(*marks)
        tested = [document for fold in self.folds for document in fold.test]
        if count := sum(mark(document) in seen for document in tested):
            share = f"{count:,} of these {len(tested):,} documents"
            warn(f"{model.name} learned from {share}, so the scores are too high.")
            return f"{text}, INCLUDING {share.upper()}"
        # An older record names a corpus and its split, but no documents.
        name = self.corpus.entry.name
        splits = {
            x.get("split") for x in model.corpora if x.get("name") == name and "marks" not in x
        }
        if splits & {self.split, "all", "selection"} or (splits and self.split == "all"):
            warn(
                f"{model.name} learned from {name}, and does not record from which documents. "
                "If these are among them, the scores are too high."
            )
            text += ", PERHAPS INCLUDING THESE DOCUMENTS"
        return text

    def signature(self) -> dict[str, str]:
        """The settings that can change a figure, other than those of the scoring."""
        resolver, corpus, model = self.resolver, self.corpus, self.resolver.model
        is_spacy = self.annotation == "spacy"
        found: dict[str, object] = {
            "data": f"{corpus.entry.name}-{self.split}",
            "unannotated": "+".join(sorted(corpus.unannotated)),
            "mentions": self.mentions,
            "parser": resolver.parser.label if is_spacy else f"corpus-{corpus.columns}",
        }
        if self.recipe:
            digest = Model("", model.network).digest
            found |= {
                "from": model.settings.get("from"),
                "formulas": f"{'+'.join(model.settings['formulas'])}-{digest}",
                "passes": self.recipe.passes,
                "prior": f"{self.recipe.learner.prior_stdev:g}",
                "study": self.recipe.learner.even and "yes",
            }
        else:
            found["model"] = f"{model.name}-{model.digest}"
        found |= {
            "against": self.other and f"{self.other.model.name}-{self.other.model.digest}",
            "folds": len(self.folds) > 1 and len(self.folds),
            "knowledge": resolver.knowledge and resolver.knowledge.fingerprint,
            "min-probability": resolver.settings().min_probability,
        }
        return {name: str(value) for name, value in found.items() if value}


def chosen_baselines(wanted: Sequence[str] | None) -> list[str]:
    """By default all that are installed."""
    for name in wanted or ():
        choose("baseline", name, BASELINES)
    chosen = [name for name in BASELINES if wanted is None or name in wanted]
    if "timbl" in chosen and not timbl.is_installed():
        if wanted:
            raise PipelineError(timbl.MISSING)
        warn(f"TiMBL is left out. {timbl.MISSING}")
        chosen.remove("timbl")
    return chosen


def chosen_templates(formulas: FormulaSet, wanted: Sequence[str]) -> list[str]:
    names = [template.name for template in formulas.templates]
    for name in wanted:
        if name not in (*names, "all"):
            raise UsageError(
                f"--ablate {name}: the formulas have no such template. "
                f"Choose from all, {', '.join(names)}."
            )
    if wanted and len(names) < 2:
        raise UsageError("--ablate needs two templates or more. Add to the formulas.")
    return [name for name in names if name in wanted or "all" in wanted]
