from dataclasses import replace

from mlncoref.document import Span
from mlncoref.eval.matching.given import GivenMentions
from mlncoref.mentions.syntax import Tree


def test_a_gold_mention_that_was_not_found_is_described(stored_parse):
    parsed = stored_parse("Die Ärztin grüßt Dr. Eva Sand.")
    gold = replace(parsed, chains=((Span(0, 2),), (Span(3, 6),)))
    doctor, name = GivenMentions(gold)([], Tree(gold.tokens, gold.sentences[0]))
    assert (doctor.start, doctor.end, doctor.kind, doctor.determiner) == (0, 2, "noun", "Def")
    assert (name.start, name.end, name.kind) == (3, 6, "name")
