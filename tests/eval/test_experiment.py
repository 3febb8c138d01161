import math
from dataclasses import replace

import pytest
from support import extra

from mlncoref.corpora.formats.registry import read_bytes
from mlncoref.document import Coverage, Document
from mlncoref.errors import UsageError
from mlncoref.eval.baselines import features, rules, timbl
from mlncoref.eval.experiments import findings, runs
from mlncoref.eval.experiments.runs import Fold, System
from mlncoref.eval.metrics import calibration, causes
from mlncoref.incremental.engine import Settings
from mlncoref.incremental.rules import by_rule
from mlncoref.mln.instance import Instance
from mlncoref.parsing.parser import Parser
from mlncoref.training.collect import collect


@pytest.fixture(scope="module")
def gold():
    parser = Parser()

    def parse(text):
        (document,) = read_bytes(f"# mlncoref inline 1\n{text}\n".encode(), "d.txt")
        return parser.annotate(document)

    return parse


def run(document, scorer, **rivals):
    system = System(rules.for_pronouns(scorer, by_rule), Settings())
    return runs.run([Fold([], [document])], lambda _: system, rivals)


def chosen(found):
    return [case.decision.antecedent.text for case in found.cases]


MEETING = "[Der Lehrer]1 grüßte den Bäcker. [Er]1 lachte."


def test_most_recent_and_salience_differ_on_a_subject(gold):
    assert chosen(run(gold(MEETING), rules.most_recent)) == ["den Bäcker"]
    assert chosen(run(gold(MEETING), rules.salience)) == ["Der Lehrer"]


def test_salience_takes_the_nearest_for_a_relative(gold):
    document = gold("Der Lehrer grüßte [den Bäcker]1, [der]1 im Laden stand.")
    assert chosen(run(document, rules.salience)) == ["den Bäcker"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Der Lehrer grüßte [den Bäcker]1. [Er]1 lachte.", [None]),
        (MEETING, ["ranked"]),
        (f"{MEETING} Dann ging [er]1.", ["ranked", "inherited"]),
        ("[Die Lehrerin]1 grüßte den Bäcker. [Er]1 lachte.", ["filtered"]),
        ("Der Lehrer [schlief]1. [Er]1 lachte.", ["missed"]),
        ("Der Lehrer schlief. Er lachte.", ["spurious"]),
    ],
    ids=["right", "ranked", "inherited", "filtered", "missed", "spurious"],
)
def test_each_cause(gold, text, wanted):
    assert [case.cause for case in run(gold(text), rules.most_recent).cases] == wanted


def test_an_error_is_shown_in_context_with_its_candidates(gold):
    found = run(gold(MEETING), rules.most_recent)
    assert causes.context(found.cases[0]) == "{Der Lehrer} grüßte <den Bäcker> . [[Er]] lachte ."
    figures = findings.figures(found)
    assert figures["candidates"] == {"er": {"count": 1, "resolvable": 1, "mean_candidates": 2}}
    assert figures["causes"]["er"]["ranked"] == 1
    assert found.counted[0].answers["all pronouns"] == [(1.0, False)]


def test_a_pronoun_outside_the_scheme_is_neither_error_nor_answer(gold):
    document = gold("Der Lehrer schlief. Er lachte.")
    found = run(replace(document, coverage=Coverage(frozenset({"noun"}))), rules.most_recent)
    assert (found.cases, found.counted[0].answers["all pronouns"]) == ([], [])


def test_only_the_mention_pair_model_makes_her_a_man(gold):
    document = gold(
        "Der Senator schwieg. [Hillary Clinton]1 reiste nach Bonn. [Sie]1 hielt eine Rede. "
        "Danach flog [Clinton]1 zurück. Er winkte."
    )
    pairs = System(by_rule, Settings(pairwise=True))
    found = run(document, by_rule, **{runs.PAIRWISE: lambda *_: pairs})
    counts = findings.figures(found)["consistency"]
    inconsistent = {name: each["inconsistent"] for name, each in counts.items()}
    assert inconsistent == {"mln": 0, "mention-pair": 1, "gold": 0}


def test_folds_test_each_document_once_and_keep_an_author_together():
    keys = ["a__1", "a__2", "b__1", "c_Act1", "c_Act2", "d", "e"]
    documents = [Document.from_words(key, [["x"]]) for key in keys]
    folds = runs.in_folds(documents, 3)
    assert sorted(d.key for fold in folds for d in fold.test) == keys
    for train, test in folds:
        assert len(train) + len(test) == len(keys)
        assert {d.key[0] for d in train}.isdisjoint(d.key[0] for d in test)
    with pytest.raises(UsageError, match="there are 5"):
        runs.in_folds(documents, 6)


def test_gain_ratio_by_hand():
    labels = [True, True, False, False]
    assert features.gain_ratio("aabb", labels) == pytest.approx(1)
    assert features.gain_ratio("abcd", labels) == pytest.approx(0.5)
    assert features.gain_ratio("abab", labels) == features.gain_ratio("aaaa", labels) == 0


def test_a_feature_that_does_not_apply_gets_the_dummy(gold):
    instances = collect(gold("[Anna Roth]1 grüßte die Ärztin. [Sie]1 lachte."), features.formulas())
    vectors, labels = features.examples(instances)["PPER"]
    at = list(features.FEATURES).index("NE type")
    assert [(v[at], x) for v, x in zip(vectors, labels, strict=True)] == [
        ("*", False),
        ("PER", True),
    ]
    assert features.examples([Instance(2, {"has_pos": "PPER"}, {}, answer=1)]) == {}


def test_timbl_learns_what_it_is_shown_and_prints_nothing(gold, monkeypatch, capfd):
    extra("timblapi")
    monkeypatch.setattr(timbl, "NEIGHBOURS", 1)
    test = gold(MEETING)
    for text, wanted in [
        ("[Der Arzt]1 rief den Pfleger. [Er]1 nickte.", "Der Lehrer"),
        ("Der Arzt rief [den Pfleger]1. [Er]1 nickte.", "den Bäcker"),
    ]:
        learner = timbl.Timbl(features.examples(collect(gold(text), features.formulas())))
        assert chosen(run(test, learner)) == [wanted]
    assert capfd.readouterr() == ("", "")


def test_our_gain_ratios_are_timbls(tmp_path):
    extra("timblapi")
    vectors = [(f"a{n % 2}", f"b{n % 3}", f"c{n * n % 7}") for n in range(60)]
    labels = [n % 6 == 0 or n % 7 == 1 for n in range(60)]
    timbl.Classifier(features.Examples(vectors, labels)).api.saveWeights(str(tmp_path / "w"))
    rows = (tmp_path / "w").read_text().split("# gr\n")[1].splitlines()[1:4]
    ours = [features.gain_ratio(values, labels) for values in zip(*vectors, strict=True)]
    assert ours == pytest.approx([float(row.split()[1]) for row in rows], abs=1e-9)


def test_expected_calibration_error_by_hand():
    sure, unsure = [(0.95, n < 6) for n in range(8)], [(0.55, True), (0.55, False)]
    filled = calibration.bins(sure + unsure)
    assert calibration.expected_error(filled) == pytest.approx(0.8 * 0.2 + 0.2 * 0.05)
    assert calibration.expected_error([]) is None
    parts = calibration.bins(sure[:7]) + calibration.bins(sure[7:] + unsure)
    for pooled, whole in zip(calibration.pooled(parts), filled, strict=True):
        assert all(map(math.isclose, pooled, whole))
