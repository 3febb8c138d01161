"""The turns of direct speech around the sentence that is being resolved."""

from collections import deque
from dataclasses import dataclass, field

from mlncoref.incremental.links import Link
from mlncoref.mentions.markable import Markable
from mlncoref.mentions.speech import Turn
from mlncoref.mentions.speech_names import Mark

_TURNS = 4


@dataclass(slots=True, eq=False)
class Dialogue:
    """A trial restores this, the narration and the open turns. Lists here and there only grow."""

    found: list[Turn] = field(default_factory=list)  # in all that has been fed
    marks: list[Mark] = field(default_factory=list)  # the same
    turns: list[Turn] = field(default_factory=list)  # of those, up to the sentence being resolved
    open: deque[Turn] = field(default_factory=deque)  # of those, the ones that can still change
    closed: list[tuple[Turn, Link, Link]] = field(default_factory=list)  # speaker and addressee
    narration: Turn = field(default_factory=lambda: Turn(0, 0))
    labelled: dict[str, Markable] = field(default_factory=dict)  # the last mention of each label
    plurals: dict[str, Markable] = field(default_factory=dict)  # the last wir under each label
    last_polite: int = -1000  # the token of the last sure polite form

    def before(self, turn: Turn, most: int = _TURNS) -> list[Turn]:
        """The turns just before this one and on its level, latest first."""
        near = reversed(self.turns[-most - 8 :])
        return [t for t in near if t.start < turn.start and t.outer is turn.outer][:most]

    def coming(self, turn: Turn) -> Turn | None:
        """The next turn on its level, even if it has not been reached."""
        reached = len(self.turns)
        return self.after(turn) or next(iter(self.found[reached : reached + 1]), None)

    def after(self, turn: Turn) -> Turn | None:
        """The next turn on its level, if it has been reached."""
        near = self.turns[-8:]
        return next((t for t in near if t.start > turn.start and t.outer is turn.outer), None)
