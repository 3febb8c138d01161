"""Writing WebAnno TSV 3.3 with the built-in coreference layer of INCEpTION."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mlncoref.corpora.formats.webanno import ROW, chain_layer, layers_of
from mlncoref.corpora.formats.writing import is_spaced, one_line
from mlncoref.document import Document

_FORMAT = "#FORMAT=WebAnno TSV 3.3"
_CHAINS = (
    "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink"
    "|referenceRelation|referenceType"
)
_RESERVED = re.compile(r"->|[\\\[\]|_;*]")
_IN_TEXT = str.maketrans({"\\": "\\\\", "\t": "\\t", "\r": "\\r"})
_PLAIN_GAP = re.compile(r"[ \t\r\n\u00a0]*\Z")


def write(document: Document) -> str:
    """A document that was read from this format keeps its other layers."""
    original = document.source.get("webanno")
    lines = original if isinstance(original, tuple) else tuple(_lines(document))
    return "\n".join(_with_chains(lines, document)).rstrip("\n") + "\n"


def _with_chains(lines: tuple[str, ...], document: Document) -> Iterator[str]:
    cells: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for chain, spans in enumerate(document.chains or (), 1):
        for place, span in enumerate(spans, 1):
            for i in range(span.start, span.end):
                cells["referenceRelation"][i].append(f"*->{chain}-{place}")
                cells["referenceType"][i].append(f"*[{chain}]")
    layers = layers_of(lines)
    chains = chain_layer(layers)
    # A new layer goes after those of spans and chains, and before those of relations.
    before = [layer for layer in layers if layer.kind != "RL"]
    first = next(n for n, line in enumerate(lines) if line.strip())
    last_line, column = (before[-1].line, before[-1].end) if before else (first, 3)
    new = {"referenceRelation": column, "referenceType": column + 1}
    token = -1
    for number, line in enumerate(lines):
        if found := ROW.match(line):
            row = line.split("\t")
            token += not found[3]
            if chains is None:
                row[column:column] = "_", "_"
            for feature, place in (chains.columns if chains else new).items():
                row[place] = "_" if found[3] else "|".join(cells[feature].get(token, "_"))
            line = "\t".join(row)
        yield line
        if number == last_line and chains is None:
            yield _CHAINS


def _layout(document: Document) -> tuple[list[str], list[str]]:
    """Each token and what stands before it: the document's own text, where it is that simple."""
    tokens, text = document.tokens, document.text
    forms = [one_line(token.text) or "_" for token in tokens]
    ends = [0, *(token.end for token in tokens)]
    gaps = [text[end : token.start] for end, token in zip(ends, tokens, strict=False)]
    if all(map(_PLAIN_GAP.match, gaps)) and text.startswith("".join(map(str.__add__, gaps, forms))):
        return forms, gaps
    paragraphs = set(document.paragraphs) - {0}
    return forms, [
        "\n\n" if i in paragraphs else " " * is_spaced(document, i) for i in range(len(tokens))
    ]


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _lines(document: Document) -> Iterator[str]:
    yield from (_FORMAT, "")
    forms, gaps = _layout(document)
    offset = 0
    for number, sentence in enumerate(document.sentences, 1):
        text = forms[sentence.start] + "".join(gaps[i] + forms[i] for i in sentence[1:])
        yield ""
        yield from (f"#Text={line}" for line in text.translate(_IN_TEXT).split("\n"))
        for place, i in enumerate(sentence, 1):
            start = offset + _units(gaps[i])
            offset = start + _units(forms[i])
            form = _RESERVED.sub(r"\\\g<0>", forms[i])
            yield f"{number}-{place}\t{start}-{offset}\t{form}\t"
