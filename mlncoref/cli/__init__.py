"""The command line. Each command is a module, imported only when it is asked for."""

import errno
import importlib
import io
import os
import sys
import warnings
from typing import Any

import click

from mlncoref import progress
from mlncoref.errors import MlncorefError, MlncorefWarning, UsageError
from mlncoref.version import __version__

COMMANDS = {
    "resolve": "Resolve texts, folders or corpus files.",
    "explain": "Show the candidates, probabilities and reasons for each pronoun.",
    "train": "Learn a model's weights from a corpus.",
    "tune": "Tune the encoder on a corpus.",
    "weights": "Show or export a model's weight tables.",
    "formulas": "Print a formula set, or the predicates that formulas can name.",
    "evaluate": "Measure a model and the baselines on a corpus.",
    "score": "Score a response file against a key file.",
    "corpus": "Count or convert corpus files.",
    "knowledge": "Build knowledge triplets; train and run the knowledge-aware network.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"mlncoref.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except UsageError as error:
            raise click.UsageError(str(error)) from error
        except MlncorefError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.errno != errno.ENOSPC:  # a closed pipe is click's to handle
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python tries again as it exits
            raise click.ClickException(
                "The output cannot be written, as the disk is full. Make room and run again."
            ) from error


def _show_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    label = "Warning" if issubclass(category, MlncorefWarning) else category.__name__
    click.echo(f"{label}: {message}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mlncoref")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
def cli(quiet: bool) -> None:
    """German pronoun and coreference resolution with Markov Logic Networks.

    \b
    mlncoref resolve brief.txt
    mlncoref explain brief.txt
    mlncoref train --corpus tuebadz --path tuebadz-11.0-exportXML-v2.xml
    mlncoref weights models/tuebadz
    """
    progress.show(not quiet)
    click.get_current_context().call_on_close(lambda: progress.show(False))


def main() -> None:
    """Run the command line."""
    # One thread a process: more is slower on matrices this small, and changes the last digits.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    cli(prog_name="mlncoref")
