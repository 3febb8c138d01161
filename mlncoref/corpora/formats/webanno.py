"""Reading WebAnno TSV 3, as INCEpTION exports it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from networkx.utils import UnionFind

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
_ARC = re.compile(r"([0-9]+-[0-9]+(?:\.[0-9]+)?)(?:\[([0-9]+)_([0-9]+)\])?\Z")
_IDENTITY = re.compile("(?i)[ck]oref|anaph|ante[cz]ed|refer|mention|markable|ident|same")
_OTHER_TIE = re.compile("(?i)bridg|split|part|member|subset|element|instance")


class Layer(NamedTuple):
    line: int  # counted from 0
    kind: str
    name: str
    columns: dict[str, int]
    end: int  # the column after its last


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


def _linked_layers(layers: list[Layer]) -> list[tuple[Layer, Layer]]:
    """Each custom layer of relations, with the layer of the spans that it joins."""
    spans = {f"BT_{layer.name}": layer for layer in layers if layer.kind == "SP"}
    return [
        (layer, spans[column])
        for layer in layers
        for column in layer.columns
        if layer.kind == "RL" and column in spans and ".syntax." not in layer.name
    ]


class _Relations:
    """Coreference as GUM has it: a layer of spans, and one of relations between them."""

    def __init__(self, relations: Layer, spans: Layer) -> None:
        self.name, self._relations = f"{relations.name} {spans.name}", relations
        self._column = min(spans.columns.values(), default=spans.end - 1)
        self._spans: dict[str, list[int]] = defaultdict(list)  # by number, or else by address
        self._arcs: list[tuple[str, str, str, int]] = []

    def read(self, cells: list[str], token: int, line: int) -> None:
        for item in _ITEM.findall(cells[self._column]):
            if item != "_" and (found := _NUMBERED.match(item)):
                self._spans[found[2] or cells[0]].append(token)
        *features, origins = (_ITEM.findall(cells[c]) for c in self._relations.columns.values())
        for n, origin in enumerate(origins):
            if arc := _ARC.match(origin):
                one, other = ((number or "").lstrip("0") for number in arc.group(2, 3))
                label = " ".join(item for items in features for item in items[n : n + 1])
                self._arcs.append((one or arc[1], other or cells[0], label, line))

    @property
    def is_coreference(self) -> bool:
        return any(map(_IDENTITY.search, (self.name, *(arc[2] for arc in self._arcs))))

    def add_to(self, builder: Builder) -> None:
        entities = UnionFind()
        for one, other, label, line in self._arcs:
            if one not in self._spans or other not in self._spans:
                raise builder.source.error("a relation joins no span. Export the file again.", line)
            if _OTHER_TIE.search(label):
                builder.notes["relations other than identity"] += 1
            else:
                entities.union(one, other)
        for name, tokens in self._spans.items():
            builder.mention(entities[name], tokens[0], tokens[-1] + 1)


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
    linked = [_Relations(*pair) for pair in _linked_layers(layers)]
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
        for layer in linked if builder.tokens else ():
            layer.read(cells, len(builder) - 1, number)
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
    custom = None if mentions else next((x for x in linked if x.is_coreference), None)
    if custom:
        custom.add_to(builder)
    elif not chains and (unread := [x.name for x in layers if ".dkpro." not in x.name]):
        source.warn(
            f"no chains are read from {quoted(unread[-1])}. Coreference is a layer of chains, or "
            "one of relations between spans with 'coref' in its name or its labels."
        )
    features.mark_tagged_names(builder.tokens, 0, name_tags)
    yield builder.build(annotated=bool(chains or custom), kept={"webanno": lines})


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
