"""Where a noun phrase begins and ends."""

from collections.abc import Sequence

from mlncoref.document import Token
from mlncoref.german.spelling import INCLUSIVE_ENDING, QUOTATION_MARKS
from mlncoref.mentions.syntax import Tree

_LEFT = frozenset({"nk", "ag", "pnc", "nmc", "adc", "uc"})
_RIGHT = _LEFT | {"mnr", "pg", "op"}
_BREAKS = frozenset([",", ";", ":", "–", "—", "-", "--", "(", ")", ".", "!", "?"])
_CRIES = frozenset(["O", "Oh", "Ah", "Ach", "Ei", "He", "Na"])  # often taken for first names
_MARKS = frozenset(mark for mark in QUOTATION_MARKS if len(mark) == 1)
_LAST = ("NN", "NE", "CARD", "FM", "PPER", "PRF", "XY")
_LONGEST = 40  # tokens on either side of the head
_TITLE = 10  # tokens in a quotation that a phrase takes in


def extent(tree: Tree, head: int, name: range) -> tuple[int, int]:
    """The phrase without its preposition, relative clause, loose apposition and later conjuncts.

    It holds all of `name`: the head, or the name that the head is part of.
    """
    tokens = tree.tokens
    start = min(_leftmost(tree, i) for i in name)
    end = max(_rightmost(tree, head), name[-1])
    for i in range(name.stop, end + 1):
        if tokens[i].text in _BREAKS or tokens[i].tag[:1] == "V" or i > head + _LONGEST:
            end = i - 1
            break
    for i in range(name.start - 1, start - 1, -1):
        is_verb = tokens[i].tag[:1] == "V" and not tokens[i].tag.endswith("PP")
        if is_verb or tokens[i].text in ":;." or i < head - _LONGEST:
            start = i + 1
            break
    if tokens[head].tag == "NE" and tokens[start].tag.startswith("APP"):  # a verb was misread
        start = next(
            i for i in range(name.start, start - 1, -1) if i == start or _ends(tokens[i - 1])
        )
    while start < name.start and (
        tokens[start].tag.startswith(("$", "KON", "ITJ")) or tokens[start].text in _CRIES
    ):
        start += 1
    if start > tree.sentence.start + 1 and tokens[start - 2].tag == "TRUNC":  # Rede- und
        start -= 2 * (tokens[start - 1].tag == "KON")
    start, stop = with_whole_quotations(tree, start, _trimmed(tokens, name, end + 1), name)
    if stop + 1 < tree.sentence.stop and (mark := tokens[stop].text) in ":*_":  # Forscher : innen
        stop += 2 * bool(INCLUSIVE_ENDING.fullmatch(f"x{mark}{tokens[stop + 1].text}", 1))
    return start, stop


def _ends(token: Token) -> bool:
    return not token.text[0].isupper()


def _trimmed(tokens: Sequence[Token], name: range, stop: int) -> int:
    while stop > name.stop and tokens[stop - 1].tag not in _LAST:
        stop -= 1
    return stop


def _leftmost(tree: Tree, head: int) -> int:
    for start in tree.children[head]:
        if start < head and tree.tokens[start].dep in _LEFT:
            while (below := tree.children[start]) and below[0] < start:
                start = below[0]
            return start
    return head


def _rightmost(tree: Tree, head: int) -> int:
    tokens, end = tree.tokens, head
    has_list = False  # an attribute can be one, and so can the names after a plural
    while True:
        for child in reversed(tree.children[end]):
            dep = tokens[child].dep
            if child > end and (dep in _RIGHT or (has_list and dep in ("cd", "cj"))):
                has_list = has_list or dep not in ("nk", "pnc") or tokens[head].number == "p"
                end = child
                break
        else:
            break
    is_the_verbs = end > head and tokens[head + 1].tag == "ADV"
    return head if is_the_verbs else end


def _has_mark(token: Token) -> bool:
    """Whether a token opens or closes a quotation, as Spiegel“-Autor does too."""
    return token.text in QUOTATION_MARKS or sum(map(_MARKS.__contains__, token.text)) == 1


def has_half_quotation(words: Sequence[Token]) -> bool:
    return sum(map(_has_mark, words)) % 2 == 1


def with_whole_quotations(tree: Tree, start: int, stop: int, name: range) -> tuple[int, int]:
    """The span, widened or cut so that it holds no half of a quotation."""
    tokens, sentence = tree.tokens, tree.sentence
    marks = [i for i in range(start, stop) if not tokens[i].text.isalpha() and _has_mark(tokens[i])]
    if len(marks) % 2 == 0:
        return start, stop
    is_open = has_half_quotation(tokens[sentence.start : start])
    if is_open and tokens[start - 1].text in QUOTATION_MARKS:
        return start - 1, stop
    for i in range(stop, min(stop + _TITLE, sentence.stop)):
        if tokens[i].text in QUOTATION_MARKS and (i == stop or not is_open):
            return start, i + 1
        if tokens[i].tag[:1] == "V":
            break
    if marks[-1] >= name.stop:
        return start, _trimmed(tokens, name, marks[-1])
    return min(marks[0] + 1, name.start), stop
