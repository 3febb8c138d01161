"""The corpus `real`: our labels in data/real, laid over texts that the user has fetched."""

import gzip
import hashlib
import json
import re
from bisect import bisect_left
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlncoref import progress
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.formats.inline import add_paragraph
from mlncoref.corpora.sources import Source
from mlncoref.document import KINDS, Coverage, Document, Quotation
from mlncoref.errors import InputError

LABELS = Path(__file__).resolve().parents[2] / "data" / "real"


def load(place: Path) -> dict[str, list[Document]]:
    """Every split. `place` holds the texts, as GENRE.jsonl.gz with `id` and `text`."""
    parts: dict[str, list[Document]] = {"train": [], "dev": [], "test": [], "all": []}
    for labels in progress.track(sorted(LABELS.glob("*.jsonl")), "Reading real", unit="file"):
        path = place / f"{labels.name}.gz"
        with gzip.open(path) as lines:
            texts = {row["id"]: row["text"] for row in map(json.loads, lines)}
        for row in map(json.loads, labels.read_text("utf-8").splitlines()):
            text = texts.get(row["id"], "")[row["start"] : row["end"]]
            if hashlib.sha256(text.encode()).hexdigest() != row["sha256"]:
                raise InputError(
                    f"{path}: {row['id']} is missing or not the text that was labelled. "
                    "Fetch the revision that data/real/README.md names."
                )
            document = _document(
                Source.of_bytes(b"", str(path)), f"{labels.stem}/{row['key']}", text, row
            )
            parts[row["split"]].append(document)
            parts["all"].append(document)
    return parts


def _document(source: Source, key: str, text: str, row: dict[str, Any]) -> Document:
    builder = Builder(source, key)
    marks = [
        (*span, n) for n, chain in enumerate([row["unlinked"], *row["chains"]]) for span in chain
    ]
    starts: list[int] = []  # of each token, in the passage
    for found in re.finditer(r"\S(?:[^\n]|\n(?!\n))*", text):
        first, last = found.span()
        inside = [(a - first, b - first, n) for a, b, n in marks if first <= a < last]
        add_paragraph(builder, found[0], inside)
        added = builder.tokens[len(starts) :]
        starts += [token.start - added[0].start + first for token in added]
    document = builder.build(coverage=Coverage(frozenset(KINDS), groups=True))
    by_span = {chain[0][:2]: n for n, chain in enumerate(document.chains or ())}

    def tokens(span: list[int]) -> tuple[int, int]:
        return bisect_left(starts, span[0]), bisect_left(starts, span[1])

    number = {n: by_span[tokens(chain[0])] for n, chain in enumerate(row["chains"])}
    quotations = [
        Quotation(*tokens(each), number.get(each[2]), number.get(each[3])) for each in row["speech"]
    ]
    quotations += [Quotation(*tokens(each), None, None, False) for each in row["not_speech"]]
    groups = tuple((number[n], tuple(map(number.__getitem__, of))) for n, of in row["groups"])
    return replace(document, quotations=tuple(sorted(quotations)), groups=groups)
