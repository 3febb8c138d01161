"""Reading WebAnno TSV 3, as INCEpTION exports it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mlncoref.corpora.formats import columns, features
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.sources import Source, quoted
from mlncoref.document import Document

ROW = re.compile(r"([0-9]{1,9})-([0-9]{1,9})(\.[0-9]+)?\t([0-9]{1,9})-([0-9]{1,9})\t")
_VERSION = re.compile(r"\s*#FORMAT=WebAnno TSV 3(?:\.[0-9]+)?\s*\Z")
_LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
_ESCAPE = re.compile(r"\\(->|[\\\[\]|_;*tnr])")
_CONTROL = {"t": "\t", "n": "\n", "r": "\r"}
_ITEM = re.compile(r"(?:\\.|[^|\\])+")
_LINK = re.compile(r"->([0-9]{1,9})-([0-9]{1,9})\Z")
_NUMBERED = re.compile(r"(.*?)(?:(?<!\\)\[([0-9]+)\])?\Z", re.DOTALL)


class Layer(NamedTuple):
    line: int  # counted from 0
    kind: str
    name: str
    columns: dict[str, int]
    end: int  # the column after its last


@dataclass(frozen=True, slots=True)
class Original:
    """The file's lines as they were read, for the writer."""

    lines: tuple[str, ...]


def layers_of(lines: tuple[str, ...]) -> list[Layer]:
    layers, column = [], 3
    for number, line in enumerate(lines):
        if ROW.match(line):
            break
        if found := _LAYER.match(line):
            name, *own = (
                filter(None, found[2].strip().split("|")) if found[2].strip("| \t") else [""]
            )
            end = column + max(len(own), 1)
            layers.append(
                Layer(number, found[1], name, {f: c for c, f in enumerate(own, column)}, end)
            )
            column = end
    return layers


def chain_layer(layers: list[Layer]) -> Layer | None:
    """The built-in coreference layer, or else the first layer of chains."""
    chains = [
        layer for layer in layers if layer.kind == "CH" and "referenceRelation" in layer.columns
    ]
    return min(chains, key=lambda layer: "Coreference" not in layer.name, default=None)


def _plain(cell: str) -> str:
    return _ESCAPE.sub(lambda found: _CONTROL.get(found[1], found[1]), cell)


def _value(cells: list[str], column: int) -> tuple[str, str]:
    """The first annotation in a cell, and its number."""
    first = _ITEM.match(cells[column]) if column > 0 else None
    found = _NUMBERED.match(first[0]) if first else None
    if not found or found[1] in ("_", "*"):
        return "", ""
    return _plain(found[1]), found[2] or ""


def read(source: Source) -> Iterator[Document]:
    lines = tuple(map(columns.unquoted, source.lines()))
    if not _VERSION.match(next(filter(str.strip, lines), "")):
        raise source.error("is not WebAnno TSV 3. Export it as 'WebAnno TSV v3.x'.", 1)
    layers = layers_of(lines)
    chains = chain_layer(layers)
    builder = Builder(source, source.stem)
    lemma, tag, names = (
        next(
            (x.columns[feature] for x in layers if x.name.endswith(name) and feature in x.columns),
            0,
        )
        for name, feature in ((".Lemma", "value"), (".POS", "PosValue"), (".NamedEntity", "value"))
    )
    mentions: dict[tuple[str, str], list[int]] = defaultdict(list)
    sentence, position, name_tags = "", 0, []
    for number, found, cells in _rows(source, lines, layers[-1].end if layers else 3):
        if not found[3]:  # not a part of a token
            gap = int(found[4]) - position
            if found[1] != sentence:
                builder.start_paragraph() if gap > 1 and builder.tokens else builder.end_sentence()
            sentence, position = found[1], int(found[5])
            builder.space = " " if gap and builder.tokens else ""
            builder.add(_plain(cells[2]), _value(cells, lemma)[0], _value(cells, tag)[0])
            label, group = _value(cells, names)
            name_tags.append(label and f"{label[:3]}_{group or f'w{number}'}")
        cell = cells[chains.columns["referenceRelation"]] if chains else "_"
        for item in _ITEM.findall(cell) if cell != "_" else ():
            if not (link := _LINK.search(item)) or not builder.tokens:
                raise source.error(
                    f"{quoted(item)} is no link of a chain, such as *->1-2. Export the file again.",
                    number,
                )
            mentions[link[1], link[2]].append(len(builder) - 1)
    for (chain, _), tokens in mentions.items():
        builder.mention(chain, tokens[0], tokens[-1] + 1)
    features.mark_tagged_names(builder.tokens, 0, name_tags)
    yield builder.build(annotated=chains is not None, kept={"webanno": Original(lines)})


def _rows(
    source: Source, lines: tuple[str, ...], width: int
) -> Iterator[tuple[int, re.Match[str], list[str]]]:
    for number, line in enumerate(lines, 1):
        if line.startswith("#") or not line.strip(" \t"):
            continue
        found, cells = ROW.match(line), [cell.strip(" ") for cell in line.split("\t")]
        if not found or len(cells) < width or not (cells[2] or found[3]):
            raise source.error(
                f"the row {quoted(line)} is not a token's number, its offsets and "
                f"{width - 2} more columns. Export the file again.",
                number,
            )
        yield number, found, cells
