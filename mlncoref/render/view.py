"""What every format asks of a result: where a mention stands, its chain, its surroundings."""

import re
from bisect import bisect_right

from mlncoref.results import Decision, Entity, Mention, Result, Speech

# Control characters, the marks that reverse the writing direction, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    """The text with single spaces, and with nothing in it that a terminal would obey."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def counted(number: int, noun: str) -> str:
    """As in "1 chain" and "2 chains"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def roles(turn: Speech) -> tuple[tuple[str, int | None, Decision | None], ...]:
    """A turn's speaker and addressee, each with its index into the chains and its decision."""
    return (
        ("speaker", turn.speaker, turn.speaker_decision),
        ("addressee", turn.addressee, turn.addressee_decision),
    )


class View:
    """Look-ups into one result. Chains and sentences are numbered from 1."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.pronouns: list[Decision] = [d for d in result.decisions if d.mention.is_pronoun]
        self._starts = [sentence.start for sentence in result.document.sentences]
        self._numbers = {
            mention.order: number
            for number, chain in enumerate(result.chains, 1)
            for mention in chain.mentions
        }
        self.entities = result.entities or tuple(
            Entity(self.words(chain.name) if chain.name else None) for chain in result.chains
        )

    def chain_number(self, mention: Mention) -> int | None:
        return self._numbers.get(mention.order)

    def name(self, mention: Mention) -> Mention | None:
        """The mention that names this one's chain."""
        number = self.chain_number(mention)
        return self.result.chains[number - 1].name if number else None

    def entity_name(self, mention: Mention) -> str | None:
        """The clean name of this mention's entity."""
        number = self.chain_number(mention)
        return self.entities[number - 1].name if number else None

    def label(self, mention: Mention) -> str:
        """The name of the mention's entity, or else its own words."""
        return one_line(self.entity_name(mention) or self.words(mention))

    def sentence_number(self, mention: Mention | Speech) -> int:
        return self.sentence_at(mention.start)

    def sentence_at(self, token: int) -> int:
        return bisect_right(self._starts, token)

    def opening(self, turn: Speech, reach: int = 12) -> str:
        """The first words of a turn."""
        end = min(turn.end, turn.start + reach)
        return self.joined(turn.start, end) + " …" * (end < turn.end)

    def words(self, mention: Mention) -> str:
        """The mention on one line, without the soft hyphens and line breaks inside its words."""
        return self.joined(mention.start, mention.end)

    def marked_sentence(self, mention: Mention, reach: int = 25) -> str:
        """The mention in brackets, with up to `reach` tokens of its sentence on each side."""
        tokens = self.result.document.tokens
        sentence = self.result.document.sentences[self.sentence_number(mention) - 1]
        start = max(sentence.start, mention.start - reach)
        end = max(mention.end, min(sentence.stop, mention.end + reach))
        left = self.joined(start, mention.start)
        right = self.joined(mention.end, end)
        if left and tokens[mention.start - 1].end < mention.char_start:
            left += " "
        if right and tokens[mention.end].start > mention.char_end:
            right = " " + right
        before, after = "… " * (start > sentence.start), " …" * (end < sentence.stop)
        return one_line(f"{before}{left}[{self.words(mention)}]{right}{after}")

    def summary(self) -> str:
        linked = sum(decision.antecedent is not None for decision in self.pronouns)
        return (
            f"{counted(len(self.result.chains), 'chain')}, "
            f"{linked:,} of {counted(len(self.pronouns), 'pronoun')} linked"
        )

    def joined(self, start: int, end: int) -> str:
        """Tokens [start, end) on one line."""
        tokens = self.result.document.tokens
        words = "".join(
            " " * (i > start and tokens[i - 1].end != tokens[i].start) + tokens[i].text
            for i in range(start, end)
        )
        return one_line(words)
