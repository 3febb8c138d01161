import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlncoref.errors import ModelError
from mlncoref.german.lexicon import classifier, words

NOUNS = {
    "person": "Mann Mädchen Kind Chef Gast Lehrer Männer Klimaaktivistin SPD-Chef Lehrer*innen "
    "Quantenkryptographin Drohnenpiloten",
    "animal": "Hund Hauskatze Nachbarshunde",
    "group": "Regierung Unternehmen Partei Bank Rat Landesregierung Kaninchenzüchterverein",
    "place": "Stadt Städte Zimmer Fischerdörfer",
    "time": "Jahr Montag Frühlingsnachmittag",
    "thing": "Schalter Lichtschalter Toaster Kugelschreiber Parkbank Aspirin Thür",
}


@pytest.mark.parametrize(
    ("noun", "expected"), [(noun, name) for name, nouns in NOUNS.items() for noun in nouns.split()]
)
def test_noun_class(noun, expected):
    assert words.noun_class(noun) == expected
    assert (words.person_probability(noun) > 0.5) == (expected == "person")


@pytest.mark.parametrize(
    ("noun", "expected"),
    [("Mädchen", "n"), ("Quantenschalter", "m"), ("Städte", "f"), ("Leiter", ""), ("Rath", "m")],
)
def test_noun_gender(noun, expected):
    assert words.noun_gender(noun) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Hillary", "f"),
        ("Gertrud", "f"),
        ("Hans-Peter", "m"),
        ("Kim", ""),
        ("Müller", ""),
        ("Waldemarina", "f"),
    ],
)
def test_first_name_gender(name, expected):
    assert words.first_name_gender(name) == expected


def test_first_names_are_told_from_surnames():
    assert min(map(words.first_name_probability, ["Angela", "Olaf", "Käthe"])) > 0.8
    assert max(map(words.first_name_probability, ["Merkel", "Schmidt", "Kowalski"])) < 0.2


def test_decomposed_umlauts_count_as_umlauts():
    assert words.class_probabilities("Ma\u0308dchen") == words.class_probabilities("Mädchen")


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.text(st.characters(), max_size=30))
def test_any_string_gets_a_distribution(text):
    assert sum(words.class_probabilities(text)) == pytest.approx(1)
    assert 0 <= words.first_name_probability(text) <= 1


def test_newer_and_damaged_files_are_refused(tmp_path):
    path = tmp_path / "weights.safetensors"
    classifier.write_arrays(path, {"version": classifier.VERSION + 1}, {"keys": np.zeros(1)})
    with pytest.raises(ModelError, match="newer"):
        classifier.Classifier.load(path)
    path.write_bytes(b"rubbish")
    with pytest.raises(ModelError, match="damaged"):
        classifier.Classifier.load(path)
