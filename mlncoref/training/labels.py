"""What a corpus says is the answer to each of the engine's questions."""

from collections import Counter, defaultdict

from mlncoref.document import Document, Span
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.question import Option, Question
from mlncoref.mentions.heads import by_parse
from mlncoref.mentions.markable import Markable
from mlncoref.training.speech import gold_chain

_SAMPLE = 300  # mentions that tell an entity's chain


class Labels:
    """The gold chains of a parsed document, matched to markables by span or else by head."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._by_head: dict[int, list[tuple[Span, int]]] = defaultdict(list)
        self._by_span: dict[tuple[int, int], int] = {}
        self._known: dict[Markable, int | None] = {}
        for number, chain in enumerate(document.chains or ()):
            for span in chain:
                self._by_span[span.start, span.end] = number
                head = by_parse(document, range(span.start, span.end))
                self._by_head[head].append((span, number))

    def chain(self, mention: Markable) -> int | None:
        """The number of the mention's gold chain."""
        if mention not in self._known:
            self._known[mention] = self._match(mention)
        return self._known[mention]

    def _match(self, mention: Markable) -> int | None:
        if (exact := self._by_span.get((mention.start, mention.end))) is not None:
            return exact
        rivals = self._by_head.get(mention.head, [])
        if mention.function == "Label":  # a corpus may take in its full stop
            rivals = [r for i in range(mention.start, mention.end + 1) for r in self._by_head[i]]
        if mention.parts:  # a coordination has the head of its first part
            rivals = [rival for rival in rivals if rival[0].end > mention.parts[-1].head]
        elif mention.conjunct:
            rivals = [rival for rival in rivals if rival[0].end <= mention.outer_end + 1]
        if not rivals:
            return None
        return min(rivals, key=lambda rival: abs(rival[0].end - mention.end))[1]

    def right(self, question: Question) -> list[int] | None:
        """The options in the mention's chain, nearest first. None where the corpus does not say."""
        mention, document = question.mention, self._document
        coverage = document.coverage
        if question.family == "member":
            return self._members(question) if coverage.groups else None
        if question.family in ("turn", "given"):
            chain = gold_chain(question, document, self.chain)
            return None if chain is None else self._options_in(chain, question)
        if mention.kind not in coverage.complete | coverage.partial:
            return None
        if mention.kind == "reflexive" and mention.kind not in coverage.complete:
            return None  # such corpora chain every "sich", or none
        if question.family == "join":
            return self._same_entities(question)
        chain = self.chain(mention)
        if chain is None:
            is_marked = (
                mention.head in document.non_referring or mention.head in document.unlabelled
            )
            is_complete = mention.kind in coverage.complete and not coverage.people_only
            return [] if (is_marked or is_complete) and mention.lemma != "was" else None
        if mention.may_be_polite and self._is_address(chain, question):
            return []
        return self._options_in(chain, question)

    def _options_in(self, chain: int, question: Question) -> list[int]:
        fits = [self._fit(question, option, chain) for option in question.options]
        best = max(fits, default=0)
        return [rank for rank, fit in enumerate(fits) if fit == best > 0]

    def _same_entities(self, question: Question) -> list[int] | None:
        """The options that mostly lie in the chain in which the entity does, the largest first."""
        discourse, coverage = question.discourse, self._document.coverage

        def commonest(entity: Entity | None) -> tuple[int | None, int]:
            numbers = discourse.profiles[entity].numbers if entity else []
            chains = Counter(self.chain(discourse.mentions[n]) for n in numbers[:_SAMPLE])
            del chains[None]
            return chains.most_common(1)[0] if chains else (None, 0)

        chain, _ = commonest(discourse.entity_of(question.mention))
        if chain is None:
            is_complete = question.mention.kind in coverage.complete and not coverage.people_only
            return [] if is_complete else None
        found = [commonest(option.entity) for option in question.options]
        right = [rank for rank, (other, _) in enumerate(found) if other == chain]
        return sorted(right, key=lambda rank: -found[rank][1])

    def _members(self, question: Question) -> list[int]:
        chain = self.chain(question.mention)
        members = next((of for group, of in self._document.groups if group == chain), ())
        return [c.rank for c in question.options if self.chain(c.mention) in members]

    def _fit(self, question: Question, option: Option, chain: int) -> int:
        """After a wrong link, an entity's last noun and last pronoun can be in different chains."""
        last = self.chain(option.mention) == chain
        nominal = option.entity.last_nominal
        noun = nominal is not None and self.chain(nominal) == chain
        if question.family == "noun" and nominal is not None:
            return 2 * noun + (last and noun)
        return 2 * last + noun

    def _is_address(self, chain: int, question: Question) -> bool:
        """Whether an opening "Sie" in speech belongs to a chain that only polite address fits."""
        turn = question.turn
        near = [*(turn.voices.values() if turn else ()), *question.neighbours]
        return any(m.lemma == "Sie" and self.chain(m) == chain for m in near)
