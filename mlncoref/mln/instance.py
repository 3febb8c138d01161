"""What the MLN is told: the predicates that exist, and their values for one decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

HIDDEN = "anaphoric"

Value = str | bool | None
"""A string for a predicate of values, a bool for a flag. None: no atom of it is true."""


@dataclass(frozen=True, slots=True)
class Predicate:
    """An evidence predicate that formulas may name.

    `about` gives its leading arguments: `(?p)`, `(?c)` or `(?p, ?c)`. A "flag" has no others. A
    "value" has one more, and is true of at most one constant there. A "real" has one more too,
    which names a dimension, and each of its atoms has a degree of truth from 0 to 1.
    """

    name: str
    about: Literal["pronoun", "candidate", "pair"]
    type: Literal["flag", "value", "real"]
    doc: str = ""
    dimensions: tuple[str, ...] = ()  # of a "real" predicate


@dataclass(frozen=True, slots=True)
class Instance:
    """One database: a pronoun and its `size` candidates, of which the last is "no antecedent".

    A template fires only in instances that carry every predicate that it names, negated or not.
    """

    size: int
    pronoun: Mapping[str, Value]
    candidates: Mapping[str, Sequence[Value]]  # candidate and pair predicates: `size` values each
    real: Mapping[str, "NDArray[np.floating]"] = field(default_factory=dict)  # size × dimensions
    answer: int | None = None  # the right candidate, for learning
    weight: float = 1.0  # how much the instance counts in learning
