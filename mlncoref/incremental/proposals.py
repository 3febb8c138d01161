"""Candidates that an encoder proposes. Only what is certain filters them."""

from collections.abc import Callable, Sequence

from mlncoref.document import Token
from mlncoref.incremental import candidates, nouns
from mlncoref.incremental.question import FAMILIES, Search

Propose = Callable[[Sequence[Token], Sequence[range], int], Sequence[int]]
"""From the tokens, the sentences and a mention's head, to tokens that may head its antecedent."""


def offer(search: Search, propose: Propose | None) -> None:
    """Add the entities of the proposed tokens that are not among the options yet."""
    mention, discourse = search.mention, search.discourse
    if propose is None or all(discourse.entity_of(m) is None for m in discourse.mentions):
        return  # with nothing to propose, the encoder need not load
    seen = {*search.unwanted, *(option.entity for option in search.options)}
    for token in propose(discourse.tokens, discourse.sentences, mention.head):
        entity = discourse.entity_at(token)
        if entity is None or entity in seen or not entity.mentions:
            continue
        seen.add(entity)
        if FAMILIES[mention.kind] == "noun":
            if not nouns.objection(mention, entity):
                search.offer(entity, entity.last, "Proposed")
        elif entity.readings.agrees(mention.readings) and not candidates.objection(
            mention, entity, entity.last
        ):
            search.offer(entity, entity.last, *candidates.agreement(mention, entity))
