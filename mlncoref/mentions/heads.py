"""The head of a span, for files that do not give it."""

from collections.abc import Sequence

from mlncoref.document import Document, Span, Token
from mlncoref.mentions.tags import NOUN_TAGS, PREPOSITION_TAGS, opens_clause, tag

# Labels that tie the parts of a name or a close apposition together, in all three schemes.
_SAME_REFERENT = frozenset({"pnc", "nk", "app", "flat", "flat:name"})


def is_parsed(document: Document) -> bool:
    """Whether any word depends on another."""
    return any(token.head not in (-1, i) for i, token in enumerate(document.tokens))


def head_of(document: Document, span: Span) -> int:
    """A head within the span: the given one, or else that of the parse, or else of the words."""
    words = range(span.start, span.end)
    if span.head in words:
        return span.head
    if document.tokens[span.start].head >= 0:
        return governor(document.tokens, words)
    return by_words(document, words)


def governor(tokens: Sequence[Token], words: Sequence[int]) -> int:
    """The word that governs the others, never a preposition."""
    inside = set(words)

    def rank(i: int) -> int:
        pos = tag(tokens, i)
        if pos in NOUN_TAGS or pos in PREPOSITION_TAGS:
            return 0
        return 2 if pos.startswith("$") else 1

    roots = [i for i in words if tokens[i].head == i or tokens[i].head not in inside]
    head = min(roots or words, key=rank)
    for _ in words:
        if tag(tokens, head) not in PREPOSITION_TAGS:
            break
        later = [i for i in words if i > head]
        governed = [i for i in later if tokens[i].head == head] or [i for i in later if i in roots]
        head = min(governed or later or [head], key=lambda i: tag(tokens, i) not in NOUN_TAGS)
    return head


def by_parse(document: Document, words: Sequence[int]) -> int:
    """The governor, or the one word that stands for all parts of its name, even outside them."""
    tokens = document.tokens
    seen = {head := governor(tokens, words)}
    while tokens[head].dep.lower() in _SAME_REFERENT and tag(tokens, head) in NOUN_TAGS:
        above = tokens[head].head
        if above < 0 or above in seen or tag(tokens, above) not in NOUN_TAGS:
            break
        seen.add(head := above)
    return head


def by_words(document: Document, words: Sequence[int]) -> int:
    """Without a parse: the end of the first run of nouns that belongs to no attribute."""
    head, head_is_noun, in_attribute = None, False, False
    for i in words:
        pos, token = tag(document.tokens, i), document.tokens[i]
        if token.text == "," and head is not None and (head_is_noun or head == words[0]):
            break
        if pos.startswith("$"):
            continue
        # A capital letter at the start of a sentence may be that of an adjective or a quantifier.
        is_doubtful = head == words[0] and pos == "XY" and opens_clause(document, words[0])
        if head_is_noun and pos not in NOUN_TAGS and not is_doubtful:
            if not in_attribute:
                break
            in_attribute = False
        if pos in PREPOSITION_TAGS:
            in_attribute = head is not None  # as in "der um Ehre kämpfende Verein"
            head_is_noun = False
        else:
            head, head_is_noun = i, pos in NOUN_TAGS
    return words[0] if head is None else head
