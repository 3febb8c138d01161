"""The default output: each chain with its mentions, for reading."""

from collections.abc import Iterator, Sequence

from mlncoref.render.view import View, counted, one_line
from mlncoref.results import Result

WIDTH = 100
UNNAMED = "(not named)"


def render(result: Result) -> str:
    """A heading, then each chain's name and its mentions with their sentence numbers."""
    view = View(result)
    heading = ": ".join(filter(None, [one_line(result.doc_key), view.summary()]))
    lines = [f"{heading} (sentence numbers in brackets)" if result.chains else heading]
    digits = len(str(len(result.chains)))
    for number, chain in enumerate(result.chains, 1):
        name = view.words(chain.name) if chain.name else UNNAMED
        lines += ["", f"{number:>{digits}}. {name}: {counted(len(chain.mentions), 'mention')}"]
        items = [f"{view.words(m)} [{view.sentence_number(m)}]" for m in chain.mentions]
        lines += _wrapped(items, " " * (digits + 2))
    return "\n".join(lines) + "\n"


def _wrapped(items: Sequence[str], indent: str) -> Iterator[str]:
    """Lines that break between mentions, never inside one."""
    line = indent + items[0]
    for item in items[1:]:
        if len(line) + len(item) + 5 > WIDTH:
            yield line + " ·"
            line = indent + item
        else:
            line += " · " + item
    yield line
