"""`mlncoref knowledge build` and `mine`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from mlncoref import progress
from mlncoref.cli.declaring import PATH, one_of, preset
from mlncoref.cli.knowledge.shared import (
    Texts,
    dictionaries_option,
    encoding_option,
    language_option,
)
from mlncoref.errors import InputError, UsageError
from mlncoref.knowledge.network import sources
from mlncoref.knowledge.network.english import parser_for
from mlncoref.knowledge.preferences import mining
from mlncoref.knowledge.triplets import readers

_output_file = click.option("-o", "--output", type=PATH, required=True, help="The file to write.")


def _write(output: Path, triplets: Iterable[Any]) -> None:
    progress.say(f"Wrote {readers.write_triplets(output, triplets):,} triplets to {output}")


@click.command()
@click.argument("files", metavar="[[NAME=]FILE]...", nargs=-1)
@dictionaries_option
@click.option(
    "--features-of",
    metavar="INPUT",
    multiple=True,
    help="Add the plurality, animacy and gender of the noun phrases in these texts.",
)
@language_option
@preset(
    "--min-confidence",
    readers.MIN_CONFIDENCE,
    "Keep ConceptNet's triplets above this, where the file has a confidence.",
)
@_output_file
def build(
    files: tuple[str, ...],
    dictionaries: Path | None,
    features_of: tuple[str, ...],
    language: str,
    min_confidence: float,
    output: Path,
) -> None:
    """Merge named sources into one knowledge file."""
    from mlncoref.knowledge.network import linguistic

    if not (files or dictionaries or features_of):
        raise UsageError("There is nothing to build from. Name a file or --dictionaries.")
    store = sources.merge(files, dictionaries, language, min_confidence)
    texts = Texts(features_of, None, language)
    features = linguistic.of_documents(texts.parsed(parser_for(language)), language, store)
    _write(output, [*store, *features])
    texts.finish()


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@language_option
@click.option("--parser", metavar="PIPELINE", help="A spaCy pipeline, by name or folder.")
@one_of(
    "--annotation",
    ["spacy", "gold"],
    "For corpus files: parse their tokens anew, or use their own parse.",
)
@preset(
    "--min-probability",
    mining.MIN_PROBABILITY,
    "Keep an argument whose probability, given the predicate, is above this.",
    type=click.FloatRange(0, 1),
)
@preset(
    "--min-count",
    mining.MIN_COUNT,
    "Keep a pair that occurs more often than this.",
    type=click.IntRange(0),
)
@encoding_option
@_output_file
def mine(
    inputs: tuple[str, ...],
    language: str,
    parser: str | None,
    annotation: str,
    min_probability: float,
    min_count: int,
    encoding: str | None,
    output: Path,
) -> None:
    """Mine selectional preferences from texts, folders or corpus files."""
    texts = Texts(inputs, encoding, language)
    counts = mining.count_edges(texts.parsed(parser_for(language, parser), annotation == "gold"))
    found = mining.preferences(counts, min_probability, min_count)
    if not found:
        raise InputError(
            f"None of the {len(counts):,} pairs of predicate and argument passes the thresholds. "
            "Give more text, or lower --min-count or --min-probability."
        )
    _write(output, found)
    texts.finish()
