"""The small network over the encoder. It runs on NumPy's arrays and on PyTorch's alike."""

from collections.abc import Mapping
from typing import Any

from mlncoref.context.shape import WIDTH
from mlncoref.tuning.words import PAIR_FEATURES, WORD_FEATURES

_WORD, _HIDDEN, _PRODUCTS, _EACH = 384, 96, 12, 32


def shapes(heads: int) -> dict[str, tuple[int, ...]]:
    """The weights, for so many attention heads in the tuned layers."""
    return {
        "word": (2 * WIDTH + WORD_FEATURES, _WORD),
        "word_bias": (_WORD,),
        "anaphor": (_WORD, _HIDDEN),
        "antecedent": (_WORD, _HIDDEN),
        "left": (_WORD, _PRODUCTS * _EACH),
        "right": (_WORD, _PRODUCTS * _EACH),
        "products": (_PRODUCTS + 1, _HIDDEN),
        "features": (PAIR_FEATURES, _HIDDEN),
        "attention": (2 * heads, _HIDDEN),
        "pair": (_HIDDEN, 1),
        "pair_bias": (_HIDDEN,),
        "none": (_WORD, _HIDDEN),
        "none_out": (_HIDDEN, 1),
    }


def scores(xp: Any, weights: Mapping[str, Any], states: Any, attention: Any, features: Any) -> Any:
    """A row for each word asked about: a score for every word and, last, for "no antecedent".

    xp: numpy or torch.
    states: of the words in memory and then in the window: two hidden states and word features.
    attention: head × row × row, where the rows are the window's words between its two marks.
    features: word asked about × word × feature. Those asked about are the last ones.
    """
    w, attention = weights, (attention[:, 1:-1, 1:-1] + 1e-4) ** 0.5
    asked, size, window = len(features), len(states), attention.shape[1]
    words = (states @ w["word"] + w["word_bias"]).clip(min=0)
    own = words[size - asked :]
    left = (own @ w["left"]).reshape(asked, _PRODUCTS, _EACH).swapaxes(0, 1)
    right = (words @ w["right"]).reshape(size, _PRODUCTS, _EACH).swapaxes(0, 1)
    products = left @ right.swapaxes(1, 2) / _EACH**0.5
    meanings = states[:, :WIDTH] / (states[:, :WIDTH] ** 2).sum(1)[:, None] ** 0.5
    cosines = meanings[size - asked :] @ meanings.T
    products = xp.moveaxis(xp.concatenate([products, 4 * cosines[None]]), 0, -1)
    hidden = _times(
        xp.concatenate([products, features], -1), xp.concatenate([w["products"], w["features"]])
    )
    both = 3 * xp.concatenate([attention, attention.swapaxes(1, 2)])[:, window - asked :]
    hidden[:, size - window :] += _times(xp.moveaxis(both, 0, -1), w["attention"])
    hidden += (own @ w["anaphor"] + w["pair_bias"])[:, None]
    hidden += words @ w["antecedent"]
    pairs = _times(hidden.clip(min=0), w["pair"])[..., 0]
    return xp.concatenate([pairs, (own @ w["none"]).clip(min=0) @ w["none_out"]], 1)


def _times(pairs: Any, matrix: Any) -> Any:
    """As one multiplication, not one for each row."""
    return (pairs.reshape(-1, len(matrix)) @ matrix).reshape(*pairs.shape[:2], -1)
