"""Predicates for the phrase that a relative clause hangs on."""

from mlncoref.formulas.registry import predicate, steps, words
from mlncoref.incremental.question import Option, Question
from mlncoref.mentions.markable import Markable

_gap = steps(0, 1, 2, 3, 4, 6, 10)
_MEASURES = words(
    "art menge reihe anzahl zahl vielzahl sorte dutzend hundert hunderte tausend tausende million "
    "prozent teil hälfte gruppe"
)


@predicate("pair")
def relative_attachment(q: Question, c: Option) -> str | None:
    """The parser hangs the relative clause Here, on a Part of the phrase, Elsewhere or Nowhere."""
    if q.mention.kind != "relative":
        return None
    word, mention = q.mention.attached, c.mention
    if word == mention.head:
        return "Here"
    if word < 0 or q.discourse.tokens[word].tag[:1] == "V":
        return "Nowhere"
    return "Part" if mention.start <= word < mention.outer_end else "Elsewhere"


@predicate("pair")
def relative_gap(q: Question, c: Option) -> str | None:
    """Tokens between a phrase and the comma before a relative clause, verbs apart."""
    if q.mention.kind != "relative":
        return None
    return _gap(_words_between(q, c.mention))


@predicate("pair")
def relative_host(q: Question, c: Option) -> str | None:
    """For a relative pronoun: the candidate is the Whole of a phrase, or a Gen or other part."""
    if q.mention.kind != "relative":
        return None
    mention = c.mention
    if mention.conjunct or mention.governor < 0:
        return "Conjunct" if mention.conjunct else "Whole"
    governor = q.discourse.tokens[mention.governor].lemma.lower()
    return "Measured" if governor in _MEASURES else mention.function


def _words_between(q: Question, mention: Markable) -> int:
    between = q.discourse.tokens[mention.outer_end : q.mention.start - bool(q.mention.preposition)]
    return sum([token.tag[:1] not in "V$" and token.tag[:3] != "PTK" for token in between])
