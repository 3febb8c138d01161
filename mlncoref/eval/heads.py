"""The head of a span, for files that do not give it."""

from collections.abc import Sequence

from mlncoref.document import Document
from mlncoref.eval.words import NOUN_TAGS, PREPOSITION_TAGS, is_pronoun_tag, tag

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
    """Without a parse: the end of the first run of nouns, before any attribute that follows."""
    core: list[tuple[int, str]] = []
    for i in words:
        pos = tag(document, i)
        is_noun = pos in NOUN_TAGS
        has_noun = bool(core) and core[-1][1] in NOUN_TAGS
        # A capital letter at the start may be that of an adjective or a quantifier.
        if has_noun and not is_noun and (document.tokens[i].tag or len(core) > 1 or pos != "XY"):
            break
        if pos in PREPOSITION_TAGS or pos.startswith("$"):
            if core and (document.tokens[i].text == "," or is_pronoun_tag(core[-1][1])):
                break
            continue
        core.append((i, pos))
    return core[-1][0] if core else words[0]
