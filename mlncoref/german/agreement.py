"""The gender and number of a noun phrase: what is certain, what is likely, what sense allows."""

from enum import IntFlag

from mlncoref.document import Token
from mlncoref.german.lexicon.words import noun_gender
from mlncoref.german.spelling import plain_form


class Agreement(IntFlag):
    """A set of readings. German has no gender in the plural, so there are four."""

    MASC = 1
    FEM = 2
    NEUT = 4
    PLUR = 8

    # The standard operators take five times as long, and the engine's inner loops use them.
    def __and__(self, other: int) -> "Agreement":
        return _SETS[_both(self, other)]

    def __or__(self, other: int) -> "Agreement":
        return _SETS[_either(self, other)]

    def agrees(self, other: "Agreement") -> bool:
        """Whether the two have a reading in common."""
        return _both(self, other) != 0

    def narrowed(self, other: "Agreement") -> "Agreement":
        """The readings in common; if there are none, these as they are."""
        return self & other or self

    def without(self, other: "Agreement") -> "Agreement":
        return self & ~int(other)

    def when(self, condition: object) -> "Agreement":
        """These readings if the condition holds, and otherwise none."""
        return self if condition else NONE

    @property
    def sex(self) -> "Agreement":
        """The masculine and feminine among these readings."""
        return self & _SEXES


_both, _either = int.__and__, int.__or__
_SETS = tuple(map(Agreement, range(16)))
MASC, FEM, NEUT, PLUR = Agreement
NONE = Agreement(0)
_SEXES = MASC | FEM
SINGULAR = MASC | FEM | NEUT
ANY = SINGULAR | PLUR
GENDERS = {"m": MASC, "f": FEM, "n": NEUT}
READINGS = {MASC: "Masc", FEM: "Fem", NEUT: "Neut", PLUR: "Plur"}

_EIN_ENDINGS = {
    "": MASC | NEUT,
    "e": FEM | PLUR,
    "er": FEM | PLUR,
    "em": MASC | NEUT,
    "es": MASC | NEUT,
    "en": MASC | PLUR,
}
_DER_ENDINGS = {**_EIN_ENDINGS, "er": MASC | FEM | PLUR}
DETERMINERS: dict[str, tuple[str, Agreement]] = {
    "der": ("Def", MASC | FEM | PLUR),
    "die": ("Def", FEM | PLUR),
    "das": ("Def", NEUT),
    "den": ("Def", MASC | PLUR),
    "dem": ("Def", MASC | NEUT),
    "des": ("Def", MASC | NEUT),
    **{
        stem + ending: (name, readings & numbers)
        for name, stems, endings, numbers in (
            ("Indef", ["ein"], _EIN_ENDINGS, SINGULAR),
            ("Quant", ["kein"], _EIN_ENDINGS, ANY),
            ("Quant", ["jed"], _DER_ENDINGS, SINGULAR),
            ("Poss", ["mein", "dein", "sein", "ihr", "unser", "eur"], _EIN_ENDINGS, ANY),
            ("Dem", ["dies", "jen"], _DER_ENDINGS, ANY),
        )
        for stem in stems
        for ending, readings in endings.items()
    },
}
DETERMINERS |= {
    stem + ending: ("Poss", _EIN_ENDINGS[full])
    for stem in ("unser", "euer")
    for ending, full in (("m", "em"), ("n", "en"))
} | {"euer": ("Poss", _EIN_ENDINGS[""])}
_CONTRACTIONS = {"m": MASC | NEUT, "s": NEUT, "r": FEM}  # im, ins, zur
_EITHER_SEX = ("gast", "mensch", "star", "fan", "liebling", "lehrling", "flüchtling", "säugling")
_FEMININE_FOR_MEN = ("person", "geisel", "kraft", "waise", "hoheit", "majestät", "exzellenz")
_NEUTER_FOR_WOMEN = ("mädchen", "mädel", "fräulein", "weib", "frauenzimmer", "töchterchen")
_PLURAL_ENDINGS = ("e", "n", "r", "s", "l", "a")


def contraction(word: str) -> Agreement:
    """The readings that the article inside a preposition allows."""
    return _CONTRACTIONS.get(word[-1:].lower(), ANY)


def noun_readings(
    token: Token, allowed: Agreement, has_article: bool
) -> tuple[Agreement, Agreement]:
    """The possible and the likely readings of a common noun, given what its article allows."""
    form = token.text
    if form.endswith("innen") or form.endswith("Innen"):
        if plain_form(form) != form or form != token.lemma:
            return PLUR, PLUR
    elif form.endswith("in") and plain_form(form) != form:  # Forscher:in
        return MASC | FEM, MASC | FEM
    parsed = PLUR if token.number == "p" else GENDERS.get(token.gender, SINGULAR)
    listed = GENDERS.get(noun_gender(token.lemma), NONE)
    is_base_form = form == token.lemma
    if parsed == PLUR and is_base_form and not form.endswith(_PLURAL_ENDINGS):
        parsed = listed or SINGULAR
    elif parsed == PLUR and is_base_form and listed == FEM and not {*"äöü"} & {*form[-6:]}:
        parsed = FEM.when(has_article) or PLUR  # no feminine noun is its own plural
    singular = listed & allowed if parsed != PLUR or (is_base_form and has_article) else NONE
    if parsed == PLUR:
        likely = PLUR & allowed or singular or allowed
    elif has_article and listed and not singular and allowed & PLUR and _may_be_plural(form):
        likely = PLUR  # die Lehrer
    else:
        likely = singular or parsed & allowed or allowed
    possible = likely | singular | parsed & allowed
    possible |= PLUR & allowed.when(token.number == "p" and is_base_form and form.endswith("e"))
    if not has_article and _may_be_plural(form) and (not is_base_form or listed != FEM):
        possible |= PLUR
    elif allowed & PLUR and form.endswith("n") and allowed != FEM | PLUR:  # den Kandidaten
        possible |= PLUR.when(form != token.lemma or form.endswith("en"))
    if form.endswith(("ungen", "heiten", "keiten", "schaften", "ionen", "uren", "täten")):
        return possible | PLUR, PLUR
    return possible, likely


def _may_be_plural(form: str) -> bool:
    return form.endswith(_PLURAL_ENDINGS)


def natural_readings(lemma: str, category: str, likely: Agreement) -> Agreement:
    """The readings that a pronoun can take from the sense of a singular noun."""
    if likely & PLUR:
        return NONE
    if category == "group":
        return PLUR
    if lemma.endswith(_NEUTER_FOR_WOMEN):
        return FEM
    if category != "person":
        return NONE
    if likely == NEUT:
        return MASC | FEM
    if lemma.endswith(_EITHER_SEX):
        return FEM
    return MASC if lemma.endswith(_FEMININE_FOR_MEN) else NONE
