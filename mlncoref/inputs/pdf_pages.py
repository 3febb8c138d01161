"""A program: from a PDF file on stdin to each page's lines, or a complaint, as JSON on stdout."""

import faulthandler
import json
import re
import sys
from contextlib import closing, suppress
from typing import Any

import pypdfium2

from mlncoref.inputs import limits

_LINE = re.compile(r"\S[^\r\n\x02\ufffe]*[\x02\ufffe]?")  # those two stand for a hyphen at its end


def _lines(page: Any) -> list[tuple[str, float, float, float, float]] | None:
    """Each as a `pdf.Line`. None for a picture without text."""
    layer, lines = page.get_textpage(), []
    text = layer.get_text_range()
    for line in _LINE.finditer(text):
        places = (line.start(), *range(line.start(), line.end(), 7))
        boxes = [layer.get_charbox(i, loose=True) for i in places if i < layer.count_chars()]
        boxes = [box for box in boxes if box[3] > box[1]] or [(0, 0, 0, 0)]
        height, bottom = sorted((box[3] - box[1], box[1]) for box in boxes)[len(boxes) // 2]
        words = re.sub("[\x02\ufffe]", "-", line[0].strip())
        lines.append((words, boxes[0][0], bottom, height, bottom / (page.get_height() or 1)))
    pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    return None if not lines and next(pictures, None) else lines


def _read(data: bytes) -> object:
    faulthandler.dump_traceback_later(limits.MAX_PAGE_SECONDS, exit=True)
    document, pages, size = pypdfium2.PdfDocument(data), [], 0
    if len(document) > limits.MAX_PAGES:
        return f"{len(document):,} pages, and the limit is {limits.MAX_PAGES:,}. Split it."
    for page in document:
        faulthandler.dump_traceback_later(limits.MAX_PAGE_SECONDS, exit=True)
        with closing(page):
            pages.append(lines := _lines(page))
        if (size := size + sum(len(line[0]) for line in lines or ())) > limits.MAX_CHARACTERS:
            return f"more than {limits.MAX_CHARACTERS:,} characters, which is the limit. Split it."
    return pages


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # it is lower already
            resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_PDF_MEMORY,) * 2)
    try:
        print(json.dumps(_read(sys.stdin.buffer.read())))
    except pypdfium2.PdfiumError as error:
        remedy = (
            "Save a copy without a password." if "password" in str(error) else "Get a new copy."
        )
        print(json.dumps(f"not a readable PDF file ({str(error).rstrip('.')}). {remedy}"))
