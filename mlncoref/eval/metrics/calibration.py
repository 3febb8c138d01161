"""Whether a probability of 0.8 is right eight times in ten."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from mlncoref.document import Document
from mlncoref.eval.metrics.decisions import Gold
from mlncoref.results import Result

BINS = 10

Answer = tuple[float, bool]  # the probability given, and whether the answer was right


class Bin(NamedTuple):
    decisions: int
    probability: float
    accuracy: float


def answers(
    gold: Sequence[Document],
    results: Sequence[Result],
    lemmas: Collection[str] = (),
    *,
    nouns: bool = False,
) -> list[Answer]:
    """The decisions on pronouns, or on nouns, that the corpus judges, "no antecedent" included.

    A mention without a candidate is left out: no weight bears on its probability.
    """
    found = []
    for key, result in zip(map(Gold, gold), results, strict=True):
        for decision in result.decisions:
            wanted = not lemmas or key.markable(decision.mention).lemma in lemmas
            if decision.mention.is_pronoun != nouns and wanted and len(decision.candidates) > 1:
                right = key.is_right(decision)
                found += [] if right is None else [(decision.probability, right)]
    return found


def bins(given: Iterable[Answer]) -> list[Bin]:
    """The answers in ten bins of equal width, without the empty ones."""
    groups: list[list[Answer]] = [[] for _ in range(BINS)]
    for answer in given:
        groups[min(int(answer[0] * BINS), BINS - 1)].append(answer)
    return [
        Bin(len(group), *(sum(column) / len(group) for column in zip(*group, strict=True)))
        for group in groups
        if group
    ]


def pooled(filled: Iterable[Bin]) -> list[Bin]:
    """The bins of several corpora as those of one."""
    return bins(
        (each.probability, n < round(each.accuracy * each.decisions))
        for each in filled
        for n in range(each.decisions)
    )


def expected_error(filled: Sequence[Bin]) -> float | None:
    """The mean gap between probability and accuracy, each bin weighted by its size."""
    total = sum(each.decisions for each in filled)
    gaps = sum(each.decisions * abs(each.probability - each.accuracy) for each in filled)
    return gaps / total if total else None
