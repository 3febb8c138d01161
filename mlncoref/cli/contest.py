"""What `mlncoref evaluate` compares: a model, loaded or trained, and its rivals."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from mlncoref import progress
from mlncoref.api.resolver import Resolver
from mlncoref.cli.options import Settings
from mlncoref.corpora import named
from mlncoref.document import Document
from mlncoref.errors import MlncorefWarning, PipelineError, UsageError
from mlncoref.eval.baselines import features, timbl
from mlncoref.eval.baselines import rules as baselines
from mlncoref.eval.experiments import findings as study
from mlncoref.eval.experiments import runs as experiment
from mlncoref.eval.experiments.runs import MODEL, PAIRWISE, Fold, Rival, System
from mlncoref.formulas.files import DEFAULT, load_formulas
from mlncoref.incremental.question import Scorer
from mlncoref.knowledge.evidence import Knowledge
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet
from mlncoref.mln.network import Network
from mlncoref.models.store import Model
from mlncoref.parsing.annotation import parsed
from mlncoref.training import trainer
from mlncoref.training.collect import collect

_FOLDS = 5  # where a corpus has nothing else to train on


class Contest:
    """The folds, systems and descriptions that follow from the command's options."""

    def __init__(self, settings: Settings, given: Mapping[str, Any]) -> None:
        self._settings, self._given = settings, given
        self._instances: dict[int, list[Instance]] = {}
        self._sets = list(given["formulas"] or [DEFAULT])
        is_trained = given["formulas"] or given["folds"] or given["ablate"]
        self._formulas = load_formulas(self._sets) if is_trained else None
        self._ablated = _templates(self._formulas, given["ablate"]) if self._formulas else []
        self._baselines = _baselines(given["baselines"])
        self._resolver = (
            self._around(Network(self._formulas, {})) if self._formulas else settings.load()
        )
        self._other = replace(settings, model=given["against"]).load() if given["against"] else None
        self.corpus = named.describe(given["corpus"])
        self.split = given["split"] or self.corpus.evaluation_split
        self.annotation = given["annotation"] or self._resolver.model.annotation
        self.folds = self._folds()

    def _around(self, network: Network) -> Resolver:
        settings = self._settings
        return Resolver(
            Model("trained", network),
            parser=settings.parser,
            engine=settings.engine,
            knowledge=Knowledge.load(map(str, settings.knowledge)),
            skip=settings.skip,
            min_probability=settings.min_probability,
            encoder=settings.encoder,
        )

    def _folds(self) -> list[Fold]:
        given, name = self._given, self._given["corpus"]
        if self.corpus.language != "de":
            raise UsageError(f"{name} is not German. Use it with `mlncoref knowledge`.")
        splits = named.load_splits(name, given["path"], columns=given["columns"])
        parse = partial(parsed, annotation=self.annotation, parser=self._resolver.parser)
        test = parse(named.pick(name, splits, self.split))
        if not self._formulas and "timbl" not in self._baselines:
            return [Fold([], test)]
        if given["folds"]:
            return experiment.in_folds(test, given["folds"])
        if splits["train"] and self.split in ("dev", "test"):
            return [Fold(parse(splits["train"]), test)]
        number = min(_FOLDS, len(experiment.works(test)))
        if number < 2 and self._formulas:
            raise UsageError(
                f"{name} has no train split and only one work, so there is nothing to learn the "
                "formulas from. Add documents, or name a --model."
            )
        if number < 2:
            _warn("TiMBL is left out, as there is no other document for it to learn from.")
            self._baselines.remove("timbl")
            return [Fold([], test)]
        progress.say(f"There is no separate train split, so training takes {number} folds.")
        return experiment.in_folds(test, number)

    def model(self, train: Sequence[Document], without: str = "", pairwise: bool = False) -> System:
        """The model that was named, or one learned from these documents."""
        resolver = self._resolver
        if self._formulas:
            formulas = self._formulas.select(lambda template: template.name != without)
            recipe = trainer.Recipe(
                formulas,
                resolver.sources(),
                passes=self._given["passes"],
                thorough=False,
                pairwise=pairwise,
            )
            resolver = self._around(trainer.train(train, recipe).network)
        return System(resolver.scorer(), replace(resolver.settings(), pairwise=pairwise))

    def rivals(self) -> dict[str, Rival]:
        rivals = {
            name: experiment.baseline(partial(self._baseline, name)) for name in self._baselines
        }
        if other := self._other:
            rivals[study.OTHER] = lambda *_: System(other.scorer(), other.settings())
        if self._given["mention_pair"]:
            rivals[PAIRWISE] = lambda _, train: self.model(train, pairwise=True)
        for name in self._ablated:
            rivals[study.WITHOUT + name] = partial(self._without, name)
        return rivals

    def _without(self, template: str, _: System, train: Sequence[Document]) -> System:
        progress.say(f"Training without {template}.")
        return self.model(train, template)

    def _baseline(self, name: str, train: Sequence[Document]) -> Scorer:
        return baselines.RULES.get(name) or timbl.Timbl(self._examples(train))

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
        found = {name: known[name] for name in self._baselines}
        if self._other:
            found[study.OTHER] = self._describe(self._other.model)
        if self._given["mention_pair"]:
            source = "formulas, learned anew" if self._formulas else "weights"
            found[PAIRWISE] = f"the MLN's {source} in an engine without entities"
        if self._formulas:
            return found | {MODEL: f"the formulas {self._set_names}, learned from {learned}"}
        return found | {MODEL: self._describe(self._resolver.model)}

    @property
    def _set_names(self) -> str:
        return "+".join(Path(each).name for each in self._sets)

    def _describe(self, model: Model) -> str:
        names = [str(corpus.get("name")) for corpus in model.corpora]
        text = f"the model {model.name}, learned from {', '.join(names) or 'unnamed data'}"
        if self.corpus.name in names and self.split in ("train", "all"):
            _warn(f"{model.name} learned from {self.corpus.name}, so these scores are too high.")
            text += ", THESE DOCUMENTS INCLUDED"
        return text

    def signature(self) -> dict[str, str]:
        """The settings that can change a figure, other than those of the scoring."""
        resolver, given = self._resolver, self._given
        found = {"data": f"{self.corpus.name}-{self.split}", "mentions": "predicted"}
        found["parser"] = (
            resolver.parser.label if self.annotation == "spacy" else f"corpus-{given['columns']}"
        )
        if self._formulas:
            digest = Model("", Network(self._formulas, {})).digest
            found |= {"formulas": f"{self._set_names}-{digest}", "passes": str(given["passes"])}
        else:
            found["model"] = f"{resolver.model.name}-{resolver.model.digest}"
        if self._other:
            found["against"] = f"{self._other.model.name}-{self._other.model.digest}"
        if len(self.folds) > 1:
            found["folds"] = str(len(self.folds))
        if resolver.knowledge:
            found["knowledge"] = resolver.knowledge.fingerprint
        if self._settings.min_probability:
            found["min-probability"] = str(self._settings.min_probability)
        return found


def _baselines(wanted: Sequence[str]) -> list[str]:
    """By default all that are installed."""
    if "none" in wanted and len(set(wanted)) > 1:
        raise UsageError("--baseline none stands alone. Leave it out, or the others.")
    chosen = [name for name in study.BASELINES if name in wanted or not wanted]
    if "timbl" in chosen and not timbl.is_installed():
        if wanted:
            raise PipelineError(timbl.MISSING)
        _warn(f"TiMBL is left out. {timbl.MISSING}")
        chosen.remove("timbl")
    return chosen


def _templates(formulas: FormulaSet, wanted: Sequence[str]) -> list[str]:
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


def _warn(message: str) -> None:
    warnings.warn(message, MlncorefWarning, stacklevel=2)
