"""The engine's links turned into results."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from mlncoref.document import NOMINAL_KINDS, Document, Token
from mlncoref.incremental.discourse import Link
from mlncoref.incremental.engine import Engine, Settings
from mlncoref.incremental.question import Scorer
from mlncoref.mentions.markable import Markable
from mlncoref.results import Candidate, Chain, Decision, Mention, Rejection, Result


def resolve(document: Document, scorer: Scorer, settings: Settings | None = None) -> Result:
    """Resolve a whole document that is parsed in the TIGER scheme."""
    engine = Engine(scorer, settings)
    engine.feed(document)
    outcome = Outcome(document.tokens)
    outcome.add_text(document.text, 0)
    return outcome.result(document, engine.discourse.links)


class Outcome:
    """Makes one `Mention` for each markable that a result shows."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self._mentions: dict[Markable, Mention] = {}
        self._texts: list[str] = []
        self._starts: list[int] = []

    def add_text(self, text: str, start: int) -> None:
        """Take in the stretch of the text that begins at this code point."""
        self._texts.append(text)
        self._starts.append(start)

    def result(self, document: Document, links: Sequence[Link]) -> Result:
        chains = [self._chain(members) for members in _partition(links)]
        chains.sort(key=lambda chain: chain.mentions[0].order)
        return Result(document.key, tuple(chains), self.decisions(links), document)

    def decisions(self, links: Iterable[Link]) -> tuple[Decision, ...]:
        """The decisions in text order."""

        def shown(markable: Markable | None) -> Mention | None:
            return self._mention(markable) if markable else None

        return tuple(
            Decision(
                self._mention(link.mention),
                shown(link.chosen.antecedent),
                link.chosen.probability,
                tuple(Candidate(shown(a), p, tuple(why)) for a, p, why in link.answers),
                tuple(Rejection(self._mention(m), why) for m, why in link.rejected),
            )
            for link in sorted(links, key=lambda link: (link.mention.start, -link.mention.end))
        )

    def _mention(self, markable: Markable) -> Mention:
        mention = self._mentions.get(markable)
        if mention is None:
            start, end = self._tokens[markable.start].start, self._tokens[markable.end - 1].end
            stretch = bisect_right(self._starts, start) - 1
            offset = self._starts[stretch]
            text = self._texts[stretch][start - offset : end - offset]
            mention = self._mentions[markable] = Mention(
                markable.start, markable.end, markable.head, start, end, text, markable.kind
            )
        return mention

    def _chain(self, members: list[Markable]) -> Chain:
        members.sort(key=lambda markable: (markable.start, -markable.end))
        nominal = [m for m in members if m.kind in NOMINAL_KINDS and m.tag != "PIS"]
        name = min(nominal, key=_fitness_as_name, default=None)
        return Chain(
            tuple(self._mention(member) for member in members),
            self._mention(name) if name else None,
        )


def _fitness_as_name(phrase: Markable) -> tuple[bool, bool, bool, int, bool]:
    """Lowest for a full name that is no genitive and not long; then for the first subject."""
    is_name = phrase.kind == "name"
    return (
        not is_name,
        phrase.function == "Gen" if is_name else phrase.determiner == "Poss",
        phrase.end - phrase.start > 8,
        -len(phrase.names) * is_name,
        phrase.function != "Subj",
    )


def _partition(links: Iterable[Link]) -> list[list[Markable]]:
    """The transitive closure of the links. An antecedent is always settled before its anaphor."""
    chain_of: dict[Markable, list[Markable]] = {}
    chains = []
    for link in links:
        if antecedent := link.chosen.antecedent:
            if antecedent not in chain_of:
                chain_of[antecedent] = [antecedent]
                chains.append(chain_of[antecedent])
            chain_of[link.mention] = chain_of[antecedent]
            chain_of[antecedent].append(link.mention)
    return chains
