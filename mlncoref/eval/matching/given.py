"""Gold mentions: the engine is given the corpus's mentions in place of those that it finds."""

from bisect import bisect_left
from operator import attrgetter

from mlncoref.document import Document
from mlncoref.mentions import names
from mlncoref.mentions.heads import by_parse
from mlncoref.mentions.markable import Draft
from mlncoref.mentions.phrases import noun_phrase
from mlncoref.mentions.syntax import Tree


class GivenMentions:
    """Each gold mention takes the description of the found one that has its head, if any has."""

    def __init__(self, gold: Document) -> None:
        self._gold = gold
        self.spans = sorted({span[:2] for chain in gold.chains or () for span in chain})

    def __call__(self, found: list[Draft], tree: Tree) -> list[Draft]:
        sentence, runs = tree.sentence, names.runs(tree)
        first, last = (bisect_left(self.spans, (at,)) for at in (sentence.start, sentence.stop))
        spans = [(start, end) for start, end in self.spans[first:last] if end <= sentence.stop]
        exact = {(draft.start, draft.end): draft for draft in found}
        kept = [exact.pop(span) for span in spans if span in exact]
        for start, end in sorted(set(spans) - {(draft.start, draft.end) for draft in kept}):
            head = by_parse(self._gold, range(start, end))
            rivals = [span for span, draft in exact.items() if draft.head == head]
            rival = min(rivals, key=lambda span: abs(span[1] - end), default=None)
            inside = {i: run for i, run in runs.items() if start <= run.start and run.stop <= end}
            draft = exact.pop(rival) if rival else noun_phrase(tree, head, inside)
            draft.start, draft.end, draft.outer_end = start, end, max(end, draft.outer_end)
            kept.append(draft)
        # The engine needs a coordination's parts. They are not scored unless they are gold too.
        parts = [part for draft in kept for part in draft.parts]
        return sorted(dict.fromkeys([*kept, *parts]), key=attrgetter("place"))
