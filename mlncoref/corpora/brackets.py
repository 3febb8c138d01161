"""The bracket column of the CoNLL formats: `(7`, `7)` and `(7)`."""

import re
from collections import defaultdict

from mlncoref.corpora import limits
from mlncoref.corpora.builder import Builder
from mlncoref.corpora.sources import quoted
from mlncoref.document import Document

EMPTY = frozenset({"", "-", "_", "*"})
CELL = re.compile(r"(?:[-_*]|[\d()|]*)\Z")
_ITEM = re.compile(r"(\(?)(\w+)(\)?)|\|")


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
        if _ITEM.sub("", cell) or not ("(" in cell or ")" in cell or CELL.match(cell)):
            raise error(
                f"the last column has {quoted(cell)}, not coreference brackets. "
                "Write (7, 7), (7) or - there, or complete the line.",
                line,
            )
        for opens, chain, closes in _ITEM.findall(cell):
            if opens:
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
            line, chain = min(left)
            raise self._builder.source.error(
                f"{quoted('(' + chain)} opens a mention that is never closed. "
                "Add its closing bracket, or get a complete copy.",
                line,
            )


def cells(document: Document) -> list[str]:
    """One cell per token, empty where no mention starts or ends."""
    opening, single, closing = defaultdict(list), defaultdict(list), defaultdict(list)
    mentions = [(span, n) for n, chain in enumerate(document.chains or ()) for span in chain]
    for span, number in sorted(mentions, key=lambda mention: mention[0].order):
        if span.end == span.start + 1:
            single[span.start].append(f"({number})")
        else:
            opening[span.start].append(f"({number}")
            closing[span.end - 1].insert(0, f"{number})")
    found = [""] * len(document.tokens)
    for i in opening.keys() | single.keys() | closing.keys():
        crosses = closing[i] and opening[i]  # then the old mention must close first
        order = (closing, opening, single) if crosses else (opening, single, closing)
        found[i] = "|".join(item for part in order for item in part[i])
    return found
