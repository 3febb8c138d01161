"""CorefUD's `Entity=` brackets."""

import re
import zlib
from collections import defaultdict

from mlncoref.corpora.formats import brackets, columns
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.sources import quoted
from mlncoref.document import Document, Span
from mlncoref.mentions.heads import head_of

FIELDS = "eid-etype-head-other"
_ITEM = re.compile(r"\(([^()]+)(\)?)|(?<![^()])([^()]++)\)")
_PART = re.compile(r"(.*)\[([0-9]{1,4})/([0-9]{1,4})\]\Z")


class Entities(brackets.OpenMentions[tuple[int, str]]):
    """Reads one document's brackets. A node is a word or an empty node."""

    def __init__(self, builder: Builder) -> None:
        super().__init__(builder)
        self._tokens: list[int] = []  # for each node; -1 for an empty one
        self._parts: dict[tuple[str, int, int], list[list[int]]] = defaultdict(list)

    def read(self, value: str, token: int, fields: list[str], line: int) -> None:
        """Take in the next node and the value of its `Entity=`, which can be empty."""
        self._tokens.append(token)
        if not value:
            return
        if _ITEM.sub("", value):
            message = f"Entity={quoted(value)} is ill-formed. Mend its brackets."
            raise self.builder.source.error(message, line)
        for opening, single, closing in _ITEM.findall(value):
            if opening:
                given = dict(zip(fields, opening.split("-"), strict=False))
                name = given.get("eid") or given.get("GRP") or opening.partition("-")[0]
                self.builder.announce(name.partition("[")[0])
                self.open(name, (len(self._tokens) - 1, given.get("head", "")), line)
            if (single or closing) and (opened := self.close(closing or name, line)):
                self._add(closing or name, *opened)

    def _add(self, name: str, first_node: int, given_head: str) -> None:
        nodes = self._tokens[first_node:]
        if part := _PART.match(name):
            name, number, count = part[1], int(part[2]), int(part[3])
            earlier = self._parts[name, number - 1, count]
            nodes = [*earlier.pop(), *nodes] if earlier else nodes
            if number < count:
                self._parts[name, number, count].append(nodes)
                return
        place = int(given_head) if columns.is_number(given_head) else 0
        words = [token for token in nodes if token >= 0]
        if words:
            head = nodes[place - 1] if 0 < place <= len(nodes) else -1
            self.builder.scattered_mention(name, words, head)
        else:
            self.builder.notes["zero mentions left out"] += 1

    def finish(self) -> None:
        super().finish()
        for (name, number, count), unfinished in self._parts.items():
            if unfinished:
                raise self.builder.source.error(
                    f"a mention of {quoted(name)} ends with part {number} of {count}. "
                    "Add the other parts."
                )


def values(document: Document, chains: list[list[Span]]) -> list[str]:
    """The value of `Entity=` for each token. Ids differ between documents, as a file needs."""
    content = f"{document.key} {document.text}".encode("utf-8", "replace")
    mark = f"{zlib.crc32(content):08x}"

    def labels(span: Span, number: int) -> tuple[str, str]:
        name = f"e{number + 1}_{mark}"
        return f"{name}--{head_of(document, span) - span.start + 1}", name

    return ["".join(items) for items in brackets.items(len(document.tokens), chains, labels)]
