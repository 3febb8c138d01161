"""The user's choice of annotation for corpus documents: spaCy's, or the corpus's own."""

from collections.abc import Sequence

from mlncoref.document import Document
from mlncoref.parsing.cache import annotated
from mlncoref.parsing.parser import Parser
from mlncoref.parsing.treebank import own_annotation


def parsed(documents: Sequence[Document], annotation: str, parser: Parser) -> list[Document]:
    """The documents, ready for the engine. spaCy's parses are cached."""
    if annotation == "gold":
        return own_annotation(documents, lambda rest: annotated(rest, parser))
    return annotated(documents, parser)
