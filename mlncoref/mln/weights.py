"""The weights of a template."""

from collections.abc import Mapping
from typing import NamedTuple

from mlncoref.mln.language.formula import Key

BROKEN = -1000.0  # what breaking a hard formula adds to a score: its exponential is exactly 0

Reason = tuple[str, Key, float]
"""A template's name, the values of its symbolic slots, and what it adds to a score."""


class Weight(NamedTuple):
    value: float
    support: int = 0  # training instances in which the formula fired for some candidate
    error: float | None = None  # standard error
    chosen: int | None = None  # of the support, where it fired for the right answer


Table = Mapping[Key, Weight]
