"""Writing CoNLL-U with CorefUD's coreference."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise

from mlncoref.corpora.formats import columns, entities, features, tags, universal
from mlncoref.corpora.formats.conllu import COREFERENCE, DECLARATION, NEWDOC, Original, cells_of
from mlncoref.corpora.formats.writing import is_spaced, one_line, one_word
from mlncoref.document import Document, Span
from mlncoref.errors import warn


def write(document: Document) -> str:
    """A document that was read from CoNLL-U keeps its lines, but for chains and invalid trees."""
    if not document.tokens:
        return ""
    original = document.source.get("conllu")
    if isinstance(original, Original):
        lines, unchanged = original.text.split("\n"), original.chains == document.chains
    else:
        lines, unchanged = list(_lines(document)), False
    fields = original.fields if isinstance(original, Original) and unchanged else entities.FIELDS
    if not unchanged:
        lines = list(_with_entities(lines, entities.values(document, _within_sentences(document))))
    lines = [line for line in lines if not DECLARATION.match(line)]
    place = next((n + 1 for n, line in enumerate(lines) if NEWDOC.match(line)), 0)
    opening = [] if place else [f"# newdoc id = {one_line(document.key)}"]
    if document.chains is not None:
        opening.append(f"# global.Entity = {fields}")
    lines[place:place] = opening
    rows = [[line] if line[:1] in "#" else cells_of(line) for line in lines]
    scheme = columns.scheme_of(row[7] for row in rows if len(row) > 1)
    for is_sentence, block in groupby(rows, lambda row: len(row) > 1):
        words = [row for row in block if is_sentence and row[0].isdigit()]
        edges = [n for n, row in enumerate(words) if row[0] == "1"]
        for start, end in pairwise([*edges, len(words)]):
            universal.mend(words[start:end], scheme)
    return "\n".join(map("\t".join, rows)).rstrip("\n") + "\n\n"


def _within_sentences(document: Document) -> list[list[Span]]:
    starts = [sentence.start for sentence in document.sentences]

    def cut(span: Span) -> Span:
        sentence = document.sentences[bisect_right(starts, max(span.head, span.start)) - 1]
        return Span(max(span.start, sentence.start), min(span.end, sentence.stop), span.head)

    chains = [[cut(span) for span in chain] for chain in document.chains or ()]
    given = {span for chain in document.chains or () for span in chain}
    if count := sum(span not in given for chain in chains for span in chain):
        warn(
            f"{document.key}: CorefUD has no mentions across sentences, so {count} are cut short. "
            "The conll and jsonl formats keep them."
        )
    return chains


def _with_entities(lines: list[str], values: list[str]) -> Iterator[str]:
    remaining = iter(values)
    for line in lines:
        if line[:1] in "#":
            yield line
            continue
        *cells, misc = cells_of(line)
        items = [item for item in misc.split("|") if item.partition("=")[0] not in COREFERENCE]
        if cells[0].isdigit() and (value := next(remaining)):
            place = sum(item.lower() < "entity" for item in items if item != "_")
            items.insert(place, f"Entity={value}")
        yield "\t".join([*cells, "|".join(item for item in items if item != "_") or "_"])


def _lines(document: Document) -> Iterator[str]:
    tokens, paragraphs = document.tokens, set(document.paragraphs)
    for number, sentence in enumerate(document.sentences, 1):
        forms = {i: one_line(tokens[i].text) or "_" for i in sentence}
        spaces = {i: i + 1 == len(tokens) or is_spaced(document, i + 1) for i in sentence}
        if sentence.start in paragraphs:
            yield "# newpar"
        yield f"# sent_id = {one_word(document.key).replace('/', '_')}-{number}"
        if document.speakers and (speaker := one_line(document.speakers[sentence.start])):
            yield f"# speaker = {speaker}"
        yield "# text = " + "".join(forms[i] + " " * spaces[i] for i in sentence).rstrip()
        for i in sentence:
            token = tokens[i]
            is_root = token.head == i or token.head not in sentence
            misc = [f"NER={'B' if token.opens_name else 'I'}-{token.name_type}"] * bool(
                token.name_type
            )
            cells = (
                str(i - sentence.start + 1),
                forms[i],
                one_line(token.lemma),
                tags.UNIVERSAL.get(token.tag, ""),
                one_line(token.tag),
                features.universal(token),
                "_" if token.head < 0 else "0" if is_root else str(token.head - sentence.start + 1),
                "root" if is_root and token.dep else one_line(token.dep),
                "",
                "|".join(misc if spaces[i] else [*misc, "SpaceAfter=No"]),
            )
            yield "\t".join(cell or "_" for cell in cells)
        yield ""
