"""Who is present around a turn: the candidates for its speaker, addressee and vocatives."""

from collections.abc import Iterator
from typing import NamedTuple

from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.question import Question, Search
from mlncoref.mentions.markable import Markable
from mlncoref.mentions.speech import Turn

_TURNS = 14  # earlier turns that are looked at
_EXCHANGE = 600  # tokens without speech that end a conversation
_SENTENCES = 12  # looked back over for people in the narration
_TOLD = 7  # of those people
_PEOPLE = 4  # others who were mentioned lately, anywhere
_AFTER = 30  # tokens after a turn in which a subject may be its speaker
_MOST = 14


class Exchange(NamedTuple):
    """One or more turns in a row by one speaker."""

    speaker: Entity | None
    addressee: Entity | None
    turn: Turn  # the last of them


def asked(mention: Markable) -> str:
    """What a question of the family `turn` is about: Speaker, Addressee or Vocative."""
    if mention.kind != "speaker":
        return "Vocative"
    return "Speaker" if mention.lemma == "ich" else "Addressee"


def scene(question: Question) -> "Scene":
    return Scene(question.mention, question.turn, question.discourse)


class Scene:
    """What the turns and the narration nearby say of each entity."""

    def __init__(self, mention: Markable, turn: Turn | None, discourse: Discourse) -> None:
        dialogue, entity_of = discourse.dialogue, discourse.entity_of
        self.mention, self.discourse, self.asked = mention, discourse, asked(mention)
        self.turn = turn or dialogue.narration
        self.speaker = None if self.asked == "Speaker" else entity_of(self.turn.speaker)
        self.earlier = dialogue.before(turn, _TURNS) if turn else []
        self.exchanges: list[Exchange] = []
        start = self.turn.start
        for other in self.earlier:
            if start - other.end > _EXCHANGE:
                break
            speaker, start = entity_of(other.speaker), other.start
            if not (speaker and self.exchanges and self.exchanges[-1].speaker is speaker):
                self.exchanges.append(Exchange(speaker, entity_of(other.addressee), other))
        self.others = [e for e in self.exchanges if not e.speaker or e.speaker is not self.speaker]
        following = dialogue.after(turn) if turn else None
        self.next = following.frame if following else None
        self.vocatives = sorted(
            (m for m in self.turn.vocatives if entity_of(m)),
            key=lambda m: (
                m.sentence != mention.sentence,
                m.head > mention.head,
                abs(m.head - mention.head),
            ),
        )
        self.told: dict[Entity, Markable] = {}  # in the narration before, nearest first
        self.subjects: list[Entity] = []  # the same, by their last mention as a subject
        self.follows: Markable | None = None  # the first subject after the turn
        if turn:
            self._read_narration(turn)
        self.gap = self._gap(turn)

    def _read_narration(self, turn: Turn) -> None:
        discourse = self.discourse
        for mention in reversed(discourse.mentions[-400:]):
            if mention.sentence < self.mention.sentence - 4 * _SENTENCES or len(self.told) >= _TOLD:
                break
            entity = discourse.entity_of(mention)
            if discourse.turn_of(mention) is not turn.outer or not entity or not is_animate(entity):
                continue
            if mention.function in ("Label", "Address") or mention.kind == "reflexive":
                continue
            if mention.head >= turn.end:
                if mention is self.next or mention.head > turn.end + _AFTER:
                    continue
                self.follows = mention if mention.function == "Subj" else self.follows
            else:
                self.told.setdefault(entity, mention)
                if mention.function == "Subj" and entity not in self.subjects:
                    self.subjects.append(entity)

    def _gap(self, turn: Turn | None) -> str:
        """What lies between this turn and the one before."""
        if turn is None or turn.label or turn.is_letter:
            return (
                "Narration"
                if turn is None
                else "Letter"
                if turn.is_letter
                else "Labelled"
                if self.others
                else "Opening"
            )
        if not self.exchanges:
            return "First"
        before, tokens = self.earlier[0], self.discourse.tokens
        between = [token.text for token in tokens[before.end : turn.start]]
        if not any(map(str.isalnum, between)):
            return (
                "Adjacent"
                if not tokens[before.end - 1].text[-1].isalnum()
                and (tokens[before.end - 1].text not in ".!?")
                else "Unclosed"
            )
        stops = sum(word in (".", "!", "?") for word in between)
        if before.frame_place == "After" and stops <= (between[-1] == "."):
            return "AfterTag" if stops else "InTag"
        return "Short" if stops <= 2 else "Long"

    def parts(self) -> Iterator[tuple[Markable | None, str]]:
        """The mentions of all who may take part, the likeliest first."""
        turn = self.turn
        if self.asked == "Speaker":
            yield turn.frame, "Frame"
            goes_on = (
                self.gap in ("InTag", "AfterTag") and self.earlier[0].paragraph == turn.paragraph
            )
            if goes_on or self.gap == "Unclosed":
                yield self.earlier[0].speaker, "Continuing"
            for before in self.exchanges[:1]:
                yield before.turn.addressee, "Answering"
        else:
            yield from ((mention, "Called") for mention in self.vocatives[:3])
            yield from (
                (m, "Called") for lemma, m in turn.voices.items() if lemma not in ("ich", "wir")
            )
            yield turn.hearer, "Hearer"
            for before in self.others[:1]:
                yield before.turn.speaker, "Partner"
        yield self.next, "Next"
        for before in self.exchanges:
            yield before.turn.speaker, "Earlier"
            yield before.turn.addressee, "Earlier"
        yield self.follows, "Told"
        yield from ((mention, "Told") for mention in self.told.values())
        if turn is not self.discourse.dialogue.narration:
            yield (turn.outer or self.discourse.dialogue.narration).speaker, "Narrator"
            for _, entity in zip(range(_PEOPLE), reversed(self.discourse.people), strict=False):
                yield entity.last, "Mentioned"

    def offer(self, search: Search) -> None:
        """Add the participants to the options. A thing does not speak, unless it is said to."""
        seen = {None, self.speaker, *(option.entity for option in search.options)}
        for mention, relation in self.parts():
            entity = self.discourse.entity_of(mention)
            if entity in seen or entity is None or mention is None:
                continue
            seen.add(entity)
            is_said = relation == "Frame" and self.turn.says and mention.determiner != "Pronoun"
            if not (is_animate(entity) or is_said or relation == "Called" or entity.voices):
                search.rejected.append((mention, "is a thing, and a thing does not speak"))
            elif len(search.options) < _MOST or relation in ("Told", "Narrator"):
                search.offer(entity, mention, relation)


def is_animate(entity: Entity) -> bool:
    """Whether it may speak. A name may, as names of people are often taken for those of places."""
    if entity.last.kind == "es" and not entity.last_nominal:
        return False
    return bool(entity.names) or entity.category not in ("thing", "time", "place")
