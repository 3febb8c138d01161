"""The turns of direct speech around the sentence that is being resolved."""

from collections import deque
from dataclasses import dataclass, field

from mlncoref.mentions.markable import Markable
from mlncoref.mentions.speech import Turn


@dataclass(slots=True, eq=False)
class Dialogue:
    """A trial restores this, the narration and the open turns. Lists here and there only grow."""

    found: list[Turn] = field(default_factory=list)  # in all that has been fed
    turns: list[Turn] = field(default_factory=list)  # of those, up to the sentence being resolved
    open: deque[Turn] = field(default_factory=deque)  # of those, the ones that can still change
    waiting: deque[Markable] = field(default_factory=deque)  # pronouns whose speaker may follow
    narration: Turn = field(default_factory=lambda: Turn(0, 0))
    labelled: dict[str, Turn] = field(default_factory=dict)  # the last ich under each label
    last_polite: int = -1000  # the token of the last sure polite form
