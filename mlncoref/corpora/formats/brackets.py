"""The bracket column of the CoNLL formats: `(7`, `7)` and `(7)`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from mlncoref.corpora import limits
from mlncoref.corpora.formats import columns
from mlncoref.corpora.formats.builder import Builder
from mlncoref.corpora.sources import Source, quoted
from mlncoref.document import Document, Span
from mlncoref.errors import InputError

EMPTY = frozenset({"", "-", "_", "*"})
_ITEM = re.compile(r"(\(?)(\w[\w.:-]*)(\)?)|\|")


class Brackets:
    """Reads one document's cells, in order."""

    def __init__(self, builder: Builder, lenient: bool = False) -> None:
        self._builder = builder
        self._lenient = lenient  # whether a bracket without its partner is dropped
        self._open: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._depth = 0

    def read(self, cell: str, token: int, line: int) -> None:
        """Items without a bracket are passed over: PCC repeats the number inside a mention."""
        if cell in EMPTY:
            return
        error = self._builder.source.error
        if _ITEM.sub("", cell) or not (
            "(" in cell or ")" in cell or columns.COREFERENCE.match(cell)
        ):
            raise error(
                f"the last column has {quoted(cell)}, not coreference brackets. "
                "Write (7, 7), (7) or - there, or complete the line.",
                line,
            )
        for opens, chain, closes in _ITEM.findall(cell):
            if opens:
                self._builder.announce(chain)
                self._open[chain].append((token, line))
                self._depth += 1
                if self._depth > limits.NESTING:
                    raise error(f"over {limits.NESTING} mentions are open. Close them.", line)
            if closes:
                if not self._open[chain]:
                    if self._lenient:
                        self._builder.notes["unpaired brackets"] += 1
                        continue
                    raise error(
                        f"{quoted(chain + ')')} closes a mention that was never opened. "
                        "Add its opening bracket or remove it.",
                        line,
                    )
                self._depth -= 1
                self._builder.mention(chain, self._open[chain].pop()[0], token + 1)

    def finish(self) -> None:
        left = [(line, chain) for chain, stack in self._open.items() for _, line in stack]
        if left and self._lenient:
            self._builder.notes["unpaired brackets"] += len(left)
        elif left:
            raise never_closed(self._builder.source, *min(left))


def never_closed(source: Source, line: int, chain: str) -> InputError:
    return source.error(
        f"{quoted('(' + chain)} opens a mention that is never closed. "
        "Add its closing bracket, or get a complete copy.",
        line,
    )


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
