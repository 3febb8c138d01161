"""`mlncoref evaluate`: a model and the baselines on a corpus."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

import mlncoref
from mlncoref.cli.declaring import one_of, repeated
from mlncoref.cli.learning import CORPUS_HELP, UNANNOTATED_HELP, learning_options
from mlncoref.cli.options import Settings, resolver_options
from mlncoref.cli.reporting import chosen_style, refuse_overwriting, report_options, write
from mlncoref.dialects import Dialect
from mlncoref.document import KINDS
from mlncoref.eval.matching import words

_SETTINGS = [each.name for each in fields(Settings) if each.name not in ("cast", "pins")]


@click.command()
@click.option("--corpus", metavar="NAME", required=True, help=CORPUS_HELP)
@click.option("--path", help="The corpus's file, folder or archive. Default: under $MLNCOREF_DATA.")
@click.option(
    "--split",
    type=click.Choice(["train", "dev", "test", "all"]),
    help="Default: test for TüBa-D/Z and SemEval, all for your own files, otherwise dev.",
)
@repeated("--unannotated", "KIND", UNANNOTATED_HELP, type=click.Choice(KINDS))
@resolver_options
@repeated(
    "--formulas",
    "NAME|FILE",
    "In place of --model: learn these formulas from the corpus's train split.",
)
@click.option(
    "--folds",
    type=click.IntRange(2),
    metavar="N",
    help="Cross-validate the formulas (default: german) within the split.",
)
@learning_options
@click.option(
    "--baseline",
    "baselines",
    type=click.Choice(["recent", "rules", "timbl", "none"]),
    multiple=True,
    help="May repeat. Default: all three.",
)
@click.option("--against", metavar="MODEL", help="A second model, for a paired test.")
@repeated("--ablate", "TEMPLATE|all", "Train again without this template, or without each in turn.")
@repeated(
    "--where",
    "CLASS",
    "Also measure the ablation on a class of pronoun: lemma=er,sie, kind=relative, or a "
    "predicate of the pronoun with its values.",
)
@one_of(
    "--mentions",
    ["predicted", "gold"],
    "Resolve the mentions that mlncoref finds, or the corpus's own.",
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
def command(settings: Settings, dialect: Dialect | None, output: Path | None, **given: Any) -> None:
    """Measure a model and the baselines on a corpus, in the tables of Tuggener's talk.

    \b
    mlncoref evaluate --corpus pcc --model de-fast --errors 5
    mlncoref evaluate --corpus tuebadz --path FILE --formulas tuggener --ablate all
    mlncoref evaluate --corpus pcc --formulas tuggener --folds 10 --format latex
    mlncoref evaluate --corpus droc --model models/new --against models/old
    """
    style = chosen_style(output, given.pop("style"), given.pop("as_json"))
    inputs = [given["corpus"], given["path"], *given["formulas"], *settings.knowledge]
    refuse_overwriting(output, inputs)
    wanted = set(given.pop("baselines"))
    if "none" in wanted and len(wanted) > 1:
        raise click.UsageError("--baseline none stands alone. Leave it out, or the others.")
    described = {name: given.pop(name) for name in ("path", "split", "unannotated", "columns")}
    found = mlncoref.evaluate(
        mlncoref.Corpus(given.pop("corpus"), **described),
        baselines=wanted - {"none"} if wanted else None,
        **{x: getattr(settings, x) for x in _SETTINGS},
        **given,
    )
    write(found.written(style, dialect), output)
