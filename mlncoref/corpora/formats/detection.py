"""Telling a corpus format from a file's first bytes. Ordinary text must never pass for one."""

import re

from mlncoref.corpora.formats import columns
from mlncoref.inputs.decoding import preview

HEAD_BYTES = 1 << 16

_XML = {
    "exportxml": re.compile(r"<exml-doc[\s>]"),
    "mmax": re.compile(r"<mmax_project[\s>]"),
    "knowtator": re.compile(r"<knowtator-project[\s>]"),
    "tei": re.compile(
        r"<persName [^>]*(?:prev=\"#|type=\"(?:pron|Core|AppTdfW|AppA)\")[^>]*>\s*<w[\s>]"
    ),
    "exportxml1": re.compile(r"<sentence [^>]*origin=[^>]*>\s*<(?:node|word) "),
}
_FIRST_LINE = {
    "webanno": re.compile(r"#FORMAT=WebAnno TSV"),
    "inline": re.compile(r"# ?mlncoref inline [0-9]"),
    "jsonl": re.compile(r"(?:\[\s*)?\{\s*\""),
    "i2b2": re.compile(r"c=\".*\" [0-9]+:[0-9]+ [0-9]+:[0-9]+\|\|.*t=\"coref"),
    "negra": re.compile(r"(?:%%.*\n\s*)*#(?:FORMAT [0-9]|BOT [A-Z]|BOS [0-9])"),
}
_BEGIN = re.compile(r"^[ \t]*#[ \t]*begin document\b", re.MULTILINE)
_UD_COMMENT = re.compile(r"^# ?(?:newdoc|sent_id|global\.Entity|text ?=)", re.MULTILINE)
_ROW_ID = re.compile(r"[0-9]+(?:[-.][0-9]+)?\Z")
_UD_ONLY = frozenset({"NOUN", "VERB", "PRON", "PROPN", "DET", "ADP", "PUNCT"})


def format_of(head: bytes, encoding: str | None = None) -> str | None:
    text = preview(head, encoding)
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip(" \t\n\ufeff")
    if text.startswith("<"):
        return next((name for name, sign in _XML.items() if sign.search(text)), None)
    text = "\n".join(map(columns.unquoted, text.split("\n")))
    for name, sign in _FIRST_LINE.items():
        if sign.match(text[:4096]):
            return name
    lines = text.split("\n")
    if len(head) >= HEAD_BYTES:
        lines.pop()  # cut short
    rows = [columns.split(line) for line in lines if line.strip() and not line.startswith("#")]
    if text.startswith("#") and (found := _BEGIN.search(text)):
        before = text[: found.start()].split("\n")
        if all(line.startswith("#") or not line.strip() for line in before):
            return "conll"
    return _table(rows[:200], bool(_UD_COMMENT.search(text)))


def _table(rows: list[list[str]], commented: bool) -> str | None:
    """Without document markers, it takes numbered words with numbered heads."""
    parsed = [row for row in rows if len(row) >= 8 and _ROW_ID.match(row[0])]
    if commented and (parsed or not rows):
        return "conllu"
    headed = [
        row
        for row in parsed
        if any(columns.is_number(cell) or cell == "_" for cell in (row[6], *row[8:10]))
        and "_" in row
    ]
    if not rows or len(headed) < 0.6 * len(rows):
        return None
    universal = any(
        len(row) <= 10 and (row[3] in _UD_ONLY or "Entity=" in row[-1])
        for row in rows
        if len(row) > 3
    )
    return "conllu" if universal else "conll"
