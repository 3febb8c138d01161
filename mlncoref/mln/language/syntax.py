"""The lines of a formula file: comments, declarations and weights. No weight is ever evaluated."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from mlncoref.errors import FormulaError
from mlncoref.mln.instance import HIDDEN
from mlncoref.mln.language.formula import FORMAT
from mlncoref.mln.language.logic import EQUALS, Atom, Node, Tree, TruthTable
from mlncoref.mln.pracmln.constants import escape, unquote

EXAMPLE = f"0 has_pos(?p, +?t) ^ ne_type(?c, +?n) ^ {HIDDEN}(?p, ?c)"
MAX_LITERALS, MAX_DEPTH = 30, 10

_QUOTED = r'"(?:\\.|[^\\"\n])*"'
_COMMENT = re.compile(rf"{_QUOTED}|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_VERSION = re.compile(r"//\s*mlncoref formulas, format\s+(\d{1,9})")
_TITLE = re.compile(r"([^\W\d][\w-]*):(?:\s+(.*))?")
_ARGUMENT = re.compile(rf'{_QUOTED}|[^\s(),"^]+')
_ATOM = re.compile(rf'\s*([!*]?)\s*(\w+)\s*\(((?:{_QUOTED}|[^()"])*+)\)\s*')
_ARGUMENTS = re.compile(rf"\s*(?:{_ARGUMENT.pattern})\s*(?:,\s*(?:{_ARGUMENT.pattern})\s*)*+")
_CONSTANTS = re.compile(  # an atom with its arguments, or what else may need escaping
    rf"(?<![\w?])(?!v\s*\()(\w+\s*\()({_ARGUMENTS.pattern})\)|{_QUOTED}|(?<==) *\w+"
)
_VARIABLE = re.compile(r"\+?\?[A-Za-z0-9_]+")
_EQUALITY = re.compile(r"\s*(\?\w+) =(/=)? (\?\w+)\s*")
_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?\s+")
_DOMAIN = re.compile(r"\w+\s*=\s*\{[^{}]*\}")


class Mistake(Exception):
    """What is wrong with a line, for the caller to add file and line number to."""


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


def _atom(code: str) -> Atom | None:
    if found := _EQUALITY.fullmatch(code):
        return Atom("!" if found[2] else "", EQUALS, (found[1], found[3]))
    found = _ATOM.fullmatch(code)
    if not found or not _ARGUMENTS.fullmatch(found[3]):
        return None
    return Atom(found[1], found[2], tuple(_ARGUMENT.findall(found[3])))


def declaration(code: str) -> Atom | None:
    """The predicate and its types, if the line is a declaration."""
    atom = None if re.search(r"(?<!\w)\?", code) else _atom(code)
    return None if atom is None or atom.sign else atom


def formula(code: str) -> tuple[str, bool]:
    """The logic of a line, with constants that pracmln can parse, and whether it is hard."""
    if code.startswith("#"):
        raise Mistake(f"the directive {shown(code.split()[0])} is not supported. Remove it.")
    weight, hard = _NUMBER.match(code), code.endswith(".")
    if weight and hard:
        raise Mistake("a final full stop makes a formula hard. Remove it, or remove the number.")
    if not weight and not hard:
        raise Mistake(
            f"a formula starts with a plain number, not {shown(code)}, or ends with a full stop if "
            f"it is hard. For example: {EXAMPLE}"
        )
    text = " ".join(_CONSTANTS.sub(_escaped, code[weight.end() :] if weight else code[:-1]).split())
    depths = list(accumulate((letter == "(") - (letter == ")") for letter in text))
    if len(re.findall(r"\^|=>|\bv\b", text)) >= MAX_LITERALS:
        raise Mistake(f"a formula may have {MAX_LITERALS} literals at most. Shorten this one.")
    if max(depths, default=0) > MAX_DEPTH:
        raise Mistake(f"brackets may be {MAX_DEPTH} deep at most. Split the formula.")
    if depths and (depths[-1] or min(depths) < 0):
        raise Mistake(
            "the brackets do not match. Check the brackets, and write the formula on one line."
        )
    return text, hard


def _escaped(found: re.Match[str]) -> str:
    if not found[1]:
        return " " + escape(unquote(found[0].strip()))
    arguments = _ARGUMENT.findall(found[2])
    for each in arguments:
        if each[0] in "?+" and len(each) > 1 and not _VARIABLE.fullmatch(each):
            raise Mistake(
                f"{shown(each)} is no variable. Write one as +?x, or a constant in quotation marks."
            )
    safe = [each if _VARIABLE.fullmatch(each) else escape(unquote(each)) for each in arguments]
    return f"{found[1]}{', '.join(safe)})"


def unparsed(text: str, place: int) -> Mistake:
    """What to say where pracmln's grammar gives up."""
    rest = text[place:].strip()
    if not text or re.search(r"(\^|\bv|=>)$", text):
        return Mistake("the formula breaks off. Write all of it on one line.")
    hints = {
        r"!=": "Write =/= for inequality.",
        r"! ?EXIST": "Write !(EXIST ?d (...)).",
        r"\+\?\w+ ?=|= ?\+": "A variable with + cannot stand in an equality.",
        r"(?i)\b(?!(?-i:EXIST ))(exists?|forall)\b": "The one quantifier is EXIST ?d (...).",
    }
    usual = (
        "Join literals such as ne_type(?c, +?n) with ^, v, => or <=>, and put a constant with "
        "spaces or commas in quotation marks."
    )
    hint = next((hint for sign, hint in hints.items() if re.search(sign, text)), usual)
    return Mistake(f"the formula cannot be read at {shown(rest)}. {hint}")


def one_row(text: str) -> tuple[Tree, TruthTable] | None:
    """A conjunction of literals, which is how a model stores a truth table of one row."""
    atoms = [atom for part in text.split("^") if (atom := _atom(part))]
    if len(atoms) <= max(text.count("^"), 1):
        return None
    order = sorted(range(len(atoms)), key=lambda at: atoms[at].name == HIDDEN)
    row = tuple((at, atoms[at].sign != "!") for at in order)
    return Node("^", tuple(atoms)), TruthTable(tuple(atoms), (row,))
