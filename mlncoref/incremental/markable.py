"""A mention as the engine sees it, and the readings by which mentions agree."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from mlncoref.document import Kind
from mlncoref.incremental.syntax import Clause

if TYPE_CHECKING:
    from mlncoref.incremental.entities import Entity
    from mlncoref.incremental.speech import Turn

# German has no gender in the plural, so a phrase has up to four readings: one bit each.
MASC, FEM, NEUT, PLUR = 1, 2, 4, 8
SINGULAR = MASC | FEM | NEUT
ANY = SINGULAR | PLUR
GENDERS = {"m": MASC, "f": FEM, "n": NEUT}
READINGS = {MASC: "Masc", FEM: "Fem", NEUT: "Neut", PLUR: "Plur"}


@dataclass(slots=True, eq=False)
class Markable:
    """Tokens [start, end) that may refer to something."""

    start: int
    end: int
    head: int
    kind: Kind
    lemma: str  # in lower case; for a pronoun, the paradigm: er, sie, sein, ihr, ich, Sie …
    tag: str
    function: str
    clause: Clause
    readings: int = ANY  # all that are possible
    likely: int = ANY  # those that the parse and the lexicon suggest
    natural: int = 0  # those by sense: das Mädchen … sie, das Paar … sie
    preposition: str = ""
    governor: int = -1  # the noun that this phrase is an attribute of
    conjunct: bool = False

    # Noun phrases
    category: str = ""  # person, animal, group, place, time, thing; "name" if nothing is known
    name_type: str = ""
    names: tuple[str, ...] = ()  # the words of its name, as keys
    nouns: tuple[str, ...] = ()  # its head noun, titles and appositions, as keys
    modifiers: frozenset[str] = frozenset()
    determiner: str = ""  # Def, Indef, Dem, Poss, Quant, Bare, Name, Pronoun or Coord
    outer_end: int = 0  # the end with loose appositions
    parts: tuple["Markable", ...] = ()  # of a coordination

    # Pronouns
    attached: int = -1  # the word that the parser hangs a relative clause on
    may_be_polite: bool = False

    # Set by the engine
    number: int = 0  # among the document's markables
    sentence: int = 0
    paragraph: int = 0
    turn: "Turn | None" = None
    entity: "Entity | None" = None

    @property
    def place(self) -> tuple[int, int]:
        """The order of resolving: by head, and a coordination after its last part."""
        return (self.parts[-1].head, 1) if self.parts else (self.head, 0)
