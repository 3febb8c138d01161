"""The corpus `real`: our labels in data/real, laid over texts that the user has fetched."""

import hashlib
import json
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from mlncoref import progress
from mlncoref.corpora import sources, upstream
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.formats.inline import add_paragraph
from mlncoref.corpora.sources import Source
from mlncoref.document import KINDS, Coverage, Document, Quotation
from mlncoref.errors import InputError, warn

FORMAT = 1
_HERE = Path(__file__).resolve().parent
_PLACES = _HERE / "real-labels", _HERE.parents[1] / "data" / "real"  # in a wheel, in a checkout
LABELS = next(filter(Path.is_dir, _PLACES), _PLACES[0])
_REMEDY = "Fetch the sources and revisions that data/real/README.md names."

Row = dict[str, Any]


def load(place: Path) -> dict[str, list[Document]]:
    """Every split. `place` holds the upstream sources, or GENRE.jsonl with `id` and `text`."""
    if not (files := sorted(LABELS.glob("*.jsonl"))):
        raise InputError(
            "The labels of the corpus real are not installed. "
            "Run mlncoref from a clone of its repository, which has them in data/real."
        )
    texts, missing = _Texts(place), []
    parts: dict[str, list[Document]] = {"train": [], "dev": [], "test": [], "all": []}
    for labels in progress.track(files, "Reading real", unit="file"):
        rows = _rows(labels)
        found = list(zip(rows, texts.of(labels.stem, rows), strict=True))
        for row, text in found:
            if text is not None:
                key = f"{labels.stem}/{row['key']}"
                document = _document(Source.of_bytes(b"", str(place)), key, text, row)
                parts[row["split"]].append(document)
                parts["all"].append(document)
        if lost := [row["id"] for row, text in found if text is None]:
            missing.append(f"{len(lost)} of {len(rows)} in {labels.stem} (such as {lost[0]})")
    if not parts["all"]:
        raise InputError(f"{place}: holds none of the texts of the corpus real. {_REMEDY}")
    if missing:
        warn(
            f"{place}: passages that are missing or changed are left out: {', '.join(missing)}. "
            f"{_REMEDY}"
        )
    return parts


def _rows(labels: Path) -> list[Row]:
    try:
        rows: list[Row] = list(map(json.loads, labels.read_text("utf-8").splitlines()))
        if all(row["format"] == FORMAT for row in rows):
            return rows
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{labels}: is damaged. Reinstall mlncoref.") from error
    raise InputError(f"{labels}: is in a newer format than {FORMAT}. Upgrade mlncoref.")


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name).casefold()))


class _Texts:
    """Files are found by name anywhere in the folder. Only the checksum makes one the right one."""

    def __init__(self, place: Path) -> None:
        self._named: dict[str, list[Source]] = defaultdict(list)
        for source in sources.walk(place):
            self._named[_key(re.sub(r" - .*(?=\.json\Z)", "", source.path.name))].append(source)

    def of(self, genre: str, rows: list[Row]) -> Iterator[str | None]:
        """Each row's passage, exactly as it was labelled."""
        whole: dict[str, str] = {}
        for source in self._named.get(_key(f"{genre}.jsonl"), ()):
            try:
                lines = map(json.loads, filter(str.strip, source.lines()))
                whole |= {line["id"]: line["text"] for line in lines if "text" in line}
            except (ValueError, LookupError, TypeError) as error:
                raise source.error('needs an "id" and a "text" on each line.') from error
        words = lru_cache(4)(_words)
        for row in rows:
            files = map(words, self._named.get(_key(row.get("file", "")), ()))
            tries = chain(
                [whole.get(row["id"], "")[row["start"] : row["end"]]],
                (file.passage(row["outline"]) for file in files if file),
            )
            yield next((text for text in tries if text and _sha256(text) == row["sha256"]), None)


def _words(source: Source) -> upstream.Words | None:
    """A checkout has many files of one name, and some are in no readable form."""
    try:
        return upstream.Words(source)
    except InputError:
        return None


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _document(source: Source, key: str, text: str, row: Row) -> Document:
    builder = Builder(source, key)
    marks = [(*span, n) for n, own in enumerate([row["unlinked"], *row["chains"]]) for span in own]
    starts: list[int] = []  # of each token, in the passage
    for found in re.finditer(r"\S(?:[^\n]|\n(?!\n))*", text):
        first, last = found.span()
        inside = [(a - first, b - first, n) for a, b, n in marks if first <= a < last]
        add_paragraph(builder, found[0], inside)
        added = builder.tokens[len(starts) :]
        starts += [token.start - added[0].start + first for token in added]
    document = builder.build(coverage=Coverage(frozenset(KINDS), groups=True))
    by_span = {own[0][:2]: n for n, own in enumerate(document.chains or ())}

    def tokens(span: list[int]) -> tuple[int, int]:
        return bisect_left(starts, span[0]), bisect_left(starts, span[1])

    number = {n: by_span[tokens(own[0])] for n, own in enumerate(row["chains"])}
    quotations = [
        Quotation(*tokens(each), number.get(each[2]), number.get(each[3])) for each in row["speech"]
    ]
    quotations += [Quotation(*tokens(each), None, None, False) for each in row["not_speech"]]
    groups = tuple((number[n], tuple(map(number.__getitem__, of))) for n, of in row["groups"])
    return replace(document, quotations=tuple(sorted(quotations)), groups=groups)
