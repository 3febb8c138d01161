"""How `score`, `evaluate` and `weights` hand over their figures."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import click

from mlncoref.cli.options import dialect_option
from mlncoref.files import atomic_file
from mlncoref.render.endings import REPORTS, style_of

_Command = Callable[..., None]


def output_options(endings: Mapping[str, str]) -> Callable[[_Command], _Command]:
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
    return lambda command: style(dialect_option(output(command)))


def report_options(command: _Command) -> _Command:
    """Add `match`, `singletons`, `as_json` and the options of the output."""
    match = click.option(
        "--match",
        type=click.Choice(["head", "partial", "exact"]),
        default="head",
        show_default=True,
        help="Mentions match by their head, by lying inside the key's and holding its head, "
        "or by all their words.",
    )
    single = click.option("--singletons", is_flag=True, help="Count entities with one mention too.")
    as_json = click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
    return match(single(as_json(output_options(REPORTS)(command))))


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
