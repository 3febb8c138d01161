import json

import pytest
from support import shared

from mlncoref.document import Document
from mlncoref.errors import InputError
from mlncoref.inputs import limits
from mlncoref.inputs.language import foreign_language


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The pilot came on board. He said that the wind was too strong for them.", "English"),
        ("Le pilote est monté à bord. Il a dit que le vent était trop fort pour nous.", "French"),
        ("El piloto subió a bordo y dijo que el viento era muy fuerte para los barcos.", "Spanish"),
        ("De loods kwam aan boord en hij zei dat het niet ging met een storm.", "Dutch"),
        (
            "Лоцман поднялся на борт и сказал, что ветер слишком сильный.",
            "the language with the ISO code ru",
        ),
        ("Der Lotse kam an Bord. Er fror.", None),
        ("Sie sang »The Wind in the Sails of the Ship that he Built«.", None),
        ("Mehl, Eier, Butter, Zucker", None),
        ("Hamburg", None),
        ("", None),
    ],
)
def test_language(text, expected):
    assert foreign_language(text) == expected


@pytest.mark.parametrize("corpus", ["pcc", "parcorfull", "droc", "gerdracor"])
def test_no_real_german_document_is_taken_for_foreign(corpus):
    lines = shared(f"yardstick/gold/{corpus}.jsonl").read_text("utf-8").splitlines()
    texts = [Document.from_words("", json.loads(line)["sentences"]).text for line in lines]
    assert texts and not any(map(foreign_language, texts))


@pytest.mark.parametrize("separator", [" ", "\n", ", ", "\r\n"])
def test_a_list_without_punctuation_is_refused_with_its_line(separator):
    with pytest.raises(InputError, match=r"a\.txt, line 3: more than 5,000 words without a full"):
        limits.check_text("Er kam.\n\n" + separator.join(["Apfel"] * 20_000), "a.txt")


def test_what_is_at_a_limit_passes():
    limits.check_text("Apfel " * limits.MAX_SENTENCE + ". " + "a" * limits.MAX_WORD)
    limits.check_text("Apfel\n\n" * 20_000)


def test_a_long_word_and_a_long_text(monkeypatch):
    with pytest.raises(InputError, match="Line 2: more than 2,000 characters without a space"):
        limits.check_text("Er\r" + "a" * 2001)
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 10)
    with pytest.raises(InputError, match="a: 16 characters, and the limit is 10"):
        limits.check_text("Er kam. " * 2, "a")


def test_ready_made_tokens_have_the_same_limits():
    with pytest.raises(InputError, match="a, sentence 2: 5,001 tokens"):
        limits.check_document(Document.from_words("", [["Er"], ["Apfel"] * 5001]), "a")
    with pytest.raises(InputError, match="a, sentence 1: a token of more than 2,000"):
        limits.check_document(Document.from_words("", [["a" * 2001]]), "a")
