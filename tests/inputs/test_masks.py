"""What a plain file holds beside its running text."""

import re
import textwrap

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from mlncoref.errors import InputError, MlncorefWarning
from mlncoref.inputs import limits
from mlncoref.inputs.cleaning import paragraphs, running_text
from mlncoref.inputs.subtitles import voices

SRT = (
    "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}Die Wirtin kam,\n\n"
    '2\n00:00:02,100 --> 00:00:03,000\n<font color="red">weil der...</font>\n\n'
    "3\n00:00:03,100 --> 00:00:04,000\n...Gast rief.\n[Musik]\n\n"
    "4\n00:00:04,100 --> 00:00:05,000\n- Wann?\n- 1\n"
)
VTT = (
    "WEBVTT - Folge\nKind: captions\n\nNOTE Der Hund\n\nSTYLE\n::cue { color: red }\n\n"
    "Anfang\n00:01.000 --> 00:02.000 align:start\n<v Ida Roth>Ich <00:01.500><c>und</c>\n\n"
    "00:02.000 --> 00:03.000\n<v Ida Roth>Tom &amp; Eva\n\n00:03.000 --> 00:04.000\n<v.laut Tom>Ja."
)
LINE = "Am Abend saß die alte Wirtin noch lange bei ihrem"
CASES = {
    "brackets": ("Sie rief ihn.[12][Anm. 3] Er[a] kam.[2–4]Gut.", "Sie rief ihn. Er kam. Gut."),
    "raised": ("Sie¹ rief ihn.²³ Er maß 3 m² aus.", "Sie rief ihn. Er maß 3 m² aus."),
    "plain": ("„Ruf ihn!“12 Er13 kam ans Haus14 heran.", "„Ruf ihn!“ Er kam ans Haus heran."),
    "no-marks": ("Nach Abs.2 läuft Windows10 mit 3,5 V [sic] am Hauptstr.5 Eck.",) * 2,
    "dashes": ("Er sah sie–und ging—rasch, 3–4 km.", "Er sah sie – und ging — rasch, 3–4 km."),
    "hyphen": ("Er fuhr nach Rhein–Main.",) * 2,
    "emphasis": ("# Titel\n***Er*** sah _die **alte** Frau_.", "Titel|Er sah die alte Frau."),
    "links": (
        "[Sie](a.de/(x) 'T'). ![Bild](b.png) <http://c.de> [Er][1].\n\n[1]: d.de",
        "Sie. Er.",
    ),
    "code": ("Er rief `ls` auf.\n\n```py\nDer Hund\n```\n\n    x = 1\n", "Er rief ls auf."),
    "front": ("---\ntitle: Hund\n---\n1. Er kam\n2. [x] Sie ging", "Er kam|Sie ging"),
    "table": ("| Wer | Was |\n|---|---|\n| Er | a \\* b |", "Wer|Was|Er|a * b"),
    "tags": ("**Er**<sup>1</sup> k&auml;me.[^n]\n\n<!-- Hund -->\n<p>Ja</p>", "Er käme.|Ja"),
    "image": (f"Er ![a](data:image/png;base64,{'A' * 3000}) kam.", "Er kam."),
    "verse": (
        "Er _sang_:\n\n    Komm, o Mai!\n\n~~~\n\nSie ging.",
        "Er sang:|Komm, o Mai!|~~~|Sie ging.",
    ),
    "names": ("Er sah Sat.1 und lachte (laut).4 Gut.", "Er sah Sat.1 und lachte (laut). Gut."),
    "stars": ("**Die** Lehrer*innen und Schüler*innen", "Die Lehrer*innen und Schüler*innen"),
    "chat": ("[Ida]: Hallo\n\n[Tom]: *Du*", "[Ida]: Hallo|[Tom]: Du"),
    "quoted": (
        "> > Wo ist der\n> > Gast?\n> Er\n> schläft.\ngut",
        "Wo ist der Gast?|Er schläft.|gut",
    ),
    "old-quotes": (">Komm<, rief er.",) * 2,
    "header": ("From: a@b.de\nSubject: Der\n Hund\n\nEr kam.", "Er kam."),
    "outlook": ("Ja.\n\nVon: Ida\nGesendet: Montag\nBetreff: Hund\n\nEr kam.", "Ja.|Er kam."),
    "srt": (SRT, "Die Wirtin kam, weil der Gast rief.|Wann?|1"),
    "vtt": (VTT, "Ich und Tom & Eva|Ja."),
    "page": (f"{LINE} Nach-\n\n- 7 -\n\nDas Dorf\n\nbarn.", f"{LINE} Nachbarn."),
    "page-noun": (f"{LINE}\nSeite 7 von 9\nNachbarn.", f"{LINE} Nachbarn."),
    "form-feed": (f"{LINE} Nach-\n\n\fDas Dorf 8\nbarn.", f"{LINE} Nachbarn."),
    "narrow": (
        "Er ging zur Hafen-\nGesellschaft Nord\nund kam.\n\n2\n\nJa.",
        "Er ging zur Hafen-Gesellschaft Nord und kam.|2|Ja.",
    ),
    "chapter": ("Er kam.\n\n2\n\nDas Dorf\n\nSie ging.", "Er kam.|2|Das Dorf|Sie ging."),
    "lower-chat": ("ida: kommst du\ntom: ja gleich bin ich da", None),
}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \n"])
@pytest.mark.parametrize("case", CASES)
def test_the_running_text_with_offsets_into_the_file(case, end):
    text, expected = CASES[case]
    expected, text = expected or text.replace("\n", "|"), text.replace("\n", end)
    limits.check_text(text)
    found = list(paragraphs(text))
    assert "|".join(paragraph.text for paragraph in found) == expected
    for paragraph in found:
        for word in re.finditer(r"\w+", paragraph.text):
            given = text[slice(*paragraph.locate(*word.span()))]
            assert (given[0], given[-1]) == (word[0][0], word[0][-1])


def test_voices_and_faulty_cues(monkeypatch):
    assert [(VTT[turn.end - 3 : turn.end], turn.speaker) for turn in voices(VTT)][1:] == [
        ("Eva", "Ida Roth"),
        ("Ja.", "Tom"),
    ]
    with pytest.warns(MlncorefWarning, match=r"1 cue\(s\) are faulty"):
        running_text(SRT.replace("00:00:02,100", "2"))
    monkeypatch.setattr(limits, "MAX_CUES", 3)
    with pytest.raises(InputError, match="more than 3 cues"):
        limits.check_text(SRT)


@pytest.mark.parametrize("between", ["\n\n", "\n    "], ids=["blank-lines", "indents"])
def test_a_short_line_ends_no_paragraph_in_a_text_that_marks_them(between):
    long = textwrap.fill(f"{LINE} Gast, der von weit her kam und nicht mehr gehen wollte. " * 2, 40)
    text = f"{long}\nEr blieb.\nSie gähnte.{between}{long}\n»Geh«, sagte sie."
    flat = " ".join(long.split())
    assert [paragraph.text for paragraph in paragraphs(text)] == [
        f"{flat} Er blieb. Sie gähnte.",
        flat,
        "»Geh«, sagte sie.",
    ]


@seed(1)
@given(st.lists(st.tuples(st.sampled_from([t for t, _ in CASES.values()]), st.slices(90))))
@pytest.mark.filterwarnings("ignore::mlncoref.errors.MlncorefWarning")
def test_masking_never_moves_a_character(pieces):
    text = "".join(part[cut.start : cut.stop] for part, cut in pieces)
    assert len(running_text(text)) == len(text)
