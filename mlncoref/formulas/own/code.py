"""Predicates that a user writes in Python."""

import hashlib
import inspect
import os
import re
import sys
import traceback
import types
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_args

from mlncoref.errors import FormulaError, ModelError, UsageError
from mlncoref.formulas.own.view import Candidate, Mention, Query
from mlncoref.formulas.registry import About, described
from mlncoref.inputs.decoding import read_text
from mlncoref.mln.instance import Predicate

F = TypeVar("F", bound=Callable[..., Any])
Given = str | os.PathLike[str] | Callable[..., Any]
"""A Python file, or one function that `predicate` has marked."""

_MARK = "mlncoref_predicate"
_PARAMETERS = {
    "pronoun": ("q",),
    "candidate": ("q", "c"),
    "pair": ("q", "c"),
    "pronouns": ("p", "q"),
}


def predicate(about: About) -> Callable[[F], F]:
    """Mark a function as a predicate that formulas can name.

    about: "pronoun" for a function of `q`; "candidate" or "pair" for one of `q` and `c`;
    "pronouns" for a flag of two mentions. It is a flag if it is annotated `-> bool`, and otherwise
    returns a string, or None where nothing holds.
    """
    if about not in get_args(About):
        choices = ", ".join(f'"{each}"' for each in get_args(About))
        raise UsageError(f"Write @mlncoref.predicate(...) with one of {choices} in the brackets.")

    def mark(function: F) -> F:
        name, wanted = function.__name__, _PARAMETERS[about]
        if not re.fullmatch(r"[A-Za-z]\w+", name, re.ASCII):
            raise UsageError(f"Name the predicate {name} with two or more of A-Z, a-z, 0-9 and _.")
        try:
            inspect.signature(function).bind(*wanted)
        except TypeError:
            raise UsageError(
                f'Write {name}({", ".join(wanted)}) for a predicate of "{about}".'
            ) from None
        setattr(function, _MARK, described(function, about))
        return function

    return mark


@dataclass(frozen=True)
class Code:
    """A predicate's definition. A file's text travels with a pickle, but never into a model."""

    name: str
    file: str
    checksum: str
    source: str | Callable[..., Any] | None = None  # None: a stored model only knows of it

    def compute(self, own: Predicate) -> Callable[..., Any]:
        """The function, taking what the built-in predicates take."""
        if self.source is None:
            raise ModelError(
                f"The model was trained with the own predicate {self.name}. Give its file with "
                f"--predicates {Path(self.file).name} (in Python: predicates=)."
            )
        source = self.source
        function = _run(self.file, source)[self.name] if isinstance(source, str) else source

        def compute(first: Any, *rest: Any) -> str | bool | None:
            views: list[Any]
            if own.about == "pronouns":
                views = [Mention(first, each) for each in rest]
            else:
                views = [Query(first), *(Candidate(first.discourse, each) for each in rest)]
            try:
                value = function(*views)
                return bool(value) if own.type == "flag" else _constant(value)
            except Exception as error:
                mention = getattr(views[0], "mention", views[0])
                doing = f"{self.name} failed on {mention.text!r} in sentence {mention.sentence + 1}"
                raise _failure(self.file, doing, error) from error

        return compute


def _constant(value: object) -> str | None:
    if isinstance(value, bool):
        raise TypeError("it returns a bool, so annotate it with -> bool")
    if not isinstance(value, str | int | None):
        raise TypeError(f"it returns a {type(value).__name__}, not a string, an int or None")
    return None if value in (None, "") else str(value)


def _failure(file: str, doing: str, error: BaseException) -> FormulaError:
    lines = [
        each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == file
    ]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    said = " ".join(str(getattr(error, "msg", error)).split()).rstrip(".")
    place = f"{file}, line {line}" if line else file
    return FormulaError(f"{place}: {doing} ({type(error).__name__}: {said}). Correct the code.")


@cache
def _run(file: str, source: str) -> dict[str, Callable[..., Any]]:
    """The marked functions of a file, which runs once in each process."""
    module = types.ModuleType(f"mlncoref_predicates_{_checksum(source)[:12]}")
    module.__file__, sys.modules[module.__name__] = file, module
    try:
        exec(compile(source, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise _failure(file, "the file does not run", error) from error
    marked = [
        each for each in vars(module).values() if isinstance(getattr(each, _MARK, 0), Predicate)
    ]
    if not marked:
        raise FormulaError(
            f'{file}: there is no predicate. Mark a function with @mlncoref.predicate("pair").'
        )
    return {getattr(each, _MARK).name: each for each in marked}


def _checksum(source: str) -> str:
    return hashlib.sha256(source.encode("utf-8", "backslashreplace")).hexdigest()


def _read(given: Given) -> Code:
    """Without running anything."""
    if not callable(given):
        source = re.sub(r"\r\n?", "\n", read_text(Path(given)).text).rstrip() + "\n"
        return Code("", os.fspath(given), _checksum(source), source)
    if not hasattr(given, _MARK):
        raise UsageError(f"{given!r} is no predicate. Write @mlncoref.predicate(...) above it.")
    try:
        text = inspect.getsource(given)
    except OSError:  # it was typed at the prompt
        text = given.__name__
    return Code(given.__name__, given.__code__.co_filename, _checksum(text), given)


def predicates_of(given: Iterable[Given]) -> list[Predicate]:
    """Run the files, and list their predicates with the marked functions."""
    found = []
    for code in map(_read, dict.fromkeys(given)):
        source = code.source
        for function in _run(code.file, source).values() if isinstance(source, str) else [source]:
            own: Predicate = getattr(function, _MARK)
            found.append(replace(own, definition=replace(code, name=own.name)))
    return found


def record(own: Predicate) -> dict[str, str]:
    """What a model stores of a predicate."""
    code: Code = own.definition
    origin = {"file": Path(code.file).name, "checksum": code.checksum}
    return {"about": own.about, "type": own.type, "doc": own.doc, **origin}


def restored(name: str, stored: dict[str, Any], given: Iterable[Given]) -> Predicate:
    """A stored predicate, with its code if that is among the given."""
    code, offered = (
        Code(name, str(stored["file"]), str(stored["checksum"])),
        list(map(_read, given)),
    )
    if stored["about"] not in get_args(About) or stored["type"] not in ("flag", "value"):
        raise ValueError(name)
    same = [each for each in offered if each.checksum == code.checksum]
    if offered and not same:
        raise ModelError(
            f"The model learned the predicate {name} from {code.file} with the checksum "
            f"{code.checksum[:12]}, and {offered[0].file} has {offered[0].checksum[:12]}. Give the "
            "file as it was, or train anew."
        )
    code = replace(same[0], name=name) if same else code
    return Predicate(name, stored["about"], stored["type"], str(stored["doc"]), definition=code)
