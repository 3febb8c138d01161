"""Neighbouring pronouns with their sentences, candidates and triplets, as arrays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlncoref.document import Span, Token
from mlncoref.knowledge.network.items import SENTENCES_BACK, Item
from mlncoref.knowledge.network.retrieval import chosen, retrieve
from mlncoref.knowledge.network.settings import Settings
from mlncoref.knowledge.network.vectors import Matrix, Vectors
from mlncoref.knowledge.triplets.store import Store, Triplet

Indices = NDArray[np.int64]

_PRONOUNS = 8  # in one batch
_BOUNDS = np.array([1, 2, 3, 4, 5, 8, 12, 16, 24, 32, 48, 64])
BUCKETS = len(_BOUNDS) + 1
DISTANCES = BUCKETS * (SENTENCES_BACK + 2)


class Passage(NamedTuple):
    """What a few items need, whichever parts of the network are switched on."""

    items: Sequence[Item]
    sentences: Mapping[int, range]  # by their number in the document
    words: Sequence[Matrix]
    triplets: Mapping[Span, list[Triplet]]


@dataclass(frozen=True, slots=True)
class Batch:
    """Words, spans, triplets and pairs are each numbered through the batch."""

    passage: Passage
    spans: Indices  # first and last word
    widths: Indices
    triplets: Sequence[Triplet]
    tails: Sequence[Matrix]
    slots: Indices  # each span's triplets, filled up with -1
    pairs: Indices  # item, candidate's span, pronoun's span, distance, and 1 if it is correct


def pronoun_span(item: Item) -> Span:
    return Span(item.pronoun, item.pronoun + 1, item.pronoun)


def window(item: Item) -> range:
    """The numbers of the sentences that its candidates come from."""
    return range(max(item.sentence - SENTENCES_BACK, 0), item.sentence + 1)


def passages(
    tokens: Sequence[Token],
    sentences: Sequence[range],
    items: Sequence[Item],
    words: Mapping[int, Matrix],
    store: Store,
    language: str,
) -> Iterator[Passage]:
    """`words` has the vectors of each sentence in the items' windows."""
    for first in range(0, len(items), _PRONOUNS):
        group = items[first : first + _PRONOUNS]
        needed = {n: sentences[n] for item in group for n in window(item)}
        spans = {span for item in group for span in (*item.candidates, pronoun_span(item))}
        triplets: dict[Span, list[Triplet]] = {}
        for sentence in needed.values():
            inside = (span for span in spans if span.start in sentence)
            triplets |= retrieve(tokens, sentence, inside, store, language)
        yield Passage(group, needed, [words[n] for n in needed], triplets)


def batch(passage: Passage, vectors: Vectors, settings: Settings) -> Batch:
    places = [(token, n) for n, sentence in passage.sentences.items() for token in sentence]
    word = {token: i for i, (token, _) in enumerate(places)}
    numbers: dict[Span, int] = {}
    rows = []
    for i, item in enumerate(passage.items):
        pronoun = numbers.setdefault(pronoun_span(item), len(numbers))
        rows += [
            (i, numbers.setdefault(span, len(numbers)), pronoun, 0, span[:2] in item.correct)
            for span in item.candidates
        ]
    pairs = np.array(rows, dtype=np.int64).reshape(-1, 5)
    spans = np.array([(word[span.start], word[span.end - 1]) for span in numbers])
    token, sentence = np.array(places).T
    candidate_end, pronoun_at = spans[pairs[:, 1], 1], spans[pairs[:, 2], 0]
    gap = token[pronoun_at] - token[candidate_end]
    back = np.where(gap > 0, sentence[pronoun_at] - sentence[candidate_end], SENTENCES_BACK + 1)
    pairs[:, 3] = back * BUCKETS + np.searchsorted(_BOUNDS, np.abs(gap))

    triplets: list[Triplet] = []
    slots = np.full((len(numbers), settings.triplets), -1)
    for span, number in numbers.items() if settings.knowledge else ():
        if span in passage.triplets:
            own = chosen(passage.triplets[span], settings)
            slots[number, : len(own)] = range(len(triplets), len(triplets) + len(own))
            triplets += own
    tails = [vectors.tail(triplet.tail) for triplet in triplets]
    widths = np.searchsorted(_BOUNDS, spans[:, 1] - spans[:, 0] + 1)
    return Batch(passage, spans, widths, triplets, tails, slots, pairs)
