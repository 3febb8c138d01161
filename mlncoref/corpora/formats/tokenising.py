"""Tokens and sentences for formats that mark mentions in running text."""

import re
from bisect import bisect_right
from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

Stretch = tuple[int, int]

_ENDS = re.compile(r"[.!?…]+\Z")
_NUMBER_AND_STOP = re.compile(r"[\d.,:/-]*\d\.\Z")
_QUOTES = frozenset("\"'„“”‚‘’»«›‹)]")
_LONGEST_WORD = 200  # spaCy's tokenizer takes quadratic time over longer ones
# After "3." these open a sentence; any other capitalised word is taken to follow an ordinal.
_OPENER_WORDS = """
    der die das den dem des ein eine einen einem einer er sie es wir ich du ihr ihre ihren ihrem
    ihrer ihm ihn ihnen sein seine seinen seinem seiner dies diese dieser dieses diesen diesem man
    im in am an auf aus bei mit nach seit von vom vor zu zum zur für um ab bis unter über und aber
    doch denn dann danach damals dort da dabei damit dafür dazu deshalb als wenn weil wer was wie
    auch so nun heute später zuvor außerdem
"""
_OPENERS = frozenset(_OPENER_WORDS.split())


@cache
def _tokenizer() -> Any:
    import spacy

    return spacy.blank("de").tokenizer


def tokenise(text: str, edges: Collection[int]) -> list[Stretch]:
    """The tokens of a paragraph. Each of `edges` is the edge of a token."""
    cuts = sorted(edges)
    tokens: list[Stretch] = []
    for word in re.finditer(r"\S+", text):
        inner = cuts[bisect_right(cuts, word.start()) : bisect_right(cuts, word.end() - 1)]
        for start, end in pairwise([word.start(), *inner, word.end()]):
            if text[start:end].isalpha() or end - start > _LONGEST_WORD:
                tokens.append((start, end))
            else:
                pieces = _tokenizer()(text[start:end])
                tokens += [(start + t.idx, start + t.idx + len(t)) for t in pieces]
    found = []
    for n, (start, end) in enumerate(tokens):
        following = text[slice(*tokens[n + 1])] if n + 1 < len(tokens) else ""
        if _NUMBER_AND_STOP.match(text, start, end) and (not following or _opens(following)):
            found += [(start, end - 1), (end - 1, end)]
        else:
            found.append((start, end))
    return found


def _opens(word: str) -> bool:
    return word in "„»" or (word[0].isupper() and word.lower() in _OPENERS)


def sentence_starts(text: str, tokens: Sequence[Stretch], joined: Collection[int]) -> list[int]:
    """The tokens that open a sentence. None of `joined` does: those lie inside a mention."""
    starts = [0]
    words = [text[start:end] for start, end in tokens]
    for n, word in enumerate(words):
        abbreviated = word.endswith(".") and not _ENDS.match(word)
        if not abbreviated and not _ENDS.match(word):
            continue
        after = n + 1
        while after < min(len(words), n + 5) and words[after] in _QUOTES:
            if tokens[after][0] > tokens[after - 1][1]:
                break
            after += 1
        if after == len(words) or after in joined:
            continue
        first = next(
            (w for w in words[after : after + 4] if w not in _QUOTES and w not in "(–—"), ""
        )
        if abbreviated:
            opens = word in ("usw.", "etc.", "Chr.", "Co.") and bool(first) and _opens(first)
        else:
            opens = first[:1].isupper() or first[:1].isdigit()
        if opens:
            starts.append(after)
    return starts
