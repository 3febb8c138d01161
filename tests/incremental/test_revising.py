"""Joining and the beam, with scorers whose answers are known."""

from dataclasses import replace

import pytest

from mlncoref.document import Span
from mlncoref.formulas.files import load_formulas
from mlncoref.formulas.instances import Instances
from mlncoref.incremental import outcome
from mlncoref.incremental.engine import Settings
from mlncoref.incremental.question import Explained
from mlncoref.parsing.convert import tile
from mlncoref.results import Reason
from mlncoref.training.collect import collect

JOINING = load_formulas(["german"]).select(lambda template: template.name.startswith("join_"))
KNOWING = Settings(predicates=frozenset(JOINING.predicates))
NAMES = "Alice Roth kam herein. Sie fror. Eva Roth grüßte Alice. Dann ging Alice Roth."


def chains(result):
    return [[mention.text for mention in chain.mentions] for chain in result.chains]


def in_pieces(share):
    """Links only pronouns in the pass, and then gives this share to an entity of the same name."""
    builder = Instances(JOINING, {})

    def score(question):
        if question.family != "join":
            answers = [float(question.family == "pronoun" and not o.rank) for o in question.options]
        else:
            names = builder.build(question).candidates["usual_names"][:-1]
            answers = [share * (value == "Same") for value in names]
        return [*answers, 1 - sum(answers)]

    return score


def test_a_join_is_a_decision_of_the_later_entitys_first_mention(stored_parse):
    result = outcome.resolve(stored_parse(NAMES), in_pieces(0.9), KNOWING)
    assert chains(result) == [["Alice Roth", "Sie", "Alice Roth"]]
    last = result.decisions[-1]
    assert (last.basis, last.probability, last.antecedent.start) == ("join", 0.9, 0)


@pytest.mark.parametrize(
    ("share", "settings", "size"),
    [
        (0.4, KNOWING, 3),
        (0.3, KNOWING, 2),
        (0.4, replace(KNOWING, min_probability=0.5), 2),
        (0.9, replace(KNOWING, skip=frozenset(["name"])), 2),
        (0.9, Settings(), 2),
    ],
    ids=["close", "unlikely", "min-probability", "skipped", "no-weights"],
)
def test_when_entities_are_joined(stored_parse, share, settings, size):
    assert len(chains(outcome.resolve(stored_parse(NAMES), in_pieces(share), settings))[0]) == size


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Anna kam. Dann fror Anna. Eva sang. Dann ging Eva.", [["Anna"] * 2, ["Eva"] * 2]),
        ("Herr Demir kam. Frau Demir sang.", []),
    ],
    ids=["names", "sexes"],
)
def test_two_who_cannot_be_one_stay_apart_however_sure_the_scorer_is(stored_parse, text, expected):
    def eager(question):
        taken = [
            o for o in question.options if question.family == "join" or o.relation == "SameName"
        ]
        return [float(o in taken[:1]) for o in question.options] + [float(not taken)]

    assert chains(outcome.resolve(stored_parse(text), eager, KNOWING)) == expected


def test_training_is_shown_the_pieces_and_their_evidence(stored_parse):
    alice = (Span(0, 2), Span(5, 6), Span(11, 12), Span(15, 17))
    document = replace(stored_parse(NAMES), chains=(alice,))
    eva, short, full = collect(document, JOINING, guide=in_pieces(0))
    assert (eva.candidates["usual_names"], eva.answer) == (("Family", None), 1)
    assert short.candidates["usual_names"][short.answer] == "Part"
    assert full.candidates["usual_names"][full.answer] == "Same"  # the larger of two right pieces


def evidence_of_joins(document):
    """With only repeated names and pronouns linked: each predicate, by the heads of both."""
    builder, seen = Instances(JOINING, {}), {}

    def score(q):
        if q.family == "join":
            found = builder.build(q).candidates
            for o in q.options:
                words = tuple(document.tokens[m.head].text for m in (o.mention, q.mention))
                seen[words] = {name: values[o.rank] for name, values in found.items()}
        taken = [o for o in q.options if q.family == "pronoun" or o.relation == "SameName"]
        return [float(o in taken[:1]) for o in q.options] + [float(not taken)]

    outcome.resolve(document, score, KNOWING)
    return seen


@pytest.mark.parametrize(
    ("text", "pair", "predicate", "expected"),
    [
        ("Uwe kam. Dann kam sein Bruder.", ("Uwe", "Bruder"), "usual_owners", "Owns"),
        ("Uwe traf den Wirt.", ("Uwe", "Wirt"), "named_together", "Once"),
        ("Uwe kam. Der Wirt fror.", ("Uwe", "Wirt"), "named_together", "Never"),
        ("„Ja“, sagte Uwe. „Nein“, sagte der Wirt.", ("Uwe", "Wirt"), "exchanges", "Once"),
        (
            "Berta kam. Dann fror Berta. Uwe rief Bertchen. Uwe suchte Bertchen.",
            ("Berta", "Bertchen"),
            "usual_names",
            "Pet",
        ),
        ("Der Turm wankt. Dann fällt der Turm.", ("Turm", "Turm"), "usual_nouns", "Same"),
    ],
    ids=["owner", "together", "apart", "answer", "pet-name", "single-things"],
)
def test_evidence_over_two_entities(stored_parse, text, pair, predicate, expected):
    assert evidence_of_joins(stored_parse(text))[pair][predicate] == expected


def hesitant(question):
    """Slightly prefers the nearest; is sure of a later pronoun only once the pilot has had one."""
    masses = [0.0] * len(question.options)
    if question.family != "pronoun":
        return [*masses, 1.0]
    taken = [
        o.rank
        for o in question.options
        if o.entity.nouns == ("lotse",) and o.mention.kind != "noun"
    ]
    masses[:2] = [0.55, 0.45]
    if taken:
        masses = [float(option.rank in taken) for option in question.options]
    return Explained([*masses, 0.0], [[Reason("any", (), 0.0)]] * (len(masses) + 1))


@pytest.mark.parametrize(
    ("gap", "beam", "expected"),
    [(" ", True, "Der Lotse"), (" ", False, "den Koch"), ("\n\n", True, "den Koch")],
    ids=["beam", "greedy", "next-paragraph"],
)
def test_the_next_pronoun_decides_between_level_candidates(stored_parse, gap, beam, expected):
    document = stored_parse(f"Der Lotse traf den Koch. Er lachte.{gap}Dann ging er.")
    result = outcome.resolve(document, hesitant, Settings(beam=beam, explain=True))
    assert chains(result) == [[expected, "Er", "er"]]
    first = result.decisions[0]
    assert first.probability == pytest.approx(0.55 if expected == "den Koch" else 0.45 / 0.7525)
    assert [r.formula for r in first.candidates[0].reasons][1:] == ["beam"] * (
        expected != "den Koch"
    )


def test_a_repeated_text_does_not_drift(fast, stored_parse):
    once = stored_parse(
        "Lotse Brandt ging an Bord. Er grüßte. Kapitän Voigt trat ans Ruder. Er nickte."
    )
    size, width = len(once.tokens), len(once.text) + 1
    tokens = tuple(
        t._replace(head=t.head + n * size, start=t.start + n * width, end=t.end + n * width)
        for n in range(200)
        for t in once.tokens
    )
    starts = [sentence.start + n * size for n in range(200) for sentence in once.sentences]
    text, sentences = f"{once.text} " * 200, tile(starts, len(tokens))
    document = replace(once, text=text, tokens=tokens, sentences=sentences)
    found = chains(fast.resolve_document(document, own_parse=True))
    assert [chain for chain in found if "Er" in chain] == [
        ["Lotse Brandt", "Er"] * 200,
        ["Kapitän Voigt", "Er"] * 200,
    ]
