"""Given sentence breaks that stand after an opening quotation mark, as splitters leave them."""

from dataclasses import replace

from mlncoref.document import Document
from mlncoref.parsing.convert import tile

_FINAL = frozenset([".", "!", "?", "…", "..."])
_AFTER_FINAL = frozenset(["«", "»", "“", "”", '"', "–", "—", ")"])


def mended(document: Document) -> Document:
    """The document with such a mark moved to the sentence that it opens."""
    words = [token.text for token in document.tokens]
    opening = {"„", next((word for word in words if word in ("»", "«")), "„")}
    starts = [0]
    for sentence in document.sentences[1:]:
        start = sentence.start
        last, before = words[start - 1], start - 2
        while before > starts[-1] and words[before] in _AFTER_FINAL:
            before -= 1
        starts.append(start - (last in opening and before > starts[-1] and words[before] in _FINAL))
    sentences = tile(starts, len(words)) if words else ()
    return document if sentences == document.sentences else replace(document, sentences=sentences)


def restored(parsed: Document, given: Document) -> Document:
    """A mended document with the given breaks again. A mark cut off from its head is a root."""
    if parsed.sentences == given.sentences:
        return parsed
    tokens = tuple(
        token if token.head in sentence else token._replace(head=i, dep="ROOT")
        for sentence in given.sentences
        for i in sentence
        for token in [parsed.tokens[i]]
    )
    return replace(parsed, tokens=tokens, sentences=given.sentences)
