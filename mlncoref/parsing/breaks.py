"""Given sentence breaks where splitters go wrong: after an opening quotation mark or a title."""

from dataclasses import replace

from mlncoref.document import Document
from mlncoref.german.titles import CLIPPED
from mlncoref.parsing.convert import tile
from mlncoref.parsing.words import OPENERS

_FINAL = frozenset([".", "!", "?", "…", "..."])
_AFTER_FINAL = frozenset(["«", "»", "“", "”", '"', "–", "—", ")"])


def mended(document: Document) -> Document:
    """The document with such a mark in the sentence that it opens, and a title with its name."""
    words = [token.text for token in document.tokens]
    opening = {"„", next((word for word in words if word in ("»", "«")), "„")}
    starts = [0]
    for sentence in document.sentences[1:]:
        start = sentence.start
        last, before = words[start - 1], start - 2
        title = words[before] if last == "." else last.removesuffix(".")
        if title in CLIPPED and words[start].istitle() and words[start] not in OPENERS:
            continue
        while before > starts[-1] and words[before] in _AFTER_FINAL:
            before -= 1
        starts.append(start - (last in opening and before > starts[-1] and words[before] in _FINAL))
    sentences = tile(starts, len(words)) if words else ()
    return document if sentences == document.sentences else replace(document, sentences=sentences)


def restored(parsed: Document, given: Document) -> Document:
    """A mended document with the given breaks again. A word cut off from its head is a root."""
    if parsed.sentences == given.sentences:
        return parsed
    tokens = tuple(
        token if token.head in sentence else token._replace(head=i, dep="ROOT")
        for sentence in given.sentences
        for i in sentence
        for token in [parsed.tokens[i]]
    )
    return replace(parsed, tokens=tokens, sentences=given.sentences)
