"""The engine's view of a document's mentions, linked or not."""

from mlncoref.document import Document
from mlncoref.mentions.finder import find_markables
from mlncoref.mentions.markable import Markable
from mlncoref.mentions.syntax import Tree


def markables(document: Document) -> list[Markable]:
    """Every phrase and pronoun that the engine finds."""
    tokens = list(document.tokens)
    return [
        m.frozen()
        for sentence in document.sentences
        for m in find_markables(Tree(tokens, sentence))
    ]
