from collections import Counter

import pytest
from knowledge.parses import parse

from mlncoref.errors import InputError, ModelError
from mlncoref.knowledge.network import linguistic, wordnet
from mlncoref.knowledge.preferences import plausibility as fit
from mlncoref.knowledge.preferences.mining import count_edges, preferences
from mlncoref.knowledge.triplets import derive
from mlncoref.knowledge.triplets.store import Store, Triplet

BARKS = "Hunde/Hund/NN/1/sb bellen/bellen/VVFIN/1/ROOT"
READS = "Bauern/Bauer/NN/1/sb lesen/lesen/VVFIN/1/ROOT Briefe/Brief/NN/1/oa"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (READS, [("Bauer", "nsubj", "lesen"), ("Brief", "dobj", "lesen")]),
        (
            "Eis/Eis/NN/1/sb ist/sein/VAFIN/1/ROOT kalt/kalt/ADJD/1/pd",
            [("Eis", "nsubj", "kalt")],
        ),
        (
            "ice/ice/NN/1/nsubj is/be/VBZ/1/ROOT cold/cold/JJ/1/acomp",
            [("ice", "nsubj", "cold")],
        ),
        (
            "ice/ice/NN/2/nsubj is/be/VBZ/2/cop cold/cold/JJ/2/root",
            [("ice", "nsubj", "cold")],
        ),
        (
            "Brot/Brot/NN/1/sb wird/werden/VAFIN/1/ROOT gebacken/backen/VVPP/1/oc",
            [("Brot", "dobj", "backen")],
        ),
        (
            "Züge/Zug/NN/1/sb fahren/fahren/VVFIN/1/ROOT ab/ab/PTKVZ/1/svp",
            [("Zug", "nsubj", "abfahren")],
        ),
    ],
    ids=["active", "copula", "english-copula", "ud-copula", "passive", "particle"],
)
def test_edges(sentence, expected):
    assert list(count_edges([parse(sentence)])) == expected


def test_both_thresholds_are_strict():
    counts = Counter(
        {
            ("dog", "nsubj", "bark"): 11,
            ("fox", "nsubj", "bark"): 10,
            ("soup", "dobj", "eat"): 11,  # exactly a tenth
            ("bread", "dobj", "eat"): 99,
            ("cow", "nsubj", "eat"): 11,
        }
    )
    assert [triplet.head for triplet in preferences(counts)] == ["bread", "cow", "dog"]


def test_counted_fit_survives_saving_and_a_newer_file_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "counts.json.gz"
    fit.Preferences.count([parse(*[BARKS, READS] * 10)]).save(path)
    counts = fit.Preferences.load(path)
    dog, farmer = (counts.fit("bellen", "nsubj", noun) for noun in ("Hund", "Bauer"))
    assert dog.value > 0 > farmer.value
    assert dog.note == "Hund as subject of bellen: 2.2 times as likely as usual"
    assert counts.fit("miauen", "nsubj", "Hund") is None
    monkeypatch.setattr(fit, "VERSION", 0)
    with pytest.raises(ModelError, match="newer"):
        fit.Preferences.load(path)


@pytest.mark.parametrize(
    ("verb", "role", "good", "poor"),
    [
        ("lesen", "dobj", "Brief", "Mann"),
        ("sagen", "nsubj", "Ärztin", "Lampe"),
        ("öffnen", "dobj", "Tresortür", "Katze"),
    ],
)
def test_the_shipped_fit(verb, role, good, poor):
    assert fit.shipped().fit(verb, role, good).value > 0 > fit.shipped().fit(verb, role, poor).value


def test_linguistic_triplets():
    document = parse("the/the/DT/1/det girls/girl/NNS/2/nsubj sing/sing/VBP/2/ROOT")
    found = linguistic.of_documents([document], "en", Store([Triplet("girl", "AG", "female")]))
    assert list(map(str, found)) == ["(the girls, plurality, plural)", "(the girls, AG, female)"]


def test_a_german_phrase_has_its_article_but_not_its_preposition():
    document = parse("mit/mit/APPR/0/ROOT dem/der/ART/0/nk Bäcker/Bäcker/NN/0/nk")
    assert linguistic.noun_phrases(document.tokens, document.sentences[0]) == [(1, 3, 2)]


def test_deriving_from_dictionaries(tmp_path):
    files = {
        "nouns.csv": "lemma,pos,genus,1,2,3,4,form\n"
        + "".join(f"{w},Substantiv,m,,,,,{w}\n" for w in ("Hobel", "Werkzeug", "Dachs")),
        "glosses.txt": "Hobel\tWerkzeug zum Glätten\n",
        "data.noun": "01 05 n 01 badger 0 001 @ 02 n 0000 | digs\n02 05 n 01 mammal 0 000 | furry\n"
        "03 18 n 01 aunt 0 000 | a sister of a parent\n",
        "index.noun": "aunt n 1 0 1 0 03\nbadger n 1 1 @ 1 0 01\n",
        "wn-wikt-deu.tab": "01-n\tdeu:lemma\tDachs\n02-n\tdeu:lemma\tSäuger\n",
    }
    with pytest.raises(InputError, match=r"has no nouns\.csv"):
        list(derive.german(tmp_path))
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    assert set(map(str, derive.german(tmp_path))) == {
        "(Hobel, IsA, Werkzeug)",
        "(Dachs, IsA, Säuger)",
        "(Dachs, Animacy, animal)",
        "(Säuger, Animacy, animal)",
    }
    assert [t.tail for t in wordnet.english(tmp_path)] == ["female", "neutral"]
