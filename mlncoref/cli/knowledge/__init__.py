"""`mlncoref knowledge`: triplets, and the network of Zhang et al. (2019)."""

import click

from mlncoref.cli.knowledge.network import evaluate, experiments, resolve, train
from mlncoref.cli.knowledge.triplets import build, mine


@click.group("knowledge", commands=[build, mine, train, evaluate, resolve, experiments])
def command() -> None:
    """Build knowledge triplets; train and run the knowledge-aware network.

    \b
    mlncoref knowledge build omcs=conceptnet.csv.gz medical=symp.obo --language en -o kg.tsv
    mlncoref knowledge mine romane/ -o preferences.tsv
    mlncoref knowledge train --corpus gum --knowledge kg.tsv -o networks/gum
    mlncoref knowledge resolve letter.txt --network networks/gum

    To use triplets in the MLN, give `mlncoref resolve --knowledge FILE`.
    """
