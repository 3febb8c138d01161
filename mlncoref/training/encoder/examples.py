"""A corpus as windows of words, with the output of the shared layers and the right antecedents."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlncoref.document import Document
from mlncoref.files import atomic_file, cache_folder
from mlncoref.mentions.heads import by_parse
from mlncoref.tuning import words as vocabulary
from mlncoref.tuning.adapter import mark
from mlncoref.tuning.encoder import TunedEncoder, Window
from mlncoref.tuning.words import Numbers

NEW, UNKNOWN = -1, -2  # in place of a chain: the word has no antecedent; the corpus does not say
_ANNOTATED = 0.01  # a corpus annotates a part of speech if this share of it is in chains


class Example(NamedTuple):
    window: Window
    chains: Numbers  # for each of its words


def examples(documents: Sequence[Document], encoder: TunedEncoder) -> list[list[Example]]:
    """The windows of each document of one corpus."""
    labels = [_chains(document) for document in documents]
    everywhere = Counter(token.tag for document in documents for token in document.tokens)
    linked = Counter(d.tokens[i].tag for d, own in zip(documents, labels, strict=True) for i in own)
    annotated = {tag for tag, count in everywhere.items() if linked[tag] >= _ANNOTATED * count}
    pairs = zip(documents, labels, strict=True)
    return [list(_windows(document, own, annotated, encoder)) for document, own in pairs]


def _windows(
    document: Document, chains: dict[int, int], annotated: set[str], encoder: TunedEncoder
) -> Iterator[Example]:
    tokens, done = document.tokens, 0
    is_complete = bool(document.coverage.complete) and not document.coverage.people_only

    def chain(i: int) -> int:
        is_known = tokens[i].tag in annotated and not vocabulary.opens_quotation(tokens, i)
        return chains.get(i, NEW if is_complete and is_known else UNKNOWN)

    while done < len(tokens):
        window = encoder.next_window(tokens, document.sentences, done)
        done = window.tokens.stop
        if window.asked:
            yield Example(window, np.array([chain(i) for i in window.words.token.tolist()]))


def _chains(document: Document) -> dict[int, int]:
    """The chain of each word that stands for a gold mention. Of two mentions, the shorter."""
    tokens = document.tokens
    found: dict[int, int] = {}
    spans = [(span, n) for n, chain in enumerate(document.chains or ()) for span in chain]
    for span, number in sorted(spans, key=lambda each: each[0].start - each[0].end):
        inside = range(span.start, span.end)
        head = by_parse(document, inside)
        conjuncts = {head}
        for i in inside:
            if tokens[i].dep in ("cd", "cj") and tokens[i].head in conjuncts:
                conjuncts.add(i)
        joining = [i for i in conjuncts if vocabulary.is_coordination(tokens, i)]
        named = [i for i in inside if vocabulary.phrase_head(tokens, i) == head]
        found |= dict.fromkeys(joining or [head, *named], number)
    for quotation in document.quotations:
        if vocabulary.opens_quotation(tokens, quotation.start):
            found[quotation.start] = NEW if quotation.speaker is None else quotation.speaker
    return found


def shared_states(window: Window, encoder: TunedEncoder) -> NDArray[np.float16]:
    """What the shared layers make of a window. It is kept on disk, at 1.5 kB a piece."""
    name = hashlib.sha256(window.pieces.tobytes()).hexdigest()[:32]
    path = Path(cache_folder("tuning"), encoder.name, f"{name}.npy")
    with suppress(OSError, ValueError, EOFError):  # then it is made anew
        stored: NDArray[np.float16] = np.load(path)
        return stored
    states = encoder.run(window)[0].astype(np.float16)
    with atomic_file(path) as stream:
        np.save(stream, states)
    return states


def is_tuned_on(document: Document, share: float) -> bool:
    """Whether a document is among that share of its corpus, by its words alone."""
    return int(mark(document)[:4], 16) < share * 0x10000
