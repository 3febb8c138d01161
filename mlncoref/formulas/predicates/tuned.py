"""Real-valued predicates from the tuned encoder, which links words and knows of no entities."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from mlncoref.formulas.registry import ALL_FAMILIES, predicate
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.question import Option, Question
from mlncoref.incremental.scene import asked
from mlncoref.mentions.markable import Markable

if TYPE_CHECKING:
    from mlncoref.tuning.encoder import Floats
    from mlncoref.tuning.reading import Opinion, Reading

_RANGE = 10.0  # of the logarithms: a probability of e⁻¹⁰ or less has the degree 0
_FAINT = 0.002  # a probability that is not worth adding up
_SAMPLE = 12  # mentions of an entity
_JOINING = ("und", "sowie", "&")


class _Shares(NamedTuple):
    """The encoder's probability, summed for each option."""

    whole: list[float]
    nouns: list[float]  # that part of it which lies on names and nouns
    rest: float  # on no antecedent
    elsewhere: float  # on entities that are not offered
    reach: int


def _word(q: Question, mention: Markable) -> int:
    """The token by which the encoder knows a mention: for a coordination, its conjunction."""
    if not mention.parts:
        return mention.head
    between = range(mention.parts[-1].start - 1, mention.head, -1)
    return next((i for i in between if q.discourse.tokens[i].text in _JOINING), mention.head)


def _entity(q: Question, token: int) -> Entity | None:
    discourse = q.discourse
    if discourse.tokens[token].text not in _JOINING:
        return discourse.entity_at(token)
    first = discourse.mention_at(discourse.tokens[token].head)
    near = discourse.in_sentence(first.sentence) if first else ()
    return discourse.entity_of(next((m for m in near if m.parts and _word(q, m) == token), None))


def _opinion(reading: "Reading", q: Question) -> "Opinion | None":
    if q.mention.number < 0 and asked(q.mention) != "Speaker":  # a quotation mark stands in
        return None
    return reading.opinion(q.discourse.tokens, q.discourse.sentences, _word(q, q.mention))


def _shares(reading: "Reading", q: Question) -> _Shares | None:
    if (opinion := _opinion(reading, q)) is None:
        return None
    ranks = {option.entity: n for n, option in enumerate(q.options)}
    whole, nouns = [0.0] * (len(q.options) + 1), [0.0] * (len(q.options) + 1)
    for token, probability in zip(opinion.tokens, opinion.probabilities, strict=True):
        entity = _entity(q, token)
        rank = ranks.get(entity, -1) if entity else -1
        whole[rank] += probability
        nouns[rank] += probability * q.discourse.tokens[token].tag.startswith("N")
    return _Shares(whole[:-1], nouns[:-1], opinion.none, whole[-1], opinion.reach)


def _degrees(*probabilities: float) -> list[float]:
    """Each as it is, and as a logarithm between 0 and 1."""
    plain = [min(1.0, each) for each in probabilities]
    return [*plain, *(max(0.0, 1 + math.log(each + 1e-9) / _RANGE) for each in plain)]


def _note(reading: "Reading", q: Question, c: Option) -> str:
    shares = q.once(_shares, reading)
    return f"The encoder gives this entity {shares.whole[c.rank]:.0%}." if shares else ""


@predicate(
    "pair",
    *ALL_FAMILIES,
    source="tuned",
    note=_note,
    dimensions=("Entity", "Nouns", "LogEntity", "LogNouns"),
)
def encoder_link(reading: "Reading", q: Question) -> "Floats | None":
    """The tuned encoder's probability on all the entity's mentions, and on its nouns alone."""
    import numpy as np

    if (shares := q.once(_shares, reading)) is None:
        return None
    rows = [*map(_degrees, shares.whole, shares.nouns), [0.0] * 4]
    return np.array(rows, np.float32).clip(0, 1)


@predicate(
    "pronoun",
    *ALL_FAMILIES,
    source="tuned",
    dimensions=("None", "Elsewhere", "LogNone", "LogElsewhere", "Always"),
)
def encoder_none(reading: "Reading", q: Question) -> "Floats | None":
    """The tuned encoder's probability for no antecedent, and on entities that are not offered."""
    import numpy as np

    if (shares := q.once(_shares, reading)) is None:
        return None
    return np.array([[*_degrees(shares.rest, shares.elsewhere), 1]], np.float32).clip(0, 1)


@predicate("pair", *ALL_FAMILIES, source="tuned")
def encoder_rank(reading: "Reading", q: Question, c: Option) -> str | None:
    """Whether the tuned encoder likes this entity Best or Less, or it is OutOfReach or Unseen."""
    if (shares := q.once(_shares, reading)) is None:
        return None
    if max(m.head for m in (c.entity.last, *c.entity.voices[-1:])) < shares.reach:
        return "OutOfReach"
    last, discourse = c.entity.last, q.discourse
    if not reading.opinion(discourse.tokens, discourse.sentences, _word(q, last)):
        return "Unseen"  # it took the last mention's word for no noun
    return "Best" if shares.whole[c.rank] == max(shares.whole) > 0 else "Less"


def _pull(reading: "Reading", q: Question, numbers: Sequence[int]) -> Counter[Entity | None]:
    """The encoder's mean probability for each entity as the antecedent of these mentions."""
    discourse, found = q.discourse, Counter[Entity | None]()
    for number in numbers:
        word = _word(q, discourse.mentions[number])
        if opinion := reading.opinion(discourse.tokens, discourse.sentences, word):
            for token, probability in zip(opinion.tokens, opinion.probabilities, strict=True):
                if probability < _FAINT:
                    break
                found[_entity(q, token)] += probability / len(numbers)  # type: ignore[assignment]
    return found


@predicate(
    "pair",
    "join",
    source="tuned",
    dimensions=("Phrases", "Mentions", "Return", "LogPhrases", "LogMentions", "LogReturn"),
)
def encoder_pull(reading: "Reading", q: Question) -> "Floats":
    """The tuned encoder's mean probability for the earlier entity, on the later one's first Phrases
    and Mentions; and in Return that for the later one, on the earlier one's phrases that follow.
    """
    import numpy as np

    entity = q.discourse.entity_of(q.mention)
    assert entity
    own, rows = q.discourse.profiles[entity], []
    phrases, mentions = (_pull(reading, q, each[:_SAMPLE]) for each in (own.nominals, own.numbers))
    for option in q.options:
        theirs = q.discourse.profiles[option.entity].nominals
        first, last = (bisect_right(theirs, own.numbers[end]) for end in (0, -1))
        back = _pull(reading, q, theirs[first : last + 2][: _SAMPLE // 2])
        rows.append(_degrees(phrases[option.entity], mentions[option.entity], back[entity]))
    return np.array([*rows, [0.0] * 6], np.float32).clip(0, 1)


@predicate("pronoun", "adverb")
def is_adverb(q: Question) -> bool:
    """Always true: it confines a formula of the encoder's evidence to pronominal adverbs."""
    return True


@predicate("pronoun", "join")
def is_entity(q: Question) -> bool:
    """Always true: it confines a formula of the encoder's evidence to joining."""
    return True
