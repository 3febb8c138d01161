"""Real-valued predicates from a frozen language model, with one dimension for each head."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mlncoref.context.shape import HEADS, LAYERS, STATE_LAYERS, WIDTH
from mlncoref.document import Token
from mlncoref.formulas.registry import predicate
from mlncoref.incremental.question import Option, Question
from mlncoref.mentions.markable import Markable

if TYPE_CHECKING:
    from mlncoref.context.pairs import Degrees, Pairs
    from mlncoref.context.windows import Reading

_MENTIONS = 4  # of an entity, besides its last noun phrase
_HEADS = [f"L{layer + 1}H{head + 1}" for layer in range(LAYERS) for head in range(HEADS)]
_COSINES = [f"{of}L{layer}" for of in ("Any", "Noun") for layer in STATE_LAYERS] + ["InWindow"]
_UNITS = [f"U{unit + 1}" for unit in range(WIDTH)]
_attention = predicate("pair", "pronoun", "noun", source="context", dimensions=_HEADS)


def _nouns(mention: Markable, tokens: Sequence[Token]) -> list[int]:
    """The head, and the other words of its name or close apposition."""
    if mention.parts:
        return [part.head for part in mention.parts]
    words = [mention.head]
    if mention.names or len(mention.nouns) > 1:
        for i in range(mention.start, mention.end):
            token = tokens[i]
            if i != mention.head and token.tag[:1] == "N" and token.dep in ("pnc", "nk"):
                above = tokens[token.head]
                if token.head == mention.head or (
                    above.head == mention.head and above.tag[:1] == "N"
                ):
                    words.append(i)
    return words


def _mentions(option: Option, tokens: Sequence[Token]) -> tuple[list[list[int]], int, int]:
    mentions, nominal = option.entity.mentions[-_MENTIONS:], option.entity.last_nominal
    if nominal is None:
        return [_nouns(mention, tokens) for mention in mentions], -1, -1
    if nominal not in mentions:
        mentions.insert(0, nominal)
    article = nominal.start if nominal.start != nominal.head else -1
    return [_nouns(mention, tokens) for mention in mentions], mentions.index(nominal), article


def _pairs(reading: "Reading", q: Question) -> "Pairs":
    from mlncoref.context.pairs import Mentions, pairs

    tokens, word = q.discourse.tokens, q.mention.head
    entities = [Mentions(*_mentions(option, tokens)) for option in q.options]
    return pairs(reading.window(tokens, q.discourse.sentences, word), word, entities)


@_attention
def attention_to(reading: "Reading", q: Question) -> "Degrees":
    """The root of a head's attention to the entity, at its highest over the last mentions."""
    return q.once(_pairs, reading).to


@_attention
def attention_from(reading: "Reading", q: Question) -> "Degrees":
    """The same, from the entity to the pronoun."""
    return q.once(_pairs, reading).back


@_attention
def attention_to_noun(reading: "Reading", q: Question) -> "Degrees":
    """The root of a head's attention to the entity's last name or noun."""
    return q.once(_pairs, reading).to_noun


@_attention
def attention_from_noun(reading: "Reading", q: Question) -> "Degrees":
    """The same, from that name or noun to the pronoun."""
    return q.once(_pairs, reading).from_noun


@_attention
def attention_to_article(reading: "Reading", q: Question) -> "Degrees":
    """The root of a head's attention to the article of the entity's last noun."""
    return q.once(_pairs, reading).to_article


@predicate("pair", "pronoun", "noun", source="context", dimensions=_COSINES)
def state_similarity(reading: "Reading", q: Question) -> "Degrees":
    """Cosines between the hidden states of the pronoun and of the entity's mentions."""
    return q.once(_pairs, reading).similarity


@predicate("pronoun", "pronoun", "noun", "reflexive", source="context", dimensions=_UNITS)
def own_state(reading: "Reading", q: Question) -> "Degrees":
    """The hidden state of the pronoun, or of the phrase's head, after the eighth layer."""
    from mlncoref.context.pairs import state

    word = q.mention.head
    return state(reading.window(q.discourse.tokens, q.discourse.sentences, word), word)


@predicate("pronoun")
def is_pronoun(q: Question) -> bool:
    """Always true: it confines a formula of context evidence to third-person pronouns."""
    return True


@predicate("pronoun", "noun")
def is_phrase(q: Question) -> bool:
    """Always true: it confines a formula of context evidence to names and noun phrases."""
    return True


@predicate("pronoun", "reflexive")
def is_reflexive(q: Question) -> bool:
    """Always true: it confines a formula of context evidence to reflexives."""
    return True
