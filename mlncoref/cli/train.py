"""`mlncoref train`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import mlncoref
from mlncoref.cli.declaring import PATH, one_of, preset, repeated
from mlncoref.cli.learning import CORPUS_HELP, UNANNOTATED_HELP, learning_options
from mlncoref.cli.options import dialect_option
from mlncoref.cli.reporting import refuse_overwriting
from mlncoref.dialects import Dialect
from mlncoref.errors import UsageError
from mlncoref.render.endings import SHEETS, style_of

if TYPE_CHECKING:
    from mlncoref.api.corpus import Corpus

CORPUS_OPTIONS = ("names", "paths", "weights", "splits", "unannotated")


@click.command()
@repeated("--corpus names", "NAME", CORPUS_HELP)
@click.option(
    "--path",
    "paths",
    multiple=True,
    help="The corpus's file, folder or archive. With several corpora, one for each, or NAME=PATH. "
    "Default: under $MLNCOREF_DATA.",
)
@click.option(
    "--split",
    "splits",
    metavar="[NAME=]SPLIT",
    multiple=True,
    help="train (the default), dev, test or all. With --from, your own files default to all.",
)
@repeated("--unannotated", "[NAME=]KIND", UNANNOTATED_HELP)
@click.option(
    "--weight",
    "weights",
    metavar="NAME=W",
    multiple=True,
    help="How much a corpus's instances count. Default: 1.",
)
@click.option(
    "--formulas",
    metavar="NAME|FILE",
    multiple=True,
    help="tuggener, german (the default), context, tuned, or a .mln file. May repeat, to join "
    "several.",
)
@repeated("--predicates", "FILE.py", "Your own predicates.", type=PATH)
@learning_options
@click.option(
    "--pins",
    type=PATH,
    metavar="FILE",
    help="With --from and --texts: corrections to learn from, as `resolve --pins` takes them.",
)
@repeated("--texts", "PATH", "A file or folder that the pins are for.")
@click.option("--parser", metavar="PIPELINE", help="A German spaCy pipeline, by name or folder.")
@one_of(
    "--engine",
    ["compiled", "pracmln"],
    "Learn with the compiled engine, or with stock pracmln alone (slow).",
)
@repeated("--knowledge", None, "Triplets to learn the weights of knowledge from.", type=PATH)
@click.option("--encoder", metavar="FOLDER", help="A local copy of the encoder, for use offline.")
@preset(
    "--temperature",
    1.0,
    "Divide the calibrated weights by this. Above 1, the model is less sure of itself.",
    type=click.FloatRange(0.1, 10),
    metavar="T",
)
@click.option(
    "--export",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Also write .mln and .db files for use in pracmln alone.",
)
@click.option(
    "--instances",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    metavar="FILE",
    help="Also write a row for each mention and candidate: .csv, .tsv or .xlsx.",
)
@dialect_option
@click.option("--no-scores", is_flag=True, help="Do not score the dev splits afterwards.")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="MODEL_DIR",
    help="Default: models/NAME. An earlier model there is replaced.",
)
def command(
    export: Path | None,
    instances: Path | None,
    dialect: Dialect | None,
    no_scores: bool,
    output: Path | None,
    **given: Any,
) -> None:
    """Learn a model's weights from one or more corpora.

    \b
    mlncoref train --corpus tuebadz --path tuebadz-11.0-exportXML-v2.xml
    mlncoref train --corpus droc --corpus modern --formulas tuggener -o models/mine
    mlncoref train --corpus pcc --split all --formulas tuggener --study
    mlncoref train --from de --corpus corrected/ -o models/adapted
    """
    from mlncoref.models.store import check_target

    chosen = corpora(*map(given.pop, (*CORPUS_OPTIONS, "columns")))
    folder = output or Path("models", "+".join(corpus.entry.name for corpus in chosen) or "pins")
    check_target(folder)
    style_of(instances, None, SHEETS)
    refuse_overwriting(instances, [place for each in chosen for place in (each.name, each.path)])
    training = mlncoref.train(chosen, **given)
    training.save(folder)
    if export:
        training.export(export)
    if instances:
        training.instances().save(instances, dialect)
    click.echo(f"Learned {training.summary}, and wrote {folder}.")
    for table in () if no_scores else training.dev_scores():
        click.echo(f"\n{table}")
    shown = f"./{folder}" if str(folder) in ("de", "de-fast") else str(folder)
    click.echo(f"\nSee the weights with: mlncoref weights {shlex.quote(shown)}")


def corpora(
    names: Sequence[str],
    paths: Sequence[str] = (),
    weights: Sequence[str] = (),
    splits: Sequence[str] = (),
    unannotated: Sequence[str] = (),
    columns: Any = "gold",
) -> "list[Corpus]":
    """Pair the values of --corpus with those of the options that describe a corpus."""
    by_name = dict(
        pair for path in paths if (pair := path.partition("=")[::2])[0] in names and pair[1]
    )
    places: Sequence[str | None] = paths
    if len(by_name) == len(paths):
        places = [by_name.get(name) for name in names]
    elif by_name or len(paths) != len(names):
        raise UsageError("Give one --path for each --corpus, in order, or write --path NAME=PATH.")

    def of(name: str, option: str, given: Sequence[str]) -> list[Any]:
        """The values for all corpora, then those for this one."""
        pairs = sorted((each.rpartition("=")[::2] for each in given), key=lambda x: bool(x[0]))
        if strange := [owner for owner, _ in pairs if owner not in ("", *names)]:
            raise UsageError(f"{option}: {strange[0]} is no --corpus. Name {' or '.join(names)}.")
        return [value for owner, value in pairs if owner in ("", name)]

    def weight(name: str) -> float:
        try:
            return float([1, *of(name, "--weight", weights)][-1])
        except ValueError:
            raise UsageError(f"--weight takes a corpus and a number above 0: {name}=2.") from None

    return [
        mlncoref.Corpus(
            name,
            path,
            split=[None, *of(name, "--split", splits)][-1],
            unannotated=of(name, "--unannotated", unannotated),
            weight=weight(name),
            columns=columns,
        )
        for name, path in dict.fromkeys(zip(names, places, strict=True))
    ]
