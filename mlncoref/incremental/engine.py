"""The left-to-right pass."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from mlncoref.document import NOMINAL_KINDS, Document, Kind
from mlncoref.incremental import candidates, nouns, phrases, speakers, speech
from mlncoref.incremental.entities import Discourse, Entity
from mlncoref.incremental.markable import ANY, Markable
from mlncoref.incremental.mentions import find_markables
from mlncoref.incremental.question import Question, Scorer
from mlncoref.incremental.speech import Turn
from mlncoref.incremental.syntax import Tree
from mlncoref.results import Reason

_SHOWN = 3  # answers kept with a decision that needs no explanation
_POLITE_REACH = 80  # tokens after a sure polite form in which an opening "Sie" may be one too


@dataclass(frozen=True, slots=True)
class Settings:
    """How the engine runs."""

    skip: frozenset[Kind] = frozenset()  # kinds of mention that are never linked
    min_probability: float = 0.0
    explain: bool = False
    pairwise: bool = False  # a mention-pair model: every mention stands alone until the end
    hypernyms: Callable[[str], Iterable[str]] | None = None  # of a word in lower case


class Answer(NamedTuple):
    antecedent: Markable | None
    probability: float
    reasons: Sequence[Reason] = ()


class Link(NamedTuple):
    """The decision for one mention."""

    mention: Markable
    chosen: Answer
    answers: Sequence[Answer]  # likeliest first
    rejected: Sequence[tuple[Markable, str]] = ()


class Engine:
    """Resolves a text that is fed to it in whole paragraphs.

    A decision stays open at most to the end of its sentence (a pronoun that points forward) or of
    the sentence after its quotation (a speaker named afterwards). All are final when `feed` ends.
    """

    def __init__(self, scorer: Scorer, settings: Settings | None = None) -> None:
        self.scorer = scorer
        self.settings = settings or Settings()
        self.discourse = Discourse(self.settings.hypernyms)
        self.links: list[Link] = []  # in the order in which they were made
        self._paragraphs: list[int] = []
        self._markables = 0
        self._coming: deque[Turn] = deque()
        self._open: deque[Turn] = deque()
        self._waiting: deque[tuple[Markable, Sequence[Markable]]] = deque()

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
        discourse.sentences += (range(s.start + offset, s.stop + offset) for s in piece.sentences)
        starts = sorted({offset, *(start + offset for start in piece.paragraphs)})
        self._paragraphs += starts
        if len(set(piece.speakers)) > 1:
            self._coming += speech.labelled_turns(piece.speakers, offset)
        else:
            for start, end in pairwise([*starts, len(tokens)]):
                if start < end:
                    self._coming += speech.quoted_turns(tokens, range(start, end))
        for number in range(first, len(discourse.sentences)):
            self._read_sentence(number)
        self._close_turns(len(tokens) + 1)

    def _read_sentence(self, number: int) -> None:
        discourse = self.discourse
        sentence = discourse.sentences[number]
        paragraph = bisect_right(self._paragraphs, sentence.start) - 1
        while self._coming and self._coming[0].start <= sentence.stop:
            turn = self._coming.popleft()
            turn.paragraph = bisect_right(self._paragraphs, turn.start) - 1
            self._open.append(turn)
            discourse.turns.append(turn)
        markables = find_markables(Tree(discourse.tokens, sentence))
        for mention in markables:
            self._markables += 1
            mention.number, mention.sentence, mention.paragraph = self._markables, number, paragraph
            for turn in self._open:
                if turn.start <= mention.head < turn.end:
                    mention.turn = turn
            if mention.lemma == "Sie":
                discourse.last_polite = mention.head
            elif mention.turn and mention.category and speakers.is_vocative(mention, discourse):
                mention.function = "Address"
                mention.turn.vocatives.append(mention)
            elif mention.category == "person" and speakers.is_salutation(mention, discourse):
                mention.function = "Address"
                discourse.narration.vocatives[:] = [mention]
        for turn in self._open:
            if not turn.label:
                speakers.find_frame(turn, markables, discourse)
        begun: set[Markable] = set()
        for mention in markables:
            self._resolve(mention, markables, begun)
        self._close_turns(sentence.stop)

    def _resolve(self, mention: Markable, neighbours: list[Markable], begun: set[Markable]) -> None:
        if mention in begun:
            return
        begun.add(mention)
        question = Question(mention, self.discourse, neighbours)
        if mention.kind in NOMINAL_KINDS:
            nouns.recognise_surname(question)
        kind = mention.kind
        if kind == "speaker":
            self._hold(mention, neighbours)
        elif kind in self.settings.skip:
            self._settle(mention, None)
        elif kind in NOMINAL_KINDS:
            nouns.offer_entities(question)
            link = self._decide(question) if question.options else None
            self._settle(mention, link if link and link.chosen.antecedent else None)
            if mention.function == "Pred":
                self._describe_subject(mention, neighbours)
        else:
            later = candidates.anticipated(mention, neighbours)
            for subject in later:
                self._resolve(subject, neighbours, begun)
            self._resolve_pronoun(question, later)

    def _resolve_pronoun(self, question: Question, later: Sequence[Markable]) -> None:
        pronoun = question.mention
        if pronoun.may_be_polite and pronoun.turn is None:
            pronoun.may_be_polite = pronoun.head - self.discourse.last_polite < _POLITE_REACH
        if pronoun.kind == "reflexive":
            candidates.offer_subject(question)
        else:
            candidates.offer_antecedents(question, later, self.settings.explain)
        link = self._decide(question)
        if pronoun.may_be_polite and link.answers[0].antecedent is None:
            pronoun.kind, pronoun.lemma = "speaker", "Sie"
            pronoun.readings = pronoun.likely = ANY
            self._hold(pronoun, question.neighbours)
        else:
            self._settle(pronoun, link)

    def _hold(self, pronoun: Markable, neighbours: Sequence[Markable]) -> None:
        """Keep a pronoun in direct speech open until we have seen who speaks."""
        if "speaker" in self.settings.skip:
            return
        if pronoun.turn is None:
            self._resolve_speaker(pronoun, neighbours)
        else:
            self._waiting.append((pronoun, neighbours))

    def _close_turns(self, position: int) -> None:
        """Resolve the pronouns of the turns that ended before this token, or that run on."""
        while self._open and self._open[0].end < position:
            self._open.popleft()
        while self._waiting:
            pronoun, neighbours = self._waiting[0]
            if pronoun.turn in self._open and position - pronoun.head < speech.LONGEST:
                break
            self._waiting.popleft()
            self._resolve_speaker(pronoun, neighbours)

    def _resolve_speaker(self, pronoun: Markable, neighbours: Sequence[Markable]) -> None:
        question = Question(pronoun, self.discourse, neighbours)
        speakers.offer_participants(question)
        self._settle(pronoun, self._decide(question))
        turn = pronoun.turn or self.discourse.narration
        turn.voices[pronoun.lemma] = pronoun
        if turn.label and pronoun.lemma == "ich":
            self.discourse.labelled[turn.label] = turn

    def _decide(self, question: Question) -> Link:
        mention, explain = question.mention, self.settings.explain
        rejected = question.rejected if explain else ()
        if not question.options:
            certain = Answer(None, 1.0)
            return Link(mention, certain, (certain,), rejected)
        probabilities = self.scorer(question)
        antecedents = [*(option.mention for option in question.options), None]
        order = sorted(range(len(antecedents)), key=probabilities.__getitem__, reverse=True)
        if explain and question.reasons:
            answers = [Answer(antecedents[i], probabilities[i], question.reasons[i]) for i in order]
        else:
            shown = order if explain else order[:_SHOWN]
            answers = [Answer(antecedents[i], probabilities[i]) for i in shown]
        chosen = answers[0]
        if chosen.probability < self.settings.min_probability:
            chosen = Answer(None, probabilities[-1])
        return Link(mention, chosen, answers, rejected)

    def _settle(self, mention: Markable, link: Link | None) -> None:
        """Add the mention to its antecedent's entity, or to the buffer as a new one."""
        antecedent = link.chosen.antecedent if link else None
        entity = antecedent.entity if antecedent and not self.settings.pairwise else None
        if entity is None:
            entity = Entity(mention)
        else:
            entity.add(mention)
            if link and mention.kind not in ("speaker", "reflexive"):
                is_nominal = mention.kind in NOMINAL_KINDS
                entity.certainty = 1.0 if is_nominal else entity.certainty * link.chosen.probability
        if link:
            self.links.append(link)
        if any(turn.frame is mention for turn in self._open) and entity.category != "group":
            entity.category = "person"  # it speaks
        if mention.kind in ("speaker", "reflexive") or (mention.kind == "es" and not antecedent):
            return
        if mention.tag == "PIS" and mention.lemma in phrases.ABSTRACT:
            return
        self.discourse.touch(entity, mention)
        if mention.turn and mention.function != "Address":
            mention.turn.named.add(entity)

    def _describe_subject(self, predicate: Markable, neighbours: Sequence[Markable]) -> None:
        """After "Roth ist Ärztin", "die Ärztin" can find Roth."""
        for subject in neighbours:
            if subject.head == predicate.clause.subject and subject.entity and subject.names:
                subject.entity.learn_nouns(predicate.nouns)
                self.discourse.file(subject.entity, predicate)
