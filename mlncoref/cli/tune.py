"""`mlncoref tune`."""

from pathlib import Path
from typing import Any

import click

from mlncoref.cli import train
from mlncoref.cli.declaring import preset
from mlncoref.errors import UsageError

_SHARE = 0.85
_AS_IN_TRAIN = (*train.CORPUS_OPTIONS, "encoder", "temperature")


@click.command(params=[p for p in train.command.params if p.name in _AS_IN_TRAIN])
@preset(
    "--from start",
    "de",
    "The model to go on from. If it has no tuned encoder, tuning starts from gbert-base.",
    metavar="MODEL",
)
@click.option(
    "--share",
    "shares",
    metavar="[NAME=]S",
    multiple=True,
    help=f"The share of documents to tune on. The rest teach the weights. Default: {_SHARE}.",
)
@preset(
    "--epochs",
    2.0,
    "How often each document is read.",
    type=click.FloatRange(0, 100, min_open=True),
)
@click.option(
    "--shared-layers",
    "shared",
    type=click.IntRange(1, 10),
    metavar="N",
    help="So many layers read every word and stay as they are. Fewer are faster. Default: 7.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="MODEL_DIR",
    required=True,
    help="An earlier model there is replaced.",
)
def command(shares: tuple[str, ...], output: Path, **given: Any) -> None:
    """Tune the encoder on a corpus, on a GPU if there is one, and learn the weights anew.

    \b
    mlncoref tune --corpus tuebadz --path tuebadz-11.0-exportXML-v2.xml -o models/tuned
    """
    from mlncoref.api.tune import tune
    from mlncoref.models.store import check_target

    corpora = train.corpora(*map(given.pop, train.CORPUS_OPTIONS))
    by_name = dict(_share(each, [str(corpus.name) for corpus in corpora]) for each in shares)
    check_target(output)
    usual = by_name.get("", _SHARE)
    training = tune([(each, by_name.get(str(each.name), usual)) for each in corpora], **given)
    training.save(output)
    click.echo(f"Tuned the encoder, learned {training.summary}, and wrote {output}.")


def _share(given: str, names: list[str]) -> tuple[str, float]:
    name, _, number = given.rpartition("=")
    try:
        if name in ("", *names) and 0 <= float(number) <= 1:
            return name, float(number)
    except ValueError:
        pass
    raise UsageError(f"--share {given}: write a corpus and a number from 0 to 1: {names[0]}=0.5.")
