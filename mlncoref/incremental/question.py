"""What the engine asks a scorer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from mlncoref.document import Kind
from mlncoref.german.agreement import NONE, Agreement
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.links import Link
from mlncoref.mentions.markable import Markable
from mlncoref.mentions.speech import Turn
from mlncoref.results import Reason

T = TypeVar("T")
Family = Literal[
    "pronoun", "noun", "speaker", "turn", "given", "reflexive", "adverb", "member", "join"
]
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
    "adverb": "adverb",
}


@dataclass(frozen=True, slots=True, eq=False)
class Option:
    """A candidate: an entity, and the mention of it that would be the antecedent."""

    entity: Entity
    mention: Markable
    rank: int  # 0 for the nearest
    relation: str  # why it is a candidate: how it agrees, or what it has in common
    reading: Agreement = NONE  # the gender or number in which it agrees


class Foreseen(NamedTuple):
    """A tied pronoun, with its options and evidence while its whole group is still open."""

    mention: Markable
    antecedents: tuple[Markable, ...]
    entities: tuple[int, ...]  # their numbers
    evidence: Any


class Tied(NamedTuple):
    """A question's place in a group. Answers are numbered as they were foreseen."""

    group: Sequence[Foreseen]
    given: tuple[int, ...]  # the answers of the members before it
    rows: tuple[int, ...]  # the question's own options, and "no antecedent"


@dataclass(frozen=True, slots=True, eq=False)
class Question:
    """Which of the options is this mention's antecedent, if any?"""

    family: Family
    mention: Markable
    turn: Turn | None  # the direct speech around the mention
    discourse: Discourse
    neighbours: Sequence[Markable]  # the markables of its sentence
    options: tuple[Option, ...]  # nearest first, then later ones
    _known: dict[object, Any] = field(default_factory=dict)
    tied: Tied | None = None
    rehearsal: bool = False  # asked while looking ahead, and so to be asked again

    def once(self, work: Callable[..., T], *sources: object) -> T:
        """`work(*sources, self)`, worked out once for all the predicates and options that ask."""
        if work not in self._known:
            self._known[work] = work(*sources, self)
        known: T = self._known[work]
        return known


class Search:
    """The search for one mention's candidates, which ends in a question."""

    __slots__ = ("discourse", "mention", "neighbours", "options", "rejected", "turn", "unwanted")

    def __init__(self, mention: Markable, discourse: Discourse) -> None:
        self.mention, self.discourse = mention, discourse
        self.turn = discourse.turn_of(mention)
        self.neighbours = discourse.in_sentence(mention.sentence)
        self.options: list[Option] = []
        self.rejected: list[tuple[Markable, str]] = []
        self.unwanted: tuple[Entity, ...] = ()  # not even if the encoder proposes them

    def keep_out(self, entity: Entity, objection: str) -> None:
        self.rejected.append((entity.last, objection))
        self.unwanted += (entity,)

    def offer(
        self, entity: Entity, mention: Markable, relation: str, reading: Agreement = NONE
    ) -> None:
        latest = self.discourse.mentions[mention.number]  # it may have been revised
        self.options.append(Option(entity, latest, len(self.options), relation, reading))

    def keep(self, allows: Callable[[Entity], bool], objection: str) -> None:
        """Reject the options that are not allowed."""
        options, self.options = self.options, []
        for option in options:
            if allows(option.entity):
                self.options.append(replace(option, rank=len(self.options)))
            else:
                self.rejected.append((option.mention, objection))

    def question(self, family: Family | None = None) -> Question:
        mention, options = self.mention, tuple(self.options)
        family = family or FAMILIES[mention.kind]
        return Question(family, mention, self.turn, self.discourse, self.neighbours, options)


Scorer = Callable[[Question], Sequence[float]]
"""Gives a probability for each option and, last, one for "no antecedent". It changes nothing."""


class Explained(list[float]):
    """A scorer's probabilities, with the reasons for each."""

    def __init__(self, probabilities: Iterable[float], reasons: Sequence[Sequence[Reason]]) -> None:
        super().__init__(probabilities)
        self.reasons = reasons


class Decider(Protocol):
    """What the engine does for the modules that search for candidates."""

    discourse: Discourse

    def decide(self, search: Search, family: Family | None = None) -> Link: ...

    def settle(self, mention: Markable, link: Link | None) -> Entity: ...
