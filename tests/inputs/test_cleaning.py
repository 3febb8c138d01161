import re
import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from mlncoref.inputs.cleaning import clean_word, paragraphs

EXAMPLES = sorted((ROOT / "examples" / "texts").glob("*.txt"))


def cleaned(text):
    return [paragraph.text for paragraph in paragraphs(text)]


def as_given(text):
    """Each clean word with the characters that it stands for."""
    return [
        (word[0], text[slice(*paragraph.locate(*word.span()))])
        for paragraph in paragraphs(text)
        for word in re.finditer(r"\w+", paragraph.text)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ku\u0308ster", [("Küster", "Ku\u0308ster")]),
        ("Menu\u0308 da", [("Menü", "Menu\u0308"), ("da", "da")]),
        ("Ka\u00adpi\u00adtän", [("Kapitän", "Ka\u00adpi\u00adtän")]),
        ("Dr.\u00a0Voigt", [("Dr", "Dr"), ("Voigt", "Voigt")]),
        ("\u200bEr\u200d \t ging", [("Er", "Er"), ("ging", "ging")]),
        ("Auﬂage ſagte", [("Auflage", "Auﬂage"), ("sagte", "ſagte")]),
        ("Der Kapi-\r\ntän", [("Der", "Der"), ("Kapitän", "Kapi-\r\ntän")]),
        ("Der Kapi\u00ad\n  tän", [("Der", "Der"), ("Kapitän", "Kapi\u00ad\n  tän")]),
        ("\x1b[32mEr\x1b[0m", [("Er", "Er")]),
        ("🚲 Rad", [("Rad", "Rad")]),
    ],
)
def test_words_are_clean_and_offsets_true(text, expected):
    assert as_given(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \r\n\t\n\u00ad", []),
        ("Er kam.\r\rSie ging.", ["Er kam.", "Sie ging."]),
        ("Er kam und\r\r\nging.", ["Er kam und ging."]),
        ("Er kam.\nSie ging.", ["Er kam.", "Sie ging."]),
        ("Sturm im Hafen\nDer Lotse kam.", ["Sturm im Hafen", "Der Lotse kam."]),
        ("Dann kam der alte\nLotse an Bord.", ["Dann kam der alte Lotse an Bord."]),
        ("Liebe Ida,\nheute kam der Lotse an.", ["Liebe Ida,", "heute kam der Lotse an."]),
        ("Er kam am 3.\nMai zurück.", ["Er kam am 3. Mai zurück."]),
        ("Der Ein-\nund Ausgang", ["Der Ein- und Ausgang"]),
        ("Er kam den-\nnoch.", ["Er kam dennoch."]),
        ("Die Nord-\nSüd-Achse", ["Die Nord-Süd-Achse"]),
        ("Das gilt EU-\nweit.", ["Das gilt EU-weit."]),
        ("Der deutsch-\nfranzösische Plan", ["Der deutsch-französische Plan"]),
        ("Wir brauchen:\n- Mehl\n- Eier", ["Wir brauchen:", "- Mehl", "- Eier"]),
    ],
)
def test_paragraphs(text, expected):
    assert cleaned(text) == expected


def hyphenated(paragraph, width):
    """Wrapped, with a long word broken wherever half of it still fits on the line."""
    lines = [""]
    for word in paragraph.split():
        room = width - len(lines[-1]) - 1
        if len(word) <= room:
            lines[-1] = f"{lines[-1]} {word}".lstrip()
        elif len(word) > 7 and room > 4 and word.isalpha():
            lines[-1:] = f"{lines[-1]} {word[:4]}-", word[4:]
        else:
            lines.append(word)
    return "\n".join(lines)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
@pytest.mark.parametrize("wrap", [textwrap.fill, hyphenated])
def test_hard_wrapping_at_any_width_is_undone(path, wrap):
    clean = cleaned(path.read_text("utf-8"))
    for width in range(28, 121):
        assert cleaned("\n\n".join(wrap(text, width) for text in clean)) == clean, width


def test_a_wrapped_text_longer_than_one_window_of_lines():
    clean = cleaned(EXAMPLES[1].read_text("utf-8")) * 200
    assert cleaned("\n\n".join(textwrap.fill(text, 60) for text in clean)) == clean


ODD = st.text("ab Äu\u0308\u00ad\u00a0\u200b-¬.\r\n\t\x1f\u2029ﬁ🚲\ud800\u1100\u1161", max_size=40)


@given(ODD | st.text(max_size=40))
def test_offsets_stay_in_order_and_inside_the_text(text):
    done = 0
    for paragraph in paragraphs(text):
        assert paragraph.text == " ".join(paragraph.text.split()) != ""
        for word in re.finditer(r"\S+", paragraph.text):
            start, end = paragraph.locate(*word.span())
            assert done <= start < end <= len(text)
            done = end


@given(st.text("aouäöüÄÖÜß é.", max_size=30))
def test_decomposed_text_is_cleaned_to_the_same(text):
    assert cleaned(unicodedata.normalize("NFD", text)) == cleaned(text)


def test_a_ready_made_token_never_vanishes():
    assert [clean_word(word) for word in ("Ku\u0308s\u00adter", "\u200b")] == ["Küster", "\u200b"]
