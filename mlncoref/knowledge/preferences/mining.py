"""Selectional preferences from parsed text (section 4.2 of the paper)."""

from collections import Counter
from collections.abc import Iterable

from mlncoref.document import Document
from mlncoref.knowledge.preferences.arguments import edges, is_noun, lemma
from mlncoref.knowledge.triplets.store import Triplet

MIN_PROBABILITY = 0.1
MIN_COUNT = 10
SOURCE = "preferences"


def count_edges(documents: Iterable[Document]) -> Counter[tuple[str, str, str]]:
    """How often each (argument, role, predicate) occurs, by lemma."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for document in documents:
        for sentence in document.sentences:
            for edge in edges(document.tokens, sentence):
                token = document.tokens[edge.argument]
                word = lemma(token) if is_noun(token) else lemma(token).lower()
                if word[:1].isalpha():
                    counts[word, edge.role, edge.predicate] += 1
    return counts


def preferences(
    counts: Counter[tuple[str, str, str]],
    min_probability: float = MIN_PROBABILITY,
    min_count: int = MIN_COUNT,
) -> list[Triplet]:
    """The pairs above both thresholds, commonest first, such as (dog, nsubj, bark).

    The probability is that of the argument, given the predicate and the role.
    """
    totals: Counter[tuple[str, str]] = Counter()
    for (_, role, predicate), count in counts.items():
        totals[role, predicate] += count
    return [
        Triplet(*edge, SOURCE)
        for edge, count in sorted(counts.items(), key=lambda row: (-row[1], row[0]))
        if count > min_count and count / totals[edge[1:]] > min_probability
    ]
