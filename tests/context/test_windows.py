import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

import mlncoref
from mlncoref.context.encoder import Encoded, Encoder
from mlncoref.context.pairs import Mentions, pairs
from mlncoref.context.windows import SIZE, Reading, Window
from mlncoref.document import Document


class Counting:
    """Stands in for the encoder: a piece for each letter, and a record of the windows."""

    def __init__(self):
        self.windows = []

    def pieces(self, word):
        return [0] * len(word)

    def encode(self, words, wanted):
        self.windows.append(words)


def nouns(lengths):
    plain = Document.from_words("any", [["x" * length] * count for count, length in lengths])
    return [token._replace(tag="NN") for token in plain.tokens], plain.sentences


@given(st.lists(st.tuples(st.integers(1, 400), st.integers(1, 12)), min_size=1, max_size=6))
def test_every_word_has_a_window_that_fits_and_looks_back(lengths):
    tokens, sentences = nouns(lengths)
    encoder = Counting()
    reading = Reading(encoder)
    for i in range(len(tokens)):
        places = reading.window(tokens, sentences, i).places
        assert i in places and max(0, i - 4) in places
    assert max(len("".join(words)) for words in encoder.windows) <= SIZE - 2


def test_only_windows_that_are_asked_for_are_encoded():
    tokens, sentences = nouns([(10, 2)] * 500)
    encoder = Counting()
    reading = Reading(encoder)
    for i in (2500, 2501):
        reading.window(tokens, sentences, i)
    assert len(encoder.windows) == 1


@pytest.mark.parametrize(
    ("model", "text"),
    [
        (ROOT / "tests/release/95cfea0/context", "Der alte Lotse wartet auf das Schiff."),
        ("de", "Ein alter Lotse wartet."),  # the tuned encoder is asked about definite nouns too
    ],
    ids=["frozen", "tuned"],
)
def test_a_text_without_a_question_needs_no_encoder(stored_parse, monkeypatch, model, text):
    monkeypatch.setattr(Encoder, "load", lambda *_: pytest.fail("the encoder was loaded"))
    assert mlncoref.load(model).resolve_document(stored_parse(text), own_parse=True).chains == ()


def test_attention_is_summed_over_a_name_and_highest_over_mentions():
    attention = np.zeros((1, 4, 4), np.float32)
    attention[0, 3] = [0.09, 0.16, 0.36, 0]  # from the pronoun
    attention[0, :, 3] = [0.04, 0.01, 0, 0]
    states = np.array([[[1, 0], [1, 1], [0, 2], [3, 0]]], np.float32)
    window = Window({10: 0, 11: 1, 20: 2, 30: 3}, Encoded(attention, states))
    found = pairs(window, 30, [Mentions([[5]], 0, -1), Mentions([[11, 10], [20]], 0, 10)])
    rows = [part[:, 0].tolist() for part in found[:5]]
    assert np.allclose(rows, [[0, value, 0] for value in (0.6, 0.2, 0.5, 0.2, 0.3)])
    assert np.allclose(found.similarity, [[0, 0, 0], [0.5**0.5, 0.5**0.5, 1], [0, 0, 0]])
