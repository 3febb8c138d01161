"""MUC, B³, CEAF, BLANC and LEA, as counts that can be summed over documents.

The definitions are those of Pradhan et al. (2014), Luo et al. (2014) for BLANC, and Moosavi and
Strube (2016) for LEA.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from mlncoref.eval.matching.assignment import best_pairs

Partition = Sequence[Sequence[Hashable]]


class Score(NamedTuple):
    """From 0 to 1."""

    recall: float
    precision: float
    f1: float


class Counts(NamedTuple):
    """The two fractions behind a score."""

    recalled: float
    wanted: float
    right: float
    given: float

    @property
    def score(self) -> Score:
        recall, precision = share(self.recalled, self.wanted), share(self.right, self.given)
        return Score(recall, precision, harmonic(recall, precision))


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def harmonic(a: float, b: float) -> float:
    return share(2 * a * b, a + b)


def _links(size: int) -> int:
    return size * (size - 1) // 2


def _overlaps(key: Partition, response: Partition) -> Counter[tuple[int, int]]:
    """How many mentions each key chain shares with each response chain."""
    place = {mention: r for r, chain in enumerate(response) for mention in chain}
    return Counter((k, place[m]) for k, chain in enumerate(key) for m in chain if m in place)


def _both_ways(
    one_way: Callable[[Partition, Partition], tuple[float, float]],
) -> Callable[[Partition, Partition], Counts]:
    return lambda key, response: Counts(*one_way(key, response), *one_way(response, key))


@_both_ways
def muc(key: Partition, response: Partition) -> tuple[float, float]:
    kept = sum(shared - 1 for shared in _overlaps(key, response).values())
    return kept, sum(len(chain) - 1 for chain in key)


@_both_ways
def bcub(key: Partition, response: Partition) -> tuple[float, float]:
    overlaps = _overlaps(key, response).items()
    return sum(shared**2 / len(key[k]) for (k, _), shared in overlaps), sum(map(len, key))


@_both_ways
def lea(key: Partition, response: Partition) -> tuple[float, float]:
    found = 0.0
    for (k, r), shared in _overlaps(key, response).items():
        size = len(key[k])
        # A singleton has one link, to itself, which only a singleton can find.
        found += size * _links(shared) / _links(size) if size > 1 else len(response[r]) == 1
    return found, sum(map(len, key))


def ceafm(key: Partition, response: Partition) -> Counts:
    gains = _overlaps(key, response)
    total = sum(gains[pair] for pair in best_pairs(gains))
    return Counts(total, sum(map(len, key)), total, sum(map(len, response)))


def ceafe(key: Partition, response: Partition) -> Counts:
    gains = {
        (k, r): 2 * shared / (len(key[k]) + len(response[r]))
        for (k, r), shared in _overlaps(key, response).items()
    }
    total = sum(gains[pair] for pair in best_pairs(gains))
    return Counts(total, len(key), total, len(response))


def mentions(key: Partition, response: Partition) -> Counts:
    shared = _overlaps(key, response).total()
    return Counts(shared, sum(map(len, key)), shared, sum(map(len, response)))


def links(key: Partition, response: Partition) -> Counts:
    """BLANC's pairs of mentions in one chain."""
    shared = sum(map(_links, _overlaps(key, response).values()))
    wanted, given = (sum(_links(len(chain)) for chain in side) for side in (key, response))
    return Counts(shared, wanted, shared, given)


def non_links(key: Partition, response: Partition) -> Counts:
    """BLANC's pairs of mentions in different chains."""
    by_key: Counter[int] = Counter()
    by_response: Counter[int] = Counter()
    for (k, r), size in _overlaps(key, response).items():
        by_key[k] += size
        by_response[r] += size
    linked = links(key, response)
    in_either = sum(map(_links, [*by_key.values(), *by_response.values()])) - linked.right
    shared = _links(by_key.total()) - in_either
    wanted, given = (_links(sum(map(len, side))) for side in (key, response))
    return Counts(shared, wanted - linked.wanted, shared, given - linked.given)


def blanc(linked: Counts, unlinked: Counts) -> Score:
    """The mean over the two kinds of pair, or over the one kind that the key has."""
    return mean([counts.score for counts in (linked, unlinked) if counts.wanted])


def corefud_blanc(linked: Counts, unlinked: Counts) -> Score:
    """As the CorefUD scorer has it: a kind of pair counts if key or response has it."""
    return mean([counts.score for counts in (linked, unlinked) if counts.wanted or counts.given])


def mean(parts: Sequence[Score]) -> Score:
    return Score(*(share(sum(part[i] for part in parts), len(parts)) for i in range(3)))


def overlap(key: Iterable[Sequence[int]], response: Iterable[Sequence[int]]) -> Counts:
    """The mention overlap ratio: the words shared under the best pairing of mentions."""
    wanted, given = list(key), list(response)
    covering = defaultdict(list)
    for k, words in enumerate(wanted):
        for word in words:
            covering[word].append(k)
    gains = Counter((k, r) for r, words in enumerate(given) for w in words for k in covering[w])
    total = sum(gains[pair] for pair in best_pairs(gains))
    return Counts(total, sum(map(len, wanted)), total, sum(map(len, given)))
