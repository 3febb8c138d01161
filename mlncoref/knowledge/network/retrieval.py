"""Finding the triplets of a span."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from mlncoref.document import Span, Token
from mlncoref.knowledge.network import linguistic
from mlncoref.knowledge.network.settings import Settings
from mlncoref.knowledge.preferences.arguments import lemma
from mlncoref.knowledge.triplets.store import Store, Triplet


def retrieve(
    tokens: Sequence[Token], sentence: range, spans: Iterable[Span], store: Store, language: str
) -> dict[Span, list[Triplet]]:
    """By string and by lemma, and for a known mention also by its head.

    Linguistic triplets are made on the spot for what the parser takes for a noun phrase.
    """
    phrases = {span[:2]: span for span in linguistic.noun_phrases(tokens, sentence)}
    found = {}
    for span in spans:
        words = tokens[span.start : span.end]
        names = [" ".join(token.text for token in words), " ".join(map(lemma, words))]
        if span.head >= 0:
            names.append(lemma(tokens[span.head]))
        phrase = span if span.head >= 0 else phrases.get(span[:2])
        made = linguistic.features(tokens, phrase, language, store) if phrase else []
        stored = [t for t in store.about(*names) if t.source != linguistic.SOURCE]
        if made or stored:
            found[span] = made + stored
    return found


def chosen(triplets: Sequence[Triplet], settings: Settings) -> list[Triplet]:
    """As many as the settings allow: the linguistic ones, then from each source in turn."""
    sources: dict[str, list[Triplet]] = {}
    for triplet in triplets:
        if triplet.source not in settings.without:
            sources.setdefault(triplet.source, []).append(triplet)
    first = sources.pop(linguistic.SOURCE, [])
    in_turn = filter(None, chain.from_iterable(zip_longest(*sources.values())))
    return [*first, *in_turn][: settings.triplets]
