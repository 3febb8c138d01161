"""The user's choice of annotation for corpus documents: spaCy's, or the corpus's own."""

from collections.abc import Sequence

from mlncoref.document import Document
from mlncoref.errors import InputError
from mlncoref.parsing.cache import annotated
from mlncoref.parsing.parser import Parser

ANNOTATIONS = ("spacy", "gold")


def treebank_parse(document: Document) -> Document:
    """The document's own parse, in the scheme that the engine reads."""
    if document.scheme == "tiger" or not document.tokens:
        return document
    if not document.scheme:
        raise InputError(f"{document.key}: has no parse of its own. Use --annotation spacy.")
    from mlncoref.parsing.treebank import to_tiger

    return to_tiger(document)


def parsed(documents: Sequence[Document], annotation: str, parser: Parser) -> list[Document]:
    """The documents, ready for the engine. spaCy's parses are cached."""
    if annotation == "gold":
        return [treebank_parse(document) for document in documents]
    return annotated(documents, parser)
