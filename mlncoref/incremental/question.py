"""What the engine asks a scorer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from mlncoref.document import Kind
from mlncoref.incremental.entities import Discourse, Entity
from mlncoref.incremental.markable import Markable
from mlncoref.results import Reason

Family = Literal["pronoun", "noun", "speaker", "reflexive"]
FAMILIES: dict[Kind, Family] = {
    "personal": "pronoun",
    "possessive": "pronoun",
    "relative": "pronoun",
    "demonstrative": "pronoun",
    "es": "pronoun",
    "name": "noun",
    "noun": "noun",
    "speaker": "speaker",
    "reflexive": "reflexive",
}


@dataclass(slots=True, eq=False)
class Option:
    """A candidate: an entity, and the mention of it that would be the antecedent."""

    entity: Entity
    mention: Markable
    rank: int  # 0 for the nearest
    relation: str  # why it is a candidate: how it agrees, or what it has in common
    reading: int = 0  # the gender or number in which it agrees


@dataclass(slots=True, eq=False)
class Question:
    """Which of the options is this mention's antecedent, if any?"""

    mention: Markable
    discourse: Discourse
    neighbours: Sequence[Markable]  # the markables of its sentence
    options: list[Option] = field(default_factory=list)  # nearest first, then later ones
    rejected: list[tuple[Markable, str]] = field(default_factory=list)
    reasons: Sequence[Sequence[Reason]] = ()  # a scorer may leave these, one list per answer
    memo: dict[str, Any] = field(default_factory=dict)  # for what a scorer works out once

    @property
    def family(self) -> Family:
        return FAMILIES[self.mention.kind]

    def offer(self, entity: Entity, mention: Markable, relation: str, reading: int = 0) -> None:
        self.options.append(Option(entity, mention, len(self.options), relation, reading))


Scorer = Callable[[Question], Sequence[float]]
"""Gives a probability for each option and, last, one for "no antecedent"."""
