"""The candidates that only triplets bring: Voltaren … die Salbe, Mark Twain … Samuel Clemens."""

from collections.abc import Callable, Container, Iterator
from itertools import takewhile

from mlncoref.formulas.predicates.knowledge import called, entity_called, is_known_name, kin_of
from mlncoref.incremental import nouns
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.question import Search
from mlncoref.knowledge.evidence import Knowledge
from mlncoref.mentions.markable import Markable
from mlncoref.mentions.names import name_key

_REACH = 12  # sentences; another name of the same thing reaches back through the whole text
_MOST = 3
_REMEMBERED = 2000


def offers(
    knowledge: Knowledge | None, predicates: Container[str]
) -> Callable[[Search], None] | None:
    """What adds these candidates in one text, if the model can weigh them."""
    return _Offers(knowledge) if knowledge and "kinship" in predicates else None


class _Offers:
    """Candidates that are there already keep their own evidence."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._called: dict[tuple[int, Markable | None], tuple[str, ...]] = {}

    def __call__(self, search: Search) -> None:
        knowledge, phrase = self._knowledge, search.mention
        names = called(knowledge, search.discourse, phrase)
        if is_known_name(phrase, search.options) or not knowledge.has_kin(names):
            return
        if len(self._called) > _REMEMBERED:
            self._called.clear()
        seen, most = {option.entity for option in search.options}, len(search.options) + _MOST
        for entity in self._within_reach(search, names):
            if entity in seen or not entity.mentions or len(search.options) == most:
                continue
            seen.add(entity)
            if (state := (entity.number, entity.last_nominal)) not in self._called:
                self._called[state] = entity_called(knowledge, search.discourse, entity)
            kin = kin_of(knowledge, phrase, names, self._called[state])
            if kin and _is_possible(phrase, entity):
                search.offer(entity, entity.last, "AliasName" if kin.how == "Alias" else "IsA")

    def _within_reach(self, search: Search, names: tuple[str, ...]) -> Iterator[Entity]:
        discourse, oldest = search.discourse, search.mention.sentence - _REACH
        for word in self._knowledge.alias_words(names):
            yield from filter(lambda e: e.names, reversed(discourse.index.get(name_key(word), ())))
        yield from takewhile(lambda e: e.last.sentence >= oldest, reversed(discourse.recent))


def _is_possible(phrase: Markable, entity: Entity) -> bool:
    """The number of a word without an article is a guess: Voltaren looks like a plural."""
    why, before = nouns.objection(phrase, entity), entity.last_nominal or entity.last
    if why == "differs in number":
        return any(m.determiner in ("Bare", "Name") for m in (phrase, before))
    return why not in ("overlaps it", "differs in gender", "only describes its subject")
