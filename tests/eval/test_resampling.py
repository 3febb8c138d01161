from collections import Counter

import pytest

from mlncoref.eval.metrics import resampling
from mlncoref.eval.metrics.tally import Tally, by_mention

SUCCESS = by_mention("success")


def documents(*pairs):
    return [Tally({}, {"success": {("PPER", "er"): Counter(tp=a, wl=b)}}) for a, b in pairs]


def test_the_interval_of_single_pronouns_is_the_binomial_one():
    tallies = documents(*[(1, 0)] * 300, *[(0, 1)] * 100)
    error = 1.96 * (0.75 * 0.25 / 400) ** 0.5
    assert resampling.interval(SUCCESS, tallies) == pytest.approx(
        (0.75 - error, 0.75 + error), abs=0.006
    )


def test_documents_are_drawn_whole():
    low, high = resampling.interval(SUCCESS, documents((100, 0), (100, 0), (100, 0), (0, 100)))
    assert (low, high) == (0.25, 1)


def test_a_sample_without_the_pronoun_is_no_failure():
    assert resampling.interval(SUCCESS, documents((3, 0), (0, 0), (0, 0))) == (1, 1)


def test_the_paired_test_is_exact_for_few_documents():
    found = resampling.compare(SUCCESS, documents(*[(3, 1)] * 4), documents(*[(2, 2)] * 4))
    assert found.value == 0.25
    assert found.p == 2 / 16
    assert found.sign == 0


def test_the_sampled_test_approaches_the_sign_test():
    first, second = [(1, 0)] * 9 + [(0, 1)] * 3, [(0, 1)] * 9 + [(1, 0)] * 3
    found = resampling.compare(SUCCESS, documents(*first), documents(*second))
    assert found.p == pytest.approx(2 * (1 + 12 + 66 + 220) / 2**12, abs=0.03)


def test_a_small_steady_gain_is_found_although_the_intervals_overlap():
    better, worse = (documents(*[(n + gain, 21 - n - gain) for n in range(20)]) for gain in (1, 0))
    assert resampling.interval(SUCCESS, better)[0] < resampling.interval(SUCCESS, worse)[1]
    assert resampling.compare(SUCCESS, better, worse).sign == 1
    assert resampling.compare(SUCCESS, worse, better).sign == -1
    assert resampling.compare(SUCCESS, worse, worse) == (0, (0, 0), 1)


def test_one_document_gives_no_interval():
    one = documents((3, 1))
    assert resampling.interval(SUCCESS, one) is None
    assert resampling.compare(SUCCESS, one, documents((1, 3))) == (0.5, None, None)
