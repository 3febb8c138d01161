"""Single decisions against the gold chains."""

from collections import defaultdict

from mlncoref.document import Document, Span
from mlncoref.eval.matching.alignment import Markable, Reader
from mlncoref.results import Decision, Mention


class Gold:
    """A gold document that is asked about a resolver's mentions. They are matched by head."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._reader = Reader(document, "head")
        self.chains = [
            sorted(chain, key=lambda markable: markable.order)
            for chain in self._reader.entities(document)
        ]
        self._by_head: dict[int, list[tuple[Markable, int]]] = defaultdict(list)
        for number, chain in enumerate(self.chains):
            for markable in chain:
                self._by_head[markable.head].append((markable, number))
        self._seen: dict[tuple[int, int], Markable] = {}

    def markable(self, mention: Mention | Span) -> Markable:
        extent = mention.start, mention.end
        if extent not in self._seen:
            self._seen[extent] = self._reader.markable(Span(*extent))
        return self._seen[extent]

    def head(self, mention: Mention | Span) -> int:
        return self.markable(mention).head

    def is_judged(self, mention: Mention) -> bool:
        """Whether the corpus says which entity the mention belongs to, if to any."""
        if self.chain(mention) is not None:
            return True
        markable, document = self.markable(mention), self.document
        is_open = markable.head in document.unlabelled
        return markable.is_nominal or (markable.kind in document.coverage.complete and not is_open)

    def chain(self, mention: Mention | None) -> int | None:
        """The number of the mention's gold chain. Of several with its head, the closest fits."""
        if mention is None:
            return None
        markable = self.markable(mention)
        rivals = self._by_head.get(markable.head)
        if not rivals:
            return None
        return min(rivals, key=lambda rival: len({*rival[0].words} ^ {*markable.words}))[1]

    def is_anaphor(self, mention: Mention) -> bool:
        chain = self.chain(mention)
        return chain is not None and self.chains[chain][0].head != self.head(mention)

    def is_right(self, decision: Decision) -> bool | None:
        """Whether the antecedent is of the right entity. None where the corpus does not say."""
        chain = self.chain(decision.mention)
        if chain is None:
            if not self.is_judged(decision.mention):
                return None
            if self.document.coverage.people_only and self.chain(decision.antecedent) is None:
                return None
            return decision.antecedent is None
        if decision.antecedent is None:
            return not self.is_anaphor(decision.mention)
        return self.chain(decision.antecedent) == chain
