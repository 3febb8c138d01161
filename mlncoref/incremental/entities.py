"""An entity, and what its mentions have told of it."""

from collections.abc import Iterable

from mlncoref.document import NOMINAL_KINDS
from mlncoref.german.agreement import ANY, FEM, MASC, NONE, Agreement
from mlncoref.mentions.markable import Draft, Markable
from mlncoref.mentions.names import form_of
from mlncoref.mentions.phrases import is_two

_NO_WORDS: frozenset[str] = frozenset()  # each new one would take 216 bytes


class Entity:
    """One referent. With one mention it is in the buffer, with more in the partition.

    Only the discourse changes it.
    """

    __slots__ = (
        *("category", "certainty", "grammatical", "last", "last_nominal", "last_subject", "likely"),
        *("mentions", "name_type", "names", "natural", "nouns", "number", "readings", "voices"),
        *("aliases", "describes", "forms", "is_pair", "members", "modifiers", "owner", "sex"),
        "suffix",
    )

    def __init__(self, first: Markable) -> None:
        self.number = first.number
        self.mentions: list[Markable] = []  # in the order of resolving, without `voices`
        self.voices: list[Markable] = []  # ich, du, wir, Sie and reflexives
        self.last = first
        self.last_nominal: Markable | None = None
        self.last_subject: Markable | None = None
        self.readings = self.likely = ANY
        self.natural = NONE
        self.certainty = 1.0  # the product of its links' probabilities since its last noun
        self.grammatical = NONE  # the genders of its common nouns: a pronoun may always take them
        self.category = self.name_type = ""
        self.names: tuple[str, ...] = ()
        self.nouns: tuple[str, ...] = ()
        self.members: tuple[Markable, ...] = ()  # of a group whose members were named apart
        self.describes: Markable | None = None  # the subject, if this is only its predicate noun
        self.aliases: tuple[tuple[str, ...], ...] = ()  # the names that the text defines for it
        self.owner: Draft | None = None  # the latest possessive or genitive of its phrases
        self.suffix = ""
        self.sex = NONE  # that of the first phrase which leaves no doubt
        self.is_pair = False
        self.forms = _NO_WORDS  # how it has been named
        self.modifiers = _NO_WORDS  # of its latest phrases
        self.add(first)

    @property
    def is_only_named(self) -> bool:
        """Whether a word or two is all that says it is a person. It may be a firm or a place."""
        is_lone = len(self.names) == 1 and len(self.mentions) < 4
        return is_lone and all(
            m.kind == "name" and m.start == m.head == m.end - 1 for m in self.mentions
        )

    @property
    def is_actor(self) -> bool:
        return self.category in ("person", "group") and self.last_subject is not None

    def add(self, mention: Markable) -> None:
        """Take a mention in, and with it its gender, number, animacy and name."""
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
            readings = self._agree_with_phrase(mention)
        else:
            readings = self._agree_with_pronoun(mention)
        self.readings = readings | self.grammatical
        self.likely = self.readings.narrowed(self.likely)

    def _agree_with_phrase(self, phrase: Markable) -> Agreement:
        """A name narrows the readings. A common noun adds its own: der Konzern … die Firma."""
        readings = self.readings.narrowed(phrase.readings)
        self.likely = self.likely & phrase.likely or (self.likely | phrase.likely) & readings
        if phrase.kind != "noun":
            return readings
        self.likely |= phrase.likely
        self.grammatical |= phrase.likely
        return readings | phrase.readings.without(phrase.natural)

    def _agree_with_pronoun(self, pronoun: Markable) -> Agreement:
        """A pronoun settles the reading, even one that was unlikely: das Mädchen … sie."""
        readings = self.readings & pronoun.likely or self.readings & pronoun.readings
        if not self.likely.agrees(readings):
            self.likely |= readings
        self.likely &= readings | self.grammatical
        return readings

    def _describe(self, mention: Markable) -> None:
        self.last_nominal = mention
        self.natural |= mention.natural
        is_guess = len(self.mentions) == 2 and self.forms <= {"Lone", "First"} and not self.nouns
        is_body = (
            bool(self.names) and mention.kind == "noun" and mention.category in ("group", "place")
        )
        if self.category in ("", "name") or mention.category == "person" or (is_guess and is_body):
            self.category = mention.category
        if mention.name_type and self.name_type != "PER":
            self.name_type = mention.name_type
        if len(mention.names) > len(self.names):
            self.names = mention.names
        self.learn_nouns(mention.nouns)
        self.owner = mention.owner or self.owner
        self.suffix = self.suffix or mention.suffix
        self.is_pair = self.is_pair or is_two(mention)
        if not self.sex and mention.category == "person" and mention.readings in (MASC, FEM):
            self.sex = mention.readings.when(mention.names or mention.readings == FEM)
        if mention.names:
            self.forms |= {form_of(mention)}
        if mention.modifiers:
            self.modifiers = mention.modifiers.union(
                self.modifiers if len(self.modifiers) < 20 else ()
            )

    def learn_nouns(self, nouns: Iterable[str]) -> None:
        for noun in nouns:
            if noun not in self.nouns:
                self.nouns = (*self.nouns[-7:], noun)
