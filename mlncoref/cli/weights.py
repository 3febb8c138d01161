"""`mlncoref weights`: a model's weight tables."""

from pathlib import Path

import click

from mlncoref import progress
from mlncoref.files import write_text

SUFFIXES = {".csv": "csv", ".md": "markdown", ".tex": "latex", ".json": "json", ".html": "html"}


@click.command()
@click.argument("model", required=False)
@click.option(
    "--formula",
    "patterns",
    metavar="NAME",
    multiple=True,
    help="Only this template, with all its rows. * stands for any letters. May repeat.",
)
@click.option("--list", "names_only", is_flag=True, help="Only name the templates.")
@click.option("--compare", metavar="OTHER", help="Put a second model's weights beside them.")
@click.option(
    "--min-support",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Only weights that rest on N training instances or more.",
)
@click.option("--all", "whole", is_flag=True, help="Cut no table short, and summarise none.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", *SUFFIXES.values()]),
    help="Default: what the suffix of -o says, or else table.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    help="Write to this file instead of stdout.",
)
def command(
    model: str | None,
    patterns: tuple[str, ...],
    names_only: bool,
    compare: str | None,
    min_support: int,
    whole: bool,
    style: str | None,
    output: Path | None,
) -> None:
    """Show the weights of MODEL, one table for each formula template.

    \b
    mlncoref weights de-fast --list
    mlncoref weights models/tuebadz --formula ne_type
    mlncoref weights models/tuebadz --compare models/droc -o weights.html

    MODEL is a folder that `mlncoref train` wrote, or a shipped model: de (the default) or de-fast.
    """
    from mlncoref.models import store
    from mlncoref.weights import data, page, tables
    from mlncoref.weights.report import Report, Source
    from mlncoref.weights.sheets import sheets

    style = style or SUFFIXES.get(output.suffix.lower() if output else "", "table")
    if names_only and style != "table":
        raise click.UsageError(f"--list cannot be written as {style}. Leave it out.")
    places = [store.default_model() if model is None else model, *filter(None, [compare])]
    own = {(store.find_model(place) / name).resolve() for place in places for name in store.FILES}
    if output and output.resolve() in own:
        raise click.UsageError(f"{output} is part of the model. Choose another file for -o.")
    sources = tuple(Source(store.load_model(place), place) for place in places)
    networks = [source.model.network for source in sources]
    chosen = sheets(*networks, patterns=patterns, min_support=min_support)
    write = {
        "table": tables.listing if names_only else tables.text,
        "csv": data.as_csv,
        "markdown": tables.markdown,
        "latex": tables.latex,
        "json": data.as_json,
        "html": page.html,
    }[style]
    report = Report(sources, tuple(chosen), whole, named=bool(patterns))
    if output is None or str(output) == "-":
        click.echo(write(report), nl=False)
    else:
        write_text(output, write(report))
        progress.say(f"Wrote the weights of {report.title} to {output}.")
    if model is None:
        progress.say(f"This is the shipped model {places[0]}. For your own, name its folder.")
