"""The discourse so far. It owns the coreference partition and the buffer."""

from bisect import bisect_right
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import attrgetter

from mlncoref.document import NOMINAL_KINDS, Token
from mlncoref.incremental.dialogue import Dialogue
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.links import Link
from mlncoref.incremental.profiles import Profile
from mlncoref.incremental.trail import Trail
from mlncoref.mentions.markable import Draft, Markable
from mlncoref.mentions.speech import Turn

_PER_KEY = 6  # entities remembered under one word
_RECENT = 400  # entities that a pronoun can look back over


class Index(dict[str, tuple[Entity, ...]]):
    """Entities by name, noun and ending, the latest last. Too large for a trial to copy."""


def ending_key(noun: str) -> str:
    """What a noun shares with the compounds that end in it."""
    return "-" + noun[-5 if len(noun) > 4 else -3 :]


@dataclass(slots=True, eq=False)
class Discourse:
    """What has been read and decided so far."""

    hypernyms: Callable[[str], Iterable[str]] | None = None
    predicates: Container[str] = frozenset()  # those that the scorer has weights for
    tokens: list[Token] = field(default_factory=list)
    sentences: list[range] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)  # the first token of each
    columns: dict[str, list[str]] = field(default_factory=dict)  # a corpus's own, by token
    mentions: list[Markable] = field(default_factory=list)  # by number
    links: list[Link] = field(default_factory=list)  # in the order in which they were made
    declined: list[tuple[int, int, float]] = field(default_factory=list)  # phrase, candidate, p
    dialogue: Dialogue = field(default_factory=Dialogue)
    personal: int = 0  # how many personal and possessive pronouns have been linked to people
    recent: dict[Entity, None] = field(default_factory=dict)  # by last mention, oldest first
    people: dict[Entity, None] = field(default_factory=dict)  # the same, for people alone
    index: Index = field(default_factory=Index)
    profiles: dict[Entity, Profile] = field(default_factory=dict)  # while entities are joined
    trail: Trail = field(default_factory=Trail)
    _entities: list[Entity | None] = field(default_factory=list)  # of each mention
    _turns: list[Turn | None] = field(default_factory=list)  # the same
    _bounds: list[int] = field(default_factory=lambda: [0])  # of each sentence's mentions

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Roll back all that the block reads and decides. The cost is that of the changes."""
        dialogue = self.dialogue
        with self.trail.trial():
            for part in (self, dialogue, dialogue.narration, *dialogue.open):
                self.trail.keep(part)
            yield

    def knows(self, predicate: str) -> bool:
        """Whether the scorer weighs this evidence. Only then may a candidate depend on it."""
        return predicate in self.predicates

    def column(self, name: str, token: int) -> str:
        return "".join(self.columns[name][token : token + 1])

    def entity_of(self, mention: Draft | None) -> Entity | None:
        """None until the mention is resolved."""
        return self._entities[mention.number] if mention and mention.number >= 0 else None

    def turn_of(self, mention: Markable) -> Turn | None:
        """None outside direct speech."""
        return self._turns[mention.number]

    def in_sentence(self, sentence: int) -> list[Markable]:
        """A sentence's mentions, in the order of resolving."""
        return self.mentions[self._bounds[sentence] : self._bounds[sentence + 1]]

    def mention_at(self, token: int) -> Markable | None:
        """The mention with this head, or else the one whose name or apposition holds this noun."""
        sentence = bisect_right(self.sentences, token, key=attrgetter("start")) - 1
        if not 0 <= sentence < len(self._bounds) - 1:
            return None
        found = None
        for mention in self.in_sentence(sentence):
            if mention.start <= token < mention.outer_end and not mention.parts:
                if mention.head == token:
                    return mention
                if found is None or mention.start > found.start:
                    found = mention
        return found if self.tokens[token].tag[:1] == "N" else None

    def entity_at(self, token: int) -> Entity | None:
        return self.entity_of(self.mention_at(token))

    def paragraph_at(self, token: int) -> int:
        return bisect_right(self.paragraphs, token) - 1

    def admit(self, mentions: Sequence[Markable], turns: Sequence[Turn | None]) -> None:
        """Take in the next sentence's mentions, still unresolved, and the turn of each."""
        self.mentions += mentions
        self._turns += turns
        self._entities += [None] * len(mentions)
        self._bounds.append(len(self.mentions))

    def revise(self, mention: Markable, **changes: object) -> Markable:
        """Put another reading in an unresolved mention's place. It keeps the number."""
        revised = mention.but(**changes)
        self.trail.put(self.mentions, mention.number, revised)
        return revised

    def edit(self, entity: Entity) -> Entity:
        """The entity, to be changed in a way that a trial can undo."""
        return self.trail.keep(entity)

    def add(self, mention: Markable, entity: Entity | None) -> Entity:
        """Add a mention to an entity, or to the buffer as a new one."""
        if entity is None:
            entity = Entity(mention)
        else:
            self.edit(entity).add(mention)
        self.trail.put(self._entities, mention.number, entity)
        return entity

    def move(self, mentions: Iterable[Markable], entity: Entity) -> None:
        """Give resolved mentions to another entity, when no question of the pass is left."""
        for mention in mentions:
            self.trail.put(self._entities, mention.number, entity)

    def touch(self, entity: Entity, mention: Markable) -> None:
        """Note that an entity has just been mentioned."""
        _move_to_end(self.recent, entity)
        if entity.category in ("person", "name") or len(entity.mentions) > 2:
            _move_to_end(self.people, entity)
        if mention.kind in NOMINAL_KINDS:
            self.file(entity, mention)
        elif entity.category in ("person", "name", "") and mention.kind in (
            "personal",
            "possessive",
        ):
            self.personal += 1

    def file(self, entity: Entity, mention: Markable) -> None:
        """Make an entity findable by the words of a mention."""
        keys = [*mention.names, *mention.nouns]
        for noun in mention.nouns:
            if len(noun) > 5:
                keys += "-" + noun[-3:], ending_key(noun)
            elif len(noun) == 5:
                keys.append(ending_key(noun))
        if len(initials := self.initials(mention)) > 1:
            keys.append("." + initials)
        if self.hypernyms:
            words = (*mention.nouns, *map(str.lower, self.name_words(mention)))
            keys += ["<" + above for word in words for above in self.hypernyms(word)]
        for key in keys:
            entities = self.index.get(key, ())
            if not entities or entities[-1] is not entity:
                others = [other for other in entities if other is not entity]
                self.trail.put(self.index, key, (*others[1 - _PER_KEY :], entity))

    def name_words(self, mention: Markable) -> list[str]:
        """The words of a mention's name as they are written."""
        if not mention.names:
            return []
        words = self.tokens[mention.start : mention.outer_end]
        return [word.text for word in words if word.text.lower().startswith(mention.names)]

    def initials(self, mention: Markable) -> str:
        """The abbreviation that an organisation's name could have."""
        if mention.name_type != "ORG":
            return ""
        words = self.tokens[mention.start : mention.end]
        return "".join(w.text[0] for w in words if w.text[:1].isupper() and w.tag != "ART").lower()


def _move_to_end(entities: dict[Entity, None], entity: Entity) -> None:
    entities.pop(entity, None)
    entities[entity] = None
    if len(entities) > 2 * _RECENT:
        for old in list(entities)[:_RECENT]:
            del entities[old]
