"""The built-in predicates and a user's own together, and what a model stores of the latter."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mlncoref import formulas
from mlncoref.errors import UsageError
from mlncoref.formulas.own import code, columns, words
from mlncoref.mln.instance import HIDDEN, Predicate
from mlncoref.mln.language.formula import FormulaSet

Code = code.Given | Iterable[code.Given]
Lists = Mapping[str, str | os.PathLike[str]] | Iterable[str]
"""Word lists by name, or each as NAME=FILE."""


class Known(dict[str, Predicate]):
    """Predicates by name. Those of columns come into being when they are named."""

    def __init__(self, own: Iterable[Predicate] = ()) -> None:
        super().__init__(formulas.PREDICATES)
        for each in own:
            if each.name in (*self, HIDDEN):
                raise UsageError(
                    f"There is a predicate {each.name} already. Give yours another name."
                )
            self[each.name] = each

    def __missing__(self, name: str) -> Predicate:
        if found := columns.predicate_of(name):
            return found
        raise KeyError(name)


def _listed(given: Code | None) -> list[code.Given]:
    return [given] if isinstance(given, str | os.PathLike) or callable(given) else list(given or ())


def read(predicates: Code | None = (), lists: Lists | None = ()) -> Known:
    """Run the files of predicates, and read the word lists."""
    own = code.predicates_of(_listed(predicates))
    if isinstance(lists, Mapping):
        lists = [f"{name}={os.fspath(path)}" for name, path in lists.items()]
    for given in dict.fromkeys([lists] if isinstance(lists, str) else lists or ()):
        name, _, path = given.partition("=")
        if not path:
            raise UsageError(f"--words {given}: write a name and a file, as in ic={given}.")
        own += words.predicates_of(name, words.read_words(Path(path).expanduser()))
    return Known(own)


def record(used: FormulaSet) -> dict[str, Any]:
    """What a model stores of the own predicates in its formulas. It is empty if there are none."""
    found: dict[str, Any] = {}
    for name, predicate in used.declared.items():
        if isinstance(own := predicate.definition, code.Code):
            found.setdefault("predicates", {})[name] = code.record(predicate)
        elif isinstance(own, words.Words):
            found.setdefault("words", {})[own.name] = own.classes
        elif own is not None:
            found["columns"] = sorted(columns.named(used))
    return found


def restored(stored: Mapping[str, Any], predicates: Code | None = ()) -> Known:
    """The reverse of `record`. It runs no code."""
    given, known = _listed(predicates), Known()
    for name, each in stored.get("predicates", {}).items():
        known[name] = code.restored(name, each, given)
    for name, classes in stored.get("words", {}).items():
        listed = words.predicates_of(name, {word: str(each) for word, each in classes.items()})
        known.update((each.name, each) for each in listed)
    return known
