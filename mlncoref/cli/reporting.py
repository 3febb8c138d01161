"""How `score`, `evaluate` and `weights` hand over their figures."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import click

from mlncoref.cli.declaring import Option, one_of, together
from mlncoref.cli.options import dialect_option
from mlncoref.files import atomic_file
from mlncoref.render.endings import REPORTS, style_of


def output_options(endings: Mapping[str, str]) -> Option:
    """Add `style`, `dialect` and `output`."""
    style = click.option(
        "--format",
        "style",
        type=click.Choice(list(endings.values())),
        help="Default: what the ending of -o says, or else table.",
    )
    output = click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
        help=f"Write to this file instead of stdout: {', '.join(endings)}.",
    )
    return together(style, dialect_option, output)


report_options = together(
    one_of(
        "--match",
        ["head", "partial", "exact"],
        "Mentions match by their head, by lying inside the key's and holding its head, "
        "or by all their words.",
    ),
    click.option("--singletons", is_flag=True, help="Count entities with one mention too."),
    click.option("--json", "as_json", is_flag=True, help="The same as --format json."),
    output_options(REPORTS),
)


def chosen_style(output: Path | None, style: str | None, as_json: bool) -> str:
    if as_json and style not in (None, "json"):
        raise click.UsageError(f"--json and --format {style} disagree. Give one of them.")
    return style_of(output, "json" if as_json else style, REPORTS)


def refuse_overwriting(
    output: Path | None, inputs: Iterable[os.PathLike[str] | str | None]
) -> None:
    if output and os.path.realpath(output) in {os.path.realpath(path) for path in inputs if path}:
        raise click.UsageError(f"{output} is also an input. Choose another file for -o.")


def write(content: bytes, output: Path | None) -> None:
    if output is None or str(output) == "-":
        click.echo(content.decode(), nl=False)
    else:
        with atomic_file(output) as stream:
            stream.write(content)
