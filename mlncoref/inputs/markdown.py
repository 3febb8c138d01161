"""Markdown without its marks, addresses and code."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from mlncoref.inputs.masks import BREAK, HIDDEN, Edit, masked

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_SIGN = re.compile(
    r"[*_](?<![\w*\\].)[*_]{0,2}[^\s*_][^*_]{0,500}(?<!\s)[*_]{1,3}(?!\w)|~~\w|`[^`\s]+`"
    r"|\]\([^\s)]|\]: +https?:|-\|-|- \| :?-|\A---\s+\w+:|(?:\A|[\r\n])(?:#{1,6} |```|[*+] \w)"
)
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\s+[\w-]+ ?[:=].{0,20000}?[\r\n]\1(?=\s|\Z)", re.DOTALL)
# Lehrer*innen is no emphasis, and "[Ida]: Hallo" defines no link.
_NO_MARK = re.compile(
    r"\*(?<=[a-zäöüß]\*)(?=(?:innen|in|e?[nr]|e|die|ihre?[mnrs]?)\b(?!\*))|\0"
    r"|:(?<=\]:)(?!\s{0,9}\S{0,99}(?:[/#]|\w\.\w))"
)
_LINE_END = re.compile(r"\r\n?|\n")
_ADDRESS = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])?")
_CHECKBOX = re.compile(r"\A\[[ xX]\] ")
_BETWEEN_TAGS = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>|([^<\n]+)", re.S
)
_CODE = re.compile(r"[={}$\\]|\w_\w|\w\(|\w/\w| --?\w")


def unmarked(text: str) -> str:
    """The words alone, if the text has Markdown in it."""
    if not _SIGN.search(text):
        return text
    if front := _FRONT_MATTER.match(text):
        text = masked(text, [(0, front.end(), "")])
    return masked(text, _edits(text, _NO_MARK.sub("x", text)))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"html": True, "maxNesting": 40}).disable("text_join")


def _edits(text: str, source: str) -> Iterator[Edit]:
    """markdown-it gives each block's lines but no offsets, so its words are looked up in them."""
    lines = [0, *(end.end() for end in _LINE_END.finditer(source)), len(source)]
    done = 0
    for block in _parser().parse(source):
        if not block.map or not block.content:
            continue
        start, end, joint = max(lines[block.map[0]], done), lines[block.map[1]], BREAK
        for first, last, shown in _words(block, source, start, end):
            if first > done:
                gap = text[done:first]
                space = "\n" if "\n" in gap or "\r" in gap else " " if "<br" in gap else ""
                yield done, first, joint or space
            if shown:
                yield first, last, shown.rjust(last - first, HIDDEN)
            done, joint = last, ""
    yield done, len(text), ""


def _words(block: "Token", source: str, start: int, end: int) -> Iterator[Edit]:
    if block.type == "inline":
        yield from _inline(block.children or (), source, start, end)
    elif block.type == "html_block":
        yield from ((*m.span(), "") for m in _BETWEEN_TAGS.finditer(source, start, end) if m[2])
    elif _is_prose(block):
        yield start, start + len(source[start:end].rstrip()), ""


def _is_prose(code: "Token") -> bool:
    """Plain text indents verses, and sets its parts off with a row of tildes."""
    doubtful = code.type == "code_block" or (code.markup[:1] == "~" and not code.info.isalnum())
    return doubtful and len(_CODE.findall(code.content)) * 8 < len(code.content.split())


def _inline(tokens: Sequence["Token"], source: str, start: int, end: int) -> Iterator[Edit]:
    unread = False
    for token in tokens:
        wanted = token.markup if token.type == "text_special" else token.content
        if token.type in ("link_close", "image") and token.markup != "autolink":
            found = _ADDRESS.search(source, start, end)
            start = found.end() if found else start
        elif token.markup == "autolink":
            unread = token.type == "link_open"
            start = max(start, source.find("<" if unread else ">", start, end) + 1)
        elif token.type == "html_inline":
            start = max(start, source.find(">", start, end) + 1)
            unread = wanted.startswith("<sup")
        elif not unread and (wanted := _CHECKBOX.sub("", wanted)):
            first = source.find(wanted, start, end)
            if first < 0:  # better some marks too many than words too few
                yield start, start + len(source[start:end].rstrip()), ""
                return
            start = first + len(wanted)
            yield first, start, token.content if token.type == "text_special" else ""
