"""Rules that put each document of a corpus into train, dev or test."""

import hashlib
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mlncoref.corpora.sources import Source
from mlncoref.document import Document


class Entry(NamedTuple):
    """A document, and the path of its file from the corpus's own folder on."""

    document: Document
    file: str


Rule = Callable[[Sequence[Entry]], list[str]]

_NAMED = {"train": "train", "dev": "dev", "devel": "dev", "development": "dev", "test": "test"}
_TUEBA_RELEASES = (3644, 3816)  # articles in releases 10 and 11
_TUEBA_PART = 727


def _hashed(key: str) -> int:
    return int.from_bytes(hashlib.sha256(key.encode("utf-8", "replace")).digest()[:8])


def every_tenth(entries: Sequence[Entry]) -> list[str]:
    """About a tenth is dev. A document keeps its split when others are added."""
    found = ["train" if _hashed(entry.document.key) % 10 else "dev" for entry in entries]
    return found if "train" in found else ["train"] * len(found)


def by_hash(dev: float, test: float) -> Rule:
    """Exact shares, with the documents in the order of their keys' hashes."""

    def rule(entries: Sequence[Entry]) -> list[str]:
        keys = sorted({entry.document.key for entry in entries}, key=_hashed)
        tests, devs = round(test * len(keys)), round(dev * len(keys))
        given = dict(zip(keys, ["test"] * tests + ["dev"] * devs, strict=False))
        return [given.get(entry.document.key, "train") for entry in entries]

    return rule


def dev_keys(*beginnings: str) -> Rule:
    """Dev is the documents whose keys begin so."""
    return lambda entries: [
        "dev" if entry.document.key.startswith(beginnings) else "train" for entry in entries
    ]


def named_in(file: str) -> str | None:
    """The split that a path names, as `de.devel.txt` and `data/train/x.conll` do."""
    found = [_NAMED[word] for word in re.findall("[a-z]+", file.lower()) if word in _NAMED]
    return found[-1] if found else None


def by_file_name(otherwise: Rule) -> Rule:
    """The files' names decide, if each names a split."""

    def rule(entries: Sequence[Entry]) -> list[str]:
        named = [split for entry in entries if (split := named_in(entry.file))]
        return named if len(named) == len(entries) else otherwise(entries)

    return rule


USUAL = by_file_name(every_tenth)


def is_standard_tueba(articles: int) -> bool:
    return articles in _TUEBA_RELEASES


def tueba(entries: Sequence[Entry]) -> list[str]:
    """Test, dev and train in file order: 727 articles each and the rest, or else 20/20/60."""
    part = _TUEBA_PART if is_standard_tueba(len(entries)) else round(len(entries) / 5)
    return ["test"] * part + ["dev"] * part + ["train"] * (len(entries) - 2 * part)


def i2b2(entries: Sequence[Entry]) -> list[str]:
    """The release's test records. It has no dev split, so that is a tenth of the others."""
    return [
        "test" if named_in(entry.file) == "test" or "task_1c" in entry.file.lower() else split
        for entry, split in zip(entries, every_tenth(entries), strict=True)
    ]


def listed(files: Sequence[Source], otherwise: Rule) -> Rule:
    """The lists of keys in a `file-lists` folder decide, as in GUM."""
    given = {
        line.strip().removesuffix(".conllu"): split
        for file in files
        if file.path.parent.name == "file-lists" and (split := named_in(file.path.name))
        for line in file.lines()
    }
    if not given:
        return otherwise
    return lambda entries: [given.get(entry.document.key, "train") for entry in entries]
