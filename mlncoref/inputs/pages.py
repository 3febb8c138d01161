"""Page numbers and running heads, in a PDF file and in text that was pasted from one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mlncoref.inputs.masks import BREAK, Edit, masked
from mlncoref.inputs.wrapping import is_closed, runs_on

_NUMBER = r"(?:[-–—\[] ?)?(?:(?i:Seite|S\.) ?)?\d{1,4}(?: ?(?:von|/) ?\d{1,4})?(?: ?[-–—\]])?"
_PAGE_NUMBER = re.compile(rf"{_NUMBER}|[ivx]{{1,6}}")
_SIGN = re.compile(rf"\f|[\r\n][ \t]*{_NUMBER}[ \t]*[\r\n]|[-¬][ \t]*(?:\r?\n){{2}}")
_LINE = re.compile(r"\S(?:[^\r\n\f]*\S)?")
_BROKEN = re.compile(r"[a-zäöüß][-‐¬\u00ad]\Z")
_GAP = re.compile(r"(?:[ \t]*(?:\r\n?+|[\n\f])){2}")
_DIGITS = re.compile(r"\d+")
_LONGEST_HEAD = 90
_EDGE = 3  # lines at the top and the foot of a page that may be furniture
_FULL = 40  # characters of a line that is surely running text


def without_furniture(pages: Sequence[Sequence[str]]) -> Iterator[range]:
    """For each page, the lines between those that number it or recur at other pages' edges."""
    seen = Counter(
        key for page in pages for key in {_key(line) for line in (*page[:_EDGE], *page[-_EDGE:])}
    )
    everywhere = Counter(_key(line) for page in pages for line in page)

    def furniture(line: str) -> bool:
        key = _key(line)
        recurs = seen[key] >= min(3, max(2, len(pages) // 2)) and everywhere[key] < 2 * seen[key]
        prose = is_closed(line) and seen[key] < max(3, len(pages) / 2)
        return bool(_PAGE_NUMBER.fullmatch(line)) or (recurs and not prose)

    for page in pages:
        first, end = 0, len(page)
        while first < min(_EDGE, end) and furniture(page[first]):
            first += 1
        while end > max(first, len(page) - _EDGE) and furniture(page[end - 1]):
            end -= 1
        yield range(first, end)


def unpaged(text: str) -> str:
    """Pasted text in which a sentence goes on across the furniture of a page."""
    return masked(text, _breaks(text)) if _SIGN.search(text) else text


def _key(line: str) -> str:
    return _DIGITS.sub("0", line)


def _breaks(text: str) -> Iterator[Edit]:
    lines = list(_LINE.finditer(text))
    counts = Counter(_key(line[0]) for line in lines)
    number = 0
    while number < len(lines) - 1:
        last, ahead = lines[number], lines[number + 1 : number + 2 * _EDGE]
        number += 1
        body = (n for n, line in enumerate(ahead) if not _may_be_furniture(line, last[0], counts))
        if (count := next(body, None)) is None:
            continue
        following, between = ahead[count], [line[0] for line in ahead[:count]]
        turned = "\f" in text[last.end() : following.start()]
        turned = turned or any(map(_PAGE_NUMBER.fullmatch, between))
        mended = _BROKEN.search(last[0][-2:]) and following[0][0].islower()
        recurring = all(counts[_key(line)] > 1 for line in between)
        if mended and (turned or not between):
            joint = "\n"
        elif not turned:
            continue
        elif not is_closed(last[0]) and (len(last[0]) >= _FULL or runs_on(last[0], following[0])):
            joint = "\n" if _BROKEN.search(last[0][-2:]) else " "
        elif recurring and not "".join(between).isdigit():  # a bare number may be a chapter's
            joint = BREAK
        else:
            continue
        yield last.end(), following.start(), joint
        number += count


def _may_be_furniture(line: re.Match[str], last: str, counts: Counter[str]) -> bool:
    """A page number, or a title that recurs, has a gap after it or parts a word."""
    words = line[0]
    if _PAGE_NUMBER.fullmatch(words):
        return True
    if words[0].islower() or len(words) > _LONGEST_HEAD or is_closed(words) or runs_on(words, ""):
        return False
    in_word = _BROKEN.search(last[-2:]) and not _BROKEN.search(words[-2:])
    return bool(counts[_key(words)] > 1 or _GAP.match(line.string, line.end()) or in_word)
