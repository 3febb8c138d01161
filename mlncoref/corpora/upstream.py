"""Finding a labelled passage in the file that it came from, whatever its markup and typography.

A passage is known by its outline: its punctuation, the number of words between, and a checksum
of each paragraph's words. The words themselves come from the file.
"""

import json
import re
import unicodedata
import zlib
from collections.abc import Iterator
from itertools import accumulate, chain, islice
from typing import Any, TypedDict

from lxml import etree

from mlncoref.corpora.formats import safexml
from mlncoref.corpora.sources import Source

_WORD = re.compile(r"[^\W_]+")
_RUN = re.compile(r"[^\W_]+(?: [^\W_]+)*")
_COUNT = re.compile("[0-9]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\ufeff]")
_MARKDOWN = re.compile(r"(?<=\])\((?:[^()\n]|\([^()\n]*\))*\)|</?[a-z][^<>\n]*>")  # links, tags
_BLOCKS = frozenset({"p", "div", "head", "l", "li", "pre", "br", "td", "dt", "dd", "kommentar"})
_ASIDES = ("{*}note", "{*}sup", "{*}fussnote", "{*}fw", "{*}seite", "{*}seitenbereich", "{*}pre")


class Outline(TypedDict):
    shape: str  # the passage, with a count in place of each run of words
    checks: str  # the CRC-32 of each paragraph's words, with spaces between them


def outline(text: str) -> Outline:
    """What is stored of a passage in place of its words."""
    paragraphs = (" ".join(_WORD.findall(part)).encode() for part in text.split("\n\n"))
    return {
        "shape": _RUN.sub(lambda run: str(run[0].count(" ") + 1), text),
        "checks": " ".join(f"{zlib.crc32(words):08x}" for words in paragraphs),
    }


class Words:
    """The words of an upstream file: plain text, Markdown, XML, XHTML or JSON."""

    def __init__(self, source: Source) -> None:
        text = " ".join(dict.fromkeys(_readings(source)))
        self._words = _WORD.findall(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)))
        self._bytes = memoryview(" ".join(self._words).encode())
        self._starts = [0, *accumulate(len(word.encode()) + 1 for word in self._words)]

    def passage(self, wanted: Outline) -> str | None:
        """The text with this outline, if the file has each of its paragraphs."""
        words: list[str] = []
        at = 0
        for part, check in zip(
            wanted["shape"].split("\n\n"), wanted["checks"].split(), strict=True
        ):
            if size := sum(map(int, _COUNT.findall(part))):
                if (first := self._find(size, int(check, 16), at)) is None:
                    return None
                words += self._words[first : (at := first + size)]
        rest = iter(words)
        return _COUNT.sub(lambda count: " ".join(islice(rest, int(count[0]))), wanted["shape"])

    def _find(self, size: int, check: int, near: int) -> int | None:
        data, starts, stop = self._bytes, self._starts, len(self._words) - size + 1
        places = chain(range(near, stop), range(min(near, stop)))
        return next(
            (i for i in places if zlib.crc32(data[starts[i] : starts[i + size] - 1]) == check), None
        )


def _readings(source: Source) -> Iterator[str]:
    """The file's text with and without what may have been left out of a paragraph."""
    if source.path.suffix in (".xml", ".html"):
        root: Any = safexml.parse(source)
        for element in root.iter():
            if safexml.name(element) in _BLOCKS:
                element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
        yield "".join(root.itertext())
        etree.strip_elements(root, *_ASIDES, with_tail=False)
        yield "".join(root.itertext())
    elif source.path.suffix == ".json":
        try:
            yield str(json.loads(source.text())["originalText"])
        except (ValueError, LookupError, TypeError, RecursionError):
            return
    else:
        yield (text := source.text())
        yield _MARKDOWN.sub("", text)
