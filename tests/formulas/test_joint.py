"""Joint formulas in the engine: which pronouns are tied, and what that does to their answers."""

import math

import pytest
from support import ROOT

from mlncoref.corpora.named import load_corpus
from mlncoref.formulas import PREDICATES
from mlncoref.formulas.scorer import MlnScorer
from mlncoref.incremental import lookahead
from mlncoref.incremental.engine import Settings
from mlncoref.incremental.outcome import resolve
from mlncoref.mln.language.templates import parse_formulas
from mlncoref.mln.learning.estimate import learn
from mlncoref.mln.network import Network, Weight, inference
from mlncoref.parsing.treebank import to_tiger
from mlncoref.training.collect import collect

FORMULAS = parse_formulas(
    [
        (
            "joint.mln",
            """
// role:
0 pronoun_function(?p, +?f) ^ antecedent_function(?c, +?g) ^ anaphoric(?p, ?c)
// none:
0 no_antecedent(?c) ^ anaphoric(?p, ?c)
// both:
0 same_clause(?p, ?q) ^ precedes(?p, ?q) ^ anaphoric(?p, ?c) ^ anaphoric(?q, ?c)
""",
        )
    ],
    PREDICATES,
)
# Alone, "Er" leans to the subject, and "ihn" is surer that it means the subject.
NETWORK = Network(
    FORMULAS,
    {
        "role": {("Subj", "Subj"): Weight(1.0), ("Acc", "Subj"): Weight(3.0)},
        "none": {(): Weight(-50.0)},
        "both": {(): Weight(-5.0)},
    },
)
TEXT = "Der Lotse sucht den Kapitän. Er ruft ihn."


def decisions(document, network=NETWORK, engine="compiled"):
    scorer = MlnScorer(network, inference=inference(network, engine), explain=True)
    result = resolve(document, scorer, Settings(explain=True))
    return {each.mention.text: each for each in result.decisions}


@pytest.mark.parametrize("engine", ["compiled", "pracmln"])
def test_a_later_pronoun_changes_the_answer_of_an_earlier_one(stored_parse, engine):
    found = decisions(stored_parse(TEXT), engine=engine)
    assert [found[word].antecedent.text for word in ("Er", "ihn")] == ["den Kapitän", "Der Lotse"]
    captain, pilot = math.exp(3) + math.exp(-5), math.exp(1) + math.exp(4 - 5)
    assert found["Er"].probability == pytest.approx(captain / (captain + pilot))
    alone = decisions(stored_parse(TEXT), NETWORK.select(lambda template: not template.joint))
    assert alone["Er"].antecedent.text == "Der Lotse"


def test_the_explanation_names_the_other_pronoun_and_adds_up(stored_parse):
    candidates = decisions(stored_parse(TEXT))["Er"].candidates
    (reason,) = (each for each in candidates[1].reasons if each.formula == "both")
    assert reason.note == "jointly with ihn" and reason.weight < -2
    total = sum(math.exp(each.score) for each in candidates)
    for each in candidates:
        assert math.exp(each.score) / total == pytest.approx(each.probability)


def test_past_the_limit_pronouns_are_decided_one_by_one(stored_parse, monkeypatch):
    monkeypatch.setattr(lookahead, "MAX_WORLDS", 8)
    assert decisions(stored_parse(TEXT))["Er"].antecedent.text == "Der Lotse"


def test_pronouns_of_different_clauses_are_not_tied(stored_parse):
    found = decisions(stored_parse("Der Lotse sucht den Kapitän. Er hofft, dass man ihn findet."))
    assert [found[word].antecedent.text for word in ("Er", "ihn")] == ["Der Lotse", "Er"]


def test_a_pronoun_can_take_up_a_tied_one_that_had_no_antecedent(stored_parse):
    network = Network(
        FORMULAS,
        {**NETWORK.tables, "role": {("Subj", "Subj"): Weight(-99.0), ("Det", "Subj"): Weight(1.0)}},
    )
    found = decisions(stored_parse("Der Wagen hielt. Er nahm seinen Hut."), network)
    assert found["Er"].antecedent is None and found["seinen"].antecedent.text == "Er"


def test_training_takes_each_pronoun_once_and_learns_the_tie():
    path = ROOT / "examples" / "tuebadz-sample.xml"
    documents = [to_tiger(each) for each in load_corpus("tuebadz", path, "train")]
    noted, plain = [], []
    for document in documents:
        collect(document, FORMULAS, note=lambda q, i, d=document: noted.append((d.key, q, i)))
        plain += collect(document, FORMULAS.select(lambda template: not template.joint))
    instances = [instance for _, _, instance in noted]
    assert len({(key, q.mention.number) for key, q, _ in noted}) == len(noted) == len(plain)
    assert all(len(q.options) + 1 == instance.size for _, q, instance in noted)
    assert sum(bool(each.tie) for each in instances) > 10
    assert learn(FORMULAS, instances).tables["both"][()].support > 5
