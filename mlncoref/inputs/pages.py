"""Page numbers and running heads, in a PDF file and in text that was pasted from one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mlncoref.inputs.masks import Edit, masked
from mlncoref.inputs.wrapping import is_closed, runs_on

_NUMBER = r"(?:[-–—\[] ?)?(?:(?i:Seite|S\.) ?)?\d{1,4}(?: ?(?:von|/) ?\d{1,4})?(?: ?[-–—\]])?"
_PAGE_NUMBER = re.compile(rf"{_NUMBER}|[ivx]{{1,6}}")
_SIGN = re.compile(rf"\f|[\r\n][ \t]*{_NUMBER}[ \t]*[\r\n]|[-¬][ \t]*(?:\r?\n){{2}}")
_LINE = re.compile(r"\S(?:[^\r\n\f]*\S)?")
_BROKEN = re.compile(r"[a-zäöüß][-¬\u00ad]\Z")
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
    counts = Counter(_key(line[0]) for line in lines if len(line[0]) <= _LONGEST_HEAD)
    number = 0
    while number < len(lines) - 1:
        last = lines[number]
        ahead = lines[number + 1 : number + 2 * _EDGE]
        broken = bool(_BROKEN.search(last[0][-2:]))
        # The text goes on with the first line that cannot be furniture.
        for count, line in enumerate(ahead):
            words = line[0]
            if not _PAGE_NUMBER.fullmatch(words) and (
                words[0].islower()
                or len(words) > _LONGEST_HEAD
                or is_closed(words)
                or (counts[_key(words)] < 2 and not _stands_apart(text, line, broken))
            ):
                between = [other[0] for other in ahead[:count]]
                numbered = [other for other in between if _PAGE_NUMBER.fullmatch(other)]
                turned = numbered or "\f" in text[last.end() : line.start()]
                sure = runs_on(last[0], words)
                if (broken and words[0].islower()) or (turned and sure and between):
                    yield last.end(), line.start(), "\n"
                elif turned and len(last[0]) >= _FULL and not is_closed(last[0]):
                    yield last.end(), line.start(), " "
                elif numbered and all(counts[_key(other)] > 1 for other in between):
                    if len(between) > len(numbered) or not numbered[0].isdigit():
                        yield last.end(), line.start(), "\n\n"[: line.start() - last.end()]
                else:
                    break
                number += count
                break
        number += 1


def _stands_apart(text: str, line: re.Match[str], broken: bool) -> bool:
    """Whether a line is short, or has a blank one after it, as a running head has."""
    after = text[line.end() : line.end() + 8].replace("\r\n", "\n").replace(" ", "")
    return broken or len(line[0]) < _FULL * 0.75 or after.startswith(("\n\n", "\r\r", "\n\f"))
