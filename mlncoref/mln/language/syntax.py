"""The lines of a formula file, taken apart. Nothing here or later evaluates any of it."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from mlncoref.errors import FormulaError
from mlncoref.mln.instance import HIDDEN
from mlncoref.mln.language.formula import FORMAT

EXAMPLE = f"0 has_pos(?p, +?t) ^ ne_type(?c, +?n) ^ {HIDDEN}(?p, ?c)"

_QUOTED = r'"(?:\\.|[^\\"\n])*"'
_COMMENT = re.compile(rf"{_QUOTED}|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_VERSION = re.compile(r"//\s*mlncoref formulas, format\s+(\d{1,9})")
_TITLE = re.compile(r"([^\W\d][\w-]*):(?:\s+(.*))?")
_ARGUMENT = re.compile(rf'{_QUOTED}|[^\s(),"^]+')
_ATOM = re.compile(rf'\s*([!*]?)\s*(\w+)\s*\(((?:{_QUOTED}|[^()"])*+)\)\s*')
_ARGUMENTS = re.compile(rf"\s*(?:{_ARGUMENT.pattern})\s*(?:,\s*(?:{_ARGUMENT.pattern})\s*)*+")
_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?\s+")
_DOMAIN = re.compile(r"\w+\s*=\s*\{[^{}]*\}")


class Mistake(Exception):
    """What is wrong with a line, for the caller to add file and line number to."""


class Atom(NamedTuple):
    sign: str
    name: str
    arguments: tuple[str, ...]


class Line(NamedTuple):
    """A declaration or a formula, with the name and description that stand above it."""

    number: int
    code: str
    name: str
    doc: str


def shown(text: str) -> str:
    """A piece of the user's file, fit to stand in a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def lines(file: str, text: str) -> Iterator[Line]:
    """The lines that declare a predicate or state a formula."""
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    comments: dict[int, str] = {}
    position, number = 0, 1

    def without_comment(found: re.Match[str]) -> str:
        nonlocal position, number
        piece = found[0]
        number += text.count("\n", position, found.start())
        position = found.start()
        if piece.startswith('"'):
            return piece
        if piece.startswith("/*") and not piece[2:].endswith("*/"):
            raise FormulaError(f"{file}, line {number}: a comment is never closed. End it with */.")
        if (version := _VERSION.match(piece)) and int(version[1]) > FORMAT:
            raise FormulaError(
                f"{file}, line {number}: the file is in format {version[1]}, and this release "
                f"reads up to {FORMAT}. Upgrade mlncoref."
            )
        if piece.startswith("//"):
            comments[number] = " ".join(piece[2:].split())
        return " " + "\n" * piece.count("\n")

    name = doc = ""
    for at, line in enumerate(_COMMENT.sub(without_comment, text).split("\n"), 1):
        code = line.strip()
        if code or at not in comments:
            if code and code != "#fuzzy" and not _DOMAIN.fullmatch(code):
                yield Line(at, code, name, doc)
            name = doc = ""
        elif title := _TITLE.fullmatch(comments[at]):
            name, doc = title[1], title[2] or ""
        elif name:
            doc = f"{doc} {comments[at]}".strip()


def _atom(code: str, start: int) -> tuple[Atom, int]:
    found = _ATOM.match(code, start)
    if not found or not _ARGUMENTS.fullmatch(found[3]):
        rest = code[start:].strip()
        raise Mistake(
            f"a literal such as ne_type(?c, +?n) is expected at {shown(rest)}. Check the "
            "brackets, and put a constant with spaces or commas in quotation marks."
            if rest
            else "the formula breaks off. Write all of it on one line."
        )
    return Atom(found[1], found[2], tuple(_ARGUMENT.findall(found[3]))), found.end()


def declaration(code: str) -> Atom | None:
    """The predicate and its types, if the line is a declaration."""
    found = _ATOM.fullmatch(code)
    if not found or found[1] or re.search(r"(?<!\w)\?", found[3]):
        return None
    return _atom(code, 0)[0]


def formula(code: str) -> list[Atom]:
    """The atoms of a weighted conjunction, or of an implication of the hidden atom."""
    if code.startswith("#"):
        raise Mistake(f"the directive {shown(code.split()[0])} is not supported. Remove it.")
    if code.endswith("."):
        raise Mistake("a final full stop makes a formula hard, which is not supported. Remove it.")
    weight = _NUMBER.match(code)
    if not weight:
        raise Mistake(
            f"a formula starts with a plain number, not {shown(code)}. For example: {EXAMPLE}"
        )
    body = code[weight.end() :]
    if grouped := re.fullmatch(r"\((.*)\)\s*(=>[^=]*)", body):
        body = f"{grouped[1]} {grouped[2]}"
    atoms, position, implied = [], 0, False
    while True:
        atom, position = _atom(body, position)
        atoms.append(atom)
        if implied and (atom.name != HIDDEN or position < len(body)):
            raise Mistake(f"only {HIDDEN}(?p, ?c) may follow =>. Join the other literals with ^.")
        if position == len(body):
            return atoms
        implied = body.startswith("=>", position)
        if not implied and body[position] != "^":
            raise Mistake(
                f"^ is expected at {shown(body[position:])}. A formula is a conjunction: write "
                "alternatives as formulas of their own."
            )
        position += 2 if implied else 1
