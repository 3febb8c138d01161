"""`mlncoref.evaluate`: a model and its rivals on a corpus."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from mlncoref.api.corpus import Corpus, PathLike, as_corpus, choose, names
from mlncoref.api.experiment import Experiment, chosen_baselines, chosen_templates
from mlncoref.api.resolver import Resolver
from mlncoref.api.train import blank_model
from mlncoref.document import Kind
from mlncoref.errors import UsageError
from mlncoref.eval.experiments import ablation, findings, runs
from mlncoref.eval.matching import alignment
from mlncoref.eval.matching.words import LEMMAS, TALK_LEMMAS
from mlncoref.eval.report import evaluation, signature
from mlncoref.eval.report.results import Evaluation
from mlncoref.formulas.files import DEFAULT, load_formulas
from mlncoref.formulas.own.known import Code, Lists
from mlncoref.knowledge.evidence import Knowledge
from mlncoref.mln.language.formula import FormulaSet
from mlncoref.models.store import default_model, load_model
from mlncoref.training.trainer import Recipe

__all__ = ["Evaluation", "evaluate"]


def evaluate(
    corpus: Corpus | PathLike,
    model: PathLike | None = None,
    *,
    formulas: PathLike | Iterable[PathLike] = (),
    predicates: Code = (),
    words: Lists = (),
    start: PathLike | None = None,
    folds: int | None = None,
    study: bool = False,
    passes: int | None = None,
    prior_stdev: float | None = None,
    baselines: Iterable[str] | None = None,
    against: PathLike | None = None,
    ablate: str | Iterable[str] = (),
    where: str | Iterable[str] = (),
    mention_pair: bool = False,
    mentions: str = "predicted",
    errors: int = 0,
    lemmas: Iterable[str] = (),
    annotation: str | None = None,
    match: alignment.Match = "head",
    singletons: bool = False,
    parser: PathLike | None = None,
    engine: str = "compiled",
    knowledge: PathLike | Iterable[PathLike] = (),
    skip: Iterable[Kind] = (),
    min_probability: float = 0.0,
    encoder: PathLike | None = None,
) -> Evaluation:
    """Measure a model, or formulas that are learned for the purpose, on a corpus.

    formulas, words, start, study, passes, prior_stdev: learn a model as `mlncoref.train` does.
    folds: cross-validate within the split, where otherwise the train split is learned from.
    baselines: of "recent", "rules" and "timbl". By default, all that are installed.
    against: a second model, for a paired test.
    ablate: templates to leave out, one at a time, or "all".
    where: classes of pronoun to measure the ablation on, such as "lemma=er,sie".
    mentions: "predicted", or "gold" to resolve the corpus's own.
    mention_pair: also run an engine without entities.
    errors, lemmas: list so many errors of each cause, for these pronouns.
    match, singletons: how mentions are compared, and whether entities of one mention count.
    The other arguments are those of `mlncoref.load`.
    """
    corpus, sets, ablated = as_corpus(corpus), names(formulas), names(ablate)
    is_learned = sets or words or start or folds or ablated or study or prior_stdev is not None
    if is_learned and model is not None:
        raise UsageError(
            "--formulas, --words, --from, --folds, --ablate, --study and --prior-stdev train "
            "models of their own. Leave out --model."
        )
    if folds is not None and folds < 2:
        raise UsageError(f"Cross-validation takes 2 folds or more, not {folds}.")
    choose("way to match", match, ("head", "partial", "exact"))
    listed = [choose("lemma", each, LEMMAS) for each in names(lemmas)] or TALK_LEMMAS
    around = partial(
        Resolver,
        parser=parser,
        engine=engine,
        knowledge=Knowledge.load(names(knowledge)),
        skip=skip,
        min_probability=min_probability,
        encoder=encoder,
    )
    recipe = None
    if is_learned:
        earlier = None if start is None else load_model(start, predicates)
        sets = sets or ([] if earlier else [DEFAULT])
        added = load_formulas(sets, predicates, words) if sets else FormulaSet(())
        resolver = around(blank_model("trained", sets, added, earlier))
        recipe = Recipe.of(
            resolver.model.network.formulas,
            resolver.sources(),
            study=study,
            passes=passes,
            prior_stdev=prior_stdev,
            engine=engine,
            start=earlier.network if earlier else None,
        )
    else:
        resolver = around(load_model(default_model() if model is None else model, predicates))
    experiment = Experiment(
        corpus,
        choose("annotation", annotation or resolver.model.annotation, ("spacy", "gold")),
        resolver,
        around,
        recipe,
        folds,
        chosen_baselines(None if baselines is None else names(baselines)),
        None if against is None else around(load_model(against, predicates)),
        chosen_templates(resolver.model.network.formulas, ablated),
        mention_pair,
        choose("choice of mentions", mentions, ("predicted", "gold")),
    )
    classes = [ablation.Condition.parse(x, resolver.model.network.formulas) for x in names(where)]
    if classes and not ablated:
        raise UsageError("--where says where an ablation is measured. Add --ablate.")
    figures: dict[str, Any] = {
        "corpus": corpus.entry.name,
        "split": experiment.split,
        "methods": experiment.methods(),
    }
    scoring = alignment.Settings(match, singletons, resolver.settings().skip)
    found = runs.run(
        experiment.folds, experiment.model, experiment.rivals(), scoring, mentions == "gold"
    )
    fields = signature.fields(found.documents, scoring, **experiment.signature())
    figures |= findings.figures(found) | experiment.gain_ratios()
    figures |= experiment.ablation(found, classes) | findings.published(corpus.entry.name)
    figures["errors"] = findings.errors(found.cases, errors, listed)
    figures |= {"signature": signature.line(fields), "settings": fields}
    return Evaluation(figures, evaluation.tables(figures))
