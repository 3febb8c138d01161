"""Knowledge files: a table, ConceptNet in its layouts, OBO, ontology reports, i2b2 concepts."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from sys import intern

from mlncoref.errors import InputError
from mlncoref.files import atomic_file
from mlncoref.knowledge.triplets.lines import read_lines
from mlncoref.knowledge.triplets.store import Triplet

MIN_CONFIDENCE = 2.0  # the paper keeps the OMCS triplets above this
LANGUAGES = ("de", "en")

_LAYOUT = "Write head, relation and tail on each line, separated by tabs."
_CONCEPTNET_RELATION = re.compile(
    "/r/.+|(?:Not)?(?:IsA|AtLocation|UsedFor|CapableOf|Has[A-Z][A-Za-z]*|Causes|CausesDesire|"
    "ReceivesAction|MotivatedByGoal|DefinedAs|Desires|DesireOf|PartOf|MadeOf|SymbolOf|CreatedBy|"
    "RelatedTo|InstanceOf|InheritsFrom|LocatedNear|LocationOfAction|Synonym|Antonym|SimilarTo|"
    "DerivedFrom|FormOf|DistinctFrom|MannerOf)"
)
_COLUMN_NAMES = (
    {"head", "subject", "start", "kopf", "subjekt"},
    {"relation", "predicate", "rel", "prädikat", "beziehung"},
    {"tail", "object", "end", "objekt", "ziel", "wert"},
)
# The Disease Ontology's reports, by their header: the columns of head and tail, and the relation.
_REPORTS = {
    ("id", "label", "subclassof"): (1, 2, "IsA"),
    ("disease_id", "disease_label", "symptom_id", "symptom_label"): (1, 3, "HasSymptom"),
}
_OBO_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)" EXACT')
_I2B2_CONCEPT = re.compile(r'c="(.*)" \d+:\d+ \d+:\d+\|\|t="(\w+)"')
_triplet = partial(tuple.__new__, Triplet)

Rows = Iterator[tuple[int, list[str]]]


def read_triplets(
    path: Path,
    source: str = "",
    *,
    languages: Sequence[str] = LANGUAGES,
    min_confidence: float = MIN_CONFIDENCE,
) -> Iterator[Triplet]:
    """The triplets of a file, whose layout is told by its content.

    Of ConceptNet, only `languages` are kept and, where the file has a confidence, what is above
    `min_confidence`. Unless `source` is given, it is that of a column "source" or the file's name.
    """
    named = bool(source)
    source = source or path.name.partition(".")[0] or path.name
    lines = read_lines(path)
    start = list(islice(lines, 200))
    lines = chain(start, lines)
    filled = [line for line in start if line.strip() and not line.startswith("#")]
    if any(line.startswith(("format-version:", "[Term]")) for line in filled):
        found = _obo(lines, source)
    elif filled and filled[0].startswith("/a/["):
        found = _assertions(path, lines, source, languages, min_confidence)
    elif filled and _I2B2_CONCEPT.match(filled[0]):
        concepts = filter(None, map(_I2B2_CONCEPT.match, lines))
        found = (Triplet(m[1], "is", m[2], source) for m in concepts if m[2] != "pronoun")
    else:
        separator = next((s for s in "\t;," if any(s in line for line in filled)), "\t")
        found = _table(path, _rows(path, lines, separator), source, named, min_confidence)
    first = next(found, None)
    if first is None:
        raise InputError(
            f"{path}: holds no triplet. {_LAYOUT} Of ConceptNet, only {' and '.join(languages)} "
            f"with a confidence above {min_confidence:g} is read."
        )
    return chain([first], found)


def write_triplets(path: Path, triplets: Iterable[Triplet]) -> int:
    """Write a knowledge file that `read_triplets` reads back, and say how many lines it got."""
    rows = dict.fromkeys(tuple(map(_cell, triplet)) for triplet in triplets)
    with atomic_file(path) as stream:
        stream.write(b"head\trelation\ttail\tsource\n")
        stream.writelines(("\t".join(row) + "\n").encode("utf-8", "replace") for row in rows)
    return len(rows)


def _cell(text: str) -> str:
    text = " ".join(text.split())
    return '"' + text.replace('"', '""') + '"' if text.startswith(('"', "#")) else text


def _rows(path: Path, lines: Iterable[str], separator: str) -> Rows:
    for number, line in enumerate(lines, 1):
        if line.startswith("#"):
            continue
        if "\0" in line:
            raise InputError(f"{path}, line {number}: not a text file. {_LAYOUT}")
        cells = line.split(separator)
        if '"' in line:
            try:
                cells = next(csv.reader([line.rstrip()], delimiter=separator, strict=True), [])
            except csv.Error:  # a quotation mark that is part of the text
                cells = line.split(separator)
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _table(
    path: Path, rows: Rows, source: str, named: bool, min_confidence: float
) -> Iterator[Triplet]:
    start = list(islice(rows, 200))
    for place, (_, cells) in enumerate(start[:10]):
        header = tuple(cell.casefold() for cell in cells)
        below = chain(start[place + 1 :], rows)
        if header in _REPORTS:
            head, tail, relation = _REPORTS[header]
            return (
                Triplet(row[head], relation, row[tail], source)
                for _, row in below
                if len(row) > tail
            )
        order = [i for names in _COLUMN_NAMES for i, name in enumerate(header) if name in names]
        if len(order) == 3 and all(names & set(header) for names in _COLUMN_NAMES):
            if "source" in header and not named:
                order.append(header.index("source"))
            return _columns(path, below, order, source)
        if len(cells) >= 3:  # anything above a header can only be a title
            break
    first, second = (
        sum(bool(_CONCEPTNET_RELATION.fullmatch(cells[i])) for _, cells in start if len(cells) > 2)
        for i in (0, 1)
    )
    if first > second:
        return _columns(path, chain(start, rows), (1, 0, 2), source, min_confidence)
    return _columns(path, chain(start, rows), (0, 1, 2), source)


def _columns(
    path: Path,
    rows: Rows,
    order: Sequence[int],
    source: str,
    min_confidence: float | None = None,
) -> Iterator[Triplet]:
    """`order` has the columns of head, relation, tail and perhaps source. Others are ignored."""
    first, second, third, *fourth = order
    last = max(first, second, third)
    relations: dict[str, str] = {}  # so that a million triplets share a few strings
    for number, cells in rows:
        if len(cells) <= last or not (cells[first] and cells[second] and cells[third]):
            shown = " | ".join(cells)[:60]
            raise InputError(f"{path}, line {number}: {shown!r} is not a triplet. {_LAYOUT}")
        if min_confidence is not None and len(cells) > 3:
            try:
                if float(cells[3]) <= min_confidence:
                    continue
            except ValueError as error:
                raise InputError(
                    f"{path}, line {number}: the confidence {cells[3][:20]!r} is not a number. "
                    "Write it like 2.5, or leave the column out."
                ) from error
        name = cells[second]
        relation = relations.get(name) or relations.setdefault(name, name.removeprefix("/r/"))
        head, tail = cells[first], cells[third]
        if head.startswith("/c/"):
            head, tail = _concept(head)[1], _concept(tail)[1]
        own = intern(cells[fourth[0]]) if fourth and fourth[0] < len(cells) else ""
        yield _triplet((head, relation, tail, own or source))


def _concept(address: str) -> tuple[str, str]:
    """The language and the words of "/c/en/tea_kettle/n"."""
    parts = address.split("/")
    if len(parts) < 4 or parts[1] != "c":
        return "", address
    return parts[2], parts[3].replace("_", " ")


def _assertions(
    path: Path, lines: Iterable[str], source: str, languages: Sequence[str], min_confidence: float
) -> Iterator[Triplet]:
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith("#"):
            continue
        try:
            _, relation, start, end, *rest = line.split("\t")
            (language, head), (other, tail) = _concept(start), _concept(end)
            if language != other or language not in languages:
                continue
            # Since ConceptNet 5.5 the weight is in a JSON object; before, it had a column.
            weight = json.loads(rest[0])["weight"] if rest[0].startswith("{") else rest[1]
            if float(weight) > min_confidence:
                yield Triplet(head, relation.removeprefix("/r/"), tail, source)
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise InputError(
                f"{path}, line {number}: not a ConceptNet assertion with a weight. "
                "Download the dump again."
            ) from error


def _obo(lines: Iterable[str], source: str) -> Iterator[Triplet]:
    """is_a and named relationships, for each term's name and its exact synonyms."""
    terms: list[dict[str, list[str]]] = []
    fields: dict[str, list[str]] = {}
    for line in map(str.strip, lines):
        if line.startswith("["):
            fields = {}
            if line == "[Term]":
                terms.append(fields)
        elif ":" in line:
            tag, _, value = line.partition(":")
            fields.setdefault(tag, []).append(value.strip())
    terms = [t for t in terms if "id" in t and "name" in t and t.get("is_obsolete") != ["true"]]
    names = {term["id"][0]: term["name"][0].partition(" ! ")[0] for term in terms}
    for term in terms:
        name = names[term["id"][0]]
        synonyms = [m[1] for s in term.get("synonym", ()) if (m := _OBO_SYNONYM.match(s)) and m[1]]
        yield from (Triplet(synonym, "Synonym", name, source) for synonym in synonyms)
        for link in [f"IsA {v}" for v in term.get("is_a", ())] + term.get("relationship", []):
            target, _, comment = link.partition("!")
            relation, identifier, *_ = [*target.split(), "", ""]
            if tail := names.get(identifier) or comment.strip():
                yield from (Triplet(h, relation, tail, source) for h in [name, *synonyms] if h)
