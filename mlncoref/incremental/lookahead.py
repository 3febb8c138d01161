"""Looking ahead in a sentence, so that pronouns which joint formulas tie are inferred together.

At the first of them, a trial reads on with all of them left open and takes the evidence of each.
They are then decided in their turns from that one joint problem, each given those before it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol

from mlncoref.document import Kind
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.question import FAMILIES, Family, Foreseen, Question, Search, Tied
from mlncoref.mentions.markable import Markable

MAX_WORLDS = 4096  # a pronoun that would take its group past this begins the next group
_REACH = 12  # later pronouns of the sentence that one can be tied to


class Joint(Protocol):
    def ties(self, discourse: Discourse, one: Markable, other: Markable) -> bool: ...

    def foresee(self, question: Question) -> Any:
        """The evidence, which comes back in `Question.tied`."""


class Lookahead:
    def __init__(self, joint: Joint, skip: frozenset[Kind]) -> None:
        self._joint, self._skip = joint, skip
        self._groups: dict[int, Sequence[Foreseen]] = {}  # of the pronouns that are still open
        self._rehearsing = False

    def begin(
        self,
        first: Search,
        begun: set[int],
        resolve: Callable[[Markable, set[int]], None],
        search_for: Callable[[Markable, set[int]], Search],
    ) -> None:
        """Foresee the pronouns that are tied to this one, unless that has been done.

        The two functions are the engine's, and `begun` are the numbers of the mentions it has met.
        """
        if self._rehearsing or not first.options or not self._is_free(first.mention):
            return
        later = [m for m in first.neighbours if m.number not in begun and self._is_free(m)]
        wanted = self._reached(first, later[:_REACH])
        if not wanted:
            return
        group, tried = [self._foreseen(first)], begun | wanted
        self._rehearsing = True
        try:
            with first.discourse.trial():
                for mention in (m for m in first.neighbours if m.number <= max(wanted)):
                    if mention.number not in wanted:
                        resolve(mention, tried)
                    elif (search := search_for(mention, tried)).options:
                        worlds = math.prod(len(each.entities) + 1 for each in group)
                        if worlds * (len(search.options) + 1) > MAX_WORLDS:
                            break
                        group.append(self._foreseen(search))
        finally:
            self._rehearsing = False
        if len(group) > 1:
            self._groups.update((each.mention.number, group) for each in group)

    def is_tied(self, pronoun: Markable) -> bool:
        return pronoun.number in self._groups

    def _is_free(self, mention: Markable) -> bool:
        return (
            FAMILIES.get(mention.kind) == "pronoun"
            and mention.kind not in self._skip
            and not mention.may_be_polite
            and mention.number not in self._groups
        )

    def _reached(self, first: Search, later: Sequence[Markable]) -> set[int]:
        """The later pronouns that a chain of ties leads to."""
        reached = [first.mention]
        for one in reached:
            rest = [other for other in later if other not in reached]
            reached += [other for other in rest if self._joint.ties(first.discourse, one, other)]
        return {mention.number for mention in reached[1:]}

    def _foreseen(self, search: Search) -> Foreseen:
        return Foreseen(
            search.mention,
            tuple(option.mention for option in search.options),
            tuple(option.entity.number for option in search.options),
            self._joint.foresee(search.question()),
        )

    def question(self, search: Search, family: Family | None) -> Question:
        """The search's question. A tied pronoun keeps only the options that were foreseen."""
        if self._rehearsing:
            return replace(search.question(family), rehearsal=True)
        group = None if family else self._groups.pop(search.mention.number, None)
        tied = _tied(search, group) if group else None
        return replace(search.question(family), tied=tied)


def _tied(search: Search, group: Sequence[Foreseen]) -> Tied | None:
    """None where the pronoun must be decided alone, since what was foreseen has been overtaken."""
    entity_of = search.discourse.entity_of
    place = [each.mention.number for each in group].index(search.mention.number)
    answers = [entity_of(each.mention) for each in group]
    foreseen = [list(map(entity_of, each.antecedents)) for each in group]
    offered, own = [option.entity for option in search.options], foreseen[place]
    unforeseen = [entity for entity in offered if entity not in own]
    if None in answers[:place] or unforeseen == offered or any(e in answers for e in unforeseen):
        return None
    search.keep(own.__contains__, "was not yet a candidate when the tied pronouns were weighed")
    given = tuple([*foreseen[at], answers[at]].index(answers[at]) for at in range(place))
    return Tied(group, given, (*(own.index(option.entity) for option in search.options), len(own)))
