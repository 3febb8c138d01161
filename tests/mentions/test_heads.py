from dataclasses import replace

import pytest

from mlncoref.document import Document, Span
from mlncoref.mentions.heads import head_of


@pytest.mark.parametrize(
    ("phrase", "head"),
    [("Haus am See", "Haus"), ("das alte Haus am See", "Haus"), ("mit dem Boot", "Boot")],
)
def test_the_head_without_a_parse(phrase, head):
    document = Document.from_words("any", [phrase.split()])
    assert document.tokens[head_of(document, Span(0, len(document.tokens)))].text == head


def test_the_parse_gives_the_same_head_and_a_given_one_stays():
    plain = Document.from_words("any", [["Haus", "am", "See"]])
    rows = zip(plain.tokens, ["NN", "APPRART", "NN"], [0, 0, 1], strict=True)
    parsed = replace(plain, tokens=tuple(t._replace(tag=tag, head=h) for t, tag, h in rows))
    assert [head_of(parsed, span) for span in (Span(0, 3), Span(1, 3), Span(0, 3, 2))] == [0, 2, 2]
