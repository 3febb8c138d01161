"""What the MLN is told: the predicates that exist, and their values for one decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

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
    which names a dimension, and each of its atoms has a degree of truth from 0 to 1. A predicate
    about "pronouns" is a flag of `(?p, ?q)`, two pronouns of one sentence.
    """

    name: str
    about: Literal["pronoun", "candidate", "pair", "pronouns"]
    type: Literal["flag", "value", "real"]
    doc: str = ""
    dimensions: tuple[str, ...] = ()  # of a "real" predicate
    values: tuple[str, ...] = field(default=(), compare=False)  # all that it takes, if known
    definition: Any = field(default=None, compare=False, repr=False)  # of a user's own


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
    tie: "Tie | None" = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    """Pronouns of one sentence that are inferred together. A world gives each an answer."""

    members: tuple[Instance, ...]  # without ties of their own
    constants: tuple[tuple[int, ...], ...]  # for each one's candidates; equal for the same entity
    relations: Mapping[str, frozenset[tuple[int, int]]] = field(default_factory=dict)

    @classmethod
    def of(cls, instance: Instance) -> "Group":
        """The group that an instance is tied into, or else one of that instance alone."""
        return (
            instance.tie.group if instance.tie else cls((instance,), (tuple(range(instance.size)),))
        )

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(member.size for member in self.members)

    def member(self, given: Sequence[int]) -> Instance:
        """The next member, after the first few have got these answers."""
        return replace(self.members[len(given)], tie=Tie(self, tuple(given)))


class Tie(NamedTuple):
    """An instance's place in its group."""

    group: Group
    given: tuple[int, ...]  # the answers of the members before it
