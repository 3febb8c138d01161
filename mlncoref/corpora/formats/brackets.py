"""The bracket column of the CoNLL formats: `(7`, `7)` and `(7)`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from mlncoref.corpora import limits
from mlncoref.corpora.formats import columns
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.sources import quoted
from mlncoref.document import Document, Span

T = TypeVar("T")
EMPTY = frozenset({"", "-", "_", "*"})
_ITEM = re.compile(r"(\(?)(\w[\w.:-]*)(\)?)|\|")


class OpenMentions(Generic[T]):
    """The mentions whose closing bracket is still to come, each with what its reader keeps."""

    def __init__(self, builder: Builder, lenient: bool = False) -> None:
        self.builder = builder
        self._lenient = lenient  # whether a bracket without its partner is dropped
        self._stacks: dict[str, list[tuple[int, T]]] = defaultdict(list)
        self._depth = 0

    def open(self, chain: str, kept: T, line: int) -> None:
        self._stacks[chain].append((line, kept))
        self._depth += 1
        if self._depth > limits.NESTING:
            raise self.builder.source.error(
                f"over {limits.NESTING} mentions are open. Close them.", line
            )

    def close(self, chain: str, line: int) -> T | None:
        if self._stacks[chain]:
            self._depth -= 1
            return self._stacks[chain].pop()[1]
        self._unpaired(
            f"{quoted(chain + ')')} closes a mention that was never opened. "
            "Add its opening bracket or remove it.",
            line,
        )
        return None

    def finish(self) -> None:
        left = ((line, chain) for chain, stack in self._stacks.items() for line, _ in stack)
        for line, chain in sorted(left):
            self._unpaired(
                f"{quoted('(' + chain)} opens a mention that is never closed. "
                "Add its closing bracket, or get a complete copy.",
                line,
            )

    def _unpaired(self, message: str, line: int) -> None:
        if not self._lenient:
            raise self.builder.source.error(message, line)
        self.builder.notes["unpaired brackets"] += 1


class Brackets(OpenMentions[int]):
    """Reads one document's cells, in order."""

    def read(self, cell: str, token: int, line: int) -> None:
        """Items without a bracket are passed over: PCC repeats the number inside a mention."""
        if cell in EMPTY:
            return
        has_items = "(" in cell or ")" in cell or columns.COREFERENCE.match(cell)
        if _ITEM.sub("", cell) or not has_items:
            raise self.builder.source.error(
                f"the last column has {quoted(cell)}, not coreference brackets. "
                "Write (7, 7), (7) or - there, or complete the line.",
                line,
            )
        for opens, chain, closes in _ITEM.findall(cell):
            if opens:
                self.builder.announce(chain)
                self.open(chain, token, line)
            if closes and (start := self.close(chain, line)) is not None:
                self.builder.mention(chain, start, token + 1)


def items(
    size: int, chains: Iterable[Iterable[Span]], labels: Callable[[Span, int], tuple[str, str]]
) -> list[list[str]]:
    """Each token's brackets. `labels` gives what stands in a mention's opening and closing one."""
    opening, single, closing = defaultdict(list), defaultdict(list), defaultdict(list)
    mentions = [(span, n) for n, chain in enumerate(chains) for span in chain]
    for span, number in sorted(mentions, key=lambda mention: mention[0].order):
        first, last = labels(span, number)
        if span.end == span.start + 1:
            single[span.start].append(f"({first})")
        else:
            opening[span.start].append(f"({first}")
            closing[span.end - 1].append(f"{last})")
    found: list[list[str]] = [[] for _ in range(size)]
    for i in opening.keys() | single.keys() | closing.keys():
        closed = closing[i][::-1]
        # Where one mention ends on the word that starts another, the old one closes first.
        found[i] = [*closed, *opening[i], *single[i]] if opening[i] else [*single[i], *closed]
    return found


def cells(document: Document) -> list[str]:
    """One cell per token, empty where no mention starts or ends."""
    found = items(len(document.tokens), document.chains or (), lambda _, n: (str(n), str(n)))
    return ["|".join(own) for own in found]
