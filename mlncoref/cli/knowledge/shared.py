"""The options and the text input that the knowledge commands share."""

import sys
from collections.abc import Iterator, Sequence

import click

from mlncoref import progress
from mlncoref.cli.declaring import PATH, preset, repeated
from mlncoref.document import Document
from mlncoref.errors import InputError
from mlncoref.knowledge.network.settings import ENCODERS
from mlncoref.parsing.parser import Parser

LANGUAGES = click.Choice(list(ENCODERS))

knowledge_option = repeated(
    "--knowledge files",
    "[NAME=]FILE",
    "Triplets as a table, ConceptNet or OBO, under a source's name.",
)
dictionaries_option = click.option(
    "--dictionaries",
    type=PATH,
    metavar="FOLDER",
    help="Derive triplets from the WordNet and, for German, Wiktionary files in this folder.",
)
language_option = preset("--language", "de", None, type=LANGUAGES)
encoding_option = click.option("--encoding", metavar="NAME", help="Default: what each file shows.")


class Texts:
    """The parsed documents of some inputs. A bad file is reported, and the others are read."""

    def __init__(self, inputs: Sequence[str], encoding: str | None, language: str) -> None:
        from mlncoref.inputs.decoding import known_encoding
        from mlncoref.inputs.items import Reading
        from mlncoref.inputs.sources import find

        self._sources = find(inputs)
        self._reading = Reading(encoding and known_encoding(encoding), "spacy", language != "de")
        self._failed = False
        if inputs and not self._sources:
            raise InputError(f"{inputs[0]}: holds no file. Name a text or a folder of texts.")

    def parsed(self, parser: Parser, own_parse: bool = False) -> Iterator[Document]:
        from mlncoref.corpora.formats import registry
        from mlncoref.inputs.reader import read

        for source in progress.track(self._sources, "Parsing", unit="file"):
            for item in read(source, self._reading, registry):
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
