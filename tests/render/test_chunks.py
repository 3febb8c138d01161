"""Safe substitution, for search chunks."""

import re
from dataclasses import replace
from functools import partial

import pytest
from render import built as building

import mlncoref
from mlncoref.render import chunks
from mlncoref.results import Speech

built = partial(building.built, nouns=True)
PILOT = "{1 Der Lotse} kam an Bord. "
SIEMENS = "Gestern legte {1 Siemens} neue Zahlen vor. "


def safe(result, threshold=0.7):
    return mlncoref.resolved_text(result, substitute="safe", threshold=threshold)


@pytest.mark.parametrize(
    ("before", "marked", "expected"),
    [
        (PILOT, "{1 Er} hob {1 seine} Hand.", "Der Lotse hob seine Hand."),
        (PILOT, "Mit {1 seiner} Frau ging {1 er}.", "Mit seiner Frau ging der Lotse."),
        (PILOT, "Anna half {1 ihm}, weil {1 er} fror.", "Anna half dem Lotsen, weil er fror."),
        (PILOT, "„Es regnet“, sagte {1 er}.", "„Es regnet“, sagte der Lotse."),
        (SIEMENS, "{1 Der Konzern} wächst.", "Der Konzern Siemens wächst."),
        (SIEMENS, "Der Chef {1 des Konzerns} lachte.", "Der Chef des Konzerns Siemens lachte."),
        (SIEMENS, "Er arbeitet im {1 Konzern}.", "Er arbeitet im Konzern Siemens."),
        (
            SIEMENS,
            "{1 Der Konzern} wächst. {1 Er} stellt ein.",
            "Der Konzern Siemens wächst. Siemens stellt ein.",
        ),
        (
            "{1 Herr Petersen} kam. ",
            "Wir halfen {1 dem Lotsen}.",
            "Wir halfen dem Lotsen Petersen.",
        ),
        ("Wir sprachen mit {1 der SPD}. ", "{1 Die Partei} schwieg.", "Die Partei SPD schwieg."),
        (
            "Gestern streikte {1 die Deutsche Bahn}. ",
            "Wir schrieben {1 der Bahn}.",
            "Wir schrieben der Deutschen Bahn.",
        ),
    ],
)
def test_what_is_replaced(before, marked, expected):
    assert safe(built(before + marked)) == re.sub(r"\{\d |\}", "", before) + expected


@pytest.mark.parametrize(
    "marked",
    [
        pytest.param("{1 Der Lotse} hob {1 seine} Hand, weil {1 er} fror.", id="same-sentence"),
        pytest.param(PILOT + "Als {1 er} fror, ging {1 der Lotse}.", id="named-later"),
        pytest.param(PILOT + "Anna sagte: „{1 Er} friert.“", id="quotation"),
        pytest.param(PILOT + 'Das Lied heißt "Ohne {1 ihn}" und ist alt.', id="quoted-title"),
        pytest.param(PILOT + "»Es regnet.\n\n{1 Er} friert.«", id="second-paragraph"),
        pytest.param("{1 Jeder Lotse} haftet. {1 Er} weiß das.", id="no-bracket"),
        pytest.param(SIEMENS + "{1 Ein Konzern} wächst.", id="indefinite"),
        pytest.param(SIEMENS + "{1 Der Konzern aus München} wächst.", id="attribute"),
        pytest.param(SIEMENS + "{1 Der Siemens-Konzern} wächst.", id="named-already"),
        pytest.param(PILOT + "{1 Der Mann} fror.", id="no-name"),
    ],
)
def test_what_stays(marked):
    result = built(marked)
    assert safe(result) == result.text


def test_speech_without_marks_stays():
    result = built(PILOT + "{1 Er} friert.")
    turn = Speech(6, 9, result.text.index("Er"), len(result.text))
    assert safe(replace(result, speech=(turn,))) == result.text != safe(result)


def test_the_links_on_the_way_count_together():
    result = built(PILOT + "{1 Er} fror. {1 Er} ging.")  # 0.9 each
    assert safe(result, 0.85).endswith("Der Lotse fror. Er ging.")
    assert safe(result, 0.8).endswith("Der Lotse fror. Der Lotse ging.")


def test_the_threshold_is_the_models_or_else_the_strictest(monkeypatch):
    monkeypatch.setattr(chunks, "THRESHOLDS", {"lax": 0.8, "strict": 0.95})
    result = built(PILOT + "{1 Er} fror.")
    texts = [safe(replace(result, model=name), None) for name in ("lax", "strict", "own")]
    assert [text == result.text for text in texts] == [False, True, True]


@pytest.mark.parametrize(
    "options", [{"substitute": "save"}, {"threshold": 0.9}, {"substitute": "safe", "threshold": 98}]
)
def test_wrong_options(options):
    with pytest.raises(mlncoref.UsageError):
        mlncoref.resolved_text(built("Hallo."), **options)
