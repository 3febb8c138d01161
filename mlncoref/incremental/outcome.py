"""The engine's links turned into results."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mlncoref.document import NOMINAL_KINDS, Document
from mlncoref.german.pronouns import ABSTRACT
from mlncoref.incremental import naming
from mlncoref.incremental.attribution import attributions
from mlncoref.incremental.engine import Engine, Settings
from mlncoref.incremental.joining import join
from mlncoref.incremental.links import Link
from mlncoref.incremental.question import Scorer
from mlncoref.mentions.markable import Markable
from mlncoref.results import Candidate, Chain, Decision, Entity, Mention, Rejection, Result, Speech


def resolve(document: Document, scorer: Scorer, settings: Settings | None = None) -> Result:
    """Resolve a whole document that is parsed in the TIGER scheme."""
    engine = Engine(scorer, settings)
    engine.bonds.pin(document)
    engine.feed(document)
    join(engine)
    engine.bonds.warn_of_unmatched(document.key)
    outcome = Outcome(engine)
    outcome.add_text(document.text, 0)
    return outcome.result(document)


class Outcome:
    """Makes one `Mention` for each markable that a result shows."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._discourse, self._tokens = engine.discourse, engine.discourse.tokens
        self._mentions: dict[Markable, Mention] = {}
        self._texts: list[str] = []
        self._starts: list[int] = []

    def add_text(self, text: str, start: int) -> None:
        """Take in the stretch of the text that begins at this code point."""
        self._texts.append(text)
        self._starts.append(start)

    def result(self, document: Document) -> Result:
        discourse, settings = self._discourse, self._engine.settings
        pins = settings.stated.pins_of(document.key) if settings.stated else []
        groups = _partition(discourse.links)
        if settings.singletons:
            linked = {mention.number for group in groups for mention in group}
            groups += ([m] for m in discourse.mentions if m.number not in linked and _refers(m))
        for group in groups:
            group.sort(key=_order)
        groups.sort(key=lambda group: _order(group[0]))
        chain_of = {mention.number: n for n, group in enumerate(groups) for mention in group}
        return Result(
            document.key,
            tuple(map(self._chain, groups)),
            self.decisions(discourse.links),
            document,
            tuple(self._entity(group, chain_of) for group in groups),
            tuple(self._speech(chain_of)),
            settings.model,
            tuple((*pin.mention, *pin.other, pin.same) for pin in pins),
        )

    def decisions(self, links: Iterable[Link]) -> tuple[Decision, ...]:
        """The decisions in text order."""
        return tuple(map(self._decision, sorted(links, key=lambda link: _order(link.mention))))

    def _decision(self, link: Link) -> Decision:
        shown = self._mention
        return Decision(
            shown(link.mention),
            shown(link.chosen.antecedent) if link.chosen.antecedent else None,
            link.chosen.probability,
            tuple(Candidate(shown(a) if a else None, p, tuple(why)) for a, p, why in link.answers),
            tuple(Rejection(shown(m), why) for m, why in link.rejected),
            link.basis,
        )

    def _entity(self, group: list[Markable], chain_of: dict[int, int]) -> Entity:
        entity = naming.describe(group, self._discourse)
        if self._engine.settings.stated and (role := self._engine.bonds.role(group)):
            aliases = dict.fromkeys((*role.aliases, entity.name, *entity.aliases))
            others = tuple(alias for alias in aliases if alias and alias != role.name)
            entity = replace(entity, name=role.name, aliases=others)
        if members := naming.members(group, self._discourse):
            chains = dict.fromkeys(chain_of[m.number] for m in members if m.number in chain_of)
            mentions = tuple(map(self._mention, members))
            return replace(entity, members=tuple(chains), member_mentions=mentions)
        return entity

    def _speech(self, chain_of: dict[int, int]) -> Iterator[Speech]:
        def chain(link: Link | None) -> int | None:
            if link is None:
                return None
            return chain_of.get((link.chosen.antecedent or link.mention).number)

        for turn, speaker, addressee in attributions(self._discourse):
            yield Speech(
                turn.start,
                turn.end,
                self._tokens[turn.start].start,
                self._tokens[turn.end - 1].end,
                chain(speaker),
                chain(addressee),
                self._decision(speaker) if speaker else None,
                self._decision(addressee) if addressee else None,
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
        name = naming.best_name(members)
        return Chain(tuple(map(self._mention, members)), self._mention(name) if name else None)


def _order(mention: Markable) -> tuple[int, int]:
    return mention.start, -mention.end


def _refers(mention: Markable) -> bool:
    """Whether a mention that is linked to nothing stands for an entity all the same."""
    if mention.kind in NOMINAL_KINDS:
        return mention.tag != "PIS" or mention.lemma not in ABSTRACT
    return mention.kind in ("personal", "possessive", "speaker")


def _partition(links: Iterable[Link]) -> list[list[Markable]]:
    """The transitive closure of the links."""
    chain_of: dict[int, list[Markable]] = {}
    for link in links:
        if antecedent := link.chosen.antecedent:
            ends = [chain_of.setdefault(m.number, [m]) for m in (link.mention, antecedent)]
            smaller, larger = sorted(ends, key=len)
            larger += smaller
            chain_of.update((mention.number, larger) for mention in smaller)
    return list({id(chain): chain for chain in chain_of.values()}.values())
