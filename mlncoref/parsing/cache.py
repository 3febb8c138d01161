"""Parses of corpus documents, kept on disk so that each is made once."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from sys import intern

from mlncoref import progress
from mlncoref.document import Document, Token
from mlncoref.errors import OutputError
from mlncoref.files import atomic_file, cache_folder
from mlncoref.parsing.parser import Parser

_VERSION = 1  # of the layout, and of what the parser is shown
_ANNOTATION = slice(3, None)  # the fields of a token that the parser fills


def annotated(documents: Sequence[Document], parser: Parser) -> list[Document]:
    """The documents with spaCy's annotation, on their own tokens and sentences."""
    return [_annotated(document, parser) for document in progress.track(documents, "Parsing")]


def _annotated(document: Document, parser: Parser) -> Document:
    content = json.dumps([_VERSION, parser.label, document.words]).encode()
    path = cache_folder("parses") / f"{hashlib.sha256(content).hexdigest()[:32]}.json.gz"
    with suppress(OSError, EOFError, ValueError, TypeError, zlib.error):  # then it is made anew
        return replace(document, tokens=_read(path, document), scheme="tiger")
    parsed = parser.annotate(document)
    rows = json.dumps([token[_ANNOTATION] for token in parsed.tokens])
    with suppress(OutputError), atomic_file(path) as stream:
        stream.write(gzip.compress(rows.encode(), compresslevel=3))
    return parsed


def _read(path: Path, document: Document) -> tuple[Token, ...]:
    rows = json.loads(gzip.decompress(path.read_bytes()))
    return tuple(
        Token(word.text, word.start, word.end, intern(lemma), intern(tag), head, intern(dep), *rest)
        for word, (lemma, tag, head, dep, *rest) in zip(document.tokens, rows, strict=True)
    )
