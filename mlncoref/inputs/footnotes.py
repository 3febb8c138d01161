"""Footnote marks, which would otherwise grow together with the word before them."""

import re

from mlncoref.inputs.masks import HIDDEN, masked

_CLOSERS = rf"[\"'»«“”‘’›‹)\]{HIDDEN}]{{0,9}}"
_BRACKETED = re.compile(
    r"\[(?:(?:Anm|Fn|FN|Fußnote|[A-Z])\.? ?)?\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,9}[a-z]?\](?!:)"
    r"|\[\^[\w-]{1,30}\]:?|(?<=[.,;!?\]])\[[a-z*†]\](?!\w)|(?<=\w)\[[a-d*†]\](?!\w)"
    r"|\[(?:Bearbeiten(?: \| Quelltext bearbeiten)?|Beleg[^\[\]\n]{0,20}|Quelle\?)\]"
)
_RAISED = re.compile(r"⁽?[⁰¹²³⁴-⁹]+(?:[,˒⁻][⁰¹²³⁴-⁹]+)*[⁾)]?(?<!\))|(?<=[a-zß.,])[†‡]+")
_UNIT = re.compile(r"(?:\b(?:[kcdm]?m|[a-z])|\d)\Z")  # m², x², 10³
_MARK = re.compile(
    r"\s*(?:[\[(]?(?:[\d*†‡]{1,3}[a-z]?|[a-h])[\])]?[,;–\s-]*+){1,9}|\[[^\[\]]{1,40}\]"
)
# A raised number that was pasted as a plain one.
_PLAIN = re.compile(
    rf"(?<![\w./@-])([^\W\d_][^\W\d_A-Z]{{1,60}})({_CLOSERS}[.,;:!?]?{_CLOSERS})"
    r"(\d{1,3}(?:,\d{1,3}){0,5})(?=[.,;:!?]?(?:\s|\Z))"
)
_AFTER_BRACKET = re.compile(r"(?<=\)\.)\d{1,3}(?=\s|\Z)|(?<= (?:19|20)\d\d\.)\d{1,3}(?= [A-ZÄÖÜ])")
_GOES_ON = re.compile(r"[.,;:]| [a-zäöü]")
_GLUED = re.compile(r"\d(?<=[^\s\d]\d)")
_BEFORE_NUMBER = re.compile(
    r"(?i)nr|no|abs|art|ca|bd|kap|abb|tab|vgl|bzw|str|rn|rz|ziff|anm|aufl|az|tel|gr|vol|pos|max|min"
    r"|jan|feb|apr|aug|sept?|okt|nov|dez|rd|gem|zi|fig|jg|hs|nrn|anl|ver|kl|mind|\w+str"
)
_PRONOUN = re.compile(r"(?i)er|sie|es|ih[mnr]|ihnen|sich|(?:sein|ihr|dies)e[mnrs]?")


def unmarked(text: str) -> str:
    """The text without marks such as [1], ² and the 3 of "ihr.3 Die"."""
    marks = [found.span() for sure in (_BRACKETED, _AFTER_BRACKET) for found in sure.finditer(text)]
    marks += [
        found.span()
        for found in _RAISED.finditer(text)
        if not _UNIT.search(text, max(found.start() - 2, 0), found.start())
    ]
    doubtful = []
    for found in _PLAIN.finditer(text) if _GLUED.search(text) else ():
        word, between = found[1], found[2].replace(HIDDEN, "")
        if _PRONOUN.fullmatch(word) or (between not in ("", ":") and not _is_short_form(found)):
            marks.append(found.span(3))
        elif not between and len(word) > 3 and not text.startswith(":", found.end()):
            doubtful.append(found)
    # "Stadt4" is a word and its mark only among other marks that count up to it.
    numbers = {n for start, end in marks for n in re.findall("[0-9]+", text[start:end])}
    marks += [
        found.span(3)
        for found in doubtful
        if found[3].isdecimal() and {str(int(found[3]) + step) for step in (-1, 1)} & numbers
    ]
    return masked(text, ((start, end, _space(text, start, end)) for start, end in sorted(marks)))


def is_mark(raised: str, before: str) -> bool:
    """Whether raised text is a footnote's mark, and not part of m², 1er or the like."""
    return bool(_MARK.fullmatch(raised)) and not (raised.isalnum() and _UNIT.search(before[-3:]))


def _is_short_form(found: re.Match[str]) -> bool:
    goes_on = _GOES_ON.match(found.string, found.end())  # auf Sat.1 lief
    return found[2] == "." and bool(goes_on or _BEFORE_NUMBER.fullmatch(found[1]))


def _space(text: str, start: int, end: int) -> str:
    """A mark can be all that stands between two sentences."""
    return " " if start and text[end : end + 1].isupper() else ""
