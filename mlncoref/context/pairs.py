"""What a window says about one word and several entities, as degrees from 0 to 1."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlncoref.context.shape import STATE_LAYERS
from mlncoref.context.windows import Window

Degrees = NDArray[np.float32]
_STATE_LAYER = 8


class Mentions(NamedTuple):
    """An entity's mentions, each as the tokens of its nouns or its pronoun, head first."""

    words: Sequence[Sequence[int]]
    noun: int  # which of them is its last noun phrase, or -1
    article: int  # the token that opens that phrase, or -1


class Pairs(NamedTuple):
    """A row for each entity, then a row of zeros. Attention is given as its square root."""

    to: Degrees  # from the word to a mention, at its highest over the mentions
    back: Degrees
    to_noun: Degrees
    from_noun: Degrees
    to_article: Degrees
    similarity: Degrees  # cosines at their highest; those of the noun; and 1 if in the window


def pairs(window: Window, word: int, entities: Sequence[Mentions]) -> Pairs:
    """Mentions outside the window give zeros."""
    places, (attention, states) = window
    found = np.zeros((5, len(entities) + 1, len(attention)), np.float32)
    similarity = np.zeros((len(entities) + 1, 2 * len(states) + 1), np.float32)
    columns: list[int] = []
    mention_starts: list[int] = []
    entity_starts, rows, noun_rows, nouns, likened, article_rows, articles = ([] for _ in range(7))
    for row, entity in enumerate(entities if word in places else ()):
        first, noun = len(mention_starts), -1
        for number, tokens in enumerate(entity.words):
            if tokens[0] in places:
                noun = len(mention_starts) if number == entity.noun else noun
                mention_starts.append(len(columns))
                columns += [places[token] for token in tokens if token in places]
        if len(mention_starts) > first:
            rows.append(row)
            entity_starts.append(first)
            likened.append(noun if noun >= 0 else len(mention_starts) - 1)
        if noun >= 0:
            noun_rows.append(row)
            nouns.append(noun)
            if entity.article in places:
                article_rows.append(row)
                articles.append(places[entity.article])
    if rows:
        place = places[word]
        outgoing = attention[:, place].T
        to = np.add.reduceat(outgoing[columns], mention_starts)
        back = np.maximum.reduceat(attention[:, columns, place].T, mention_starts)
        found[0, rows] = np.maximum.reduceat(to, entity_starts)
        found[1, rows] = np.maximum.reduceat(back, entity_starts)
        found[2, noun_rows], found[3, noun_rows] = to[nouns], back[nouns]
        found[4, article_rows] = outgoing[articles]
        heads = [columns[start] for start in mention_starts]
        vectors = states[:, [place, *heads]]
        vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
        cosines = (vectors[:, 1:] @ vectors[:, 0, :, None])[:, :, 0].T
        similarity[rows] = np.hstack(
            [np.maximum.reduceat(cosines, entity_starts), cosines[likened], np.ones((len(rows), 1))]
        )
    return Pairs._make([*np.sqrt(found.clip(0, 1)), similarity.clip(0, 1)])


def state(window: Window, word: int) -> Degrees:
    """A word's hidden state as one row, squashed to lie between 0 and 1."""
    states = window.encoded.states[STATE_LAYERS.index(_STATE_LAYER)]
    if word not in window.places:
        return np.full((1, states.shape[1]), 0.5, np.float32)
    squashed: Degrees = np.tanh(states[None, window.places[word]] / 2) / 2 + 0.5
    return squashed
