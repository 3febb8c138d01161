from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlncoref.eval.metrics import chains as metrics


@st.composite
def partitions(draw):
    labels = draw(st.dictionaries(st.integers(0, 9), st.integers(0, 3)))
    return [[m for m in labels if labels[m] == chain] for chain in sorted(set(labels.values()))]


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        (metrics.muc, 2 / 5, 2 / 5),
        (metrics.bcub, 35 / 84, 1 / 2),
        (metrics.ceafm, 4 / 7, 4 / 8),
        (metrics.ceafe, 1.3 / 2, 1.3 / 3),
        (metrics.lea, 5 / 21, 1 / 3),
        (metrics.links, 2 / 9, 2 / 8),
        (metrics.non_links, 8 / 12, 8 / 20),
    ],
)
def test_the_worked_example_of_pradhan_et_al(metric, recall, precision):
    score = metric(["abc", "defg"], ["ab", "cd", "fghi"]).score
    assert score[:2] == pytest.approx((recall, precision))


@given(partitions(), partitions())
def test_blanc_counts_equal_the_pairs_written_out(key, response):
    def pairs(chains):
        linked = {pair for chain in chains for pair in combinations(sorted(chain), 2)}
        return linked, set(combinations(sorted(m for c in chains for m in c), 2)) - linked

    for counter, wanted, found in zip(
        (metrics.links, metrics.non_links), pairs(key), pairs(response), strict=True
    ):
        shared = len(wanted & found)
        assert counter(key, response) == (shared, len(wanted), shared, len(found))


@given(partitions(), partitions())
def test_ceaf_finds_the_best_of_all_pairings(key, response):
    best = max(
        sum(len(set(a) & set(b)) for a, b in zip(key, order, strict=False))
        for order in permutations((response + [[]] * 4)[:4])
    )
    assert metrics.ceafm(key, response).recalled == best
