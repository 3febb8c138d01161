import pickle

import pytest
from support import ROOT

import mlncoref
from mlncoref.api.resolver import Resolver
from mlncoref.knowledge.evidence import Knowledge, note
from mlncoref.knowledge.triplets.store import Triplet

EXAMPLE = ROOT / "examples" / "medicine"


def knowing(*lines):
    return Knowledge(Triplet(*line.split("|")) for line in lines)


KNOWN = knowing(
    "Aspirin|IsA|Schmerzmittel",
    "Schmerzmittel|IsA|Medikament",
    "Medikament|IsA|Aspirin",  # a user's slip must not make a walk endless
    "ASS|Synonym|Aspirin",
    "Schmerzmittel|CapableOf|Schmerzen lindern",
    "Aspirin|NotCapableOf|heilen",
    "Salbe|kühlt|Haut",
)


def test_is_a_follows_steps_and_synonyms():
    assert note(KNOWN.is_a(("Aspirin",), ("das Medikament",))) == (
        "(Aspirin, IsA, Schmerzmittel) (Schmerzmittel, IsA, Medikament)"
    )
    assert KNOWN.hypernyms("aspirin") == ["schmerzmittel", "ass", "medikament"]
    assert KNOWN.is_a(("Salbe",), ("Medikament",)) == ()
    assert knowing("Eiche|IsA|Baum").is_a(("Baum",), ("Eiche",)) == ()


@pytest.mark.parametrize(
    ("noun", "word", "expected"),
    [
        ("Aspirin", "lindert", (2, False)),
        ("Aspirin", "heilen", (1, True)),
        ("Salbe", "kühlen", (1, False)),
        ("Haut", "Salbe", (1, False)),
        ("Salbe", "lindern", None),
        ("Aspirin", "Medikament", None),
    ],
)
def test_links(noun, word, expected):
    link = KNOWN.link((noun,), [word])
    assert (link and (len(link.triplets), link.denied)) == expected


def test_the_fingerprint_follows_the_content():
    assert pickle.loads(pickle.dumps(KNOWN)).fingerprint == KNOWN.fingerprint
    assert knowing("a|IsA|b").fingerprint != knowing("a|IsA|c").fingerprint


@pytest.fixture(scope="module")
def plain():
    return mlncoref.load("de-fast")


def decisions(plain, text, knowledge):
    resolver = Resolver(plain.model, knowledge=knowledge)
    resolver.parser = plain.parser
    return {d.mention.text: d for d in resolver.resolve(text, explain=True).decisions}


def test_the_worked_example(plain):
    text = (EXAMPLE / "arztbrief.txt").read_text("utf-8")
    before = decisions(plain, text, Knowledge())
    after = decisions(plain, text, Knowledge.load([EXAMPLE / "wissen.tsv"]))
    assert [before[word].antecedent.text for word in ("Sie", "Er")] == [
        "Die Bronchitis",
        "Der Blutdruck",
    ]
    assert [after[word].antecedent.text for word in ("Sie", "Er", "Das Antibiotikum")] == [
        "eine Infusion",
        "dem Betablocker",
        "Ampicillin",
    ]
    notes = [reason.note for reason in after["Er"].candidates[0].reasons]
    assert "(Betablocker, CapableOf, Puls verlangsamen)" in notes


@pytest.mark.parametrize(("gender", "denied"), [("weiblich", True), ("männlich", False)])
def test_a_stated_gender_speaks_against_the_other_pronoun(plain, gender, denied):
    text = "Herr Brandt wartete. Tarvik kam herein. Er lachte."
    candidates = decisions(plain, text, knowing(f"Tarvik|Geschlecht|{gender}"))["Er"].candidates
    (tarvik,) = (c for c in candidates if c.antecedent and c.antecedent.text == "Tarvik")
    assert any(r.values[:1] == ("Denied",) and r.weight < 0 for r in tarvik.reasons) == denied


@pytest.mark.parametrize(
    ("sentence", "linked"),
    [("Er ist ein Baum.", True), ("Er ist kein Baum.", False), ("Er verdeckt einen Baum.", False)],
)
def test_a_kind_ties_a_pronoun_only_as_its_predicative(plain, sentence, linked):
    text = f"Der Turm steht neben dem Ahorn. {sentence}"
    candidates = decisions(plain, text, knowing("Ahorn|IsA|Baum"))["Er"].candidates
    notes = [reason.note for candidate in candidates for reason in candidate.reasons]
    assert ("(Ahorn, IsA, Baum)" in notes) == linked
