"""How well a German noun fits a predicate as its subject or object, from mined counts."""

import gzip
import json
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mlncoref.document import Document
from mlncoref.errors import ModelError
from mlncoref.files import atomic_file
from mlncoref.german.lexicon.features import last_part, normal
from mlncoref.german.lexicon.words import CLASSES, noun_class
from mlncoref.knowledge.preferences.arguments import OBJECT, edges, is_name, lemma

SHIPPED = Path(__file__).with_name("data") / "preferences-de.json.gz"
VERSION = 1

_PERSONS = {"ich", "mich", "du", "dich", "wir", "uns", "man", "jemand", "niemand", "wer"}
_CLASS_PRIOR = 4.0  # a predicate's classes are smoothed with this many average arguments
_NOUN_PRIOR = 25.0  # and the nouns of a class with this many
_DISCOUNT = 0.5
_SHORTEST_HEAD = 4


class Fit(NamedTuple):
    """`value` is the logarithm of how much likelier the noun is here than with any predicate."""

    value: float
    note: str


class Preferences:
    """Counts for each role: of classes and nouns, in all and for each predicate."""

    def __init__(self, roles: dict[str, Any]) -> None:
        self._roles = roles

    def fit(self, predicate: str, role: str, noun: str, kind: str = "") -> Fit | None:
        """None for an unknown predicate. For a name, leave `noun` empty and give its class."""
        table = self._roles.get(role, {"predicates": {}})
        row = table["predicates"].get(normal(predicate))
        if not row:
            return None
        kind = kind or noun_class(noun)
        column = CLASSES.index(kind)
        classes, nouns = row
        in_class = table["classes"][column] + 1
        usual = in_class / (sum(table["classes"]) + len(CLASSES))
        ratio = (classes[column] / usual + _CLASS_PRIOR) / (sum(classes) + _CLASS_PRIOR)
        shown = kind
        word = normal(last_part(noun))
        heads = [word, *(word[i:] for i in range(3, len(word) - _SHORTEST_HEAD + 1))]
        known = next((head for head in heads if head in table["nouns"]), None)
        if known and table["nouns"][known][1] == column:
            seen = nouns.get(known, 0)
            expected = (table["nouns"][known][0] + 2) / in_class
            spare = _NOUN_PRIOR + _DISCOUNT * classes[column]
            ratio *= (max(seen - _DISCOUNT, 0) / expected + spare) / (classes[column] + _NOUN_PRIOR)
            shown = noun if known == word else f"-{known}"
        place = f"{'object' if role == OBJECT else 'subject'} of {predicate}"
        return Fit(math.log(ratio), f"{shown} as {place}: {ratio:.2g} times as likely as usual")

    def commonest(self, count: int) -> list[str]:
        """The nouns that are most often an object, in their normal form."""
        nouns = self._roles[OBJECT]["nouns"]
        return sorted(nouns, key=lambda noun: -nouns[noun][0])[:count]

    @classmethod
    def count(cls, documents: Iterable[Document]) -> "Preferences":
        """Count the arguments whose class is known: nouns, names and pronouns for people."""
        counts: dict[str, Counter[tuple[str, str, int]]] = defaultdict(Counter)
        for document in documents:
            for sentence in document.sentences:
                for edge in edges(document.tokens, sentence):
                    token = document.tokens[edge.argument]
                    if token.tag == "NN":
                        word, kind = normal(last_part(lemma(token))), noun_class(lemma(token))
                    elif is_name(token) or (token.text.lower() in _PERSONS and token.tag != "PRF"):
                        word, kind = "", "person"  # in novels, a name in these roles is a person's
                    else:
                        continue
                    counts[edge.role][normal(edge.predicate), word, CLASSES.index(kind)] += 1
        return cls({role: _table(counts[role]) for role in sorted(counts)})

    def save(self, path: Path) -> None:
        text = json.dumps({"version": VERSION, "roles": self._roles}, separators=(",", ":"))
        with atomic_file(path) as stream:
            stream.write(gzip.compress(text.encode(), mtime=0))

    @classmethod
    def load(cls, path: Path) -> "Preferences":
        try:
            content = json.loads(gzip.decompress(path.read_bytes()))
            if content["version"] > VERSION:
                raise ModelError(f"{path}: written by a newer mlncoref. Upgrade mlncoref.")
            return cls(content["roles"])
        except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{path}: missing or damaged. Reinstall mlncoref.") from error


def _table(counts: Counter[tuple[str, str, int]]) -> dict[str, Any]:
    classes = [0] * len(CLASSES)
    nouns: dict[str, list[int]] = {}
    predicates: dict[str, tuple[list[int], Counter[str]]] = {}
    for (predicate, noun, column), count in sorted(counts.items()):
        row = predicates.setdefault(predicate, ([0] * len(CLASSES), Counter()))
        classes[column] += count
        row[0][column] += count
        if noun:
            nouns.setdefault(noun, [0, column])[0] += count
            row[1][noun] += count
    often = {predicate: row for predicate, row in predicates.items() if sum(row[0]) > 1}
    return {"classes": classes, "nouns": nouns, "predicates": often}


@cache
def shipped() -> Preferences:
    """The counts from German novels that come with the package."""
    return Preferences.load(SHIPPED)
