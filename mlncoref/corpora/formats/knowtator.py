"""CRAFT: chains in Knowtator's XML, with the text and the parse in files of their own."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace

from mlncoref.corpora.formats import columns, conllu, safexml
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.formats.safexml import Element, descendants
from mlncoref.corpora.sources import Source, quoted
from mlncoref.document import Document, Token

_SEARCH = 2000  # characters of the text that the parse may leave out at a stretch


def read(source: Source) -> Iterator[Document]:
    text = source.needed(f"../../articles/txt/{source.stem}.txt").text()
    parse = source.needed(f"../../structural-annotation/dependency/conllu/{source.stem}.conllu")
    builder = Builder(source, source.stem)
    for parsed in conllu.read(parse):
        base = len(builder)
        builder.starts |= {base + sentence.start for sentence in parsed.sentences}
        builder.paragraphs |= {base + start for start in parsed.paragraphs}
        builder.tokens += [t._replace(head=t.head + base * (t.head >= 0)) for t in parsed.tokens]
    builder.tokens = list(_placed(builder.tokens, text, parse))
    _add_chains(builder, safexml.parse(source))
    yield replace(builder.build(), text=text)


def _placed(tokens: list[Token], text: str, parse: Source) -> Iterator[Token]:
    position, missed = 0, 0
    for token in tokens:
        start = text.find(token.text, position, position + _SEARCH)
        missed = missed + 1 if start < 0 else 0
        if missed > 10:
            raise parse.error(f"parts from the text at {quoted(token.text)}. Use one release.")
        position = position if start < 0 else start + len(token.text)
        yield token._replace(start=position if start < 0 else start, end=position)


def _add_chains(builder: Builder, root: Element) -> None:
    starts, ends = [t.start for t in builder.tokens], [t.end for t in builder.tokens]

    def covered(annotation: Element) -> list[int]:
        """A mention of part of a token takes the whole token."""
        edges = [(s.get("start", ""), s.get("end", "")) for s in descendants(annotation, "span")]
        return [
            i
            for start, end in edges
            if columns.is_number(start) and columns.is_number(end)
            for i in range(bisect_right(ends, int(start)), bisect_left(starts, int(end)))
        ]

    annotations = {element.get("id"): element for element in descendants(root, "annotation")}
    vertices = {
        v.get("id"): annotations.get(v.get("annotation")) for v in descendants(root, "vertex")
    }
    taken = set()
    for edge in descendants(root, "triple"):
        member = vertices.get(edge.get("object"))
        if edge.get("property") == "Coreferring strings" and member is not None:
            tokens = covered(member)
            if tokens and (min(tokens), max(tokens)) not in taken:
                taken.add((min(tokens), max(tokens)))
                builder.scattered_mention(edge.get("subject"), tokens)
    for annotation in annotations.values():
        if any(c.get("id") == "Nonreferential pronoun" for c in descendants(annotation, "class")):
            builder.non_referring.update(covered(annotation))
