import pytest

from mlncoref.german.agreement import FEM, MASC, NEUT, PLUR
from mlncoref.mentions.finder import find_markables
from mlncoref.mentions.syntax import Tree


@pytest.fixture
def markables(stored_parse):
    def find(text):
        document = stored_parse(text)
        tokens = document.tokens
        return {
            text[tokens[each.start].start : tokens[each.end - 1].end]: each
            for sentence in document.sentences
            for each in find_markables(Tree(tokens, sentence))
        }

    return find


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Der alte Lotse wartet auf das Schiff.", ["Der alte Lotse", "das Schiff"]),
        ("Das Dach des Hauses tropft.", ["Das Dach des Hauses", "des Hauses"]),
        ("Bürgermeisterin Anke Rothe schweigt.", ["Bürgermeisterin Anke Rothe"]),
        ("Anna Roth, die Chefin, schweigt.", ["Anna Roth"]),
        ("Anna und Ben tanzen.", ["Anna", "Ben", "Anna und Ben"]),
        ("Der Hund, der bellt, beißt nicht.", ["Der Hund", "der"]),
        ("Die Forscher:innen streiken.", ["Die Forscher:innen"]),
        ("Leonhart's Gehirn arbeitete.", ["Leonhart's", "Leonhart's Gehirn"]),
        ("Bald kommt Jan. Dann essen wir.", ["Jan", "wir"]),
        ("Er nahm den zweiten.", ["Er", "den zweiten"]),
    ],
)
def test_extent(markables, text, expected):
    assert list(markables(text)) == expected


@pytest.mark.parametrize(
    ("text", "word", "kind", "likely"),
    [
        ("Sie kommt heute.", "Sie", "personal", FEM),
        ("Sie kommen heute.", "Sie", "personal", PLUR),
        ("Anna hilft ihr.", "ihr", "personal", FEM),
        ("Anna sucht ihr Buch.", "ihr", "possessive", FEM | PLUR),
        ("Ben sucht sein Buch.", "sein", "possessive", MASC | NEUT),
        ("Das Haus, dessen Dach tropft, steht leer.", "dessen", "relative", MASC | NEUT),
        ("Anna rief den Arzt. Dieser kam sofort.", "Dieser", "demonstrative", MASC),
        ("Wir leben in einer Zeit, in der Worte wenig gelten.", "der", "relative", MASC | FEM),
        ("Er kaufte alles, was er fand.", "was", "relative", NEUT),
    ],
)
def test_pronouns(markables, text, word, kind, likely):
    pronoun = markables(text)[word]
    assert (pronoun.kind, pronoun.likely) == (kind, likely)


@pytest.mark.parametrize(
    ("text", "word"), [("Habt ihr das gesehen?", "ihr"), ("Kommen Sie bitte herein.", "Sie")]
)
def test_address_is_no_third_person(markables, text, word):
    assert markables(text)[word].kind == "speaker"


def test_the_verb_sein_is_no_pronoun(markables):
    assert "sein" not in markables("Ben will pünktlich sein.")


@pytest.mark.parametrize("mark", [":innen", "*innen", "_innen", "Innen"])
def test_inclusive_forms_are_plural_people(markables, mark):
    phrase = markables(f"Viele Lehrer{mark} streiken.")[f"Viele Lehrer{mark}"]
    assert (phrase.likely, phrase.category) == (PLUR, "person")
