"""DROC's TEI: `w` for words, `persName` for mentions, `join` for sentences, and `quote`."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from networkx.utils import UnionFind

from mlncoref.corpora.catalogue import PEOPLE_ONLY
from mlncoref.corpora.formats import safexml
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.formats.safexml import Element, descendants, identifier
from mlncoref.corpora.sources import Source
from mlncoref.document import Document, Quotation


def key_of(source: Source) -> str:
    """The file's name without the endings that each export added."""
    name = unicodedata.normalize("NFC", source.path.name)
    return name.partition(".xmi")[0] if ".xmi" in name else name.removesuffix(".xml")


def read(source: Source) -> Iterator[Document]:
    root = safexml.parse(source)
    words = [word for word in descendants(root, "w") if "".join(map(str, word.itertext())).strip()]
    position = {word: i for i, word in enumerate(words)}
    builder = Builder(source, key_of(source))
    builder.paragraphs = _starts(root, words, "p")
    builder.starts = _starts(root, words, "s") | builder.paragraphs
    for word in words:
        builder.add("".join(map(str, word.itertext())).strip())

    def inside(element: Element) -> list[int]:
        return [position[word] for word in descendants(element, "w") if word in position]

    entities = UnionFind()
    mentions = [name for name in descendants(root, "persName") if identifier(name)]
    first = {identifier(name): name.get("prev", "").lstrip("#") for name in reversed(mentions)}
    for own, earlier in first.items():
        entities.union(own, earlier or own)
    for name in mentions:
        if tokens := inside(name):
            entity = entities[name.get("prev", "").lstrip("#") or identifier(name)]
            builder.mention(entity, tokens[0], tokens[-1] + 1)
    document = builder.build(coverage=PEOPLE_ONLY)
    by_span = {span: n for n, chain in enumerate(document.chains or ()) for span in chain}
    number = {entity: by_span[min(spans.values())] for entity, spans in builder.chains.items()}
    quotations = []
    for quote in descendants(root, "quote"):
        who = next((sp.get("who", "") for sp in quote if safexml.name(sp) == "sp"), "").lstrip("#")
        if tokens := inside(quote):
            speaker = number.get(entities[who])
            is_speech = quote.get("type") not in ("name", "other")
            quotations.append(Quotation(tokens[0], tokens[-1] + 1, speaker, None, is_speech))
    yield replace(document, quotations=tuple(quotations))


def _starts(root: Element, words: list[Element], unit: str) -> set[int]:
    """The first token of each sentence or paragraph.

    The released files number the targets of `join` one too high: they run from w2 to one past
    the last word. Taken as written, each sentence would end with the first word of the next.
    """
    position = {"#" + identifier(word): i for i, word in enumerate(words)}
    joins = [(j.get("results"), j.get("target", "").split()) for j in descendants(root, "join")]
    targets = {target for _, group in joins for target in group}
    shifted = "#w1" not in targets and "#w2" in targets and "#w1" in position
    firsts = [group[0] for kind, group in joins if kind == unit and group]
    if shifted:
        position = {f"#w{int(name[2:]) + 1}": i for name, i in position.items() if _counts(name)}
    starts = {position[first] for first in firsts if first in position}
    own = {word: i for i, word in enumerate(words)}
    for element in descendants(root, unit) if not joins else ():
        starts |= {own[word] for word in list(descendants(element, "w"))[:1] if word in own}
    return starts


def _counts(name: str) -> bool:
    return name[2:].isdecimal() and len(name) < 12
