"""The text layer of a PDF file, as paragraphs."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from mlncoref.errors import InputError, warn
from mlncoref.inputs import footnotes, limits, pages
from mlncoref.inputs.cleaning import paragraphs
from mlncoref.inputs.wrapping import is_closed

_INSIDE = 0.07, 0.92  # shares of a page's height between which no margin lies
_NOTE = re.compile(r"[\d*¹²³⁴-⁹]")


class Line(NamedTuple):
    text: str
    left: float
    bottom: float
    size: float
    height: float  # of its foot, as a share of the page's


def read_pdf(data: bytes, name: str) -> str:
    """Without running heads, page numbers, footnotes and broken words."""
    found = _extracted(data, name)
    layers = [[Line(*line) for line in page or ()] for page in found]
    texts = [[line.text for line in page] for page in layers]
    if not any(texts):
        raise InputError(
            f"{name}: this PDF file has no text layer, so it is probably a scan. "
            "Run it through text recognition first, such as OCRmyPDF."
        )
    if scans := [number for number, page in enumerate(found, 1) if page is None]:
        warn(
            f"{name}: {len(scans)} page(s) have a picture and no text, the first being page "
            f"{scans[0]}. If they are scans, run text recognition first."
        )
    sizes = Counter(round(line.size, 1) for page in layers for line in page for _ in line.text[::9])
    size = sizes.most_common(1)[0][0]
    # Furniture is told by its place on the page, whenever it was drawn.
    places = [_inside_margins(page, size) for page in layers]
    spans = pages.without_furniture([[line.text for line in page] for page in places])
    kept = (set(page[span.start : span.stop]) for page, span in zip(places, spans, strict=True))
    body = [
        line
        for page, own in zip(layers, kept, strict=True)
        for line in _above_notes([line for line in page if line in own], size)
        if line.size >= 0.92 * size or not footnotes.is_mark(line.text, "")
    ]
    return "\n\n".join(paragraph.text for paragraph in paragraphs("".join(_laid_out(body))))


def _inside_margins(page: list[Line], size: float) -> list[Line]:
    """The lines from top to foot, without a row of small print in either margin."""
    lines = sorted(page, key=lambda line: -line.bottom)
    for edge in lines[:1] + lines[-1:]:
        near = [line for line in lines if abs(line.bottom - edge.bottom) < size / 2]
        small = all(line.size < 0.92 * size and not is_closed(line.text) for line in near)
        in_margin = not _INSIDE[0] < edge.height < _INSIDE[1]
        if small and in_margin and len(near) < len(lines):
            lines = [line for line in lines if line not in near]
    return lines


def _above_notes(page: list[Line], size: float) -> list[Line]:
    small = len(page)
    while small and page[small - 1].size < 0.92 * size:
        small -= 1
    notes = (n for n in range(small, len(page)) if small and _NOTE.match(page[n].text))
    return page[: next(notes, len(page))]


def _laid_out(lines: Sequence[Line]) -> Iterator[str]:
    """The lines, with a blank one where a gap, an indent or another size begins a paragraph."""
    steps = [a.bottom - b.bottom for a, b in pairwise(lines) if a.bottom - b.bottom > a.size / 2]
    leading = sorted(steps)[len(steps) // 4] if steps else 0
    width = median(len(line.text) for line in lines) if lines else 0
    for line, following in pairwise(lines):
        indented = 0.7 * line.size < following.left - line.left < 6 * line.size
        apart = not following.text[0].islower() and (
            line.bottom - following.bottom > 1.3 * leading
            or abs(line.size - following.size) > 0.15 * line.size
            or (is_closed(line.text) and (indented or len(line.text) < 0.7 * width))
        )
        yield line.text + ("\n\n" if apart else "\n")
    yield from (line.text for line in lines[-1:])


def _extracted(data: bytes, name: str) -> list[list[tuple[str, float, float, float, float]] | None]:
    """PDFium runs in a process of its own: nothing else can bound its time and memory."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", "mlncoref.inputs.pdf_pages"],
        input=data,
        capture_output=True,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    answer = json.loads(done.stdout) if not done.returncode else None
    if isinstance(answer, list):
        return answer
    problem = answer or (
        f"a page takes more than {limits.MAX_PAGE_SECONDS} seconds or {limits.MAX_PDF_MEMORY:,} "
        "bytes of memory to read, which is the limit. Save its text as .txt."
    )
    raise InputError(f"{name}: {problem}")
