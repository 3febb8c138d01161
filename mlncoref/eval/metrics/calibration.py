"""Whether a probability of 0.8 is right eight times in ten."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from mlncoref.document import Document
from mlncoref.eval.metrics.decisions import Gold
from mlncoref.results import Result

BINS = 10
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")  # told apart with any colour vision
_LEFT, _TOP, _SIDE = 64, 20, 360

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


def _x(value: float) -> str:
    return f"{_LEFT + _SIDE * value:.1f}"


def _y(value: float) -> str:
    return f"{_TOP + _SIDE * (1 - value):.1f}"


def _axes() -> list[str]:
    parts = []
    for value in (n / 5 for n in range(6)):
        parts += [
            f'<path d="M{_x(0)} {_y(value)}H{_x(1)}M{_x(value)} {_y(0)}V{_y(1)}" stroke="#ddd"/>',
            f'<text x="{_x(value)}" y="{_y(-0.055)}" text-anchor="middle">{value:.1f}</text>',
            f'<text x="{_x(-0.025)}" y="{_y(value - 0.012)}" text-anchor="end">{value:.1f}</text>',
        ]
    return [
        *parts,
        f'<path d="M{_x(0)} {_y(0)}L{_x(1)} {_y(1)}" stroke="#777" stroke-dasharray="4 4"/>',
        f'<text x="{_x(0.5)}" y="{_y(-0.12)}" text-anchor="middle">Probability given</text>',
        f'<text transform="translate(20 {_y(0.5)}) rotate(-90)" text-anchor="middle">'
        "Share of right answers</text>",
    ]


def plot(curves: Mapping[str, Sequence[Bin]]) -> str:
    """A reliability diagram as SVG. A dot's area follows the number of decisions in its bin."""
    parts = _axes()
    largest = max((each.decisions for curve in curves.values() for each in curve), default=1)
    for n, (name, curve) in enumerate(curves.items()):
        colour, height = _COLOURS[n % len(_COLOURS)], 0.94 - 0.06 * n
        points = " ".join(f"{_x(each.probability)},{_y(each.accuracy)}" for each in curve)
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}"/>')
        parts += [
            f'<circle cx="{_x(each.probability)}" cy="{_y(each.accuracy)}" fill="{colour}" '
            f'r="{max(2, 13 * (each.decisions / largest) ** 0.5):.1f}" fill-opacity="0.7">'
            f"<title>{each.decisions} decisions</title></circle>"
            for each in curve
        ]
        parts += [
            f'<circle cx="{_x(0.05)}" cy="{_y(height + 0.012)}" r="5" fill="{colour}"/>',
            f'<text x="{_x(0.08)}" y="{_y(height)}">{escape(name)}</text>',
        ]
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" width="450" height="440" role="img" '
            'viewBox="0 0 450 440" font-family="sans-serif" font-size="13" fill="#222">',
            "<title>Reliability: share of right answers by probability given</title>",
            '<rect width="450" height="440" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )
