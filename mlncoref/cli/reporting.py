"""How `score` and `evaluate` hand over their figures."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlncoref.files import write_text

if TYPE_CHECKING:
    from mlncoref.eval.report.tables import Table

FORMAT_VERSION = 1

_OPTIONS = (
    click.option(
        "--match",
        type=click.Choice(["head", "partial", "exact"]),
        default="head",
        show_default=True,
        help="Mentions match by their head, by lying inside the key's and holding its head, "
        "or by all their words.",
    ),
    click.option("--singletons", is_flag=True, help="Count entities with one mention too."),
    click.option(
        "--format",
        "style",
        type=click.Choice(["table", "json", "markdown", "latex"]),
        help="Default: table.",
    ),
    click.option("--json", "as_json", is_flag=True, help="The same as --format json."),
    click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
        help="Write to this file instead of stdout.",
    ),
)


def report_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `match`, `singletons`, `style`, `as_json` and `output`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def chosen_style(style: str | None, as_json: bool) -> str:
    if as_json and style not in (None, "json"):
        raise click.UsageError(f"--json and --format {style} disagree. Give one of them.")
    return "json" if as_json else style or "table"


def refuse_overwriting(output: Path | None, inputs: Iterable[Path | str | None]) -> None:
    if output and os.path.realpath(output) in {os.path.realpath(path) for path in inputs if path}:
        raise click.UsageError(f"{output} is also an input. Choose another file for -o.")


def write(
    figures: Mapping[str, Any],
    tables: Iterable["Table"],
    signatures: Iterable[str],
    style: str,
    output: Path | None,
) -> None:
    from mlncoref.eval.report.tables import render

    if style == "json":
        text = json.dumps({"format_version": FORMAT_VERSION, **figures}, indent=1) + "\n"
    else:
        text = render(tables, signatures, style)
    if output is None or str(output) == "-":
        click.echo(text, nl=False)
    else:
        write_text(output, text)
