"""The kinds of option that recur in the commands."""

from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]
Option = Callable[[Command], Command]

PATH = click.Path(readable=False, path_type=Path)  # its reader says better what is wrong with it


def together(*options: Option) -> Option:
    """Several options as one decorator."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def repeated(names: str, metavar: str | None, text: str, **settings: Any) -> Option:
    """An option that may repeat. `names` is the flag, and perhaps the parameter after a space."""
    text = f"{text} May repeat."
    return click.option(*names.split(), metavar=metavar, multiple=True, help=text, **settings)


def preset(names: str, default: object, text: str | None, **settings: Any) -> Option:
    """An option whose help shows its default."""
    return click.option(*names.split(), default=default, show_default=True, help=text, **settings)


def one_of(names: str, choices: Sequence[str], text: str | None = None) -> Option:
    """The first choice is the default."""
    return preset(names, choices[0], text, type=click.Choice(choices))
