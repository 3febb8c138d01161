"""Predicates from a word list, such as verbs with their classes of implicit causality."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlncoref.errors import InputError, UsageError
from mlncoref.formulas.predicates.clauses import connector_of
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.question import Option, Question
from mlncoref.inputs.tables import read_table
from mlncoref.mentions.markable import Markable
from mlncoref.mln.instance import Predicate

_PARTS: dict[str, Callable[[Discourse, Markable], str]] = {
    "verb": lambda _, mention: mention.clause.verb,
    "head": lambda _, mention: mention.lemma,
    "connector": connector_of,
}
_HEADER = frozenset({"word", "lemma", "verb", "verbs", "verben", "connector", "konnektor", "wort"})
_CLASS = frozenset({"class", "klasse", "category", "kategorie", "type", "typ", "label"})


def _key(word: str) -> str:
    """A verb's "sich" is no part of its lemma."""
    plain = " ".join(unicodedata.normalize("NFC", word).casefold().split())
    return re.sub(r"^\(?sich\)? | \(?sich\)?$", "", plain)


@dataclass(frozen=True)
class Words:
    """A predicate's definition: the list, and the word that is looked up in it."""

    name: str
    classes: Mapping[str, str]  # "" for each word of a list without classes
    part: str

    def compute(self, own: Predicate) -> Callable[..., Any]:
        word_of, is_flag = _PARTS[self.part], own.type == "flag"

        def compute(q: Question, c: Option | None = None) -> str | bool | None:
            found = self.classes.get(word_of(q.discourse, (c or q).mention).casefold())
            return found is not None if is_flag else found

        return compute


def predicates_of(name: str, classes: Mapping[str, str]) -> list[Predicate]:
    """NAME_verb, NAME_head and NAME_connector, and the same with NAME_antecedent_."""
    if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
        raise UsageError(f"Name the word list {name!r} with A-Z, a-z, 0-9 and _: --words ic=FILE.")
    values = tuple(sorted(set(classes.values()) - {""}))
    return [
        Predicate(
            f"{name}_{infix}{part}",
            "candidate" if infix else "pronoun",
            "value" if values else "flag",
            f"The class of {whose} {part} in the list {name}."
            if values
            else f"The list {name} has {whose} {part}.",
            values=values,
            definition=Words(name, classes, part),
        )
        for infix, whose in (("", "the pronoun's"), ("antecedent_", "the candidate's"))
        for part in _PARTS
    ]


def read_words(path: Path) -> dict[str, str]:
    """Each word with its class, which is the second column if most rows have one."""
    rows = [(row.line, row.cells) for row in read_table(path, comment="#") if row.cells[0]]
    if 2 * sum(len(cells) == 1 and " " in _key(cells[0]) for _, cells in rows) > len(rows):
        rows = [(line, " ".join(cells).rsplit(None, 1)) for line, cells in rows]
    has_classes = 2 * sum(len(cells) > 1 for _, cells in rows) >= len(rows)
    if any(len(c) > 1 and _key(c[1]) in _HEADER and _key(c[0]) in _CLASS for _, c in rows[:5]):
        rows = [(line, cells[:2][::-1]) for line, cells in rows]
    headers = [at for at, (_, cells) in enumerate(rows[:5]) if _key(cells[0]) in _HEADER]
    if headers and (has_classes or _key(rows[headers[0]][1][0]) != "wort" or not headers[0]):
        rows = rows[headers[0] + 1 :]
    classes: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for line, (word, *more) in rows:
        given = unicodedata.normalize("NFC", more[0]) if more else ""
        if has_classes and not given and not classes:
            continue  # a title
        if has_classes != bool(given):
            raise InputError(
                f"{path}, line {line}: {word!r} has {'a' if given else 'no'} class, unlike most "
                "words. Give a class to all words or to none."
            )
        given = spellings.setdefault(given.casefold(), given)
        if classes.setdefault(_key(word), given) != given:
            raise InputError(
                f"{path}, line {line}: {word!r} has the class {classes[_key(word)]} already. "
                "Give each word one class."
            )
    if not classes:
        raise InputError(f"{path}: there is no word. Write one a line, with its class after a tab.")
    return dict(sorted(classes.items()))
