"""`mlncoref evaluate`: a model and the baselines on a corpus."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

import mlncoref
from mlncoref.cli.learning import learning_options
from mlncoref.cli.options import Settings, resolver_options
from mlncoref.cli.reporting import chosen_style, refuse_overwriting, report_options, write
from mlncoref.dialects import Dialect
from mlncoref.document import KINDS
from mlncoref.eval.matching import words

_SETTINGS = [each.name for each in fields(Settings) if each.name not in ("cast", "pins")]


@click.command()
@click.option(
    "--corpus",
    metavar="NAME",
    required=True,
    help="tuebadz, semeval2010, droc, gerdracor, parcorfull, pcc, modern, real, a format (conll, "
    "conllu, jsonl, webanno) or a path.",
)
@click.option("--path", help="The corpus's file, folder or archive. Default: under $MLNCOREF_DATA.")
@click.option(
    "--split",
    type=click.Choice(["train", "dev", "test", "all"]),
    help="Default: test for TüBa-D/Z and SemEval, all for your own files, otherwise dev.",
)
@click.option(
    "--unannotated",
    type=click.Choice(KINDS),
    metavar="KIND",
    multiple=True,
    help="A kind of mention that the corpus does not annotate, such as relative. May repeat.",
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
@learning_options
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
@click.option(
    "--where",
    metavar="CLASS",
    multiple=True,
    help="Also measure the ablation on a class of pronoun: lemma=er,sie, kind=relative, or a "
    "predicate of the pronoun with its values. May repeat.",
)
@click.option(
    "--mentions",
    type=click.Choice(["predicted", "gold"]),
    default="predicted",
    show_default=True,
    help="Resolve the mentions that mlncoref finds, or the corpus's own.",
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
