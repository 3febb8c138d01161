"""Cast files and pins files."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mlncoref.errors import InputError
from mlncoref.german.pronouns import ARTICLE_FORMS
from mlncoref.inputs.tables import Row, read_table
from mlncoref.mentions.names import name_key

COLUMNS = ("doc_key", "mention", "other", "relation")
_GUARD = re.compile("^'(?=[-=+@#'])")  # keeps a spreadsheet from reading a key as a formula
_NUMBER = re.compile(r"([0-9]{1,12})(?:[.,]0{1,2})?")  # a data frame writes 12.0


class Role(NamedTuple):
    """One line of a cast."""

    line: int
    name: str
    aliases: tuple[str, ...]


class Place(NamedTuple):
    """Where a mention starts and, if that is said, ends, in code points."""

    start: int
    end: int = -1


class Pin(NamedTuple):
    line: int
    doc_key: str  # "" for any document
    mention: Place
    other: Place
    same: bool


@dataclass(frozen=True, slots=True)
class Stated:
    """A cast and pins, with the names of their files."""

    cast: tuple[Role, ...] = ()
    pins: tuple[Pin, ...] = ()
    cast_file: str = ""
    pins_file: str = ""

    def pins_of(self, doc_key: str) -> list[Pin]:
        """A text without a key takes the pins of a file that names one document."""
        if not doc_key and len({pin.doc_key for pin in self.pins}) == 1:
            return list(self.pins)
        return [pin for pin in self.pins if pin.doc_key in ("", doc_key)]


def read_stated(cast: Path | None, pins: Path | None) -> Stated:
    return Stated(
        _read_cast(cast) if cast else (),
        _read_pins(pins) if pins else (),
        cast.name if cast else "",
        pins.name if pins else "",
    )


def alias_words(alias: str) -> tuple[str, ...]:
    """The words by which a name or alias is found, without its article."""
    words = alias.split()
    return tuple(map(name_key, words[len(words) > 1 and words[0].lower() in ARTICLE_FORMS :]))


def _read_cast(path: Path) -> tuple[Role, ...]:
    roles: list[Role] = []
    owners: dict[tuple[str, ...], int] = {}
    for number, (line, cells) in enumerate(read_table(path, header=["name"], comment="#")):
        if number == 0 and cells[0].casefold() == "name":
            continue
        first, *rest = filter(None, cells)
        aliases = [alias.strip() for cell in rest for alias in re.split("[,;]", cell)]
        roles.append(Role(line, first, tuple(filter(None, aliases))))
        for alias in (first, *roles[-1].aliases):
            if (owner := owners.setdefault(alias_words(alias), line)) != line:
                raise InputError(
                    f"{path}, line {line}: {alias!r} names the entity of line {owner} too. "
                    "Keep it on one line, or on neither to leave it to the model."
                )
    if not roles:
        raise InputError(f"{path}: no entity. Write one on each line: its name, then its aliases.")
    return tuple(roles)


def _read_pins(path: Path) -> tuple[Pin, ...]:
    rows = read_table(path, header=COLUMNS, comment="#")
    top = next(rows, Row(1, []))
    header = [cell.casefold() for cell in top.cells]
    if missing := [name for name in COLUMNS if name not in header]:
        raise InputError(
            f"{path}, line {top.line}: no column {missing[0]}. "
            f"Begin the file with the header {', '.join(COLUMNS)}."
        )
    pins = []
    for line, cells in rows:
        row, where = dict(zip(header, cells, strict=False)), f"{path}, line {line}"
        if [cell.casefold() for cell in cells] == header:  # files that were put together
            continue
        relation = row.get("relation", "")
        if relation.casefold() not in ("same", "different"):
            raise InputError(f"{where}: the relation is {relation!r}. Write same or different.")
        places = _place(row, "mention", where), _place(row, "other", where)
        key = _GUARD.sub("", row.get("doc_key", ""))
        pins.append(Pin(line, key, *places, relation.casefold() == "same"))
    return tuple(pins)


def _place(row: dict[str, str], column: str, where: str) -> Place:
    offsets = []
    for name in (column, f"{column}_end") if row.get(f"{column}_end") else (column,):
        if not (number := _NUMBER.fullmatch(cell := row.get(name, ""))):
            raise InputError(
                f"{where}: {name} is {cell!r}. Give an offset in code points, counted from 0."
            )
        offsets.append(int(number[1]))
    return Place(*offsets)
