import re
from dataclasses import replace

import pytest
from render.built import built

from mlncoref import resolved_text
from mlncoref.german import declension

SAILOR = "{1 Ein junger Matrose} kam an Bord. "
PILOT = "{1 Der Lotse} kam an Bord. "
HENRIKE = "{1 Henrike} kam nach Hause. "


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (PILOT + "{1 Er} freute {1 sich}.", "Er [der Lotse] freute sich."),
        (PILOT + "Dann ging {1 er}.", "Dann ging er [der Lotse]."),
        ("{1 Er} kam an Bord. Dann ging {1 er}.", "Dann ging er."),
        ("{1 Frau Voss} kam. Dann ging {1 sie}.", "Dann ging sie [Frau Voss]."),
        ("{1 Der alte\r\nLot\xadse} kam. Dann ging {1 er}.", "Dann ging er [der alte Lotse]."),
        ("{1 Dessen Sohn} kam. Dann ging {1 er}.", "Dann ging er [dessen Sohn]."),
    ],
    ids=["reflexive", "small-article", "pronouns-only", "title", "one-clean-line", "dessen"],
)
def test_brackets(marked, expected):
    assert resolved_text(built(marked)).endswith(expected)


def test_without_its_brackets_the_text_is_the_input():
    result = built("  {1 Der Lotse}\u00a0kam 😀.\r\n\r\n\t{1 Er} na\u0308hte {1 sein} Segel.  \n\n")
    output = resolved_text(result)
    assert output.count(" [der Lotse]") == 2
    assert output.replace(" [der Lotse]", "") == result.text


@pytest.mark.parametrize(
    ("before", "marked", "expected"),
    [
        (SAILOR, "Anna half {1 ihm}.", "Anna half dem jungen Matrosen."),
        (SAILOR, "Anna sah {1 ihn}.", "Anna sah den jungen Matrosen."),
        (SAILOR, "{1 Er} lachte.", "Der junge Matrose lachte."),
        (PILOT, "Dann lachte {1 er}.", "Dann lachte der Lotse."),
        (PILOT, "Anna ging zu {1 ihm}.", "Anna ging zum Lotsen."),
        (PILOT, "Von {1 ihm} kam ein Brief.", "Vom Lotsen kam ein Brief."),
        (PILOT, "Anna sprach mit {1 ihm}.", "Anna sprach mit dem Lotsen."),
        (PILOT, "{1 Sein} alter Hut war nass.", "Der alte Hut des Lotsen war nass."),
        (PILOT, "Anna war in {1 seinem} Haus.", "Anna war im Haus des Lotsen."),
        (PILOT, "Anna fand {1 seine} Karten.", "Anna fand die Karten des Lotsen."),
        ("Wir halfen {1 dem Matrosen}. ", "{1 Er} lachte.", "Der Matrose lachte."),
        ("Wir gingen zum {1 Kapitän}. ", "{1 Er} lachte.", "Der Kapitän lachte."),
        ("Wir schrieben {1 dem Beklagten}. ", "{1 Er} schwieg.", "Der Beklagte schwieg."),
        (
            "{1 Der Quellcode} ist alt. ",
            "Wir danken {1 ihm} viel.",
            "Wir danken dem Quellcode viel.",
        ),
        ("Wir sahen {1 den Wagen}. ", "{1 Er} rollte.", "Der Wagen rollte."),
        ("Das Haus {1 des Mannes} brannte. ", "{1 Er} floh.", "Der Mann floh."),
        ("{1 Der Student} kam. ", "Wir sahen {1 ihn}.", "Wir sahen den Studenten."),
        ("{1 Die alte Ärztin} kam. ", "Wir gingen zu {1 ihr}.", "Wir gingen zur alten Ärztin."),
        ("{1 Die Kinder} kamen. ", "Wir halfen {1 ihnen}.", "Wir halfen den Kindern."),
        ("{1 Ein kleines Kind} kam. ", "Wir halfen {1 ihm}.", "Wir halfen dem kleinen Kind."),
        ("{1 Der Hamburger Lotse} kam. ", "Wir sahen {1 ihn}.", "Wir sahen den Hamburger Lotsen."),
        ("{1 Der Chef der Firma} kam. ", "Wir sahen {1 ihn}.", "Wir sahen den Chef der Firma."),
        ("{1 Dieser Mann} kam. ", "Wir halfen {1 ihm}.", "Wir halfen diesem Mann."),
        ("{1 Herr Petersen} kam. ", "Wir halfen {1 ihm}.", "Wir halfen Herrn Petersen."),
        ("{1 Der Lotse Jan Petersen} kam. ", "Wir halfen {1 ihm}.", "Wir halfen Jan Petersen."),
        ("{1 Anna und Paul} kamen. ", "{1 Sie} lachten.", "Anna und Paul lachten."),
        ("Wir standen vor {1 dem Windpark}. ", "{1 Er} summte.", "Der Windpark summte."),
        ("{1 Das Haus} brannte. ", "Wir löschten {1 es}.", "Wir löschten das Haus."),
        ("{1 Das Haus} brannte. ", "{1 Es} war alt.", "Das Haus war alt."),
        ("Ich half {1 dem Paul}. {1 Paul} lachte. ", "Dann ging {1 er}.", "Dann ging Paul."),
        (
            "{1 Ein Buch der Autorin Eva Voss} fiel. ",
            "{1 Sein} Deckel riss.",
            "Der Deckel des Buches der Autorin Eva Voss riss.",
        ),
        ("Wir halfen {1 den Arbeitern}. ", "{1 Sie} lachten.", "Die Arbeiter lachten."),
        ("Wir saßen auf {1 den Stühlen}. ", "{1 Sie} knarrten.", "Die Stühle knarrten."),
        ("Wir saßen vor {1 den Lampen}. ", "{1 Sie} brannten.", "Die Lampen brannten."),
        ("Paul rief {1 seine kleine Tochter}. ", "{1 Sie} kam.", "Die kleine Tochter kam."),
        ("{1 Ihr alter Hund} bellte. ", "Wir riefen {1 ihn}.", "Wir riefen den alten Hund."),
        (HENRIKE, "{1 Ihr} Schlüssel fehlte.", "Henrikes Schlüssel fehlte."),
        (HENRIKE, "{1 Sie} suchte {1 ihren} Schlüssel.", "Henrike suchte Henrikes Schlüssel."),
        (HENRIKE, "Wir kamen mit {1 ihrem} alten Auto.", "Wir kamen mit Henrikes altem Auto."),
        (HENRIKE, "Wir lasen {1 ihre} alten Briefe.", "Wir lasen Henrikes alte Briefe."),
        (HENRIKE, "Wir kamen mit {1 ihrer} alten Tante.", "Wir kamen mit Henrikes alter Tante."),
        ("{1 Hans} kam nach Hause. ", "{1 Sein} Hut fehlte.", "Hans' Hut fehlte."),
    ],
)
def test_substitution(before, marked, expected):
    plain = re.sub(r"\{\d |\}", "", before)
    assert resolved_text(built(before + marked), substitute=True) == plain + expected


@pytest.mark.parametrize(
    "marked",
    [
        pytest.param("{1 Der Lotse}, {1 der} an Bord kam, lachte.", id="relative"),
        pytest.param("{1 Anna} sagte: „{1 Ich} komme.“", id="first-person"),
        pytest.param("{1 Die Polizei} kam. {1 Sie} suchten lange.", id="verb-is-plural"),
        pytest.param("{1 Das Mädchen} kam. {1 Sie} lachte.", id="natural-gender"),
        pytest.param("{1 Ein Fremder} kam. Wir halfen {1 ihm}.", id="adjectival-noun"),
        pytest.param("{1 Jeder Lotse} weiß, dass {1 er} haftet.", id="quantifier"),
        pytest.param("{1 Mein Bruder} kam. {1 Er} lachte.", id="possessive-in-the-name"),
        pytest.param("{1 Pauls} Hut fiel. {1 Er} lachte.", id="name-only-in-the-genitive"),
        pytest.param("{1 Otto von Bismarcks} Hut fiel. {1 Er} lachte.", id="genitive-with-von"),
        pytest.param("{1 Paul} kam. Dann sah {1 ihn} die Ärztin.", id="roles-would-swap"),
        pytest.param("{1 Die Kinder} kamen. {1 Sie} alle lachten.", id="sie-alle"),
        pytest.param(HENRIKE + "Das Haus {1 ihres} Vaters brannte.", id="genitive-masculine"),
        pytest.param(HENRIKE + "Das Haus {1 ihrer} Mutter brannte.", id="genitive-feminine"),
        pytest.param(HENRIKE + "Wir sprachen mit {1 ihrem} Verlobten.", id="adjectival-possessed"),
        pytest.param(HENRIKE + "Wir lasen all {1 ihre} Briefe.", id="predeterminer"),
        pytest.param(PILOT + "{1 Seine} Frau Anna lachte.", id="apposition-follows"),
        pytest.param(PILOT + "{1 Sein} Sohn, der krank war, schlief.", id="relative-follows"),
        pytest.param("{1 Der Laborant} kam. Wir sahen {1 ihn}.", id="maybe-weak"),
        pytest.param("{1 Das Haus} steht. Ist {1 es} möglich, dass wir bleiben?", id="correlate"),
        pytest.param("{1 Das Haus} steht. {1 Es} sind viele Zimmer frei.", id="placeholder"),
        pytest.param("Wir waren im {1 selben Ort}. {1 Er} war klein.", id="derselbe"),
        pytest.param("{1 Josef K.} kam spät. Dann ging {1 er}.", id="two-full-stops"),
        pytest.param(HENRIKE + "{1 Ihrem} Bruder half Paul gern.", id="early-object"),
        pytest.param("{1 Ein Stadtverordneter} kam. Wir sahen {1 ihn}.", id="participle-in-et"),
        pytest.param("{1 Er}, {1 der Lotse}, lachte.", id="apposed"),
    ],
)
def test_what_is_not_sure_is_bracketed(marked):
    result = built(marked)
    assert resolved_text(result, substitute=True) == resolved_text(result) != result.text


def test_an_unsure_link_is_bracketed():
    result = built(PILOT + "{1 Er} lachte.")
    result = replace(result, decisions=(replace(result.decisions[0], probability=0.45),))
    assert resolved_text(result, substitute=True).endswith("Er [der Lotse] lachte.")


@pytest.mark.parametrize(
    ("slot", "forms"),
    [
        ("m", "Mensch Menschen Menschen Menschen"),
        ("m", "Herr Herrn Herrn Herrn"),
        ("m", "Nachbar Nachbarn Nachbarn Nachbarn"),
        ("m", "Polizist Polizisten Polizisten Polizisten"),
        ("m", "Name Namens Namen Namen"),
        ("m", "Geist Geistes Geist Geist"),
        ("m", "Stadtrat Stadtrates Stadtrat Stadtrat"),
        ("m", "Bürokrat Bürokraten Bürokraten Bürokraten"),
        ("m", "Käse Käses Käse Käse"),
        ("m", "Chef Chefs Chef Chef"),
        ("n", "Haus Hauses Haus Haus"),
        ("n", "Ergebnis Ergebnisses Ergebnis Ergebnis"),
        ("p", "Lehrer Lehrer Lehrern Lehrer"),
        ("p", "Autos Autos Autos Autos"),
    ],
)
def test_noun_declension(slot, forms):
    base = forms.split()[0]
    assert [declension.noun(base, base, slot, "n", case) for case in "ngda"] == forms.split()
