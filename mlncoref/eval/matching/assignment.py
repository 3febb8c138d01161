"""The best one-to-one pairing in a sparse table of gains."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import TypeVar

A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)


def best_pairs(gains: Mapping[tuple[A, B], float]) -> list[tuple[A, B]]:
    """The pairs with the highest total gain. Rivals are compared group by group to save memory."""
    if not gains:
        return []
    from networkx.utils import UnionFind
    from scipy.optimize import linear_sum_assignment

    linked = UnionFind()
    for left, right in gains:
        linked.union((0, left), (1, right))
    groups = defaultdict(list)
    for pair in gains:
        groups[linked[0, pair[0]]].append(pair)
    chosen = []
    for pairs in groups.values():
        lefts = list(dict.fromkeys(left for left, _ in pairs))
        rights = list(dict.fromkeys(right for _, right in pairs))
        table = [[gains.get((left, right), 0.0) for right in rights] for left in lefts]
        rows, columns = linear_sum_assignment(table, maximize=True)
        chosen += [(lefts[r], rights[c]) for r, c in zip(rows, columns, strict=True) if table[r][c]]
    return chosen
