"""Intervals and a paired test, with the document as the unit that is drawn."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from mlncoref.eval.metrics.chains import Score
from mlncoref.eval.metrics.tally import Measure, Tally, Vector

SAMPLES = 1000
SEED = 12345
LEVEL = 0.95
_EXHAUSTIVE = 10  # documents up to which the test is exact

Array = NDArray[np.float64]
Interval = tuple[float, float]


class Difference(NamedTuple):
    """One system's F1 less another's. One document alone gives neither interval nor test."""

    value: float
    interval: Interval | None
    p: float | None

    @property
    def sign(self) -> int:
        """1 or -1 where the interval leaves out zero and the test agrees, otherwise 0."""
        if self.interval is None or (self.p is not None and self.p >= 1 - LEVEL):
            return 0
        return (self.interval[0] > 0) - (self.interval[1] < 0)


def _matrix(measure: Measure, tallies: Sequence[Tally]) -> Array:
    return np.array([measure.select(tally) for tally in tallies], dtype=np.float64)


def _draws(documents: int) -> Array:
    """How often each document is in each sample: the same for every measure and system."""
    chances = np.full(documents, 1 / documents)
    return np.random.default_rng(SEED).multinomial(documents, chances, SAMPLES).astype(np.float64)


def _swaps(documents: int) -> Array:
    """In which documents two systems change places: every way if they are few, else a sample.

    The way in which none does is always among them, so that p is never 0.
    """
    if documents <= _EXHAUSTIVE:
        return np.array(list(product((0, 1), repeat=documents)), dtype=np.float64)
    drawn = np.random.default_rng(SEED).integers(0, 2, (SAMPLES, documents))
    return np.vstack([np.zeros(documents), drawn])


def _f1(measure: Measure, sums: Array) -> Array:
    """The F1 of each row of sums; not a number where a sample holds nothing to measure."""
    return np.array([measure.score(row).f1 if any(row) else np.nan for row in sums.tolist()])


def _middle(values: Array) -> Interval | None:
    if np.isnan(values).all():
        return None
    low, high = np.nanquantile(values, [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return float(low), float(high)


def interval(measure: Measure, tallies: Sequence[Tally]) -> Interval | None:
    """The percentile bootstrap interval of the F1."""
    if len(tallies) < 2:
        return None
    return _middle(_f1(measure, _draws(len(tallies)) @ _matrix(measure, tallies)))


def compare(measure: Measure, first: Sequence[Tally], second: Sequence[Tally]) -> Difference:
    """Two systems on the same documents: a paired bootstrap, and a randomisation test."""
    value = measure.of(first).f1 - measure.of(second).f1
    if len(first) < 2:
        return Difference(value, None, None)
    a, b, draws = _matrix(measure, first), _matrix(measure, second), _draws(len(first))
    swapped = _swaps(len(first)) @ (b - a)
    ours, theirs = _f1(measure, a.sum(0) + swapped), _f1(measure, b.sum(0) - swapped)
    by_chance = np.abs(np.nan_to_num(ours) - np.nan_to_num(theirs))
    p = np.mean(by_chance >= abs(value) - 1e-12)
    spread = _middle(_f1(measure, draws @ a) - _f1(measure, draws @ b))
    return Difference(value, spread, float(p))


def compare_means(first: Sequence[Vector], second: Sequence[Vector]) -> Difference:
    """The same for two means. Each document gives a total, and the number of what was summed."""
    mean = Measure(lambda sums: cast(Vector, sums), lambda sums: Score(*[sums[0] / sums[1]] * 3))
    return compare(mean, cast(Sequence[Tally], first), cast(Sequence[Tally], second))


def contrast(first: Measure, second: Measure, tallies: Sequence[Tally]) -> Difference:
    """Two measures of one system, such as its scores on two pronouns. There is no test."""
    value = first.of(tallies).f1 - second.of(tallies).f1
    if len(tallies) < 2:
        return Difference(value, None, None)
    a, b = (_f1(m, _draws(len(tallies)) @ _matrix(m, tallies)) for m in (first, second))
    return Difference(value, _middle(a - b), None)
