"""Items, selection and figures, as the authors' code has them. None of this needs PyTorch."""

from dataclasses import replace

import numpy as np
import pytest
from knowledge.parses import parse

from mlncoref.document import Document, Span
from mlncoref.eval.metrics.resampling import Difference
from mlncoref.eval.report import knowledge as report
from mlncoref.knowledge.network import baselines, items, retrieval, scoring
from mlncoref.knowledge.network.settings import Settings
from mlncoref.knowledge.triplets.store import Store, Triplet

WORDS = ["Ada came", "the very old grey owl slept", "rain fell", "It saw her and Ada", "she left"]
ADA, OWL = [(0, 1), (12, 13), (14, 15), (15, 16)], [(2, 7), (10, 11)]
DOCUMENT = replace(
    Document.from_words("owl", map(str.split, WORDS)),
    chains=tuple(tuple(Span(*span) for span in chain) for chain in (ADA, OWL)),
)


def test_the_right_answers_are_nouns_in_the_window_before_or_after():
    found = items.labelled(DOCUMENT, Settings())
    assert [(i.pronoun, i.type, set(i.correct), i.reachable) for i in found] == [
        (10, "third personal", {(2, 7)}, 0),
        (12, "third personal", {(14, 15)}, 1),
        (15, "third personal", {(14, 15)}, 1),
    ]
    spans = {span[:2] for span in found[0].candidates}
    assert {(2, 6), (14, 15)} <= spans
    assert not {(0, 1), (2, 7), (7, 9), (12, 13), (15, 17)} & spans


def test_gold_mentions_are_those_that_are_no_pronouns():
    first = items.labelled(DOCUMENT, Settings(gold_mentions=True))[0]
    assert [span[:2] for span in first.candidates] == [(2, 7), (14, 15)]


def test_selection_is_a_softmax_over_scores_above_zero():
    assert scoring.shares(np.log([6.0, 2.0, 0.9])) == pytest.approx([0.75, 0.25, 0])
    assert scoring.shares(np.array([-1.0])).tolist() == [0]
    assert scoring.shares(np.array([])).tolist() == []


@pytest.mark.parametrize(("threshold", "expected"), [(0.1, [1 / 3, 1, 0.5]), (0.5, [0, 0, 0])])
def test_pairs_are_counted(threshold, expected):
    spans = (Span(0, 1), Span(1, 2), Span(2, 3))
    item = items.Item(9, "possessive", 0, spans, frozenset({(1, 2), (3, 9)}), reachable=1)
    counts = scoring.count([[(item, np.log([12.0, 4.0, 4.0]))]], threshold)
    assert scoring.measures(counts.sum((0, 1))) == pytest.approx(expected)
    figures = report.figures(counts.tolist())
    assert figures["possessive"]["f1"] == pytest.approx(expected[2])
    assert figures["third personal"]["f1"] == 0
    assert figures[report.STRICT]["recall"] == expected[1] / 2


def test_the_baselines():
    document = parse(
        "Owls/owl/NNS/1/nsubj hunt/hunt/VBP/1/ROOT mice/mouse/NNS/1/dobj at/at/IN/1/prep "
        "night/night/NN/3/pobj",
        "They/they/PRP/1/nsubj glide/glide/VBP/1/ROOT",
    )
    found = items.unlabelled(document, Settings())

    def chosen(scored):
        ((item, scores),) = scored
        return [document.tokens[item.candidates[i].start].text for i in np.flatnonzero(scores)]

    assert chosen(baselines.recency(document, found)) == ["night"]
    assert chosen(baselines.rules(document, found, "en", Store())) == ["Owls"]


def test_triplets_are_found_by_lemma_and_taken_from_each_source_in_turn():
    document = parse("Owls/owl/NNS/1/nsubj hunt/hunt/VBP/1/ROOT")
    store = Store(Triplet("owl", "r", tail, tail[0]) for tail in ("a1", "a2", "a3", "b1"))
    span = Span(0, 1)
    found = retrieval.retrieve(document.tokens, range(2), [span, Span(0, 2)], store, "en")
    assert list(found) == [span]

    def tails(**settings):
        return [t.tail for t in retrieval.chosen(found[span], Settings(**settings))]

    assert tails(triplets=4) == ["plural", "a1", "b1", "a2"]
    assert tails(without=("a", "linguistic")) == ["b1"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (Difference(0.05, (0.02, 0.08), 0.001), "better"),
        (Difference(-0.05, (-0.08, -0.02), 0.001), "worse"),
        (Difference(0.05, (-0.01, 0.1), 0.2), "no difference shown"),
        (Difference(0.005, (0.001, 0.01), 0.001), "no difference shown"),
        (Difference(-0.025, (-0.04, -0.01), 0.001), "no difference shown"),  # a lucky first seed
    ],
)
def test_a_difference_within_the_interval_or_the_seeds_is_a_null_result(change, said):
    assert report.verdict(change, seeds=[0.52, 0.50]) == said
