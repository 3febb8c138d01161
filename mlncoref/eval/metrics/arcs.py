"""Tuggener's application-related coreference scores (ARCS), and the success rate."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mlncoref.eval.matching.alignment import Entities, Markable
from mlncoref.eval.metrics.chains import Counts

# True positive, wrong linkage, false negative, false positive.
Outcome = Literal["tp", "wl", "fn", "fp"]
OUTCOMES: tuple[Outcome, ...] = ("tp", "wl", "fn", "fp")
Judged = Iterator[tuple[Markable, Outcome]]

_PRONOUN_TAGS = frozenset({"PPER", "PPOSAT", "PRELS", "PRP", "PRP$"})


class Place(NamedTuple):
    """Where a mention stands in its chain."""

    chain: int
    previous: Markable | None
    nominal: Markable | None  # the nearest before it
    chain_has_nominal: bool


def places(chains: Entities) -> dict[Markable, Place]:
    found = {}
    for number, chain in enumerate(chains):
        previous = nominal = None
        has_nominal = any(markable.is_nominal for markable in chain)
        for markable in chain:
            found[markable] = Place(number, previous, nominal, has_nominal)
            previous, nominal = markable, markable if markable.is_nominal else nominal
    return found


Places = dict[Markable, Place]


def _wanted(key: Places) -> Iterator[tuple[Markable, Place]]:
    for markable, place in key.items():
        is_cataphor = markable.pos in _PRONOUN_TAGS and not place.nominal
        if place.previous and place.chain_has_nominal and not is_cataphor:
            yield markable, place


def _is_in(key: Places, markable: Markable, chain: int) -> bool:
    return markable in key and key[markable].chain == chain


def immediate(key: Places, response: Places) -> Judged:
    """Each mention needs the same direct predecessor as in the key."""
    for markable, place in _wanted(key):
        given = response.get(markable)
        if not given or not given.previous:
            yield markable, "fn"
        else:
            yield markable, "tp" if given.previous == place.previous else "wl"
    for markable, given in response.items():
        if given.previous and (markable not in key or not key[markable].previous):
            yield markable, "fp"


def inferred(key: Places, response: Places) -> Judged:
    """The nearest noun before each mention must belong to the right entity."""
    for markable, place in _wanted(key):
        given = response.get(markable)
        if given and given.nominal:
            yield markable, "tp" if _is_in(key, given.nominal, place.chain) else "wl"
        elif place.nominal or not given or not given.previous:
            yield markable, "fn"
    for markable, given in response.items():
        unfounded = markable not in key or (given.nominal and not key[markable].nominal)
        if given.previous and given.chain_has_nominal and unfounded:
            yield markable, "fp"


def success(key: Places, response: Places) -> Judged:
    """The direct predecessor of each anaphor may be any mention of the right entity."""
    for markable, place in key.items():
        if place.previous:
            given = response.get(markable)
            if not given or not given.previous:
                yield markable, "fn"
            else:
                yield markable, "tp" if _is_in(key, given.previous, place.chain) else "wl"


def anchors(key: Entities, response: Entities) -> tuple[Counts, Counts]:
    """The entities that are found by their first noun, and the mentions of those."""
    holder = {markable: r for r, chain in enumerate(response) for markable in chain}
    used: set[int] = set()
    entities = found = shared = wanted = given = 0
    for chain in (chain for chain in key if len(chain) > 1):
        anchor = next((markable for markable in chain if markable.is_nominal), None)
        # A chain of pronouns alone is no entity, and a response is not blamed for having it.
        held = {holder[m] for m in ([anchor] if anchor else chain) if m in holder} - used
        entities += anchor is not None
        if held:
            used.add(r := min(held))
            if anchor:
                found += 1
                shared += len(set(chain).intersection(response[r]))
                wanted += len(chain)
                given += len(response[r])
    offered = found + len(response) - len(used)
    return Counts(found, entities, found, offered), Counts(shared, wanted, shared, given)


def counts(tp: float, wl: float, fn: float, fp: float) -> Counts:
    """A wrong linkage costs both recall and precision."""
    return Counts(tp, tp + wl + fn, tp, tp + wl + fp)
