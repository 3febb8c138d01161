"""The options of every command that resolves."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import mlncoref
from mlncoref.dialects import DIALECTS
from mlncoref.document import KINDS, Kind
from mlncoref.errors import UsageError
from mlncoref.inputs.decoding import known_encoding
from mlncoref.inputs.items import Reading

if TYPE_CHECKING:
    from mlncoref.api.resolver import Resolver

_Command = Callable[..., None]
_Options = Sequence[Callable[[_Command], _Command]]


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
    singletons: bool = False
    cast: Path | None = None
    pins: Path | None = None
    predicates: tuple[Path, ...] = ()

    def load(self) -> "Resolver":
        return mlncoref.load(**asdict(self))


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
        type=click.Path(readable=False, path_type=Path),
        multiple=True,
        help="Triplets: head, relation and tail, separated by tabs. Or a network's folder. "
        "May repeat.",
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

_ENTITY_OPTIONS = (
    click.option(
        "--cast",
        type=click.Path(readable=False, path_type=Path),
        help="Who is who: on each line a name and its aliases, separated by tabs.",
    ),
    click.option(
        "--pins",
        type=click.Path(readable=False, path_type=Path),
        help="Links that must hold or must not: a table of doc_key, mention, other and relation.",
    ),
    click.option(
        "--predicates",
        type=click.Path(readable=False, path_type=Path),
        metavar="FILE.py",
        multiple=True,
        help="A Python file with the own predicates that the model was trained with. May repeat.",
    ),
    click.option("--singletons", is_flag=True, help="List entities with one mention, too."),
)


def _encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        return None if name is None else known_encoding(name)
    except UsageError as error:
        raise click.BadParameter(str(error)) from None


_READING_OPTIONS = (
    click.option(
        "--encoding",
        metavar="NAME",
        callback=_encoding,
        help="The encoding of the input. Default: what each file shows.",
    ),
    click.option(
        "--annotation",
        type=click.Choice(["spacy", "gold"]),
        default="spacy",
        show_default=True,
        help="For corpus files: parse their tokens anew, or use their own parse.",
    ),
    click.option(
        "--column",
        metavar="NAME",
        help="The column of a table, or the key of jsonl, with the text. Default: text.",
    ),
    click.option(
        "--keep",
        metavar="NAME",
        multiple=True,
        help="Carry this column or key into jsonl, CSV or TSV output; '*' for all. May repeat.",
    ),
    click.option("--assume-german", is_flag=True, help="Resolve text that looks foreign, too."),
)


dialect_option = click.option(
    "--dialect",
    type=click.Choice(list(DIALECTS), case_sensitive=False),
    callback=lambda _, __, name: DIALECTS.get(name),
    help="Of CSV and TSV output. de: semicolons and decimal commas. en: commas and points.",
)
"""The command gets `dialect`: a `Dialect`, or None for its own default."""


def resolver_options(command: _Command) -> _Command:
    """Add the options that choose a resolver. The command gets them as one `settings`."""
    return _gathered(command, "settings", Settings, _OPTIONS)


def entity_options(command: _Command) -> _Command:
    """Above `resolver_options`: those of resolve and explain alone, for the same `settings`."""
    return _with(command, _ENTITY_OPTIONS)


def reading_options(command: _Command) -> _Command:
    """Add the options that say how inputs are read. The command gets them as one `reading`."""
    return _gathered(command, "reading", Reading, _READING_OPTIONS)


def _gathered(command: _Command, name: str, group: type, options: _Options) -> _Command:
    @functools.wraps(command)
    def gather(**arguments: Any) -> None:
        chosen = {f.name: arguments.pop(f.name) for f in fields(group) if f.name in arguments}
        command(**{name: group(**chosen)}, **arguments)

    return _with(gather, options)


def _with(command: _Command, options: _Options) -> _Command:
    for option in reversed(options):
        command = option(command)
    return command
