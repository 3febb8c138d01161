from dataclasses import replace

import pytest

from mlncoref.document import KINDS, Coverage, Span
from mlncoref.formulas.files import load_formulas
from mlncoref.incremental.rules import by_rule
from mlncoref.training.collect import collect

TEXT = "Der Lotse sah den Turm. Er winkte. Dann ging er."
LOTSE, TURM, FIRST, SECOND = Span(0, 2), Span(3, 5), Span(6, 7), Span(11, 12)
PARTIAL = Coverage(frozenset(), frozenset(KINDS))


@pytest.fixture
def answers(stored_parse):
    def of(chains, guide=None, **more):
        document = replace(stored_parse(TEXT), chains=chains, **more)
        instances = collect(document, load_formulas(["tuggener"]), guide=guide)
        return [each.candidates["antecedent_function"][each.answer] for each in instances]

    return of


def test_the_answer_is_the_gold_chain(answers):
    assert answers(((LOTSE, FIRST, SECOND),)) == ["Subj", "Subj"]
    assert answers(((TURM, FIRST),))[0] == "Acc"


def test_a_gold_mention_of_the_head_alone_matches(answers):
    assert answers(((Span(4, 5), FIRST),))[0] == "Acc"


def test_an_unannotated_pronoun_is_a_negative_only_where_the_corpus_is_complete(answers):
    assert answers(((TURM, FIRST),)) == ["Acc", None]
    assert answers(((TURM, FIRST),), coverage=PARTIAL) == ["Acc"]


def test_a_kind_outside_the_scheme_gives_no_instance(answers):
    assert answers(((TURM, FIRST),), coverage=Coverage(frozenset({"noun"}))) == []


def test_after_its_own_wrong_link_the_engine_is_shown_that_entity(stored_parse):
    document = replace(stored_parse(TEXT), chains=((LOTSE, FIRST, SECOND),))
    gold, own = (
        collect(document, load_formulas(["tuggener"]), guide=guide)[1] for guide in (None, by_rule)
    )
    assert gold.candidates["animacy"][0] == "Animate"
    assert own.candidates["animacy"][0] == "Inanimate"  # by_rule gave "Er" to the tower
