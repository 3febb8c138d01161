import json
from dataclasses import replace

import pytest
from support import shared

from mlncoref.document import Coverage, Document, Span, in_order
from mlncoref.eval.matching.alignment import Settings, align
from mlncoref.eval.metrics.tally import count
from mlncoref.eval.report import scores


def scored(key, response, settings=None):
    return scores.everything([count(align(key, response, settings or Settings()))])


def chained(document, chains):
    return replace(document, chains=in_order([Span(*span) for span in chain] for chain in chains))


def tagged(sentences, tags):
    document = Document.from_words("d", sentences)
    pairs = zip(document.tokens, tags, strict=True)
    return replace(document, tokens=tuple(token._replace(tag=tag) for token, tag in pairs))


def test_the_counts_of_the_reference_scorer():
    cases = json.loads(shared("formats/samples/arcs/expected.json").read_text())["cases"]
    assert len(cases) == 20
    for case in cases:
        text = tagged(case["sentences"], [tag for tags in case["pos"] for tag in tags])
        pair = chained(text, case["key"]), chained(text, case["response"])
        found = scored(*pair, Settings("exact", singletons=True))
        for variant in ("immediate", "inferred"):
            ours = found[f"arcs_{variant}"]
            for group, wanted in case[variant].items():
                given = ours if group == "Overall" else ours["by_pos"][group]
                where = case["name"], variant, group
                assert all(given[n] == wanted[n] for n in ("tp", "wl", "fn", "fp")), where
                assert 100 * given["f1"] == pytest.approx(wanted["F1"], abs=0.006), where
        anchor = found["arcs_anchor"]
        wanted = case["anchor"].get("F_harm", 0)
        assert 100 * anchor["f1"] == pytest.approx(wanted, abs=0.006), case["name"]
        for part in case["anchor"].keys() & {"entity_detection", "entity_mentions"}:
            wanted = case["anchor"][part]["F1"]
            assert 100 * anchor[part]["f1"] == pytest.approx(wanted, abs=0.006), case["name"]


@pytest.mark.parametrize("match", ["exact", "partial", "head"])
@pytest.mark.parametrize(
    ("chain", "recall"), [([(3, 4), (5, 6)], 0), ([(0, 2), (5, 6)], 0.5)], ids=["sys1", "sys2"]
)
def test_hillary_clinton_example_of_the_talk(chain, recall, match):
    text = Document.from_words("d", [["Hillary", "Clinton", "said", "she", "knew", "she", "won"]])
    key = chained(text, [[(0, 2), (3, 4), (5, 6)]])
    found = scored(key, chained(text, [chain]), Settings(match))
    assert found["mentions"]["recall"] == pytest.approx(2 / 3)
    assert found["arcs_inferred"]["recall"] == recall


#        0     1      2    3      4          5    6        7    8     9      10     11    12
WORDS = "Der Mann , der schlief , erwachte . Er sah Bäume . Sie rauschten ."
TAGS = "ART NN $, PRELS VVFIN $, VVFIN $. PPER VVFIN NN $. PPER VVFIN $."
TEXT = tagged([WORDS.split()], TAGS.split())
MAN, WHO, HE, TREES, THEY = (0, 2), (3, 4), (8, 9), (10, 11), (12, 13)


def third_person(key, response, **changes):
    found = scored(replace(chained(TEXT, key), **changes), chained(TEXT, response))
    found = found["pronouns"][scores.POOLED]
    return found["success"]["rate"], [found["arcs"][name] for name in ("tp", "wl", "fn", "fp")]


def test_success_takes_any_antecedent_but_arcs_wants_a_noun():
    assert third_person([[MAN, WHO, HE]], [[WHO, HE]]) == (1, [0, 0, 1, 0])


def test_a_kind_that_the_corpus_does_not_annotate_is_left_out_of_the_response():
    key, response = [[MAN, HE]], [[MAN, WHO, HE]]
    assert third_person(key, response)[0] == 0
    assert third_person(key, response, coverage=Coverage(frozenset({"personal", "noun"})))[0] == 1


def test_an_unlabelled_pronoun_is_no_false_positive():
    key, response = [[MAN, HE]], [[MAN, HE], [TREES, THEY]]
    assert third_person(key, response) == (1, [1, 0, 0, 1])
    assert third_person(key, response, unlabelled=frozenset({12})) == (1, [1, 0, 0, 0])
    assert third_person(key, response, coverage=Coverage(people_only=True)) == (1, [1, 0, 0, 0])


def test_a_person_linked_to_an_unannotated_thing_is_still_wrong():
    coverage = Coverage(frozenset(), frozenset({"personal", "noun"}), people_only=True)
    found = third_person([[MAN, THEY]], [[MAN, TREES, THEY]], coverage=coverage)
    assert found == (0, [0, 1, 0, 0])


def test_a_key_of_single_words_finds_a_name_by_its_parse():
    words, tags = "Herr Roth sagte , er komme", "NN NE VVFIN $, PPER VVFIN"
    text = tagged([words.split()], tags.split())
    parse = zip(
        text.tokens, [2, 0, 2, 2, 5, 2], ["sb", "nk", "ROOT", "punct", "sb", "oc"], strict=True
    )
    text = replace(text, tokens=tuple(t._replace(head=head, dep=dep) for t, head, dep in parse))
    found = scored(chained(text, [[(1, 2, 1), (4, 5, 4)]]), chained(text, [[(0, 2), (4, 5)]]))
    assert found["success"]["rate"] == 1


def test_a_skipped_kind_counts_on_neither_side():
    pair = chained(TEXT, [[MAN, WHO, HE]]), chained(TEXT, [[MAN, HE]])
    assert scored(*pair)["muc"]["recall"] == 0.5
    assert scored(*pair, Settings(skip=frozenset({"relative"})))["muc"]["recall"] == 1
