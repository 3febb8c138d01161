import pickle

import numpy as np
import pytest
from support import extra

import mlncoref
from mlncoref.corpora.formats import inline
from mlncoref.corpora.sources import Source
from mlncoref.models.store import load_model
from mlncoref.parsing.parser import Parser
from mlncoref.training.encoder import examples
from mlncoref.tuning import encoder as windows
from mlncoref.tuning.adapter import Adapter
from mlncoref.tuning.reading import Tuned

TEXT = (
    "[[Anna]1 und [Ben]2]3 besuchten [die Werft]4. [Sie]3 staunten. Es regnete. "
    "[Der Betrieb]4 gehört [Kapitän Voigt]5, und [er]5 führte [die beiden]3 herum."
)


@pytest.fixture(scope="module")
def document():
    return Parser().annotate(next(inline.read(Source.of_bytes(TEXT.encode(), "werft.txt"))))


@pytest.fixture(scope="module")
def adapter():
    return Adapter(load_model("de").adapter)


@pytest.fixture(scope="module")
def tuned(adapter):
    return Tuned(adapter)


def test_gold_mentions_become_words(document, tuned):
    [[(window, chains)]] = examples.examples([document], tuned.encoder)
    by_chain = {}
    for token, chain in zip(window.words.token, chains, strict=True):
        by_chain.setdefault(chain, []).append(document.tokens[token].text)
    assert by_chain.pop(examples.NEW) == ["Es"]
    assert list(by_chain.values()) == [
        ["Anna"],
        ["und", "Sie", "beiden"],
        ["Ben"],
        ["Werft", "Betrieb"],
        ["Kapitän", "Voigt", "er"],
    ]


def test_resolving_gives_the_probabilities_that_tuning_learned(document, adapter, monkeypatch):
    """ONNX and NumPy against PyTorch, over several windows and so through the memory."""
    torch = extra("torch")
    from mlncoref.training.encoder.learning import Tuner

    monkeypatch.setattr(windows, "SIZE", 24)
    monkeypatch.setattr(windows, "OVERLAP", 2)
    encoder = windows.TunedEncoder(None, adapter.shared)
    [own] = examples.examples([document], encoder)
    assert len(own) > 1
    chains = {t: c for w, known in own for t, c in zip(w.words.token, known, strict=True)}
    tuner, reading = Tuner(encoder, None, adapter.weights), Tuned(adapter).reading()
    with torch.no_grad():
        learned = np.exp(-torch.cat([tuner.losses(0, each, noisy=False) for each in own]).numpy())
    given = []
    for token, chain in chains.items():
        found = reading.opinion(document.tokens, document.sentences, token)
        pairs = zip(found.tokens, found.probabilities, strict=True)
        right = [p for other, p in pairs if chains[other] == chain >= 0]
        given.append(sum(right) if right else found.none)
    np.testing.assert_allclose(given, learned, atol=0.08)


def test_a_description_is_proposed_its_name(document, tuned):
    words = [token.text for token in document.tokens]
    for reading in (tuned.reading(), pickle.loads(pickle.dumps(tuned)).reading()):
        proposed = reading.propose(document.tokens, document.sentences, words.index("Betrieb"))
        assert proposed[0] == words.index("Werft")
        assert reading.opinion(document.tokens, document.sentences, words.index("gehört")) is None


def test_the_adapter_is_small_and_knows_what_it_was_tuned_on(adapter):
    assert len(adapter.data) < 15_000_000 and len(adapter.seen) > 500


def test_a_damaged_or_newer_adapter_is_named(monkeypatch):
    with pytest.raises(mlncoref.ModelError, match="damaged"):
        Tuned(Adapter(b"half"))
    with monkeypatch.context() as patch:
        patch.setattr("mlncoref.tuning.adapter.FORMAT", 2)
        newer = Adapter.of({}, 7, [])
    with pytest.raises(mlncoref.ModelError, match="Upgrade"):
        Tuned(newer)


@pytest.mark.parametrize("text", ["", "...", "und oder aber", "Er", "„", "Haus " * 900])
def test_odd_texts_are_resolved(text, best):
    assert best.resolve(text).text == text


@pytest.fixture(scope="module")
def best():
    return mlncoref.load("de")
