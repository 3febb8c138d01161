"""`mlncoref.train`: from corpora to a model."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from mlncoref import progress
from mlncoref.api.corpus import Corpus, PathLike, as_corpus, choose, names
from mlncoref.api.pinned import pinned
from mlncoref.api.resolver import Resolver
from mlncoref.api.weights import Weights
from mlncoref.document import Document
from mlncoref.errors import ModelError, UsageError, warn
from mlncoref.eval.metrics import pronouns
from mlncoref.formulas.files import DEFAULT, SETS, load_formulas
from mlncoref.formulas.instances import sources_of
from mlncoref.formulas.own.known import Code, Lists
from mlncoref.incremental.stated.files import Stated, read_stated
from mlncoref.knowledge.evidence import Knowledge
from mlncoref.mln.language.formula import FormulaSet
from mlncoref.mln.network import Network
from mlncoref.models.store import Model, load_model, save_model
from mlncoref.parsing.annotation import parsed
from mlncoref.render.spreadsheets import Rows
from mlncoref.render.tabulation import Table
from mlncoref.training import rows, statistics, trainer
from mlncoref.tuning.adapter import Adapter, mark
from mlncoref.weights.report import Source

_FEW = 1000  # instances


class _Part(NamedTuple):
    corpus: Corpus | None  # None for texts with pins
    split: str
    documents: list[Document]

    @property
    def weight(self) -> float:
        return self.corpus.weight if self.corpus else 1.0

    def record(self, instances: int) -> dict[str, Any]:
        """What the model says of this corpus."""
        corpus = self.corpus
        return {
            "name": corpus.entry.name if corpus else "pins",
            "licence": corpus.entry.licence if corpus else "",
            "split": "selection" if corpus and corpus.is_selection else self.split,
            "documents": len(self.documents),
            "tokens": sum(len(document.tokens) for document in self.documents),
            "instances": instances,
            "weight": self.weight,
            **(
                {"unannotated": sorted(corpus.unannotated)} if corpus and corpus.unannotated else {}
            ),
            "marks": " ".join(sorted(set(map(mark, self.documents)))),
        }


@dataclass(frozen=True, repr=False)
class Training:
    """A learned model, and what it was learned from. Get one from `mlncoref.train`."""

    resolver: Resolver
    _parts: Sequence[_Part]
    _recipe: trainer.Recipe
    _trained: trainer.Trained

    def __repr__(self) -> str:
        return f"<mlncoref.Training {self.resolver.model.name}: {self.summary}>"

    @property
    def summary(self) -> str:
        instances = sum(map(len, self._trained.instances))
        return f"{self._trained.network.size:,} weights from {instances:,} instances"

    def _repr_html_(self) -> str:
        columns = ["name", "split", "documents", "tokens", "instances", "weight"]
        model = self.resolver.model
        used = [[str(each.get(name, "")) for name in columns] for each in model.corpora]
        return Table(self.summary, columns, used, Source(model, "").settings, 2)._repr_html_()

    def save(self, folder: PathLike) -> None:
        """Write the model, which takes the folder's name. An earlier model there is replaced."""
        folder = Path(folder)
        save_model(replace(self.resolver.model, name=folder.resolve().name), folder)

    def weights(self, *formulas: str, min_support: int = 0) -> Weights:
        """The tables of these templates, or of all."""
        model = self.resolver.model
        return Weights((Source(model, model.name),), formulas, min_support)

    def instances(self) -> Rows:
        """A row for each mention and candidate, with evidence, gold answer and probability."""
        trained, sources, number = self._trained, self._recipe.sources, 0
        formulas = trained.learned.formulas
        found: list[Sequence[object]] = []
        for document in progress.track([d for p in self._parts for d in p.documents], "Listing"):
            asked = trainer.asked(document, formulas, sources, trained.guide)
            found += rows.rows(formulas, trained.network, document, asked, number)
            number += len(asked)
        return Rows(rows.header(formulas), found)

    def export(self, folder: PathLike) -> None:
        """Write .mln and .db files for use in pracmln alone."""
        from mlncoref.mln.pracmln.export import export

        export(self._trained.network, trainer.joined(self._trained.instances), Path(folder))

    def dev_scores(self) -> list[Table]:
        """Success and ARCS by pronoun, for each corpus whose dev split was not learned from."""
        resolver, model, tables = self.resolver, self.resolver.model, []
        for corpus, split, _ in self._parts:
            if corpus is None or split not in ("train", "test"):
                continue
            dev = parsed(
                unseen(model, corpus.splits["dev"], corpus), model.annotation, resolver.parser
            )
            results = [
                resolver.resolve_document(each, own_parse=True)
                for each in progress.track(dev, "Scoring")
            ]
            title = f"{corpus.entry.name}, {len(dev):,} dev documents"
            tables += [pronouns.summary(dev, results, title)] if dev else []
        return [table for table in tables if table.rows]


def train(
    corpora: Corpus | PathLike | Iterable[Corpus | PathLike] = (),
    *,
    formulas: PathLike | Iterable[PathLike] = (),
    predicates: Code = (),
    words: Lists = (),
    start: PathLike | None = None,
    texts: PathLike | Iterable[PathLike] = (),
    pins: PathLike | None = None,
    study: bool = False,
    annotation: str | None = None,
    parser: PathLike | None = None,
    engine: str = "compiled",
    knowledge: PathLike | Iterable[PathLike] = (),
    encoder: PathLike | None = None,
    prior_stdev: float | None = None,
    passes: int | None = None,
    temperature: float = 1.0,
) -> Training:
    """Learn a model from one corpus or several. Nothing is written until it is saved.

    formulas: sets or .mln files, joined. By default "german", or those of `start`.
    predicates, words: your own predicates, as files or functions, and word lists by name.
    start: a model whose formulas are kept, and whose weights are the prior's mean.
    texts, pins: files as `resolve` reads them, and corrections. What `start` makes of each text
        under its pins is learned from.
    study: estimate the weights for reading: one pass, a wide prior, errors clustered by document.
    annotation: "spacy" (the default), or "gold" for the corpus's own parse.
    prior_stdev: the width of the Gaussian prior. By default 0.3, and 10 for a study.
    passes: by default 2. Each after the first goes on from the model's own answers.
    temperature: the calibrated weights are divided by this.
    The other arguments are those of `mlncoref.load`.
    """
    several = [corpora] if isinstance(corpora, Corpus | str | os.PathLike) else corpora
    chosen = list(dict.fromkeys(map(as_corpus, several)))
    if bool(texts) != bool(pins) or (pins and start is None):
        raise UsageError("--pins, --texts and --from go together. Give all three.")
    if not chosen and not pins:
        raise UsageError("There is nothing to learn from. Name a --corpus.")
    earlier = None if start is None else load_model(start, predicates)
    sets = names(formulas) or ([] if earlier else [DEFAULT])
    added = load_formulas(sets, predicates, words) if sets else FormulaSet(())
    blank = blank_model(
        "+".join(corpus.entry.name for corpus in chosen) or "pins", sets, added, earlier
    )
    annotation = choose("annotation", annotation or blank.annotation, ("spacy", "gold"))
    triplets = Knowledge.load(names(knowledge))
    reader = Resolver(blank, parser=parser, engine=engine, knowledge=triplets, encoder=encoder)

    def around(model: Model, stated: Stated | None = None) -> Resolver:
        resolver = Resolver(
            model, engine=engine, knowledge=triplets, encoder=encoder, stated=stated
        )
        resolver.parser = reader.parser  # it is loaded once
        return resolver

    recipe = trainer.Recipe.of(
        blank.network.formulas,
        reader.sources(),
        study=study,
        passes=passes,
        prior_stdev=prior_stdev,
        engine=engine,
        start=earlier.network if earlier else None,
        temperature=temperature,
    )
    parts = []
    if earlier and pins:
        corrected = pinned(texts, around(earlier, stated=read_stated(None, Path(pins))))
        parts.append(_Part(None, "all", corrected))
        recipe = replace(recipe, calibrates=False)  # most answers are the model's own
    for corpus in chosen:
        is_corrected = earlier and corpus.entry.evaluation_split == "all"  # a user's own files
        split = corpus.split or ("all" if is_corrected else "train")
        documents = corpus.parsed(split, annotation, reader.parser)
        parts.append(_Part(corpus, split, unseen(blank, documents, corpus)))
    if not any(part.documents for part in parts):
        raise ModelError(f"The encoder of {start} was tuned on every document. Add others.")
    trained = trainer.train(
        [document for part in parts for document in part.documents],
        recipe,
        [part.weight for part in parts for _ in part.documents],
    )
    network, kept = trained.network, None
    if study:
        found = statistics.estimates(trained.learned, trained.instances, recipe.learner.prior_stdev)
        network, kept = statistics.with_errors(network, found), found.to_bytes()
    counts = map(len, trained.instances)
    records = [part.record(sum(next(counts) for _ in part.documents)) for part in parts]
    inherited = [{**each, "inherited": True} for each in blank.corpora]
    model = replace(
        blank,
        network=network,
        statistics=kept,
        corpora=(*inherited, *records),
        parser=reader.parser.label if annotation == "spacy" else "",
        annotation=annotation,
        settings={
            **blank.settings,
            "pipeline": reader.parser.name,
            "engine": engine,
            "prior_stdev": recipe.learner.prior_stdev,
            "passes": recipe.passes,
            "temperature": temperature,
            "calibration": trained.calibration,
            "knowledge": [Path(each).name for each in names(knowledge)],
            **({"study": True} if study else {}),
        },
    )
    shipped = [each for each in sets if each in SETS]
    usual = load_formulas(shipped).templates if shipped else ()
    _warn_of_little(
        trained, [t.name for t in added.templates if t not in usual], bool(earlier or study)
    )
    return Training(around(model), parts, recipe, trained)


def blank_model(name: str, sets: Sequence[str], added: FormulaSet, earlier: Model | None) -> Model:
    """A model without weights: the earlier one's formulas, and over them those of the sets."""
    labels = [Path(each).name for each in sets]
    if not earlier:
        return Model(name, Network(added, {}), settings={"formulas": labels})
    templates = {
        each.name: each for each in (*earlier.network.formulas.templates, *added.templates)
    }
    settings = {
        **{key: value for key, value in earlier.settings.items() if key != "study"},
        "formulas": list(dict.fromkeys([*earlier.settings.get("formulas", ()), *labels])),
        "from": f"{earlier.name}-{earlier.digest}",
    }
    network = Network(FormulaSet(tuple(templates.values())), {})
    return replace(earlier, name=name, network=network, settings=settings, statistics=None)


def tuned_on(model: Model) -> frozenset[str]:
    """The marks of the documents that the model's encoder was tuned on."""
    if model.adapter is None or "tuned" not in sources_of(model.network.formulas.predicates):
        return frozenset()
    return Adapter(model.adapter).seen


def unseen(model: Model, documents: Sequence[Document], corpus: Corpus) -> list[Document]:
    """Without the documents that the encoder was tuned on, where its scores are too good."""
    seen = tuned_on(model)
    kept = [document for document in documents if mark(document) not in seen]
    if len(kept) < len(documents):
        warn(
            f"{corpus.entry.name}: {len(documents) - len(kept):,} of {len(documents):,} documents "
            "are left out, as the encoder was tuned on them.",
            stacklevel=3,
        )
    return kept


def _warn_of_little(trained: trainer.Trained, own: Sequence[str], is_meant: bool) -> None:
    instances, tables = sum(map(len, trained.instances)), trained.network.tables
    if instances < _FEW and not is_meant:
        warn(
            f"The model rests on only {instances:,} instances, so it will resolve far worse than "
            "a shipped one. To adapt that to your documents, add --from de or --from de-fast.",
            stacklevel=3,
        )
    if idle := [name for name in own if not tables.get(name, True)]:
        warn(
            f"No weight was learned for {', '.join(idle)}, which fired too rarely. "
            "Check the constants against `mlncoref formulas --predicates`, or use more text.",
            stacklevel=3,
        )
