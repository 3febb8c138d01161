"""Reading CoNLL-U, with or without CorefUD's coreference. Tokens are the syntactic words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from sys import intern

from mlncoref.corpora.formats import columns, features, tags, universal
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.formats.entities import FIELDS, Entities
from mlncoref.corpora.sources import Source, quoted
from mlncoref.document import Chains, Document

NEWDOC = re.compile(r"#\s*newdoc\b(?:\s*id\s*=(.*))?")
DECLARATION = re.compile(r"#\s*global\.Entity\s*=\s*(\S*)")
_NEWPAR = re.compile(r"#\s*newpar(?:\s|\Z)")
_SPEAKER = re.compile(r"#\s*speaker\s*=(.*)")
_ID = re.compile(r"[0-9]{1,9}(?:[-.][1-9][0-9]{0,8})?\Z")  # 3.1 is an empty node; 3.0 is not

COREFERENCE = ("Entity", "SplitAnte", "Split", "Bridge")
_NO_COLUMNS = frozenset({*COREFERENCE, "SpaceAfter", "_"})

Row = tuple[int, list[str]]  # the line's number and its ten cells


@dataclass(frozen=True, slots=True)
class Original:
    """A document's lines and chains as they were read, for the writer."""

    text: str
    fields: str
    chains: Chains | None


def cells_of(line: str) -> list[str]:
    """A row's cells. An empty one is `_`, as is a last one that an editor has stripped."""
    cells = [cell or "_" for cell in columns.split(line.lstrip(" "))]
    return [*cells, "_"] if len(cells) == 9 and line.endswith("\t") else cells


def read(source: Source) -> Iterator[Document]:
    lines = [
        columns.unquoted(line).lstrip(" ") if line.strip(" \t") else "" for line in source.lines()
    ]
    annotated = any(
        DECLARATION.match(line) or "\tEntity=" in line or "|Entity=" in line for line in lines
    )
    starts = [n for n, line in enumerate(lines) if line[:1] == "#" and NEWDOC.match(line)]
    for i, start in enumerate(starts):  # a sentence's other comments can come first
        while start and lines[start - 1][:1] == "#" and not NEWDOC.match(lines[start - 1]):
            start = starts[i] = start - 1
    edges = sorted({0, *starts, len(lines)})
    fields, count = FIELDS, 0
    for start, end in pairwise(edges):
        block = lines[start:end]
        comments = [line for line in block if line[:1] == "#"]
        fields = next((m[1] for m in map(DECLARATION.match, comments) if m and m[1]), fields)
        key = next((m[1].strip() for m in map(NEWDOC.match, comments) if m and m[1]), "")
        builder = Builder(source, key or source.stem + (f"-{count + 1}" if count else ""))
        _fill(builder, block, start + 1, fields.split("-"))
        if builder.tokens:
            count += 1
            kept = Original("\n".join(block).strip("\n"), fields, builder.ordered(annotated))
            scheme = columns.scheme_of(token.dep for token in builder.tokens)
            yield builder.build(annotated=annotated, kept={"conllu": kept}, scheme=scheme)


def _fill(builder: Builder, block: list[str], first: int, fields: list[str]) -> None:
    sentences: list[tuple[list[str], list[Row]]] = [([], [])]
    for number, line in enumerate(block, first):
        if (not line or line.startswith(("#", "1\t", "1-"))) and _has_words(sentences[-1][1]):
            sentences.append(([], []))
        if line.startswith("#"):
            sentences[-1][0].append(line)
        elif line:
            cells = cells_of(line)
            if len(cells) != 10 or not _ID.match(cells[0]):
                raise builder.source.error(
                    f"the row {quoted(line)} is not a word number and nine more columns. "
                    "Separate them with tabs, write 3 and not 3.0, or get a complete copy.",
                    number,
                )
            sentences[-1][1].append((number, cells))
    rows = [cells for _, sentence in sentences for _, cells in sentence]
    is_stts = sum(cells[4] in tags.UNIVERSAL for cells in rows) > 0.7 * len(rows)
    keep_tags = is_stts or any(cells[1] == "the" and cells[4] == "DT" for cells in rows[:200])
    entities = Entities(builder)
    for comments, sentence in sentences:
        if any(map(_NEWPAR.match, comments)):
            builder.start_paragraph()
        _add_sentence(builder, sentence, entities, fields, keep_tags)
        speaker = next((m[1].strip() for m in map(_SPEAKER.match, comments) if m), "")
        builder.speakers += [speaker] * (len(builder) - len(builder.speakers))
    entities.finish()


def _has_words(rows: list[Row]) -> bool:
    return any(cells[0].isdigit() for _, cells in rows)


def _add_sentence(
    builder: Builder, rows: list[Row], entities: Entities, fields: list[str], keep_tags: bool
) -> None:
    start, size = len(builder), sum(cells[0].isdigit() for _, cells in rows)
    fused_until, fused, fused_space = 0, "", " "
    names = []
    for number, (name, form, lemma, upos, tag, morph, head, dep, _, misc) in rows:
        extras = dict(item.partition("=")[::2] for item in misc.split("|")) if misc != "_" else {}
        space = "" if extras.get("SpaceAfter") == "No" else " "
        if "-" in name:
            fused_until, fused, fused_space = int(name.partition("-")[2]), form, space
            continue
        entities.read(extras.get("Entity", ""), -1 if "." in name else len(builder), fields, number)
        if "." in name:
            continue
        if int(name) != len(builder) - start + 1:
            raise builder.source.error(
                f"word {name} stands where word {len(builder) - start + 1} should. "
                "Restore the missing line or the empty line before a sentence.",
                number,
            )
        head, dep = extras.pop(universal.HEAD, head), extras.pop(universal.DEPREL, dep)
        builder.further(
            len(builder), (item for item in extras.items() if item[0] not in _NO_COLUMNS)
        )
        dep, lemma = "" if dep == "_" else intern(dep), features.lemma(lemma)
        if not keep_tags or tag == "_":
            tag = tags.stts(
                form, lemma, upos if dep or upos != "X" else "", morph, dep
            ) or tag.strip("_")
        is_parsed = head != "_" and (dep or head != "0")
        annotation = (
            lemma,
            intern(tag),
            builder.governor(head, start, size, number) if is_parsed else -1,
            dep,
            *features.morphology(morph),
        )
        if int(name) > fused_until:
            builder.add(intern(form), *annotation, space=space)
        elif fused:
            builder.add(form, *annotation, space=fused_space, written=fused)
            fused = ""
        else:
            builder.add_fused(form, *annotation)
        names.append(extras.get("NE") or extras.get("NER") or extras.get("ner") or "")
    features.mark_tagged_names(builder.tokens, start, names)
    builder.end_sentence()
