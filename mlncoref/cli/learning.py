"""The options that `train` and `evaluate` share."""

from collections.abc import Callable

import click

_OPTIONS = (
    click.option(
        "--words",
        metavar="NAME=FILE",
        multiple=True,
        help="A word list, which gives predicates such as NAME_verb. May repeat.",
    ),
    click.option(
        "--from",
        "start",
        metavar="MODEL",
        help="Adapt this model: keep its formulas, and start from its weights as the prior.",
    ),
    click.option(
        "--study",
        is_flag=True,
        help="Estimate weights for reading: one pass, a wide prior, no calibration.",
    ),
    click.option(
        "--prior-stdev",
        type=click.FloatRange(0, 1000, min_open=True),
        metavar="S",
        help="The standard deviation of the weights' Gaussian prior. Default: 0.3; in a study, 10.",
    ),
    click.option(
        "--passes",
        type=click.IntRange(1, 10),
        help="The first pass goes on from gold answers, each later one from the model's own. "
        "Default: 2.",
    ),
    click.option(
        "--annotation",
        type=click.Choice(["spacy", "gold"]),
        help="Work on spaCy's parse, as raw text gets it, or on the corpus's own. "
        "Default: what the model learned on, or else spacy.",
    ),
    click.option(
        "--columns",
        type=click.Choice(["gold", "predicted"]),
        default="gold",
        show_default=True,
        help="Which columns of SemEval-2010 files are the corpus's own annotation.",
    ),
)


def learning_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `words`, `start`, `study`, `prior_stdev`, `passes`, `annotation` and `columns`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
