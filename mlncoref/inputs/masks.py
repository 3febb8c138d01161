"""Hiding what is not running text. A masked text keeps its length, and so its offsets."""

from collections.abc import Iterable, Iterator

HIDDEN = "\u2060"  # invisible, so cleaning drops it
BREAK = "\u2029"  # surely ends a paragraph

Edit = tuple[int, int, str]
"""What [start, end) shows instead: nothing, or something no longer than itself."""


def masked(text: str, edits: Iterable[Edit]) -> str:
    """The text with the edits, which are in order."""
    parts: list[str] = []
    done = 0
    for start, end, shown in edits:
        if done <= start < end:
            parts += text[done:start], shown.ljust(end - start, HIDDEN)
            done = end
    return "".join(parts) + text[done:]


def gaps(kept: Iterable[tuple[int, int, str]], length: int) -> Iterator[Edit]:
    """Edits that leave only these stretches. Each comes with what is to stand before it."""
    done = 0
    for start, end, joint in kept:
        yield done, start, joint
        done = end
    yield done, length, ""
