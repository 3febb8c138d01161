"""A mention as the engine sees it."""

from dataclasses import FrozenInstanceError, dataclass, fields
from operator import attrgetter
from typing import Any, NoReturn, cast

from mlncoref.document import Kind
from mlncoref.german.agreement import ANY, NONE, Agreement
from mlncoref.mentions.syntax import Clause


@dataclass(slots=True, eq=False)
class Draft:
    """Tokens [start, end) that may refer to something, while their sentence is being read."""

    start: int
    end: int
    head: int
    kind: Kind
    lemma: str  # in lower case; for a pronoun, the paradigm: er, sie, sein, ihr, ich, Sie …
    tag: str
    function: str
    clause: Clause
    readings: Agreement = ANY  # all that are possible
    likely: Agreement = ANY  # those that the parse and the lexicon suggest
    natural: Agreement = NONE  # those by sense: das Mädchen … sie, das Paar … sie
    preposition: str = ""
    governor: int = -1  # the noun that this phrase is an attribute of
    conjunct: bool = False

    # Noun phrases
    category: str = ""  # person, animal, group, place, time, thing; "name" if nothing is known
    name_type: str = ""
    names: tuple[str, ...] = ()  # the words of its name, as keys
    nouns: tuple[str, ...] = ()  # its head noun, titles and appositions, as keys
    name_words: tuple[int, ...] = ()  # the tokens of its name
    suffix: str = ""  # what tells namesakes apart: senior, junior, II, or "firm" for a legal form
    aliases: tuple[tuple[int, ...], ...] = ()  # the tokens of each name that is defined beside it
    owner: "Draft | None" = None  # its possessive or genitive
    modifiers: frozenset[str] = frozenset()
    determiner: str = ""  # Def, Indef, Dem, Poss, Quant, Bare, Name, Pronoun or Coord
    outer_end: int = 0  # the end with loose appositions
    parts: tuple["Draft", ...] = ()  # of a coordination

    # Pronouns
    attached: int = -1  # the word that the parser hangs a relative clause on
    may_be_polite: bool = False

    # Its place in the document
    number: int = -1  # among the document's markables, from 0
    sentence: int = 0
    paragraph: int = 0

    @property
    def place(self) -> tuple[int, int]:
        """The order of resolving: by head, and a coordination after its last part."""
        return (self.parts[-1].head, 1) if self.parts else (self.head, 0)

    def frozen(self) -> "Markable":
        """End the draft. It is frozen in place, so that a coordination's parts are too."""
        self.__class__ = Markable
        return cast(Markable, self)


class Markable(Draft):
    """A finished mention. It never changes; its entity and its turn are the discourse's to know."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    def __reduce__(self) -> tuple[object, ...]:
        return _restored, _values(self)

    def but(self, **changes: object) -> "Markable":
        """A copy with some fields changed."""
        draft = Draft(*_values(self))
        for name, value in changes.items():
            setattr(draft, name, value)
        return draft.frozen()


def _restored(*values: Any) -> Markable:
    return Draft(*values).frozen()


_values = attrgetter(*(field.name for field in fields(Draft)))
