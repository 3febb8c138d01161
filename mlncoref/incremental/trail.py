"""Undoing changes, so that the engine can try an answer and take it back."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")


class Trail:
    """Notes how to undo each change while a trial runs. Outside a trial it notes nothing."""

    def __init__(self) -> None:
        self._undo: list[Callable[[], object]] | None = None

    @property
    def in_trial(self) -> bool:
        return self._undo is not None

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Undo all changes at the end of the block. Trials can be nested."""
        outer = self._undo
        undo: list[Callable[[], object]] = []
        self._undo = undo
        try:
            yield
        finally:
            for step in reversed(undo):
                step()
            self._undo = outer

    def keep(self, thing: T) -> T:
        """Call this before changing an object with slots. Its lists may only be appended to."""
        if self._undo is not None:
            state = []
            for name in thing.__slots__:  # type: ignore[attr-defined]
                value = getattr(thing, name)
                if type(value) in (dict, set, deque):
                    value = value.copy()
                state.append((name, value, len(value) if type(value) is list else -1))
            self._undo.append(partial(_restore, thing, state))
        return thing

    def put(self, table: list[T] | dict[Any, T], key: Any, value: T) -> None:
        """Set one item of a table that is too large to copy."""
        if self._undo is not None:
            if isinstance(table, dict) and key not in table:
                self._undo.append(partial(table.pop, key))
            else:
                self._undo.append(partial(table.__setitem__, key, table[key]))
        table[key] = value


def _restore(thing: object, state: list[tuple[str, Any, int]]) -> None:
    for name, value, length in state:
        if length >= 0:
            del value[length:]
        setattr(thing, name, value)
