"""Writing CoNLL-2012, or the columns that a document was read from."""

from collections.abc import Iterator

from mlncoref.corpora.formats import brackets, columns
from mlncoref.corpora.formats.conll import BEGIN, Original, is_row, key_of
from mlncoref.corpora.formats.writing import name_ends, one_line, one_word
from mlncoref.document import Document


def write(document: Document) -> str:
    """Columns are separated by tabs, which the reference scorer needs."""
    cells = iter(brackets.cells(document))
    original = document.source.get("conll")
    begin = f"#begin document ({one_line(document.key)}); part 000"
    if not isinstance(original, Original):
        return "\n".join([begin, *_rows(document, cells), "#end document\n"])
    lines = list(_kept(original, cells))
    if title := BEGIN.match(lines[0]):
        return "\n".join([lines[0] if key_of(title[1]) else begin, *lines[1:], ""])
    return "\n".join([begin, "\n".join(lines).strip("\n"), "", "#end document\n"])


def write_bare(document: Document) -> str:
    """With the header of TüBa-D/Z's own files, as the reference scorer pairs documents by it."""
    rows = write(document).partition("\n")[2]
    return f"#begin document {one_line(document.key)}\n{rows}"


def _kept(original: Original, cells: Iterator[str]) -> Iterator[str]:
    layout, lines = original.layout, original.text.split("\n")
    rows = [columns.split(line) for line in lines if is_row(line)]
    filled = [row[-1] for row in rows if layout.reaches_last(row)]
    # As CorZu does, an unused last column takes the brackets.
    replaces = original.has_coreference or set(filled) == {"_"}
    empty = "_" if original.has_coreference and "_" in filled else "-"
    remaining = iter(rows)
    for line in lines:
        if is_row(line):
            row = next(remaining)
            if replaces and layout.reaches_last(row):
                row = row[:-1]
            yield "\t".join([*row, *["_"] * (layout.width - 1 - len(row)), next(cells) or empty])
        else:
            yield line.strip(" \t")


def _rows(document: Document, cells: Iterator[str]) -> Iterator[str]:
    name = one_word(document.key).lstrip("#") or "_"
    tokens, names = document.tokens, {}
    for start, end in name_ends(document).items():
        names[end - 1] = "*)"
        names[start] = f"({tokens[start].name_type}{')' if end == start + 1 else '*'}"
    for sentence in document.sentences:
        for n, i in enumerate(sentence):
            speaker = document.speakers[i] if document.speakers else ""
            tag, lemma, speaker = (
                one_word(c or "-") for c in (tokens[i].tag, tokens[i].lemma, speaker)
            )
            row = (name, "0", str(n), one_word(tokens[i].text), tag, "*", lemma, "-", "-", speaker)
            yield "\t".join((*row, names.get(i, "*"), next(cells) or "-"))
        yield ""
