"""What all the mentions of an entity say together, once the whole text has been read."""

import re
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable, Mapping

from mlncoref.document import NOMINAL_KINDS
from mlncoref.german.agreement import FEM, MASC, NONE, READINGS, Agreement
from mlncoref.mentions.markable import Draft, Markable
from mlncoref.mentions.names import FIRM, form_of
from mlncoref.mentions.speech import Turn

_PET = re.compile("(.{3,}?)e?(?:ch|lei|el|erl)")  # as `name_stem` leaves it
_NO_UMLAUT = str.maketrans("äöü", "aou")
_SURE = 25  # names that are enough to tell the sex
_ARGUMENTS = ("Subj", "Acc", "Dat")


def name_stem(word: str) -> str:
    """A word of a name without an old case ending: Alice, Alicen; Alexander, Alexandern."""
    return word.removesuffix("n").removesuffix("e") if len(word) > 4 else word


def pet_stem(word: str) -> str:
    """What a pet name keeps of the name, or "" for any other word: Klärchen, Gretel."""
    found = _PET.fullmatch(word)
    return found[1].translate(_NO_UMLAUT) if found else ""


class Profile:
    """Counts over an entity's mentions. Unlike `Entity`, it is not swayed by one wrong link."""

    __slots__ = (
        *(
            "bare",
            "categories",
            "clauses",
            "declined",
            "frames",
            "full_names",
            "labels",
            "named_in",
        ),
        *("names", "nominals", "nouns", "numbers", "owners", "phrase_genders", "pronoun_genders"),
        *("sentences", "sexes", "spoken", "spoken_of", "suffixes"),
    )

    def __init__(self) -> None:
        self.numbers: list[int] = []  # of its mentions, in order
        self.nominals: list[int] = []  # of its names and noun phrases
        self.names: Counter[str] = Counter()  # by stem
        self.full_names: Counter[tuple[str, ...]] = Counter()
        self.nouns: Counter[str] = Counter()
        self.bare: Counter[str] = Counter()  # nouns without an article, which may be names
        self.categories: Counter[str] = Counter()
        self.phrase_genders: Counter[Agreement] = Counter()
        self.pronoun_genders: Counter[Agreement] = Counter()
        self.sentences: set[int] = set()
        self.clauses: set[int] = set()  # the verbs that it is an argument of
        self.declined: dict[int, float] = {}  # what the pass gave its first mention's candidates
        self.named_in: set[int] = set()  # the sentences with a name or noun for it
        self.owners: list[Draft] = []  # the possessives and genitives of its phrases
        self.frames: set[int] = set()  # the turns, by number, that the text says it speaks
        self.sexes: tuple[Agreement, ...] = ()  # by Herr, Frau, or a first name before a surname
        self.labels: set[str] = set()  # under which it speaks
        self.suffixes: set[str] = set()  # that tell it from its namesakes
        self.spoken: set[int] = set()  # the turns in which it says "ich"
        self.spoken_of: set[int] = set()  # those in which it is addressed or spoken of

    def add(
        self, mentions: Iterable[tuple[Markable, Turn | None]], frames: Mapping[int, int]
    ) -> None:
        """Take in mentions with their turns. `frames` has the turn that each one introduces."""
        for mention, turn in mentions:
            insort(self.numbers, mention.number)
            if mention.number in frames:
                self.frames.add(frames[mention.number])
            if mention.kind in ("reflexive", "relative"):
                continue
            self.sentences.add(mention.sentence)
            if mention.function in _ARGUMENTS or mention.conjunct:
                self.clauses.add(mention.clause.top)
            if mention.function == "Label":
                self.labels.add(mention.lemma)
            elif turn and turn.label and mention.lemma == "ich" and not turn.frame:
                self.labels.add(turn.label)
            if turn and mention.function != "Label":
                (self.spoken if mention.lemma == "ich" else self.spoken_of).add(turn.start)
            genders = self.pronoun_genders
            if mention.kind in NOMINAL_KINDS:
                insort(self.nominals, mention.number)
                genders = self.phrase_genders
                self.named_in.add(mention.sentence)
                if mention.owner:
                    self.owners.append(mention.owner)
                self.categories[mention.category] += 1
                if mention.suffix:
                    self.suffixes.add(mention.suffix)
                for noun in mention.nouns:
                    self.nouns[noun] += 1
                if mention.determiner == "Bare" and mention.start == mention.head:
                    self.bare[name_stem(mention.lemma)] += 1
                if stems := tuple(map(name_stem, mention.names)):
                    self.full_names[stems] += 1
                    is_sure = form_of(mention) in ("Address", "Full") and len(self.sexes) < _SURE
                    if is_sure and mention.readings in (MASC, FEM):
                        self.sexes += (mention.readings,)
                    for stem in stems:
                        self.names[stem] += 1
            if mention.likely in READINGS:
                genders[mention.likely] += 1

    def is_another(self, other: "Profile") -> bool:
        """Whether the two differ in sex, speak under different labels, or go by different names."""
        if self._sex | other._sex == MASC | FEM:
            return True
        if self.labels and other.labels and self.labels.isdisjoint(other.labels):
            return True
        if min(self.full_names.total(), other.full_names.total()) > 1 and not self.is_pet(other):
            return self._goes_by().isdisjoint(other._goes_by()) or self._is_namesake(other)
        return self._is_namesake(other)

    @property
    def _sex(self) -> Agreement:
        """That of most of its full names and forms of address, unless its pronouns deny it."""
        if not self.sexes:
            return NONE
        sex, other = sorted((MASC, FEM), key=self.sexes.count, reverse=True)
        return sex if self.pronoun_genders[sex] >= self.pronoun_genders[other] else NONE

    def is_pet(self, other: "Profile") -> bool:
        """Whether the usual name of one may be a pet form of the other's."""
        one, two = self.usual_word, other.usual_word
        return any(
            a != b and pet_stem(a) and pet_stem(a) in b.translate(_NO_UMLAUT)
            for a, b in ((one, two), (two, one))
        )

    @property
    def usual_word(self) -> str:
        return max(self.names, key=self.names.__getitem__, default="")

    def _goes_by(self) -> set[str]:
        """Its frequent name words and those written beside them, but not a wrong link's."""
        most = max(self.names.values())
        usual = {word for word, count in self.names.items() if 4 * count >= most}
        return usual.union(*(name for name in self.full_names if not usual.isdisjoint(name)))

    def _is_namesake(self, other: "Profile") -> bool:
        """Vogt senior and Vogt junior, or either and the Vogt AG."""
        if self.suffixes and other.suffixes:
            return self.suffixes.isdisjoint(other.suffixes)
        is_person = "person" in (self.category, other.category)
        return (
            is_person and FIRM in self.suffixes | other.suffixes and self.category != other.category
        )

    @property
    def size(self) -> int:
        return len(self.numbers)

    @property
    def category(self) -> str:
        """That of most of its phrases; "voice" or "pronoun" if it has none."""
        if self.categories:
            return max(self.categories, key=self.categories.__getitem__)
        return "pronoun" if self.pronoun_genders else "voice"

    @property
    def gender(self) -> Agreement:
        """By most of its phrases or, where they say nothing, of its pronouns."""
        genders = self.phrase_genders or self.pronoun_genders
        return max(genders, key=genders.__getitem__, default=NONE)


def before(numbers: list[int], number: int) -> int:
    """The last of these mentions before that one, or else the first."""
    return numbers[max(bisect_left(numbers, number) - 1, 0)]
