"""A treebank's annotation in the labels and tree shapes of spaCy's German pipelines."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mlncoref.document import Document, Token
from mlncoref.errors import InputError, warn
from mlncoref.parsing.treebank import tueba, ud
from mlncoref.parsing.treebank.tree import Tree

_TAGS = {"PROP": "PROAV", "PAV": "PROAV", "PIDAT": "PIAT", "$[": "$(", "$LRB": "$("}
_TIGER_SPELLINGS = {"root": "ROOT", "punc": "punct", "--": "ROOT", "": "ROOT"}
_LAYERS = (
    ("lemma",),
    ("tag",),
    ("gender", "number", "case", "person"),
    ("name_type", "opens_name"),
)


def to_tiger(document: Document) -> Document:
    """The document's own parse as the engine reads it. Tokens and sentences stay as they are."""
    if not document.scheme and any(len(sentence) > 2 for sentence in document.sentences):
        raise InputError(
            f"{document.key}: has no dependency parse of its own. Use --annotation spacy."
        )
    tokens: list[Token] = []
    for sentence in document.sentences:
        own = [_with_tag(document.tokens[i]) for i in sentence]
        tree = Tree(own, sentence.start)
        if document.scheme == "ud":
            ud.convert(tree)
        elif document.scheme == "tueba":
            tueba.convert(tree)
        else:
            tree.labels = [_TIGER_SPELLINGS.get(label, label) for label in tree.labels]
        tree.attach_punctuation()
        tokens += tree.result()
    return replace(document, tokens=tuple(tokens), scheme="tiger")


def _with_tag(token: Token) -> Token:
    if token.lemma and token.tag not in _TAGS:
        return token
    return token._replace(tag=_TAGS.get(token.tag, token.tag), lemma=token.lemma or token.text)


def own_annotation(
    documents: Sequence[Document], parse: Callable[[list[Document]], list[Document]]
) -> list[Document]:
    """As much of their own annotation as the documents have, and the rest from `parse`."""
    unparsed = [document for document in documents if not document.scheme]
    if unparsed:
        warn(
            f"{len(unparsed):,} of {len(documents):,} documents have no dependency parse, so it "
            "comes from spaCy, as does any other layer that they lack."
        )
    parsed = iter(parse(unparsed) if unparsed else ())
    return [to_tiger(d) if d.scheme else _overlaid(d, next(parsed)) for d in documents]


def _overlaid(own: Document, parsed: Document) -> Document:
    names = [
        name
        for layer in _LAYERS
        if any(getattr(token, name) for token in own.tokens for name in layer)
        for name in layer
    ]
    tokens = (
        _with_tag(theirs._replace(**{name: getattr(mine, name) for name in names}))
        for mine, theirs in zip(own.tokens, parsed.tokens, strict=True)
    )
    return replace(parsed, tokens=tuple(tokens))
