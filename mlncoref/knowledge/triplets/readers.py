"""Knowledge files: a table, ConceptNet in its layouts, OBO, ontology reports, i2b2 concepts."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, dropwhile, islice
from pathlib import Path
from sys import intern

from mlncoref.errors import InputError
from mlncoref.files import atomic_file
from mlncoref.inputs import tables
from mlncoref.inputs.decoding import read_lines
from mlncoref.knowledge.triplets.store import Triplet

MIN_CONFIDENCE = 2.0  # the paper keeps the OMCS triplets above this
LANGUAGES = ("de", "en")

_NO_ROW = ("#", "```")  # a comment, or the fence around a table copied from Markdown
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
_COMMON = {"isa", "capableof", "usedfor", "partof", "synonym", "alias", "ist ein", "geschlecht"}
_NUMBER = re.compile(r"(?:#|Nr\.? ?)?[0-9]+[.)]?")
_BULLET = r"[\s\"]*(?:(?:[0-9]+[.):]?|[-*•])\s*)?"
_BRACKETS = re.compile(_BULLET + r"[(\[<⟨](.*[,;|\t].*[,;|\t].*)[)\]>⟩][\s\".,;]*")
_BETWEEN = re.compile(r"[)\]>⟩][\s,;]*[(\[<⟨]")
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
    lines: Iterator[str] = map(partial(unicodedata.normalize, "NFC"), read_lines(path))
    start = list(islice(lines, 200))
    lines = chain(start, lines)
    if any("\0" in line for line in start):
        raise InputError(f"{path}: not a text file. {_LAYOUT}")
    filled = [line for line in start if line.strip() and not line.startswith(_NO_ROW)]
    if any(line.startswith(("format-version:", "[Term]")) for line in filled):
        found = _obo(lines, source)
    elif filled and filled[0].startswith("/a/["):
        found = _assertions(path, lines, source, languages, min_confidence)
    elif filled and _I2B2_CONCEPT.match(filled[0]):
        concepts = filter(None, map(_I2B2_CONCEPT.match, lines))
        found = (Triplet(m[1], "is", m[2], source) for m in concepts if m[2] != "pronoun")
    else:
        rows = _rows(("\n" if line.startswith(_NO_ROW) else line for line in lines), filled)
        found = _table(path, rows, source, named, min_confidence)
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
    return '"' + text.replace('"', '""') + '"' if text.startswith(('"', *_NO_ROW)) else text


def _rows(lines: Iterable[str], top: list[str]) -> Rows:
    """The cells of a table, or of lines such as "(a, b, c)". `top` has the first filled lines."""
    if 2 * sum(map(_is_bracketed, top)) >= len(top):
        return _bracketed(lines)
    is_tabbed = 2 * sum(line.strip().count("\t") > 1 for line in top) > len(top)
    named = ["sep=\t"] * (is_tabbed and "sep=" not in top[0])  # whatever else the cells hold
    return (
        (number - len(named), [cell.strip() for cell in cells])
        for number, cells in tables.split(chain(named, lines), _COMMON | _COLUMN_NAMES[1])
        if cells[-1].strip("-: ") or "".join(cells).strip("-: ")  # not a Markdown table's rule
    )


def _is_bracketed(line: str) -> bool:
    found = _BRACKETS.fullmatch(line[:2000])
    return bool(found and not re.match(r"[^(]*\)(?![\s,;]*\()", found[1]))  # as in "(R)-Ibuprofen"


def _bracketed(lines: Iterable[str]) -> Rows:
    for number, line in enumerate(lines, 1):
        found = _BRACKETS.fullmatch(line[:2000])
        for inside in _BETWEEN.split(found[1]) if found else line.splitlines():
            separator = next((s for s in "\t;|," if inside.count(s) > 1), ",")
            cells = inside.split(separator, 2) if found else [inside]
            if inside.strip():
                yield number, [cell.strip(" \t\"'„“”") for cell in cells]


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
        if order := _by_header(header, _margin(start[place + 1 :])):
            if "source" in header and not named:
                order.append(header.index("source"))
            return _columns(path, below, order, source)
        if _CONCEPTNET_RELATION.fullmatch(cells[min(1, len(cells) - 1)]):
            break
    start = list(dropwhile(lambda row: sum(map(bool, row[1])) < 3, start)) or start  # a title
    first = _margin(start[1:] or start)
    upper, lower = (
        [any(map(_NUMBER.fullmatch, c[:first])) for _, c in start[n : n + 1]] for n in (0, 1)
    )
    if lower > upper:
        start = start[1:]  # a header of unknown names
    votes = [
        sum(bool(_CONCEPTNET_RELATION.fullmatch(cells[i])) for _, cells in start if len(cells) > i)
        for i in range(first, first + 3)
    ]
    if votes[0] > votes[1]:
        order = [first + 1, first, first + 2]
        return _columns(path, chain(start, rows), order, source, min_confidence)
    order = [0, 1, 2]
    if votes[2] > votes[1] and 2 * votes[2] > len(start):  # after an id, or after the tail
        order = [1, 2, 3] if len(start[-1][1]) > first + 3 else [0, 2, 1]
    return _columns(path, chain(start, rows), [first + i for i in order], source)


def _margin(rows: Sequence[tuple[int, list[str]]]) -> int:
    """How many columns at the left are empty or number the rows."""

    def margin(cells: list[str]) -> int:
        filled = (n for n, cell in enumerate(cells) if cell and not _NUMBER.fullmatch(cell))
        return min(next(filled, len(cells)), len(cells) - 3)

    return min((margin(cells) for _, cells in rows if len(cells) > 2), default=0)


def _by_header(header: Sequence[str], margin: int) -> list[int]:
    """The columns of head, relation and tail. Those not named are the nearest to the relation."""
    head, relation, tail = (
        next((i for i, name in enumerate(header) if name in names), None) for names in _COLUMN_NAMES
    )
    if relation is None or len(header) < 3:
        return []
    others = [i for i in range(margin, len(header)) if i not in (head, relation, tail)]
    others = [i for i in others if i < relation][-2 if relation == len(header) - 1 else -1 :] + [
        i for i in others if i > relation
    ]
    if len(others) < (head, tail).count(None):
        return []
    return [others.pop(0) if column is None else column for column in (head, relation, tail)]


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
        if min_confidence is not None and len(cells) > last + 1:
            try:
                if float(cells[last + 1].replace(",", ".")) <= min_confidence:
                    continue
            except ValueError as error:
                raise InputError(
                    f"{path}, line {number}: the confidence {cells[last + 1][:20]!r} is not a "
                    "number. Write it like 2.5, or leave the column out."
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
        if not line.strip() or line.startswith(_NO_ROW):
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
