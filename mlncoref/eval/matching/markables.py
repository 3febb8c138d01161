"""The engine's view of a document's mentions, linked or not."""

from mlncoref.document import Document
from mlncoref.incremental.markable import Markable
from mlncoref.incremental.mentions import find_markables
from mlncoref.incremental.syntax import Tree


def markables(document: Document) -> list[Markable]:
    """Every phrase and pronoun that the engine finds."""
    tokens = list(document.tokens)
    return [m for sentence in document.sentences for m in find_markables(Tree(tokens, sentence))]
