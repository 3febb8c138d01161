"""`mlncoref weights`: a model's weight tables."""

from pathlib import Path
from typing import Any

import click

import mlncoref
from mlncoref import progress
from mlncoref.cli.declaring import repeated
from mlncoref.cli.reporting import output_options, write
from mlncoref.dialects import Dialect
from mlncoref.render.endings import PLOTS, REPORTS, style_of


@click.command()
@click.argument("model", required=False)
@repeated(
    "--formula formulas", "NAME", "Only this template, with all its rows. * stands for any letters."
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
@click.option("--cross", is_flag=True, help="Cross-tables, for templates with two slots or more.")
@click.option(
    "--contrast",
    "contrasts",
    metavar="SUM",
    multiple=True,
    help='Of a study: a sum of rows with its interval, as in "ne_type[PPER, PER] - '
    'ne_type[PPER, LOC]". May repeat.',
)
@output_options(REPORTS | PLOTS)
def command(
    model: str | None,
    names_only: bool,
    compare: str | None,
    cross: bool,
    contrasts: tuple[str, ...],
    style: str | None,
    dialect: Dialect | None,
    output: Path | None,
    **chosen: Any,
) -> None:
    """Show the weights of MODEL, one table for each formula template.

    \b
    mlncoref weights de-fast --list
    mlncoref weights models/tuebadz --formula ne_type -o names.pdf
    mlncoref weights models/tuebadz --compare models/droc -o weights.html

    MODEL is a folder that `mlncoref train` wrote, or a shipped model: de (the default) or de-fast.
    """
    from mlncoref.models import store

    style = style_of(output, style, REPORTS | PLOTS)
    if names_only and style != "table":
        raise click.UsageError(f"--list cannot be written as {style}. Leave it out.")
    places = [store.default_model() if model is None else model, *filter(None, [compare])]
    own = {(store.find_model(place) / name).resolve() for place in places for name in store.FILES}
    if output and output.resolve() in own:
        raise click.UsageError(f"{output} is part of the model. Choose another file for -o.")
    found = mlncoref.load_weights(model, compare=compare, **chosen)
    found = (found.cross() if cross else found).contrast(*contrasts)
    write(found.written("list" if names_only else style, dialect), output)
    if output and str(output) != "-":
        progress.say(f"Wrote the weights of {found.report.title} to {output}.")
    if model is None:
        progress.say(f"This is the shipped model {places[0]}. For your own, name its folder.")
