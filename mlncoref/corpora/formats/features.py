"""Lemmas, morphology and name types of the treebanks, in the vocabulary of `Token`."""

import re
from functools import lru_cache

from mlncoref.document import Token

Morphology = tuple[str, str, str, str]  # gender, number, case, person

_GENDERS = {"masc": "m", "fem": "f", "neut": "n"}
_NUMBERS = {"sg": "s", "sing": "s", "pl": "p", "plur": "p"}
_CASES = {"nom": "n", "gen": "g", "dat": "d", "acc": "a", "akk": "a"}
_PERSONS = {"1": "1", "2": "2", "3": "3"}
_VALUES = (_GENDERS, _NUMBERS, _CASES, _PERSONS)
_LETTERS = ("mfn", "sp", "ngda", "123")
_KEYS = {"gender": 0, "gend": 0, "gen": 0, "number": 1, "num": 1, "case": 2, "cas": 2}
_KEYS |= {"person": 3, "pers": 3, "per": 3}
_NOMINAL = re.compile(r"([ngda*])([sp*])([mfn*])([123*]?)\Z")
_VERBAL = re.compile(r"([123*])([sp*])[ik*][st*]\Z")

NAME_TYPES = {
    **dict.fromkeys(("PER", "PERSON", "PERS"), "PER"),
    **dict.fromkeys(("ORG", "ORGANIZATION", "ORGANISATION"), "ORG"),
    **dict.fromkeys(("LOC", "LOCATION", "FAC", "PLACE"), "LOC"),
    "GPE": "GPE",
    **dict.fromkeys(("OTH", "OTHER", "MISC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW"), "OTH"),
}


def is_compact(cell: str) -> bool:
    """Whether this is TüBa-D/Z's morphology, such as `nsm3`."""
    return bool(_NOMINAL.match(cell) or _VERBAL.match(cell))


@lru_cache(maxsize=4096)
def morphology(cell: str) -> Morphology:
    """Decode `nsm3`, `Fem|Nom|Sg`, `cas=n|num=sg` or `Case=Nom|Number=Sing`."""
    if found := _NOMINAL.match(cell):
        case, number, gender, person = (part.strip("*") for part in found.groups())
        return gender, number, case, person
    if found := _VERBAL.match(cell):
        return "", found[2].strip("*"), "", found[1].strip("*")
    if cell in ("g", "d", "a"):
        return "", "", cell, ""
    if cell in ("s", "p"):
        return "", cell, "", ""
    values = ["", "", "", ""]
    for item in re.split(r"[|.]", cell.lower()):
        key, _, value = item.rpartition("=")
        for slot, table in enumerate(_VALUES):
            if key and _KEYS.get(key) != slot:
                continue
            if value in table:
                values[slot] = table[value]
            elif key and len(value) == 1 and value in _LETTERS[slot]:
                values[slot] = value
    return values[0], values[1], values[2], values[3]


def compact(token: Token) -> str:
    """A token's morphology as TüBa-D/Z writes it. Mood and tense are not known."""
    if not (token.gender or token.number or token.case or token.person):
        return ""
    if token.person and not token.case and not token.gender and token.tag.startswith("V"):
        return f"{token.person}{token.number or '*'}**"
    return f"{token.case or '*'}{token.number or '*'}{token.gender or '*'}{token.person}"


def universal(token: Token) -> str:
    """A token's morphology as Universal Dependencies writes it."""
    pairs = (
        ("Case", {"n": "Nom", "g": "Gen", "d": "Dat", "a": "Acc"}.get(token.case)),
        ("Gender", {"m": "Masc", "f": "Fem", "n": "Neut"}.get(token.gender)),
        ("Number", {"s": "Sing", "p": "Plur"}.get(token.number)),
        ("Person", token.person),
    )
    return "|".join(f"{key}={value}" for key, value in pairs if value)


@lru_cache(maxsize=1 << 16)
def lemma(cell: str) -> str:
    """A lemma without TüBa-D/Z's marks: `an#rufen`, `haben%aux`, `der|die|das`, `#refl`."""
    if cell in ("_", "--", "-"):
        return ""
    if cell.startswith("#refl") or cell == "er|es|sie":
        return "sich"
    return cell.partition("%")[0].partition("|")[0].replace("#", "") or cell


def name_type(label: str) -> str:
    """One of PER, ORG, LOC, GPE and OTH, or "" for dates, numbers and the like."""
    return NAME_TYPES.get(label.upper(), "")


def mark_tagged_names(tokens: list[Token], start: int, cells: list[str]) -> None:
    """Mark names given word by word: as B-PER and I-PER, as PER_23, or as the bare type."""
    before = ""
    for i, cell in enumerate(cells, start):
        prefix, label = (cell[0], cell[2:]) if cell[1:2] == "-" else ("", cell)
        if kind := name_type(label) or name_type(label.rpartition("_")[0]):
            opens = prefix in ("B", "S", "U") or label != before
            tokens[i] = tokens[i]._replace(name_type=kind, opens_name=opens)
        before = label


def mark_name(tokens: list[Token], members: list[int], label: str) -> None:
    """Mark the tokens as one name. Mark inner names first: the outermost is kept."""
    if kind := name_type(label):
        for i in members:
            tokens[i] = tokens[i]._replace(name_type=kind, opens_name=i == members[0])
