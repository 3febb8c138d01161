"""The left-to-right pass."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from mlncoref.document import NOMINAL_KINDS, Document, Kind
from mlncoref.german.agreement import ANY
from mlncoref.german.pronouns import ABSTRACT
from mlncoref.incremental import beam, candidates, groups, nouns, proposals, speakers
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.links import Answer, Link, unlinked
from mlncoref.incremental.lookahead import Joint, Lookahead
from mlncoref.incremental.proposals import Propose
from mlncoref.incremental.question import Explained, Family, Scorer, Search
from mlncoref.incremental.stated.bonds import Bonds
from mlncoref.incremental.stated.files import Stated
from mlncoref.mentions.finder import find_markables
from mlncoref.mentions.markable import Draft, Markable
from mlncoref.mentions.syntax import Tree

_SHOWN = 3  # answers kept with a decision that needs no explanation


@dataclass(frozen=True, slots=True)
class Settings:
    """How the engine runs."""

    skip: frozenset[Kind] = frozenset()  # kinds of mention that are never linked
    min_probability: float = 0.0
    explain: bool = False
    pairwise: bool = False  # a mention-pair model: every mention stands alone until the end
    hypernyms: Callable[[str], Iterable[str]] | None = None  # of a word in lower case
    propose: Propose | None = None
    offer: Callable[[Search], None] | None = None  # adds candidates of a phrase from knowledge
    predicates: frozenset[str] | None = None  # that count as known, if not the scorer's own
    beam: bool = False
    singletons: bool = False
    model: str = ""  # its name, for the result
    stated: Stated | None = None
    mentions: Callable[[list[Draft], Tree], list[Draft]] | None = None  # replaces those found
    joint: Joint | None = None  # which pronouns are tied, if not as the scorer says


class Engine:
    """Resolves a text that is fed to it in whole paragraphs.

    A decision stays open at most to the end of its sentence (a pronoun that points forward) or of
    the sentence after its quotation (a speaker named afterwards). All are final when `feed` ends.
    """

    def __init__(self, scorer: Scorer, settings: Settings | None = None) -> None:
        self.scorer = scorer
        self.settings = settings or Settings()
        known = self.settings.predicates or getattr(scorer, "predicates", frozenset())
        self.discourse = Discourse(self.settings.hypernyms, known)
        self.bonds = Bonds(self.settings.stated or Stated(), self.discourse)
        joint = self.settings.joint or getattr(scorer, "joint", None)
        self._ahead = Lookahead(joint, self.settings.skip) if joint else None

    def feed(self, piece: Document) -> None:
        """Read on. Token numbers in `piece` count from its own start."""
        discourse = self.discourse
        tokens, offset, first = discourse.tokens, len(discourse.tokens), len(discourse.sentences)
        if not piece.tokens:
            return
        if offset:
            tokens += (token._replace(head=token.head + offset) for token in piece.tokens)
        else:
            tokens += piece.tokens
        for at in range(offset, len(tokens)):
            if not tokens[at].text:  # given tokens can be empty; rules read a word's first letter
                tokens[at] = tokens[at]._replace(text=" ")
        for name, cells in piece.columns.items():
            column = discourse.columns.setdefault(name, [])
            column += [""] * (offset - len(column)) + list(cells)
        discourse.sentences += (range(s.start + offset, s.stop + offset) for s in piece.sentences)
        starts = sorted({offset, *(start + offset for start in piece.paragraphs)})
        discourse.paragraphs += starts
        speakers.find_turns(piece, starts, discourse)
        for number in range(first, len(discourse.sentences)):
            self._read_sentence(number)
            self._resolve_up_to(discourse.sentences[number].stop, number, set())
        speakers.close_turns(len(tokens) + 1, self)

    def _read_sentence(self, number: int) -> None:
        discourse = self.discourse
        sentence, first = discourse.sentences[number], len(discourse.mentions)
        paragraph = discourse.paragraph_at(sentence.start)
        drafts = find_markables(
            tree := Tree(discourse.tokens, sentence), discourse.knows("adverb_form")
        )
        if self.settings.mentions:
            drafts = self.settings.mentions(drafts, tree)
        for count, draft in enumerate(drafts, first):
            draft.number, draft.sentence, draft.paragraph = count, number, paragraph
        speakers.read_sentence(sentence, drafts, discourse)
        if self.settings.stated:
            self.bonds.read(discourse.in_sentence(number))

    def _resolve_up_to(self, token: int, sentence: int, begun: set[int]) -> None:
        discourse = self.discourse
        for mention in discourse.in_sentence(sentence):
            if mention.head <= token:
                self._resolve(mention, begun)
        if token >= (stop := discourse.sentences[sentence].stop):
            speakers.close_turns(stop, self)

    def _go_on(self, begun: set[int], link: Link, token: int) -> None:
        """In a trial: settle a link, and resolve as far as a token of this sentence or the next."""
        sentence, ahead, self._ahead = link.mention.sentence, self._ahead, None
        self.settle(link.mention, link)
        self._resolve_up_to(token, sentence, set(begun))
        if token >= self.discourse.sentences[sentence].stop:
            self._read_sentence(sentence + 1)
            self._resolve_up_to(token, sentence + 1, set())
        self._ahead = ahead

    def _resolve(self, mention: Markable, begun: set[int]) -> None:
        if mention.number in begun:
            return
        begun.add(mention.number)
        discourse = self.discourse
        if mention.kind in NOMINAL_KINDS:
            mention = nouns.recognise_surname(mention, discourse)
        if mention.kind == "speaker":
            self._hold(mention)
        elif mention.kind in self.settings.skip:
            self.settle(mention, None)
        elif mention.kind in NOMINAL_KINDS and speakers.claims(mention, discourse):
            speakers.hold(mention, self)
        elif mention.kind in NOMINAL_KINDS:
            self._resolve_phrase(mention)
        else:
            search = self._search(mention, begun)
            if self._ahead:
                self._ahead.begin(search, begun, self._resolve, self._search)
            self._resolve_pronoun(mention, search, begun)

    def _resolve_phrase(self, phrase: Markable) -> None:
        search = Search(phrase, self.discourse)
        nouns.offer_entities(search)
        proposals.offer(search, self.settings.propose)
        if self.settings.offer:
            self.settings.offer(search)
        link = self.decide(search) if search.options else None
        if link and not link.chosen.antecedent:
            self.discourse.declined += (
                (phrase.number, other.number, p) for other, p, _ in link.answers[:_SHOWN] if other
            )
        self.settle(phrase, link if link and link.chosen.antecedent else None)
        nouns.describe_subject(phrase, self.discourse)
        groups.find_members(phrase, self)

    def _search(self, pronoun: Markable, begun: set[int]) -> Search:
        later = candidates.anticipated(pronoun, self.discourse.in_sentence(pronoun.sentence))
        for subject in later:
            self._resolve(subject, begun)
        later = [self.discourse.mentions[m.number] for m in later]
        search = Search(pronoun, self.discourse)
        if pronoun.kind == "reflexive":
            candidates.offer_subject(search)
        else:
            candidates.offer_antecedents(search, later, self.settings.explain)
            proposals.offer(search, self.settings.propose)
        return search

    def _resolve_pronoun(self, pronoun: Markable, search: Search, begun: set[int]) -> None:
        is_tied = self._ahead and self._ahead.is_tied(pronoun)
        link = self.decide(search)
        if self.settings.beam and not (is_tied or self.discourse.trail.in_trial):
            second = beam.reconsidered(link, self.discourse, partial(self._go_on, begun))
            link = second if second.chosen.probability >= self.settings.min_probability else link
        is_polite = pronoun.may_be_polite and link.answers[0].antecedent is None
        if pronoun.may_be_polite and self.bonds.concerns(pronoun):
            stated = self.discourse.entity_of(self._as_stated(pronoun, link).chosen.antecedent)
            is_polite = not stated.likely.agrees(pronoun.likely) if stated else is_polite
        if is_polite:
            polite = {"kind": "speaker", "lemma": "Sie", "readings": ANY, "likely": ANY}
            self._hold(self.discourse.revise(pronoun, **polite))
        else:
            self.settle(pronoun, link)
            groups.find_members(pronoun, self)

    def _hold(self, pronoun: Markable) -> None:
        if "speaker" not in self.settings.skip:
            speakers.hold(pronoun, self)
        elif self.bonds.concerns(pronoun):
            self.settle(pronoun, None)

    def decide(self, search: Search, family: Family | None = None) -> Link:
        """Ask the scorer. Nothing changes until the answer is settled."""
        mention, explain = search.mention, self.settings.explain
        if family is None and self.bonds.concerns(mention):
            search.keep(partial(self.bonds.allows, mention), "is stated to be another entity")
        rejected = search.rejected if explain else ()
        if not search.options:
            return unlinked(mention, rejected)
        scored = self.scorer(
            self._ahead.question(search, family) if self._ahead else search.question(family)
        )
        antecedents = [*(option.mention for option in search.options), None]
        order = sorted(range(len(antecedents)), key=scored.__getitem__, reverse=True)
        if explain and isinstance(scored, Explained):
            answers = [Answer(antecedents[i], scored[i], scored.reasons[i]) for i in order]
        else:
            answers = [
                Answer(antecedents[i], scored[i]) for i in order[: None if explain else _SHOWN]
            ]
        chosen = answers[0]
        if chosen.probability < self.settings.min_probability:
            chosen = Answer(None, scored[-1])
        return Link(mention, chosen, answers, rejected)

    def settle(self, mention: Markable, link: Link | None) -> Entity:
        """Add the mention to its antecedent's entity, or to the buffer as a new one."""
        discourse = self.discourse
        if is_stated := self.bonds.concerns(mention):
            stated = self._as_stated(mention, link)
            link = stated if link or stated.chosen.antecedent else None
        antecedent = link.chosen.antecedent if link else None
        known = None if self.settings.pairwise else discourse.entity_of(antecedent)
        if is_stated and known and not known.readings.agrees(mention.likely):
            discourse.edit(known).readings |= mention.likely  # its gender was a wrong guess
        entity = discourse.add(mention, known)
        if is_stated:
            self.bonds.bind(mention, entity)
        is_voice = mention.kind in ("speaker", "reflexive")
        if link:
            discourse.links.append(link)
            if known and not is_voice:
                is_nominal = mention.kind in NOMINAL_KINDS
                entity.certainty = 1.0 if is_nominal else entity.certainty * link.chosen.probability
        speakers.note(mention, entity, discourse)
        is_abstract = mention.tag == "PIS" and mention.lemma in ABSTRACT
        if not (is_voice or is_abstract or (mention.kind in ("es", "adverb") and not antecedent)):
            discourse.touch(entity, mention)
            if (turn := discourse.turn_of(mention)) and mention.function != "Address":
                turn.named.add(entity.number)
        return entity

    def _as_stated(self, mention: Markable, link: Link | None) -> Link:
        """The link that the cast and the pins demand, or this one if they allow it."""
        if forced := self.bonds.forced(mention):
            return forced
        if link and self.bonds.allows(mention, self.discourse.entity_of(link.chosen.antecedent)):
            return link
        return unlinked(mention)
