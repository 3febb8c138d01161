"""The options that `train` and `evaluate` share."""

import click

from mlncoref.cli.declaring import one_of, repeated, together

CORPUS_HELP = (
    "tuebadz, semeval2010, droc, gerdracor, parcorfull, pcc, modern, real, a format (conll, "
    "conllu, jsonl, webanno) or a path."
)
UNANNOTATED_HELP = "A kind of mention that the corpus does not annotate, such as relative."

learning_options = together(
    repeated("--words", "NAME=FILE", "A word list, which gives predicates such as NAME_verb."),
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
    one_of(
        "--columns",
        ["gold", "predicted"],
        "Which columns of SemEval-2010 files are the corpus's own annotation.",
    ),
)
