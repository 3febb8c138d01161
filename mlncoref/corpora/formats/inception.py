"""Project exports of INCEpTION and WebAnno, which hold each text several times.

The files are source/DOC, annotation/DOC/INITIAL_CAS, annotation/DOC/USER and
curation/DOC/CURATION_USER. Those of a user can be zipped.
"""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from mlncoref.corpora.sources import Source
from mlncoref.errors import warn

Files = list[tuple[Source, str]]  # each with its format

_PLACE = re.compile(
    r"(.*/|)(?:(annotation|curation)/([^/]+)/(?:[^/]+\.zip/)?[^/]+|source/([^/]+))\Z", re.IGNORECASE
)
_ENDING = re.compile(r"\.(?:txt|tsv|conll[u0-9]*|xmi|xml|html?|pdf|docx|jsonl?)\Z", re.IGNORECASE)
_CURATED, _ANNOTATED, _INITIAL, _SOURCE = range(4)


class _Copy(NamedTuple):
    rank: int
    source: Source
    format_name: str


def once(files: Files) -> Files:
    """The best copy of each text of a project, named after its folder. Other files stay."""
    places = [_PLACE.match(str(source.path)) for source, _ in files]
    roots = {
        place[1]
        for place, (source, _) in zip(places, files, strict=True)
        if place and place[2]
        if _ENDING.search(place[3]) or source.stem.upper() in ("INITIAL_CAS", "CURATION_USER")
    }
    texts: dict[tuple[str, str], list[_Copy]] = defaultdict(list)
    kept = []
    for place, (source, name) in zip(places, files, strict=True):
        if place and place[1] in roots:
            texts[place[1], place[3] or place[4]].append(_Copy(_rank(place, source), source, name))
        elif not (source.path.suffix == ".log" and str(source.path).startswith(tuple(roots))):
            kept.append((source, name))
    stems = [(root, _ENDING.sub("", text)) for root, text in texts]
    untouched = []
    for (root, text), copies in sorted(texts.items()):
        stem, best = _ENDING.sub("", text), _best(copies)
        stem = stem if stems.count((root, stem)) == 1 else text
        path = PurePosixPath(f"{root}{stem}{best.source.path.suffix}")
        kept.append((replace(best.source, path=path), best.format_name))
        untouched += [best.source.label] * (best.rank >= _INITIAL)
    if untouched:
        warn(
            f"{len(untouched):,} of the project's {len(texts):,} texts have no annotator's file, "
            f"and are read as they were imported (such as {untouched[0]})."
        )
    return kept


def _rank(place: re.Match[str], source: Source) -> int:
    if not place[2]:
        return _SOURCE
    if place[2].lower() == "curation" or source.stem.upper() == "CURATION_USER":
        return _CURATED
    return _INITIAL if source.stem.upper() == "INITIAL_CAS" else _ANNOTATED


def _best(copies: list[_Copy]) -> _Copy:
    """Whoever only opened a text has a file too, which equals the imported one."""
    copies = sorted(copies, key=lambda copy: copy.rank)
    users = [copy for copy in copies if copy.rank == _ANNOTATED]
    if copies[0].rank == _CURATED or len(users) < 2:
        return copies[0]
    imported = [copy.source.lines() for copy in copies if copy.rank >= _INITIAL]
    best, *others = [copy for copy in users if copy.source.lines() not in imported] or users
    if rivals := [c.source.stem for c in others if c.source.lines() != best.source.lines()]:
        best.source.warn(
            f"is read, and the other annotation by {', '.join(rivals)} is not. "
            "Curate the text to decide between them."
        )
    return best
