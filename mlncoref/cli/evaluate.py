"""`mlncoref evaluate`: a model and the baselines on a corpus."""

from typing import Any

import click

from mlncoref.cli.options import Settings, resolver_options
from mlncoref.cli.reporting import chosen_style, refuse_overwriting, report_options, write
from mlncoref.eval.matching import alignment, words


@click.command()
@click.option(
    "--corpus",
    metavar="NAME",
    required=True,
    help="tuebadz, semeval2010, droc, gerdracor, parcorfull, pcc, modern, a format (conll, "
    "conllu, jsonl, webanno) or a path.",
)
@click.option("--path", help="The corpus's file, folder or archive. Default: under $MLNCOREF_DATA.")
@click.option(
    "--split",
    type=click.Choice(["train", "dev", "test", "all"]),
    help="Default: test for TüBa-D/Z and SemEval, all for your own files, otherwise dev.",
)
@click.option(
    "--annotation",
    type=click.Choice(["spacy", "gold"]),
    help="Resolve on spaCy's parse, or on the corpus's own. Default: what the model learned on.",
)
@click.option(
    "--columns",
    type=click.Choice(["gold", "predicted"]),
    default="gold",
    show_default=True,
    help="Which columns of SemEval-2010 files are the corpus's own annotation.",
)
@resolver_options
@click.option(
    "--formulas",
    metavar="NAME|FILE",
    multiple=True,
    help="In place of --model: learn these formulas from the corpus's train split. May repeat.",
)
@click.option(
    "--folds",
    type=click.IntRange(2),
    metavar="N",
    help="Cross-validate the formulas (default: german) within the split.",
)
@click.option(
    "--passes",
    type=click.IntRange(1, 10),
    default=2,
    show_default=True,
    help="Passes of training, as in `mlncoref train`.",
)
@click.option(
    "--baseline",
    "baselines",
    type=click.Choice(["recent", "rules", "timbl", "none"]),
    multiple=True,
    help="May repeat. Default: all three.",
)
@click.option("--against", metavar="MODEL", help="A second model, for a paired test.")
@click.option(
    "--ablate",
    metavar="TEMPLATE|all",
    multiple=True,
    help="Train again without this template, or without each in turn. May repeat.",
)
@click.option("--mention-pair", is_flag=True, help="Compare the engine with a mention-pair model.")
@click.option(
    "--errors",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="List up to N errors of each cause, in context.",
)
@click.option(
    "--lemma",
    "lemmas",
    type=click.Choice(words.LEMMAS),
    metavar="LEMMA",
    multiple=True,
    help=f"The pronouns whose errors are listed: {', '.join(words.LEMMAS)}. May repeat. "
    "Default: the first five.",
)
@report_options
def command(settings: Settings, **given: Any) -> None:
    """Measure a model and the baselines on a corpus, in the tables of Tuggener's talk.

    \b
    mlncoref evaluate --corpus pcc --model de-fast --errors 5
    mlncoref evaluate --corpus tuebadz --path FILE --formulas tuggener --ablate all
    mlncoref evaluate --corpus pcc --formulas tuggener --folds 10 --format latex
    mlncoref evaluate --corpus droc --model models/new --against models/old
    """
    style = chosen_style(given["style"], given["as_json"])
    if settings.model and (given["formulas"] or given["folds"] or given["ablate"]):
        raise click.UsageError(
            "--formulas, --folds and --ablate train models of their own. Leave out --model."
        )
    inputs = [given["corpus"], given["path"], *given["formulas"], *settings.knowledge]
    refuse_overwriting(given["output"], inputs)
    from mlncoref.cli.contest import Contest
    from mlncoref.eval.experiments import findings as study
    from mlncoref.eval.experiments import runs as experiment
    from mlncoref.eval.report import evaluation as report
    from mlncoref.eval.report import signature

    contest = Contest(settings, given)
    figures: dict[str, Any] = {
        "corpus": contest.corpus.name,
        "split": contest.split,
        "methods": contest.methods(),
    }
    scoring = alignment.Settings(given["match"], given["singletons"], frozenset(settings.skip))
    found = experiment.run(contest.folds, contest.model, contest.rivals(), scoring)
    fields = signature.fields(found.documents, scoring, **contest.signature())
    figures |= study.figures(found) | contest.gain_ratios() | study.published(contest.corpus.name)
    lemmas = given["lemmas"] or words.TALK_LEMMAS
    figures["errors"] = study.errors(found.cases, given["errors"], lemmas)
    figures |= {"signature": signature.line(fields), "settings": fields}
    write(figures, report.tables(figures), [figures["signature"]], style, given["output"])
