"""spaCy's annotation turned into our own tokens."""

import sys
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from mlncoref.document import Document, Token
from mlncoref.errors import PipelineError

if TYPE_CHECKING:
    from spacy.tokens import Doc

_NAME_TYPES = {"PER": "PER", "ORG": "ORG", "LOC": "LOC", "GPE": "GPE", "MISC": "OTH", "OTH": "OTH"}
_COLUMNS = ["LEMMA", "TAG", "DEP", "MORPH", "ENT_TYPE", "ENT_IOB", "HEAD", "SENT_START"]
_OPENS_ENTITY = 3
_make_token = partial(tuple.__new__, Token)


@lru_cache(maxsize=4096)
def _morphology(features: str) -> tuple[str, str, str, str]:
    """Gender, number, case and person from a string such as "Case=Nom|Gender=Fem"."""
    values = dict(feature.partition("=")[::2] for feature in features.split("|"))
    gender, number, case, person = (
        "" if "," in (value := values.get(name, "")) else value[:1].lower()
        for name in ("Gender", "Number", "Case", "Person")
    )
    return gender, number, case, person


def read_parse(
    doc: "Doc", words: Sequence[tuple[str, int, int]], offset: int
) -> tuple[list[Token], list[int]]:
    """The tokens of a parse, and the first token of each sentence.

    `words` has the form and the code points of each token, and `offset` is the number of the first.
    """
    table: Any = doc.to_array([*_COLUMNS])
    strings = doc.vocab.strings
    names = {key: sys.intern(strings[key]) for key in set(table[:, :5].ravel().tolist())}
    lemmas, tags, deps, morphs, types, borders = table[:, :6].T.tolist()
    steps, starts = table[:, 6:].astype("int64").T.tolist()
    morphology = {key: _morphology(names[key]) for key in set(morphs)}
    name_types = {key: _NAME_TYPES.get(names[key], "") for key in set(types)}
    rows = zip(words, lemmas, tags, steps, deps, morphs, types, borders, strict=True)
    tokens = [
        _make_token(
            (
                *word,
                names[lemma],
                names[tag],
                number + step,
                names[dep],
                *morphology[morph],
                name_types[name_type],
                border == _OPENS_ENTITY,
            )
        )
        for number, (word, lemma, tag, step, dep, morph, name_type, border) in enumerate(
            rows, offset
        )
    ]
    return tokens, [offset + i for i, start in enumerate(starts) if start == 1 or i == 0]


def tile(starts: Sequence[int], end: int) -> tuple[range, ...]:
    """The stretches from each start to the next."""
    return tuple(range(*pair) for pair in pairwise([*starts, end]))


def from_spacy(doc: "Doc", key: str = "") -> Document:
    """The document behind a parsed spaCy `Doc`, without its whitespace tokens."""
    if not len(doc):
        return Document(key, "", (), (), scheme="tiger")
    for layer, what in (("dep", "dependency parse"), ("tag", "part-of-speech tags")):
        given = [getattr(token, layer) for token in doc[:200] if not token.is_space]
        if given and not any(given):
            raise PipelineError(
                f"The document has no {what}. "
                "Add mlncoref after the tagger and parser of a German pipeline."
            )
    text = doc.text
    words = [(token.text, token.idx, token.idx + len(token)) for token in doc]
    tokens, starts = read_parse(doc, words, 0)
    opens_sentence = set(starts)
    kept = [i for i, token in enumerate(tokens) if token.text.strip()]
    renumbered = {old: new for new, old in enumerate(kept)}

    def head_of(i: int) -> int:
        head = tokens[i].head
        while head not in renumbered and tokens[head].head != head:
            head = tokens[head].head
        return renumbered.get(head, renumbered[i])

    sentences, paragraphs = [], []
    for new, (before, old) in enumerate(pairwise([-1, *kept])):
        if not new or not opens_sentence.isdisjoint(range(before + 1, old + 1)):
            sentences.append(new)
            if not new or text.count("\n", tokens[before].end, tokens[old].start) > 1:
                paragraphs.append(new)
    if len(kept) < len(tokens):
        tokens = [tokens[i]._replace(head=head_of(i)) for i in kept]
    return Document(
        key, text, tuple(tokens), tile(sentences, len(tokens)), tuple(paragraphs), "tiger"
    )
