"""The corpora that a model is trained on: where they lie, how much they count, their parses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mlncoref.corpora import named
from mlncoref.document import Document
from mlncoref.errors import UsageError
from mlncoref.parsing.annotation import parsed
from mlncoref.parsing.parser import Parser


@dataclass(frozen=True, slots=True)
class Request:
    name: str
    path: str | None = None
    weight: float = 1.0

    @property
    def title(self) -> str:
        return named.describe(self.name).name


@dataclass(frozen=True, slots=True)
class Part:
    request: Request
    train: list[Document]
    dev: list[Document]

    def record(self, instances: int) -> dict[str, Any]:
        """What the model says of this corpus."""
        return {
            "name": self.request.title,
            "licence": named.describe(self.request.name).licence,
            "split": "train",
            "documents": len(self.train),
            "tokens": sum(len(document.tokens) for document in self.train),
            "instances": instances,
            "weight": self.request.weight,
        }


def requests(names: Sequence[str], paths: Sequence[str], weights: Sequence[str]) -> list[Request]:
    """Pair the values of --corpus with those of --path and --weight."""
    by_name = dict(
        pair for path in paths if (pair := path.partition("=")[::2])[0] in names and pair[1]
    )
    places: Sequence[str | None] = paths
    if len(by_name) == len(paths):
        places = [by_name.get(name) for name in names]
    elif by_name or len(paths) != len(names):
        raise UsageError("Give one --path for each --corpus, in order, or write --path NAME=PATH.")
    factors = {}
    for given in weights:
        name, _, number = given.rpartition("=")
        try:
            factors[name] = float(number)
        except ValueError:
            factors[name] = math.nan
        if name not in names or not 0 < factors[name] < math.inf:
            raise UsageError(
                f"--weight {given}: write a corpus and a number above 0: {names[0]}=2."
            )
    for name in names:
        if named.describe(name).language != "de":
            raise UsageError(
                f"{name} is not German. Use it with `mlncoref knowledge train`, or choose another."
            )
    pairs = dict.fromkeys(zip(names, places, strict=True))
    return [Request(name, path, factors.get(name, 1.0)) for name, path in pairs]


def load(request: Request, annotation: str, columns: Any, parser: Parser) -> Part:
    """Read and parse the train and dev splits."""
    splits = named.load_splits(request.name, request.path, columns=columns)
    train = named.pick(request.name, splits, "train")
    return Part(
        request, parsed(train, annotation, parser), parsed(splits["dev"], annotation, parser)
    )
