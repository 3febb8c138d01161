"""`mlncoref knowledge`: triplets, and the network of Zhang et al. (2019)."""

import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlncoref import progress
from mlncoref.document import Document
from mlncoref.errors import InputError, UsageError
from mlncoref.knowledge import mining, readers
from mlncoref.knowledge.network.settings import ENCODERS, NO_ENCODER, Settings, require_extra

if TYPE_CHECKING:
    from mlncoref.parsing.parser import Parser

_DEFAULTS = Settings()
_PATH = click.Path(readable=False, path_type=Path)
_LANGUAGES = click.Choice(list(ENCODERS))

_knowledge = click.option(
    "--knowledge",
    "files",
    metavar="[NAME=]FILE",
    multiple=True,
    help="Triplets as a table, ConceptNet or OBO, under a source's name. May repeat.",
)
_dictionaries = click.option(
    "--dictionaries",
    type=_PATH,
    metavar="FOLDER",
    help="Derive triplets from the WordNet and, for German, Wiktionary files in this folder.",
)
_language = click.option("--language", type=_LANGUAGES, default="de", show_default=True)
_corpus = click.option("--corpus", required=True, help="A corpus's name, such as gum, or a path.")
_path = click.option("--path", type=_PATH, help="Where the corpus is. Default: MLNCOREF_DATA.")
_encoding = click.option("--encoding", metavar="NAME", help="Default: what each file shows.")
_threshold = click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    help="Select candidates with a greater share. Default: the best one on the dev split.",
)
_output_file = click.option("-o", "--output", type=_PATH, required=True, help="The file to write.")


def _number(name: str, text: str, least: int = 1) -> Any:
    default = getattr(_DEFAULTS, name.removeprefix("--").replace("-", "_"))
    limits = click.IntRange(least, 2**31)
    return click.option(
        name, type=limits, metavar="N", default=default, help=f"{text} Default: {default}."
    )


def _network_options(function: Any) -> Any:
    for option in (
        _number("--seed", "Of the first weights, the order and the sampling.", 0),
        _number("--epochs", "Passes over the train split, each up to fourfold for a small one."),
        _number("--hidden", "The size of the hidden layers."),
        _number("--lstm", "The size of each direction's state."),
        _number("--triplets", "The most triplets for one span."),
        _number("--max-width", "The most tokens in a candidate span."),
        click.option("--encoder", help=f"A Hugging Face model, its folder, or {NO_ENCODER}."),
        click.option("--language", type=_LANGUAGES, help="Default: that of the corpus."),
        _dictionaries,
        _knowledge,
    ):
        function = option(function)
    return function


def _settings(corpus: str, language: str | None, encoder: str | None, **others: Any) -> Settings:
    from mlncoref.corpora.named import describe

    require_extra()
    language = language or describe(corpus).language
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).resolve())
    return Settings(language, encoder=encoder or ENCODERS[language], **others)


class _Texts:
    """The parsed documents of some inputs. A bad file is reported, and the others are read."""

    def __init__(self, inputs: Sequence[str], encoding: str | None, language: str) -> None:
        from mlncoref.batch.inputs import Reading
        from mlncoref.batch.sources import find
        from mlncoref.text.decoding import known_encoding

        self._sources = find(inputs)
        self._reading = Reading(encoding and known_encoding(encoding), "spacy", language != "de")
        self._failed = False
        if inputs and not self._sources:
            raise InputError(f"{inputs[0]}: holds no file. Name a text or a folder of texts.")

    def parsed(self, parser: "Parser", own_parse: bool = False) -> Iterator[Document]:
        from mlncoref.batch.inputs import read

        for source in progress.track(self._sources, "Parsing", unit="file"):
            for item in read(source, self._reading):
                if isinstance(item, InputError):
                    click.echo(f"Error: {item}", err=True)
                    self._failed = True
                elif isinstance(item.content, str):
                    yield parser.parse_text(item.content, item.key)
                elif own_parse and item.content.scheme:
                    yield item.content
                else:
                    yield parser.annotate(item.content)

    def finish(self) -> None:
        if self._failed:
            sys.exit(1)


def _write(output: Path, triplets: Iterable[Any]) -> None:
    progress.say(f"Wrote {readers.write_triplets(output, triplets):,} triplets to {output}")


@click.group("knowledge")
def command() -> None:
    """Build knowledge triplets; train and run the knowledge-aware network.

    \b
    mlncoref knowledge build omcs=conceptnet.csv.gz medical=symp.obo --language en -o kg.tsv
    mlncoref knowledge mine romane/ -o preferences.tsv
    mlncoref knowledge train --corpus gum --knowledge kg.tsv -o networks/gum
    mlncoref knowledge resolve letter.txt --network networks/gum

    To use triplets in the MLN, give `mlncoref resolve --knowledge FILE`.
    """


@command.command()
@click.argument("files", metavar="[[NAME=]FILE]...", nargs=-1)
@_dictionaries
@click.option(
    "--features-of",
    metavar="INPUT",
    multiple=True,
    help="Add the plurality, animacy and gender of the noun phrases in these texts.",
)
@_language
@click.option(
    "--min-confidence",
    default=readers.MIN_CONFIDENCE,
    show_default=True,
    help="Keep ConceptNet's triplets above this, where the file has a confidence.",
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
    from mlncoref.knowledge import linguistic, sources
    from mlncoref.knowledge.english import parser_for

    if not (files or dictionaries or features_of):
        raise UsageError("There is nothing to build from. Name a file or --dictionaries.")
    store = sources.merge(files, dictionaries, language, min_confidence)
    texts = _Texts(features_of, None, language)
    features = linguistic.of_documents(texts.parsed(parser_for(language)), language, store)
    _write(output, [*store, *features])
    texts.finish()


@command.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@_language
@click.option("--parser", metavar="PIPELINE", help="A spaCy pipeline, by name or folder.")
@click.option(
    "--annotation",
    type=click.Choice(["spacy", "gold"]),
    default="spacy",
    show_default=True,
    help="For corpus files: parse their tokens anew, or use their own parse.",
)
@click.option(
    "--min-probability",
    type=click.FloatRange(0, 1),
    default=mining.MIN_PROBABILITY,
    show_default=True,
    help="Keep an argument whose probability, given the predicate, is above this.",
)
@click.option(
    "--min-count",
    type=click.IntRange(0),
    default=mining.MIN_COUNT,
    show_default=True,
    help="Keep a pair that occurs more often than this.",
)
@_encoding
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
    from mlncoref.knowledge.english import parser_for

    texts = _Texts(inputs, encoding, language)
    counts = mining.count_edges(texts.parsed(parser_for(language, parser), annotation == "gold"))
    found = mining.preferences(counts, min_probability, min_count)
    if not found:
        raise InputError(
            f"None of the {len(counts):,} pairs of predicate and argument passes the thresholds. "
            "Give more text, or lower --min-count or --min-probability."
        )
    _write(output, found)
    texts.finish()


@command.command()
@_corpus
@_path
@_network_options
@click.option("--gold-mentions", is_flag=True, help="Take these as candidates, not all spans.")
@click.option("--no-knowledge", is_flag=True, help="Leave out the whole knowledge module.")
@click.option("--no-attention", is_flag=True, help="Concatenate a span's triplets instead.")
@click.option("--without", metavar="SOURCE", multiple=True, help="Leave a source out. May repeat.")
@click.option("-o", "--output", type=_PATH, help="The network's folder. Default: networks/CORPUS.")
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
    from mlncoref.corpora.named import describe, load_splits, pick
    from mlncoref.knowledge import linguistic, sources
    from mlncoref.knowledge.english import parser_for
    from mlncoref.knowledge.network import storage

    settings = _settings(corpus, knowledge=not no_knowledge, attention=not no_attention, **chosen)
    output = output or Path("networks", describe(corpus).name)
    storage.check_target(output)
    store = sources.merge(files, dictionaries, settings.language)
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


@command.command()
@click.option("--network", "folder", type=_PATH, required=True, help="A network's folder.")
@_corpus
@_path
@click.option("--split", type=click.Choice(["train", "dev", "test", "all"]), help="Default: test.")
@_knowledge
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
    from mlncoref.cli import reporting
    from mlncoref.corpora.named import describe, load_splits, pick
    from mlncoref.eval import knowledge as report
    from mlncoref.knowledge.network.resolver import Network
    from mlncoref.knowledge.sources import merge

    known = describe(corpus)
    network = Network.load(folder, known.language if known.home else "")
    network.add(merge(files, None, network.settings.language))
    parts = load_splits(corpus, path)
    split = split or ("test" if known.home and parts["test"] else known.evaluation_split)
    threshold = network.threshold if threshold is None else threshold

    from mlncoref.knowledge.network.experiments import evaluation

    systems = evaluation(network, pick(corpus, parts, split), threshold)
    title = f"{known.name}, {split} split, threshold {threshold:g}"
    figures = {name: report.figures(counts) for name, counts in systems.items()}
    reporting.write(
        {"corpus": known.name, "split": split, "threshold": threshold, "systems": figures},
        [report.by_type(title, systems)],
        [],
        "json" if as_json else "table",
        None,
    )


@command.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--network", "folder", type=_PATH, required=True, help="A network's folder.")
@_knowledge
@_threshold
@click.option(
    "--format", "style", type=click.Choice(["text", "jsonl"]), default="text", show_default=True
)
@_encoding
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
    from mlncoref.knowledge.sources import merge
    from mlncoref.render.view import one_line

    network = Network.load(folder)
    network.add(merge(files, None, network.settings.language))
    texts = _Texts(inputs, encoding, network.settings.language)
    for document in texts.parsed(network.vectors.parser):
        answers = network.resolve(document, threshold)
        if style == "jsonl":
            click.echo(display.as_json(document, answers))
        else:
            for depth, line in display.as_lines(document, answers):
                click.echo("  " * depth + one_line(line))
    texts.finish()


@command.command()
@click.option(
    "--corpus",
    "ablated",
    metavar="NAME[=PATH]",
    multiple=True,
    help="Run every experiment on this. May repeat. Default: gum and craft, with --other litbank.",
)
@click.option(
    "--other",
    "others",
    metavar="NAME[=PATH]",
    multiple=True,
    help="A further domain, trained on only with and without knowledge. May repeat.",
)
@_network_options
@click.option(
    "--seeds",
    type=click.IntRange(2),
    default=3,
    show_default=True,
    help="How often the complete model is trained, to show what chance alone changes.",
)
@click.option("-o", "--output", type=_PATH, required=True, help="A folder for figures and plot.")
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
    from mlncoref.corpora.named import describe, load_splits, pick
    from mlncoref.eval import knowledge as report
    from mlncoref.eval.tables import render
    from mlncoref.knowledge.sources import merge, split_name

    if not ablated:
        ablated, others = ("gum", "craft"), others or ("litbank",)
    places = [
        (name, path) if name else (path, None) for name, path in map(split_name, ablated + others)
    ]
    settings = _settings(places[0][0], **chosen)
    report.check_output(output)
    store = merge(files, dictionaries, settings.language)

    from mlncoref.knowledge.network.experiments import Corpus, run

    corpora = []
    for n, (name, path) in enumerate(places):
        parts = load_splits(name, path)
        splits = pick(name, parts, "train"), parts["dev"], pick(name, parts, "test")
        corpora.append(Corpus(describe(name).name, *splits, n < len(ablated), seeds))
    journal = output / ".unfinished-experiments"
    figures = run(corpora, store, settings, journal)
    tables = report.write(figures, shlex.join(["mlncoref", *sys.argv[1:]]), output)
    shutil.rmtree(journal, ignore_errors=True)
    click.echo(render(tables, [], "table"), nl=False)
