"""The engine's decisions."""

from collections.abc import Sequence
from typing import NamedTuple

from mlncoref.mentions.markable import Markable
from mlncoref.results import Basis, Reason


class Answer(NamedTuple):
    antecedent: Markable | None
    probability: float
    reasons: Sequence[Reason] = ()


class Link(NamedTuple):
    """The decision for one mention."""

    mention: Markable
    chosen: Answer
    answers: Sequence[Answer]  # likeliest first
    rejected: Sequence[tuple[Markable, str]] = ()
    basis: Basis = "model"


def unlinked(mention: Markable, rejected: Sequence[tuple[Markable, str]] = ()) -> Link:
    """The decision for a mention that has no candidate."""
    certain = Answer(None, 1.0)
    return Link(mention, certain, (certain,), rejected)
