"""A corpus as training and evaluation take it: where it lies, which part, what it annotates."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from mlncoref.corpora import catalogue, named
from mlncoref.corpora.formats.columns import Columns
from mlncoref.document import KINDS, Document, Kind
from mlncoref.errors import UsageError, warn
from mlncoref.parsing.annotation import parsed
from mlncoref.parsing.parser import Parser
from mlncoref.render.tabulation import Table

if TYPE_CHECKING:
    import pandas as pd

PathLike = str | os.PathLike[str]

_TAGGED: dict[str, Kind] = {"PRELS": "relative", "PPOSAT": "possessive", "PRF": "reflexive"}
_MANY = 20  # pronouns of a kind, of which hardly any is in a chain


@dataclass(frozen=True, eq=False)
class Corpus:
    """Annotated documents. The files are read when they are first needed.

    name: a corpus that mlncoref knows, such as "tuebadz", a format, or a path.
    path: its file, folder or archive. By default, under MLNCOREF_DATA.
    split: "train", "dev", "test" or "all". By default, what is usual for the purpose.
    unannotated: kinds of mention that it says nothing about, such as "relative".
    weight: how much its instances count in training.
    columns: "gold" or "predicted", for the files of SemEval-2010.
    """

    name: PathLike
    path: PathLike | None = None
    _: KW_ONLY
    split: str | None = None
    unannotated: Iterable[Kind] = ()
    weight: float = 1.0
    columns: Columns = "gold"

    def __post_init__(self) -> None:
        kinds = self.unannotated
        object.__setattr__(self, "unannotated", (kinds,) if isinstance(kinds, str) else (*kinds,))
        for kind in self.unannotated:
            choose("kind", kind, KINDS)
        choose("split", self.split or "all", named.SPLITS)
        choose("choice of columns", self.columns, ("gold", "predicted"))
        if not 0 < self.weight < math.inf:
            raise UsageError(f"{self.name} has the weight {self.weight}. Give a number above 0.")
        if self.entry.language != "de":
            raise UsageError(
                f"{self.name} is not German. Use it with `mlncoref knowledge`, or choose another."
            )

    @cached_property
    def entry(self) -> catalogue.Corpus:
        """What the catalogue knows of it."""
        return named.describe(os.fspath(self.name))

    @cached_property
    def splits(self) -> dict[str, list[Document]]:
        """The documents of train, dev, test and all. A split can be empty."""
        path = None if self.path is None else os.fspath(self.path)
        found = named.load_splits(os.fspath(self.name), path, columns=self.columns)
        if self.unannotated:
            found = {split: list(map(self._narrowed, found[split])) for split in found}
        return found

    @cached_property
    def is_selection(self) -> bool:
        return False

    def _narrowed(self, document: Document) -> Document:
        known, out = document.coverage, frozenset(self.unannotated)
        coverage = replace(known, complete=known.complete - out, partial=known.partial - out)
        return replace(document, coverage=coverage)

    def documents(self, split: str | None = None) -> list[Document]:
        """One split, by default the corpus's own or else all. An empty one is an error."""
        split = choose("split", split or self.split or "all", named.SPLITS)
        return named.pick(os.fspath(self.name), self.splits, split)

    def select(self, keys: Iterable[str]) -> "Corpus":
        """The documents with these keys, as a corpus whose split is all."""
        wanted, part = set(keys), replace(self, split="all")
        if strange := sorted(wanted - {each.key for each in self.splits["all"]}):
            raise UsageError(f"{self.name} has no document {strange[0]!r}. See its to_frame().")
        chosen = {name: [d for d in own if d.key in wanted] for name, own in self.splits.items()}
        vars(part).update(splits=chosen, is_selection=True)  # where cached properties are kept
        return part

    def to_frame(self) -> "pd.DataFrame":
        """A row for each document, with its split and its size."""
        rows = [
            [d.key, split, *map(str, map(len, (d.sentences, d.tokens, d.chains or ())))]
            for split in named.SPLITS[:3]
            for d in self.splits[split]
        ]
        columns = ["doc_key", "split", "sentences", "tokens", "chains"]
        return Table("", columns, rows, labels=2).to_frame()

    # What follows serves training and evaluation. It is not public.

    def parsed(self, split: str, annotation: str, parser: Parser) -> list[Document]:
        """A split, ready for the engine."""
        documents = parsed(self.documents(split), annotation, parser)
        if not self.entry.home:
            self._warn_of_unannotated(documents)
        return documents

    def _warn_of_unannotated(self, documents: Sequence[Document]) -> None:
        counts = Counter[tuple[Kind, bool]]()
        for each in documents:
            chained = {span.start for chain in each.chains or () for span in chain}
            for number, token in enumerate(each.tokens):
                if (kind := _TAGGED.get(token.tag)) and kind in each.coverage.complete:
                    counts[kind, number in chained] += 1
        for kind in _TAGGED.values():
            if counts[kind, False] >= _MANY * max(counts[kind, True], 1):
                warn(
                    f"{self.name}: {counts[kind, False]:,} {kind} pronouns are in no chain and "
                    f"{counts[kind, True]:,} in one, so such pronouns count as having no "
                    f"antecedent. If the corpus leaves them out, give --unannotated {kind}."
                )


def as_corpus(given: Corpus | PathLike) -> Corpus:
    return given if isinstance(given, Corpus) else Corpus(given)


def names(given: PathLike | Iterable[PathLike]) -> list[str]:
    """An argument that takes one name or several."""
    return [os.fspath(x) for x in ([given] if isinstance(given, str | os.PathLike) else given)]


def choose(what: str, given: str, choices: Sequence[str]) -> str:
    if given not in choices:
        raise UsageError(f"There is no {what} {given!r}. Choose from {', '.join(choices)}.")
    return given
