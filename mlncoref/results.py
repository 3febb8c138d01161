"""What resolving gives: plain, immutable, picklable values."""

import math
from dataclasses import dataclass, field
from typing import Literal

from mlncoref.document import NOMINAL_KINDS, Document, Kind

Basis = Literal["model", "join", "pin", "cast"]


@dataclass(frozen=True, slots=True)
class Mention:
    """Tokens [start, end) of the document, and code points [char_start, char_end) of its text."""

    start: int
    end: int
    head: int
    char_start: int
    char_end: int
    text: str
    kind: Kind

    @property
    def is_pronoun(self) -> bool:
        """Whether this is anything but a name or a noun phrase."""
        return self.kind not in NOMINAL_KINDS

    @property
    def order(self) -> tuple[int, int]:
        """Earlier first; of two that start together, the longer."""
        return self.start, -self.end


@dataclass(frozen=True, slots=True)
class Chain:
    """The mentions of one entity, in text order."""

    mentions: tuple[Mention, ...]
    name: Mention | None
    """The mention that names the entity best. Never a pronoun: None if there are only those."""


@dataclass(frozen=True, slots=True)
class Reason:
    """A formula that fired, the values it fired with, and what it added to the score."""

    formula: str
    values: tuple[str, ...]
    weight: float
    note: str = ""
    """What lies behind the evidence, such as a knowledge triplet."""
    gloss: str = ""
    """The formula and its values in plain words."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """One possible answer. An antecedent of None is the answer "no antecedent"."""

    antecedent: Mention | None
    probability: float
    reasons: tuple[Reason, ...] = ()
    """Filled only when resolving with `explain=True`."""

    @property
    def score(self) -> float:
        """The sum of the reasons. A decision's probabilities are the softmax of these."""
        return math.fsum(reason.weight for reason in self.reasons)


@dataclass(frozen=True, slots=True)
class Rejection:
    """A nearby mention that was no candidate, and why."""

    mention: Mention
    reason: str


@dataclass(frozen=True, slots=True)
class Decision:
    """The answer for one pronoun, or for one name or noun phrase that was linked."""

    mention: Mention
    antecedent: Mention | None
    probability: float
    """Of the answer given: the antecedent, or that there is none."""
    candidates: tuple[Candidate, ...]
    """Likeliest first. All of them with `explain=True`, otherwise the first few."""
    rejected: tuple[Rejection, ...] = ()
    """Filled only when resolving with `explain=True`."""
    basis: Basis = "model"
    """Whether the pass made the link, or the joining of entities, or the user."""


EntityType = Literal["person", "organisation", "place", "other"]


@dataclass(frozen=True, slots=True)
class Entity:
    """What a chain's mentions tell of their referent. None stands for "not known"."""

    name: str | None
    """In the nominative, without an article. None if there are only pronouns."""
    aliases: tuple[str, ...] = ()
    type: EntityType = "other"
    gender: Literal["masculine", "feminine", "neuter"] | None = None
    number: Literal["singular", "plural"] | None = None
    members: tuple[int, ...] = ()
    """Of a group, as indices into the chains."""
    member_mentions: tuple[Mention, ...] = ()
    """One for each member, also for those that are mentioned once and so are in no chain."""


@dataclass(frozen=True, slots=True)
class Speech:
    """A quotation or a labelled turn: tokens [start, end), code points [char_start, char_end)."""

    start: int
    end: int
    char_start: int
    char_end: int
    speaker: int | None = None
    """An index into the chains. None if nobody is known, or someone who is in no chain."""
    addressee: int | None = None
    speaker_decision: Decision | None = None
    """Its antecedent is a mention of the speaker, and it has the probability and the reasons."""
    addressee_decision: Decision | None = None


@dataclass(frozen=True, slots=True)
class Result:
    """One resolved document."""

    doc_key: str
    chains: tuple[Chain, ...]
    """By first mention. Each has two or more mentions, unless singletons were asked for."""
    decisions: tuple[Decision, ...]
    """In text order."""
    document: Document = field(repr=False)
    """The parse behind the result. Internal: its layout can change between releases."""
    entities: tuple[Entity, ...] = ()
    """One for each chain."""
    speech: tuple[Speech, ...] = ()
    """In text order."""
    model: str = field(default="", compare=False, repr=False)
    """The model's name. Internal."""
    pins: tuple[tuple[int, int, int, int, bool], ...] = field(default=(), compare=False, repr=False)
    """Those in force: the start and end of each side, and whether they are the same. Internal."""

    @property
    def text(self) -> str:
        """The text that the character offsets count in."""
        return self.document.text

    @property
    def sentences(self) -> list[list[str]]:
        """The tokens that the token offsets count, sentence by sentence."""
        return self.document.words
