"""The head of a span, for files that do not give it."""

from collections.abc import Sequence

from mlncoref.document import Document
from mlncoref.eval.matching.words import NOUN_TAGS, PREPOSITION_TAGS, opens_clause, tag

# Labels that tie the parts of a name or a close apposition together, in all three schemes.
_SAME_REFERENT = frozenset({"pnc", "nk", "app", "flat", "flat:name"})


def is_parsed(document: Document) -> bool:
    """Whether any word depends on another."""
    return any(token.head not in (-1, i) for i, token in enumerate(document.tokens))


def by_parse(document: Document, words: Sequence[int]) -> int:
    """The word that governs the others, never a preposition; one word for all parts of a name."""
    tokens, inside = document.tokens, set(words)

    def rank(i: int) -> int:
        pos = tag(document, i)
        if pos in NOUN_TAGS or pos in PREPOSITION_TAGS:
            return 0
        return 2 if pos.startswith("$") else 1

    roots = [i for i in words if tokens[i].head == i or tokens[i].head not in inside]
    head = min(roots or words, key=rank)
    for _ in words:
        if tag(document, head) not in PREPOSITION_TAGS:
            break
        later = [i for i in words if i > head]
        governed = [i for i in later if tokens[i].head == head] or [i for i in later if i in roots]
        head = min(governed or later or [head], key=lambda i: tag(document, i) not in NOUN_TAGS)
    seen = {head}
    while tokens[head].dep.lower() in _SAME_REFERENT and tag(document, head) in NOUN_TAGS:
        above = tokens[head].head
        if above < 0 or above in seen or tag(document, above) not in NOUN_TAGS:
            break
        seen.add(head := above)
    return head


def by_words(document: Document, words: Sequence[int]) -> int:
    """Without a parse: the end of the first run of nouns that belongs to no attribute."""
    head, head_is_noun, in_attribute = None, False, False
    for i in words:
        pos, token = tag(document, i), document.tokens[i]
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
