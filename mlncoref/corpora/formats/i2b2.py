"""i2b2/VA 2011: a record's chains, its text and its concepts are three files."""

import re
from collections.abc import Iterator

from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.sources import Source, quoted
from mlncoref.document import Document

_PLACE = re.compile(r'" ([0-9]{1,9}):([0-9]{1,9}) ([0-9]{1,9}):([0-9]{1,9})\s*(?=\|\||\Z)')


def read(source: Source) -> Iterator[Document]:
    """`source` is the file of chains. Concepts that are in no chain become singletons."""
    key = source.path.name.partition(".")[0]
    builder = Builder(source, key)
    position = {}
    for number, line in enumerate(source.needed(f"../docs/{key}.txt").lines(), 1):
        for n, word in enumerate(re.findall(r"[^ \t]+", line)):
            position[number, n] = len(builder)
            builder.add(word)
        builder.end_sentence()
    taken, lost = set(), 0
    for file in filter(None, (source, source.beside(f"../concepts/{key}.txt.con"))):
        for number, line in enumerate(file.lines(), 1):
            places = [tuple(map(int, place)) for place in _PLACE.findall(line)]
            if line.strip() and not (places and re.search(r'\|\|t="[^"]*"\s*\Z', line)):
                raise file.error(
                    f'{quoted(line)} is not c="words" 1:0 1:1||t="type". Mend or remove it.', number
                )
            for first_line, first, last_line, last in places:
                start, end = position.get((first_line, first)), position.get((last_line, last))
                if start is None or end is None or end < start:
                    lost += 1
                elif (start, end) not in taken:
                    taken.add((start, end))
                    builder.mention((file.label, number), start, end + 1)
    if lost:
        source.warn(f"{lost} mentions lie outside the text and are left out.")
    yield builder.build()
