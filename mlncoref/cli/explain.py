"""mlncoref explain."""

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from mlncoref.cli.options import Settings, entity_options, reading_options, resolver_options
from mlncoref.document import KINDS, Kind
from mlncoref.errors import InputError, UsageError
from mlncoref.render import explanation, jsonl
from mlncoref.render.view import one_line
from mlncoref.results import Result

if TYPE_CHECKING:
    from mlncoref.inputs.items import Reading


@click.command("explain")
@click.argument("inputs", metavar="INPUT...", nargs=-1)
@click.option(
    "--sentence",
    "sentences",
    type=click.IntRange(min=1),
    metavar="N",
    multiple=True,
    help="Only this sentence, numbered as `resolve` does. May repeat.",
)
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(KINDS),
    metavar="KIND",
    multiple=True,
    help=f"Only this kind: {', '.join(KINDS)}. May repeat. Default: all pronouns, speech, "
    "joins and stated links.",
)
@click.option("--all", "in_full", is_flag=True, help="List every formula of every candidate.")
@click.option("--json", "as_json", is_flag=True, help="The same as one JSON line per document.")
@reading_options
@entity_options
@resolver_options
def command(
    inputs: tuple[str, ...],
    sentences: tuple[int, ...],
    kinds: tuple[Kind, ...],
    in_full: bool,
    as_json: bool,
    reading: "Reading",
    settings: Settings,
) -> None:
    """Show the candidates, probabilities and reasons for each pronoun and each speaker.

    \b
    mlncoref explain brief.txt
    mlncoref explain roman.txt --sentence 120 --all
    echo "Der Küster kam. Er fror." | mlncoref explain -

    A candidate's score is the sum of the weights listed below it, and the probabilities are the
    softmax of the scores. * marks the answer, and [2] is a sentence number. Without --all, only
    the three likeliest candidates show formulas: those that set them apart, and the others' sum.
    """
    if not inputs and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("Name a file or a folder, or - for stdin.")
    choice = explanation.Choice(frozenset(sentences), frozenset(kinds), brief=not in_full)
    failed, gap = False, ""
    for result in _results(inputs or ("-",), reading, settings):
        if isinstance(result, str):
            failed = True
            click.echo(f"Error: {one_line(result)}", err=True)
        elif as_json:
            click.echo(jsonl.dumps(explanation.as_dict(result, choice)))
        else:
            click.echo(gap + "".join(explanation.blocks(result, choice)), nl=False)
            gap = "\n"
    if failed:
        sys.exit(1)


def _results(
    inputs: Sequence[str], reading: "Reading", settings: Settings
) -> Iterator[Result | str]:
    """Each document's result, or why there is none."""
    from mlncoref.corpora.formats import registry
    from mlncoref.inputs import sources
    from mlncoref.inputs.reader import read

    found = sources.find(inputs)
    if not found:
        raise InputError(f"{', '.join(inputs)}: holds no files. Name the folder with the texts.")
    resolver, keys = settings.load(), set()
    for item in (item for source in found for item in read(source, reading, registry)):
        if isinstance(item, InputError):
            yield str(item)
            continue
        keys.add(item.key)
        try:
            yield item.resolve(resolver, explain=True)
        except InputError as error:
            yield f"{item.place}: {error}"
    resolver.warn_of_unused_pins(keys)
