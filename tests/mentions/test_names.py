"""Titles, firms, generations, aliases, adjectival nouns and the edges of phrases."""

import pytest

from mlncoref.german.agreement import FEM, MASC, PLUR
from mlncoref.mentions.finder import find_markables
from mlncoref.mentions.syntax import Tree
from mlncoref.parsing.parser import Parser


@pytest.fixture
def markables(stored_parse):
    def find(text, **more):
        document = stored_parse(text)
        tokens = document.tokens
        return {
            text[tokens[each.start].start : tokens[each.end - 1].end]: each
            for sentence in document.sentences
            for each in find_markables(Tree(tokens, sentence), **more)
        }

    return find


@pytest.fixture(scope="module")
def parser():
    return Parser()


@pytest.mark.parametrize(
    ("text", "openers"),
    [
        ("Dort saß Prof. Dr. med. Eva Sand. Sie las.", ["Dort", "Sie"]),
        ("Es kamen Dipl.-Kfm. Jens Rau und Mag. Huber.", ["Es"]),
        ("Der Täter floh nach H. Die Polizei folgte ihm.", ["Der", "Die"]),
        ("Sie kam am 3.5.2020. Hr. Kolb war dabei.", ["Sie", "Hr."]),
        ("Ludwig XIV. tanzte gern.", ["Ludwig"]),
    ],
)
def test_sentence_breaks(parser, text, openers):
    assert [words[0] for words in parser.parse_text(text).words] == openers


@pytest.mark.parametrize(
    ("text", "phrase", "names", "likely", "suffix"),
    [
        ("Ich ging zu Dr. Lang.", "Dr. Lang", "lang", MASC | FEM, ""),
        ("Dort las Prof. Dr. med. Eva Sand.", "Prof. Dr. med. Eva Sand", "eva sand", FEM, ""),
        ("Wir fragten Hr. Kolb.", "Hr. Kolb", "kolb", MASC, ""),
        ("Dort saß Mrs Brown.", "Mrs Brown", "brown", FEM, ""),
        ("Ich ging zu Dr Lang.", "Dr Lang", "lang", MASC | FEM, ""),
        ("Auch Fr. Lutz kam.", "Fr. Lutz", "lutz", FEM, ""),
        ("Die Polizei fasste Tim S. am Abend.", "Tim S.", "tim s", MASC, ""),
        ("Paul Vogt jun. kam.", "Paul Vogt jun.", "paul vogt", MASC, "junior"),
        ("Friedrich II. starb.", "Friedrich II.", "friedrich", MASC, "II"),
        ("Die Vogt AG wächst.", "Die Vogt AG", "vogt ag", FEM, "firm"),
    ],
)
def test_names(markables, text, phrase, names, likely, suffix):
    found = markables(text)[phrase]
    assert (" ".join(found.names), found.likely, found.suffix) == (names, likely, suffix)


@pytest.mark.parametrize(
    ("text", "phrase", "lemma", "likely"),
    [
        ("Der Vorsitzende lobte die Angestellte.", "Der Vorsitzende", "vorsitzende", MASC),
        ("Der Vorsitzende lobte die Angestellte.", "die Angestellte", "angestellte", FEM),
        ("Ein Reisender half dem Kranken.", "Ein Reisender", "reisende", MASC),
        ("Ein Reisender half dem Kranken.", "dem Kranken", "kranke", MASC),
        ("Mit der Verlobten sprach niemand.", "der Verlobten", "verlobte", FEM),
        ("Er sprach mit den Gefangenen.", "den Gefangenen", "gefangene", PLUR),
        ("Die Könige tafelten.", "Die Könige", "könig", PLUR),
    ],
)
def test_adjectival_nouns(markables, text, phrase, lemma, likely):
    found = markables(text)[phrase]
    assert (found.category, found.lemma, found.likely) == ("person", lemma, likely)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Er kaufte die Weberei Lorenz & Sohn.", ["Er", "die Weberei Lorenz & Sohn"]),
        ("Die Sonnen AG, im Folgenden Verkäuferin genannt, liefert.", ["Die Sonnen AG"]),
        ("Peter Kurz alias Lange floh.", ["Peter Kurz"]),
        ("Sie las das Buch „Wir sind hier“.", ["Sie", "das Buch", "Wir"]),
        ("Die „grüne Welle“ stockt.", ["Die „grüne Welle“"]),
        ("Sie schützt Meinungs- und Redefreiheit.", ["Sie", "Meinungs- und Redefreiheit"]),
        ("Die beiden lachten.", ["Die beiden"]),
        ("Jörg Roth schloss den Laden. Anna schlief.", ["Jörg Roth", "den Laden", "Anna"]),
        ("Er sah, wie Karl heimkam.", ["Er", "Karl"]),
        (
            "Das stand in Obadja Hornbostels Brief.",
            ["Das", "Obadja Hornbostels", "Obadja Hornbostels Brief"],
        ),
    ],
)
def test_extent(markables, text, expected):
    assert list(markables(text)) == expected


def test_no_phrase_holds_half_a_quotation_or_a_verb(markables):
    text = (
        "Sie las den Roman „Der Weg ins Freie“ und das Buch „Wir sind hier“ von Lutz. "
        "Die Aktion „Rettet die Bienen“ läuft. Er sprach von der „Pflicht zur Hilfe, die bleibt“."
    )
    found = markables(text)
    assert "den Roman „Der Weg ins Freie“" in found
    for phrase in found:
        assert phrase.count("„") == phrase.count("“")
        assert not {"sind", "Rettet", "bleibt"} & set(phrase.strip("“").replace("„", "").split())


def test_adverbs_are_found_on_request(markables):
    text = "Sie spart, damit sie reisen kann, und spricht oft darüber."
    assert "darüber" not in markables(text)
    found = markables(text, adverbs=True)
    assert (found["darüber"].kind, found["darüber"].preposition) == ("adverb", "über")
    assert "damit" not in found
