"""The commands of the knowledge-aware network."""

import json
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

import click

from mlncoref import progress
from mlncoref.cli.declaring import PATH, Option, one_of, preset, repeated, together
from mlncoref.cli.knowledge.shared import (
    LANGUAGES,
    Texts,
    dictionaries_option,
    encoding_option,
    knowledge_option,
)
from mlncoref.corpora.named import describe, load_splits, pick
from mlncoref.errors import UsageError
from mlncoref.knowledge.network import storage
from mlncoref.knowledge.network.english import parser_for
from mlncoref.knowledge.network.settings import ENCODERS, NO_ENCODER, Settings, require_extra
from mlncoref.knowledge.network.sources import merge, split_name
from mlncoref.render.tabulation import render
from mlncoref.render.view import one_line

_DEFAULTS = Settings()
_corpus = click.option("--corpus", required=True, help="A corpus's name, such as gum, or a path.")
_path = click.option("--path", type=PATH, help="Where the corpus is. Default: MLNCOREF_DATA.")
_threshold = click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    help="Select candidates with a greater share. Default: the best one on the dev split.",
)


def _number(name: str, text: str, least: int = 1) -> Option:
    default = getattr(_DEFAULTS, name.removeprefix("--").replace("-", "_"))
    limits = click.IntRange(least, 2**31)
    return click.option(
        name, type=limits, metavar="N", default=default, help=f"{text} Default: {default}."
    )


_network_options = together(
    knowledge_option,
    dictionaries_option,
    click.option("--language", type=LANGUAGES, help="Default: that of the corpus."),
    click.option("--encoder", help=f"A Hugging Face model, its folder, or {NO_ENCODER}."),
    _number("--max-width", "The most tokens in a candidate span."),
    _number("--triplets", "The most triplets for one span."),
    _number("--lstm", "The size of each direction's state."),
    _number("--hidden", "The size of the hidden layers."),
    _number("--epochs", "Passes over the train split, each up to fourfold for a small one."),
    _number("--seed", "Of the first weights, the order and the sampling.", 0),
)


def _settings(corpus: str, language: str | None, encoder: str | None, **others: Any) -> Settings:
    require_extra()
    language = language or describe(corpus).language
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).resolve())
    return Settings(language, encoder=encoder or ENCODERS[language], **others)


@click.command()
@_corpus
@_path
@_network_options
@click.option("--gold-mentions", is_flag=True, help="Take these as candidates, not all spans.")
@click.option("--no-knowledge", is_flag=True, help="Leave out the whole knowledge module.")
@click.option("--no-attention", is_flag=True, help="Concatenate a span's triplets instead.")
@repeated("--without", "SOURCE", "Leave a source out.")
@click.option("-o", "--output", type=PATH, help="The network's folder. Default: networks/CORPUS.")
def train(
    corpus: str,
    path: Path | None,
    files: tuple[str, ...],
    dictionaries: Path | None,
    no_knowledge: bool,
    no_attention: bool,
    output: Path | None,
    **chosen: Any,
) -> None:
    """Train a network. The dev split chooses its epoch and threshold."""
    from mlncoref.knowledge.network import linguistic

    settings = _settings(corpus, knowledge=not no_knowledge, attention=not no_attention, **chosen)
    output = output or Path("networks", describe(corpus).name)
    storage.check_target(output)
    store = merge(files, dictionaries, settings.language)
    known = sorted({*store.sources(), linguistic.SOURCE})
    if unknown := [name for name in settings.without if name not in known]:
        raise UsageError(f"There is no source {unknown[0]!r}. Choose from {', '.join(known)}.")
    parts = load_splits(corpus, path)

    from mlncoref.knowledge.network import training
    from mlncoref.knowledge.network.vectors import Vectors

    vectors = Vectors(parser_for(settings.language), settings.encoder)
    splits = training.split_off_dev(pick(corpus, parts, "train"), parts["dev"])
    learned, dev = (training.prepare(split, vectors, store, settings) for split in splits)
    trained = training.train(learned, dev, vectors, settings)
    storage.save(storage.Content(settings, trained.threshold, trained.weights, list(store)), output)
    progress.say(f"Wrote {output}, with the threshold {trained.threshold:g}.")


@click.command()
@click.option("--network", "folder", type=PATH, required=True, help="A network's folder.")
@_corpus
@_path
@click.option("--split", type=click.Choice(["train", "dev", "test", "all"]), help="Default: test.")
@knowledge_option
@_threshold
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def evaluate(
    folder: Path,
    corpus: str,
    path: Path | None,
    split: str | None,
    files: tuple[str, ...],
    threshold: float | None,
    as_json: bool,
) -> None:
    """Measure a network, recency and rules, for each type of pronoun."""
    from mlncoref.eval.report import knowledge
    from mlncoref.eval.report.results import FORMAT_VERSION
    from mlncoref.knowledge.network.resolver import Network

    known = describe(corpus)
    network = Network.load(folder, known.language if known.home else "")
    network.add(merge(files, None, network.settings.language))
    parts = load_splits(corpus, path)
    split = split or ("test" if known.home and parts["test"] else known.evaluation_split)
    threshold = network.threshold if threshold is None else threshold

    from mlncoref.knowledge.network.experiments import evaluation

    systems = evaluation(network, pick(corpus, parts, split), threshold)
    title = f"{known.name}, {split} split, threshold {threshold:g}"
    figures = {name: knowledge.figures(counts) for name, counts in systems.items()}
    if as_json:
        found = {"corpus": known.name, "split": split, "threshold": threshold, "systems": figures}
        click.echo(json.dumps({"format_version": FORMAT_VERSION, **found}, indent=1))
    else:
        click.echo(render([knowledge.by_type(title, systems)], [], "table"), nl=False)


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--network", "folder", type=PATH, required=True, help="A network's folder.")
@knowledge_option
@_threshold
@one_of("--format style", ["text", "jsonl"])
@encoding_option
def resolve(
    inputs: tuple[str, ...],
    folder: Path,
    files: tuple[str, ...],
    threshold: float | None,
    style: str,
    encoding: str | None,
) -> None:
    """Resolve pronouns with a network alone, and show the triplets it attended to."""
    from mlncoref.knowledge.network import display
    from mlncoref.knowledge.network.resolver import Network

    network = Network.load(folder)
    network.add(merge(files, None, network.settings.language))
    texts = Texts(inputs, encoding, network.settings.language)
    for document in texts.parsed(network.vectors.parser):
        answers = network.resolve(document, threshold)
        if style == "jsonl":
            click.echo(display.as_json(document, answers))
        else:
            for depth, line in display.as_lines(document, answers):
                click.echo("  " * depth + one_line(line))
    texts.finish()


@click.command()
@click.option(
    "--corpus",
    "ablated",
    metavar="NAME[=PATH]",
    multiple=True,
    help="Run every experiment on this. May repeat. Default: gum and craft, with --other litbank.",
)
@repeated(
    "--other others", "NAME[=PATH]", "A further domain, trained on only with and without knowledge."
)
@_network_options
@preset(
    "--seeds",
    3,
    "How often the complete model is trained, to show what chance alone changes.",
    type=click.IntRange(2),
)
@click.option("-o", "--output", type=PATH, required=True, help="A folder for figures and plot.")
def experiments(
    ablated: tuple[str, ...],
    others: tuple[str, ...],
    files: tuple[str, ...],
    dictionaries: Path | None,
    seeds: int,
    output: Path,
    **chosen: Any,
) -> None:
    """Run the paper's experiments: ablations, thresholds, gold mentions and domains.

    If it is interrupted, the same command goes on from the last finished run.
    """
    from mlncoref.eval.report import knowledge

    if not ablated:
        ablated, others = ("gum", "craft"), others or ("litbank",)
    places = [
        (name, path) if name else (path, None) for name, path in map(split_name, ablated + others)
    ]
    settings = _settings(places[0][0], **chosen)
    knowledge.check_output(output)
    store = merge(files, dictionaries, settings.language)

    from mlncoref.knowledge.network.experiments import Corpus, run

    corpora = []
    for n, (name, path) in enumerate(places):
        parts = load_splits(name, path)
        splits = pick(name, parts, "train"), parts["dev"], pick(name, parts, "test")
        corpora.append(Corpus(describe(name).name, *splits, n < len(ablated), seeds))
    journal = output / ".unfinished-experiments"
    figures = run(corpora, store, settings, journal)
    tables = knowledge.write(figures, shlex.join(["mlncoref", *sys.argv[1:]]), output)
    shutil.rmtree(journal, ignore_errors=True)
    click.echo(render(tables, [], "table"), nl=False)
