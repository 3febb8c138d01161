"""HTML building blocks: escaping, the frame of a page, and a text with its mentions marked."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Iterator, Sequence
from importlib import resources

from mlncoref.results import Result
from mlncoref.version import __version__

# A block that is off the screen is not laid out, so a long text needs many blocks.
SHORTEST_BLOCK = 1_500
LONGEST_BLOCK = 6_000
_BLOCK, _PARAGRAPH = -2, -1  # these sort before the number of any mention

_NOT_IN_HTML = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def escape(text: str) -> str:
    """Text that is safe between tags and in quoted attributes."""
    return html.escape(_NOT_IN_HTML.sub("\ufffd", text))


def data_block(data: object) -> str:
    """JSON that no text in it can end early."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" id="data">{text}</script>'


def frame(title: str, body: str, scripts: Sequence[str] = (), style: str = "") -> str:
    """A whole page. Its policy lets it load nothing, and run nothing but its own script."""
    style = style or _asset("page.css")
    script = "\n".join(map(_asset, scripts))
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta name="generator" content="mlncoref {__version__}">\n'
        f"<title>{escape(title)}</title>\n<style>{style}</style>\n</head>\n<body>\n{body}\n"
        + (f"<script>{script}</script>\n" if script else "")
        + "</body>\n</html>\n"
    )


def _asset(name: str) -> str:
    return (resources.files("mlncoref.render") / "assets" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def marked_text(result: Result, marks: Sequence[tuple[int, int, str]]) -> str:
    """The text in blocks, with a span for each mark: start, end and attributes, in order."""
    text = result.text
    out = ["<div><p>"]
    ends: list[int] = []
    done = 0

    def advance(position: int) -> None:
        nonlocal done
        while ends and ends[-1] <= position:
            end = ends.pop()
            out.append(escape(text[done:end]) + "</span>")
            done = end
        out.append(escape(text[done:position]))
        done = position

    events = list(_breaks(result))
    events += [(mark[0], number) for number, mark in enumerate(marks)]
    for place, number in sorted(events):
        advance(place)
        if number >= 0:
            _, end, attributes = marks[number]
            # HTML cannot show spans that cross: the later one stops where the earlier does.
            ends.append(min([end, *ends[-1:]]))
            out.append(f"<span {attributes}>")
        elif not ends:
            out.append("</p><p>" if number == _PARAGRAPH else "</p></div><div><p>")
    advance(len(text))
    return "".join(out) + "</p></div>"


def _breaks(result: Result) -> Iterator[tuple[int, int]]:
    """Where paragraphs and blocks start. A very long paragraph is cut between sentences."""
    document = result.document
    paragraphs = set(document.paragraphs)
    last = 0
    for sentence in document.sentences[1:]:
        start, opens = document.tokens[sentence.start].start, sentence.start in paragraphs
        if start - last > (SHORTEST_BLOCK if opens else LONGEST_BLOCK):
            last = start
            yield start, _BLOCK
        elif opens:
            yield start, _PARAGRAPH
