from functools import cache

import pytest

from mlncoref.inputs.casing import recased, recased_words
from mlncoref.inputs.cleaning import paragraphs
from mlncoref.parsing.fetch import load_pipeline

TEXT = (
    "Die Wirtin aus Ulm, die seit Mai in der SPD ist, will dort leben. „Kommst du?“ fragte sie. "
    "Das Essen brachte der alte Dorfgasthofskoch am 3. des Monats."
)


@cache
def vocabulary():
    return load_pipeline(exclude=["tok2vec", "tagger", "morphologizer", "parser", "ner"])


def cased(text):
    return "\n\n".join(p.text for p in recased(paragraphs(text), text, vocabulary()))


@pytest.mark.parametrize("change", [str.upper, str.lower, str])
def test_capitals_come_back(change):
    assert cased(change(TEXT)) == TEXT
    words = ["Der", "Gast", "aus", "New York", "kam", "."]
    assert recased_words(list(map(change, words)), vocabulary()) == words


def test_a_shouted_sentence_is_recased_and_a_label_is_not():
    text = "FRAU MARTHE. Mein Krug ist fort.\n\nDER GAST HAT DEN KRUG ZERBROCHEN. Er floh."
    assert cased(text) == text.replace(text[34:66], "Der Gast hat den Krug zerbrochen")
