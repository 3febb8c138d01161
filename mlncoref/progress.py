"""Progress on stderr. Silent until the command line switches it on: the library prints nothing."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_shown = False


def show(on: bool) -> None:
    """Switch progress on or off for this process."""
    global _shown
    _shown = on


def is_shown() -> bool:
    return _shown


def say(message: str) -> None:
    """Announce a step."""
    if _shown:
        print(message, file=sys.stderr, flush=True)


def track(
    items: Iterable[T], label: str, total: int | None = None, unit: str = "doc"
) -> Iterator[T]:
    """Pass the items on. A slow loop gets a bar on a terminal, and an occasional line in a log."""
    if not _shown:
        return iter(items)
    from tqdm import tqdm

    pause = 0.2 if sys.stderr.isatty() else 15.0
    return iter(
        tqdm(items, label, total, unit=unit, delay=max(pause, 1), mininterval=pause, leave=False)
    )
