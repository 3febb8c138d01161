"""Merging the knowledge that a command names into one store."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from mlncoref import progress
from mlncoref.knowledge.network import wordnet
from mlncoref.knowledge.triplets import derive
from mlncoref.knowledge.triplets.readers import MIN_CONFIDENCE, read_triplets
from mlncoref.knowledge.triplets.store import Store

_NAMED = re.compile(r"([\w-]+)=(.+)", re.DOTALL)


def split_name(argument: str) -> tuple[str, str]:
    """The two parts of "NAME=PATH". The name is empty for a plain path."""
    named = None if os.path.exists(argument) else _NAMED.fullmatch(argument)  # noqa: PTH110
    return (named[1], os.path.expanduser(named[2])) if named else ("", argument)  # noqa: PTH111


def merge(
    files: Iterable[str],
    dictionaries: Path | None,
    language: str,
    min_confidence: float = MIN_CONFIDENCE,
) -> Store:
    """Each file is a path or NAME=PATH. Files of one name are one source."""
    store = Store()
    for name, path in map(split_name, files):
        store.add(
            read_triplets(Path(path), name, languages=[language], min_confidence=min_confidence)
        )
    if dictionaries:
        store.add((derive.german if language == "de" else wordnet.english)(dictionaries))
    for name, count in store.sources().items():
        progress.say(f"Source {name}: {count:,} triplets")
    return store
