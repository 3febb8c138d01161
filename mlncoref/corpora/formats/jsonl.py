"""The jsonlines of e2e-coref: `doc_key`, `sentences`, and `clusters` of inclusive token offsets."""

import io
import json
import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple, TypeGuard

from mlncoref.corpora.formats import columns, tokenising
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.sources import Source, quoted
from mlncoref.document import Chains, Document, Span, Token, in_order
from mlncoref.errors import InputError
from mlncoref.inputs.jsonlines import Row, rows

VERSION = 1
_LAYERS = {"lemmas": "lemma", "tags": "tag", "heads": "head", "deps": "dep"}
_MARKS = ("non_referring", "unlabelled")
_FOLLOW_THE_CLUSTERS = ("char_clusters", "cluster_", "pronouns")
_NO_WORDS = ("[CLS]", "[SEP]", "<s>", "</s>")

Pairs = list[list[tuple[int, int]]]


class Original(NamedTuple):
    """A document's fields and chains as they were read, for the writer."""

    fields: dict[str, Any]
    chains: Chains | None


def read(source: Source) -> Iterator[Document]:
    stream: Any = io.BufferedReader(io.BytesIO(b"".join(source.chunks())))
    warned = False
    for row in rows(stream, source.label, source.stem, source.encoding):
        if isinstance(row, InputError):
            raise row
        if isinstance(version := row.fields.get("format_version"), int) and version > VERSION:
            raise InputError(f"{row.place}: is in a newer jsonl format. Upgrade mlncoref.")
        if row.fields.get("clusters") and "predicted_clusters" in row.fields and not warned:
            source.warn(
                '"clusters" are read, not "predicted_clusters". Rename those to score them.'
            )
            warned = True
        if isinstance(row.content, str):
            yield _from_text(source, row, row.content)
        elif "subtoken_map" in row.fields:
            yield _from_pieces(row, row.content)
        else:
            yield _from_tokens(row, row.content)


def has_words(source: Source) -> bool:
    return bool(re.search(r'"(?:sentences|text)"\s*:', source.text()))


def read_wordless(source: Source) -> Iterator[Document]:
    """A system's output that has `doc_key` and `clusters` alone: chains without tokens."""
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict) or "doc_key" not in fields:
            raise source.error('is no JSON object with a "doc_key". Write one a line.', number)
        document = Document(str(fields["doc_key"]), "", (), ())
        row = Row(document.key, f"{source.label}, line {number}", document, fields)
        pairs = _pairs(row, "clusters", None, inclusive=True)
        yield _with_chains(document, pairs, _heads(fields))


def _is_list(value: object, kind: type, size: int | None = None) -> TypeGuard[list[Any]]:
    if not isinstance(value, list) or size not in (None, len(value)):
        return False
    return all(type(item) is kind for item in value)


def _pairs(row: Row, name: str, size: int | None, inclusive: bool) -> Pairs | None:
    """The clusters as stretches without their ends."""
    clusters = row.fields.get(name) or row.fields.get(f"predicted_{name}", row.fields.get(name))
    if clusters is None:
        return None
    if not _is_list(clusters, list):
        raise InputError(
            f'{row.place}: "{name}" is not a list of chains. Write [[[0, 1], [4, 4]]].'
        )
    most = math.inf if size is None else size
    for pair in (pair for cluster in clusters for pair in cluster):
        if _is_list(pair, float, 2) and all(map(float.is_integer, pair)):  # as R and NumPy write
            pair[:] = map(int, pair)
        if not _is_list(pair, int, 2) or not 0 <= pair[0] < pair[1] + inclusive <= most:
            unit = "tokens, with the last one included" if inclusive else "characters"
            raise InputError(
                f'{row.place}: {quoted(json.dumps(pair))} in "{name}" is no stretch of the '
                "document. Write two whole numbers without quotation marks, and count from 0 "
                f"through all its {f'{size:,} ' if size else ''}{unit}."
            )
    return [[(start, end + inclusive) for start, end in cluster] for cluster in clusters]


def _with_chains(document: Document, pairs: Pairs | None, heads: dict[Any, int]) -> Document:
    if pairs is None:
        return document
    chains = (
        {
            Span(start, end, start if end == start + 1 else heads.get((start, end), -1))
            for start, end in cluster
        }
        for cluster in pairs
    )
    return replace(document, chains=in_order(chains))


def _from_tokens(row: Row, document: Document) -> Document:
    fields, size = row.fields, len(document.tokens)
    layers = {
        name: values
        for key, name in _LAYERS.items()
        if _is_list(values := fields.get(key), type(getattr(Token("", 0, 0), name)), size)
    }
    if not all(-1 <= head < size for head in layers.get("head", ())):
        raise InputError(f'{row.place}: "heads" has a number that is no token. Count from 0.')
    tokens = document.tokens
    if layers:
        tokens = tuple(
            token._replace(**{name: values[i] for name, values in layers.items()})
            for i, token in enumerate(tokens)
        )
    further = {}
    for key in (key for key in fields if key not in (*_LAYERS, "sentences", "tokens")):
        cells = fields[key]
        cells = [cell for part in cells for cell in part] if _is_list(cells, list) else cells
        if _is_list(cells, str, size):
            further[key] = tuple("" if cell in ("-", "_") else cell for cell in cells)
    speakers = further.pop("speakers", ())
    marks: dict[str, Any] = {
        name: frozenset(i for i in fields[name] if 0 <= i < size)
        for name in _MARKS
        if _is_list(fields.get(name), int)
    }
    breaks = [
        sentence.start
        for sentence in document.sentences[1:]
        if document.text.count("\n", tokens[sentence.start - 1].end, tokens[sentence.start].start)
        > 1
    ]
    document = replace(
        document,
        tokens=tokens,
        paragraphs=(0, *breaks) if breaks else (),
        scheme=columns.scheme_of(layers.get("dep", ())) if "head" in layers else "",
        speakers=speakers if any(speakers) else (),
        columns=further,
        **marks,
    )
    pairs = _pairs(row, "clusters", size, inclusive=True)
    document = _with_chains(document, pairs, _heads(fields))
    return replace(document, source={"jsonl": Original(fields, document.chains)})


def _heads(fields: dict[str, Any]) -> dict[Any, int]:
    """`cluster_heads` has a token for each mention of `clusters`."""
    clusters, heads = fields.get("clusters"), fields.get("cluster_heads")
    if not clusters or not _is_list(heads, list, len(clusters)):
        return {}
    return {
        (first, last + 1): head
        for cluster, own in zip(clusters, heads, strict=True)
        if _is_list(own, int, len(cluster))
        for (first, last), head in zip(cluster, own, strict=True)
        if first <= head <= last
    }


def _from_pieces(row: Row, pieces: Document) -> Document:
    """Files made for BERT count word pieces. `subtoken_map` has the word of each."""
    size, words = len(pieces.tokens), row.fields["subtoken_map"]
    sentences = row.fields.get("sentence_map") or [0] * size
    if not _is_list(words, int, size) or not _is_list(sentences, int, size):
        raise InputError(
            f'{row.place}: "subtoken_map" and "sentence_map" need one number for each word '
            "piece. Make the file again, or use the one with whole words."
        )
    found: list[tuple[int, str]] = []
    word_of: list[int] = []
    for _, group in groupby(range(size), words.__getitem__):
        members = list(group)
        own = [i for i in members if pieces.tokens[i].text not in _NO_WORDS] or members
        form = "".join(pieces.tokens[i].text.removeprefix("##").lstrip("▁Ġ") for i in own)
        word_of += [len(found)] * len(members)
        found.append((sentences[own[0]], form or "_"))
    grouped = groupby(found, lambda word: word[0])
    document = Document.from_words(row.key, ([form for _, form in group] for _, group in grouped))
    pairs = _pairs(row, "clusters", size, inclusive=True)
    if pairs is not None:
        pairs = [[(word_of[start], word_of[end - 1] + 1) for start, end in c] for c in pairs]
    return _with_chains(document, pairs, {})


def _from_text(source: Source, row: Row, text: str) -> Document:
    """Running text, whose chains can be given as `char_clusters`."""
    pairs = _pairs(row, "char_clusters", len(text), inclusive=False)
    edges = sorted({edge for cluster in pairs or () for pair in cluster for edge in pair})
    builder = Builder(source, row.key)
    for paragraph in re.finditer(r"(?:[^\n]|\n(?![ \t\r]*\n))+", text):
        start, end = paragraph.span()
        own = [edge - start for edge in edges[bisect_left(edges, start) : bisect_right(edges, end)]]
        tokens = tokenising.tokenise(paragraph[0], own)
        builder.start_paragraph()
        firsts = tokenising.sentence_starts(paragraph[0], tokens, ())
        builder.starts.update(len(builder) + n for n in firsts)
        builder.tokens += [Token(paragraph[0][a:b], start + a, start + b) for a, b in tokens]
    starts = [token.start for token in builder.tokens]
    for number, cluster in enumerate(pairs or ()):
        for start, end in cluster:
            builder.scattered_mention(
                number, range(bisect_left(starts, start), bisect_left(starts, end))
            )
    return replace(builder.build(annotated=pairs is not None), text=text)


def write(document: Document) -> str:
    """A document that was read from jsonl keeps the fields that mlncoref does not know."""
    kept = document.source.get("jsonl")
    kept = kept if isinstance(kept, Original) else Original({}, None)
    tokens = document.tokens
    fields = {"doc_key": document.key, **kept.fields}
    fields["sentences"] = document.words
    if tokens and document.text != " ".join(token.text for token in tokens):
        fields["text"] = document.text
    if document.chains is not None and document.chains != kept.chains:
        chains = document.chains
        fields["clusters"] = [[[span.start, span.end - 1] for span in chain] for chain in chains]
        fields = {k: v for k, v in fields.items() if not k.startswith(_FOLLOW_THE_CLUSTERS)}
        if any(span.head >= 0 and span.end > span.start + 1 for chain in chains for span in chain):
            fields["cluster_heads"] = [[span.head for span in chain] for chain in chains]
    if document.speakers:
        speakers = document.speakers
        fields["speakers"] = [[speakers[i] or "-" for i in part] for part in document.sentences]
    for key, name in _LAYERS.items():
        if any(getattr(token, name) not in ("", -1) for token in tokens):
            fields[key] = [getattr(token, name) for token in tokens]
    fields |= {name: sorted(getattr(document, name)) for name in _MARKS if getattr(document, name)}
    line = json.dumps(fields, ensure_ascii=False)
    return re.sub("[\x85\u2028\u2029\ud800-\udfff]", lambda m: f"\\u{ord(m[0]):04x}", line) + "\n"
