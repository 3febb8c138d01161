"""Softmax selection, and counting (pronoun, mention) pairs as the authors' code does."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlncoref.knowledge.network.items import TYPES, Item

Array = NDArray[np.float64]
Scored = Sequence[tuple[Item, Array]]
"""The items of one document, each with a score for every candidate."""

THRESHOLDS = (1e-8, 1e-6, 1e-4, 1e-3, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9)
RIGHT, PREDICTED, REACHABLE, GOLD, ITEMS = range(5)


def shares(scores: Array) -> Array:
    """The softmax (8) over the candidates that score above the dummy. The others get 0."""
    odds = np.where(scores > 0, np.exp(scores - scores.max(initial=0)), 0)
    return odds / (odds.sum() or 1)


def count(documents: Sequence[Scored], threshold: float) -> Array:
    """By document and pronoun type: pairs right, predicted, gold and a candidate, gold; items."""
    counts = np.zeros((len(documents), len(TYPES), 5))
    for row, scored in zip(counts, documents, strict=True):
        for item, scores in scored:
            selected = [item.candidates[i][:2] for i in np.flatnonzero(shares(scores) > threshold)]
            right = len(item.correct.intersection(selected))
            row[TYPES.index(item.type)] += (
                right,
                len(selected),
                item.reachable,
                len(item.correct),
                1,
            )
    return counts


def measures(sums: Array) -> Array:
    """Precision, recall and F1, from counts in the last dimension."""
    right, predicted, wanted = sums[..., RIGHT], sums[..., PREDICTED], sums[..., REACHABLE]
    totals = np.stack([predicted, wanted, (predicted + wanted) / 2], -1)
    return np.asarray(right[..., None] / np.maximum(totals, 0.5))


def best_threshold(documents: Sequence[Scored]) -> tuple[float, float]:
    """The best F1 over all pronouns, and the threshold that gives it."""
    return max((float(measures(count(documents, t).sum((0, 1)))[2]), t) for t in THRESHOLDS)
