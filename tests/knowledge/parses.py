"""Parses written out, so that a new parser cannot change what a test sees."""

from dataclasses import replace

from mlncoref.document import Document


def parse(*sentences):
    """Each word is form/lemma/tag/head/label, with heads counted from 0 in the sentence."""
    rows = [[word.split("/") for word in sentence.split()] for sentence in sentences]
    document = Document.from_words("built", [[word[0] for word in row] for row in rows])
    tokens = [
        document.tokens[i]._replace(lemma=lemma, tag=tag, head=span.start + int(head), dep=label)
        for span, row in zip(document.sentences, rows, strict=True)
        for i, (_, lemma, tag, head, label) in zip(span, row, strict=True)
    ]
    return replace(document, tokens=tuple(tokens))
