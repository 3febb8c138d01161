"""Cast files and pins files."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from mlncoref.errors import InputError, warn
from mlncoref.german.pronouns import ARTICLE_FORMS
from mlncoref.inputs.characters import clean_word
from mlncoref.inputs.tables import Row, read_table
from mlncoref.mentions.names import name_key

COLUMNS = ("doc_key", "mention", "other", "relation")
_GUARD = re.compile("^'(?=[-=+@#'])")  # keeps a spreadsheet from reading a key as a formula
_COMMENT = ("#", "```")  # the second fences a table that was copied from a chat or a wiki
_NUMBER = re.compile(r"([0-9]{1,12})(?:[.,]0{1,2})?")  # a data frame writes 12.0
# As a spreadsheet shows it. 12.000 alone could be twelve as well.
_GROUPED = re.compile(r"(?!\d+[.,]000$)([1-9][0-9]{0,2}(?:[.,'’\s][0-9]{3}){1,3})")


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
        keys = "", normalize("NFC", doc_key)  # macOS decomposes the umlauts of file names
        return [pin for pin in self.pins if pin.doc_key in keys]

    def warn_of_unused_pins(self, doc_keys: Iterable[str]) -> None:
        """Name the pins for documents that are not among those of a run."""
        known = {"", *(normalize("NFC", key) for key in doc_keys)}
        for key in dict.fromkeys(pin.doc_key for pin in self.pins if pin.doc_key not in known):
            lines = ", ".join(f"line {pin.line}" for pin in self.pins if pin.doc_key == key)
            warn(
                f"{self.pins_file}, {lines}: there is no document {key!r}. "
                "Write the doc_key as --format jsonl gives it."
            )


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


def _titles(cells: Iterable[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.casefold()) for cell in cells]


def _read_cast(path: Path) -> tuple[Role, ...]:
    roles: list[Role] = []
    owners: dict[tuple[str, ...], int] = {}
    for line, cells in _cast_rows(path):
        parts = "\n".join([*cells[:1], *(re.sub("[,;]", "\n", cell) for cell in cells[1:])])
        names = [clean_word(name).strip() for name in parts.splitlines()]
        if not any(names):
            continue
        first, *aliases = filter(None, names)
        roles.append(Role(line, first, tuple(aliases)))
        for alias in (first, *aliases):
            if (owner := owners.setdefault(alias_words(alias), line)) != line:
                raise InputError(
                    f"{path}, line {line}: {alias!r} names the entity of line {owner} too. "
                    "Keep it on one line, or on neither to leave it to the model."
                )
    if not roles:
        raise InputError(f"{path}: no entity. Write one on each line: its name, then its aliases.")
    return tuple(roles)


def _cast_rows(path: Path) -> list[Row]:
    """Each row's name and aliases. A header says which columns hold them."""
    rows = list(read_table(path, header=["name"], comment=_COMMENT))
    header = _titles(rows[0].cells) if rows else []
    if "name" not in header:
        return [Row(line, list(filter(None, cells))) for line, cells in rows]
    name, has_aliases = header.index("name"), any("alias" in title for title in header)
    unread = [
        n
        for n, title in enumerate(header)
        if n != name and "alias" not in title and (n < name or (has_aliases and title))
    ]
    if titles := ", ".join(repr(rows[0].cells[n]) for n in unread if header[n]):
        warn(f"{path}: not read: {titles}. Head a column of further names with 'alias'.")
    found = []
    for line, cells in rows[1:]:
        if _titles(cells) != header:  # files that were put together
            order = sorted(range(len(cells)), key=lambda n: n != name)
            found.append(Row(line, [cells[n] for n in order if n not in unread and cells[n]]))
    return found


def _read_pins(path: Path) -> tuple[Pin, ...]:
    rows = read_table(path, header=COLUMNS, comment=_COMMENT)
    top = next(rows, Row(1, []))
    header = _titles(top.cells)
    if missing := [name for name in COLUMNS if name not in header]:
        raise InputError(
            f"{path}, line {top.line}: no column {missing[0]}. "
            f"Begin the file with the header {', '.join(COLUMNS)}."
        )
    pins = []
    for line, cells in rows:
        row, where = dict(zip(header, cells, strict=False)), f"{path}, line {line}"
        if _titles(cells) == header:  # files that were put together
            continue
        relation = row.get("relation", "")
        if relation.casefold() not in ("same", "different"):
            raise InputError(f"{where}: the relation is {relation!r}. Write same or different.")
        places = _place(row, "mention", where), _place(row, "other", where)
        key = normalize("NFC", _GUARD.sub("", row.get("doc_key", "")))
        pins.append(Pin(line, key, *places, relation.casefold() == "same"))
    return tuple(pins)


def _place(row: dict[str, str], column: str, where: str) -> Place:
    offsets = []
    for name in (column, f"{column}_end") if row.get(f"{column}_end") else (column,):
        cell = row.get(name, "")
        if not (number := _NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell)):
            raise InputError(
                f"{where}: {name} is {cell!r}. Give an offset in code points, counted from 0, "
                "in digits alone."
            )
        offsets.append(int(re.sub(r"\D", "", number[1])))
    return Place(*offsets)
