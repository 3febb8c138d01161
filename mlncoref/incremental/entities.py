"""Entities, and the discourse so far: the coreference partition and the buffer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from mlncoref.document import NOMINAL_KINDS, Token
from mlncoref.incremental.markable import ANY, Markable
from mlncoref.incremental.speech import Turn

_PER_KEY = 6  # entities remembered under one word
_RECENT = 400  # entities that a pronoun can look back over


class Entity:
    """One referent. With one mention it is in the buffer, with more in the partition."""

    __slots__ = (
        *("category", "certainty", "grammatical", "last", "last_nominal", "last_subject", "likely"),
        *("mentions", "name_type", "names", "natural", "nouns", "readings", "voices"),
    )

    def __init__(self, first: Markable) -> None:
        self.mentions: list[Markable] = []  # in the order of resolving, without `voices`
        self.voices: list[Markable] = []  # ich, du, wir, Sie and reflexives
        self.last = first
        self.last_nominal: Markable | None = None
        self.last_subject: Markable | None = None
        self.readings = self.likely = ANY
        self.natural = 0
        self.certainty = 1.0  # the product of its links' probabilities since its last noun
        self.grammatical = 0  # the genders of its common nouns, which a pronoun may always take
        self.category = self.name_type = ""
        self.names: tuple[str, ...] = ()
        self.nouns: tuple[str, ...] = ()
        self.add(first)

    def add(self, mention: Markable) -> None:
        """Take a mention in, and with it its gender, number, animacy and name."""
        mention.entity = self
        if mention.kind in ("speaker", "reflexive"):
            self.voices.append(mention)
            if mention.kind == "speaker" and self.category in ("", "name"):
                self.category = "person"
            return
        if not self.mentions or mention.head >= self.last.head:
            self.last = mention
        self.mentions.append(mention)
        if mention.function == "Subj":
            self.last_subject = mention
        if mention.kind in NOMINAL_KINDS:
            self._describe(mention)
            shared = self.readings & mention.readings or self.readings
            self.likely = self.likely & mention.likely or (self.likely | mention.likely) & shared
            if mention.kind == "noun":
                self.likely |= mention.likely
                self.grammatical |= mention.likely
                shared |= mention.readings & ~mention.natural
        else:
            shared = self.readings & mention.likely or self.readings & mention.readings
            self.likely = self.likely & (shared | self.grammatical) | (
                0 if self.likely & shared else shared
            )
        self.readings = shared | self.grammatical
        self.likely = self.likely & self.readings or self.readings

    def _describe(self, mention: Markable) -> None:
        self.last_nominal = mention
        self.natural |= mention.natural
        if self.category in ("", "name") or mention.category == "person":
            self.category = mention.category
        if mention.name_type and self.name_type != "PER":
            self.name_type = mention.name_type
        if len(mention.names) > len(self.names):
            self.names = mention.names
        self.learn_nouns(mention.nouns)

    def learn_nouns(self, nouns: Iterable[str]) -> None:
        for noun in nouns:
            if noun not in self.nouns:
                self.nouns = (*self.nouns[-7:], noun)


def ending_key(noun: str) -> str:
    """What a noun shares with the compounds that end in it."""
    return "-" + noun[-5 if len(noun) > 4 else -3 :]


@dataclass(slots=True, eq=False)
class Discourse:
    """What has been read so far."""

    hypernyms: Callable[[str], Iterable[str]] | None = None
    tokens: list[Token] = field(default_factory=list)
    sentences: list[range] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)  # up to the sentence being resolved
    narration: Turn = field(default_factory=lambda: Turn(0, 0))
    labelled: dict[str, Turn] = field(default_factory=dict)  # the last ich under each label
    last_polite: int = -1000  # the token of the last sure polite form
    personal: int = 0  # how many personal and possessive pronouns have been linked to people
    recent: dict[Entity, None] = field(default_factory=dict)  # by last mention, oldest first
    people: dict[Entity, None] = field(default_factory=dict)  # the same, for people alone
    index: dict[str, list[Entity]] = field(default_factory=dict)  # by name, noun and ending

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
            entities = self.index.get(key)
            if entities is None:
                self.index[key] = [entity]
            elif entities[-1] is not entity:
                if entity in entities:
                    entities.remove(entity)
                entities.append(entity)
                del entities[:-_PER_KEY]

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
