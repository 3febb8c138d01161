"""The options of every command that resolves."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import mlncoref
from mlncoref.document import KINDS, Kind
from mlncoref.errors import UsageError
from mlncoref.text.decoding import known_encoding

if TYPE_CHECKING:
    from mlncoref.api.resolver import Resolver


@dataclass(frozen=True, slots=True)
class Settings:
    """The arguments of `mlncoref.load`, as given on the command line."""

    model: str | None = None
    parser: str | None = None
    engine: str = "compiled"
    knowledge: tuple[Path, ...] = ()
    skip: tuple[Kind, ...] = ()
    min_probability: float = 0.0
    encoder: str | None = None

    def load(self) -> "Resolver":
        return mlncoref.load(
            self.model,
            parser=self.parser,
            engine=self.engine,
            knowledge=self.knowledge,
            skip=self.skip,
            min_probability=self.min_probability,
            encoder=self.encoder,
        )


_OPTIONS = (
    click.option("--model", metavar="MODEL", help="de (the default), de-fast, or a model folder."),
    click.option(
        "--parser",
        metavar="PIPELINE",
        help="A German spaCy pipeline, by name or folder. Default: the model's own.",
    ),
    click.option(
        "--engine",
        type=click.Choice(["compiled", "pracmln"]),
        default="compiled",
        show_default=True,
        help="Infer with the compiled weight tables, or with stock pracmln (slow).",
    ),
    click.option(
        "--knowledge",
        type=click.Path(dir_okay=False, readable=False, path_type=Path),
        multiple=True,
        help="Triplets: head, relation and tail, separated by tabs. May repeat.",
    ),
    click.option(
        "--skip",
        type=click.Choice(KINDS),
        metavar="KIND",
        multiple=True,
        help=f"Leave a kind of mention unresolved: {', '.join(KINDS)}. May repeat.",
    ),
    click.option(
        "--min-probability",
        type=click.FloatRange(0, 1),
        default=0.0,
        metavar="P",
        help="Make no link that is less likely than this.",
    ),
    click.option(
        "--encoder", metavar="FOLDER", help="A local copy of the model's encoder, for use offline."
    ),
)


def resolver_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose a resolver. The command gets them as one `settings`."""

    @functools.wraps(command)
    def gathered(**arguments: Any) -> None:
        chosen = {field.name: arguments.pop(field.name) for field in fields(Settings)}
        command(settings=Settings(**chosen), **arguments)

    decorated: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        return None if name is None else known_encoding(name)
    except UsageError as error:
        raise click.BadParameter(str(error)) from None


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_encoding,
    help="The encoding of the input. Default: what each file shows.",
)
