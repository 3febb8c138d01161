"""Who is who. The scorers here are rules, so that no shipped weight decides a test."""

import pytest

from mlncoref.formulas.files import load_formulas
from mlncoref.formulas.predicates import groups, identity, parties, turns
from mlncoref.incremental.engine import Settings
from mlncoref.incremental.outcome import resolve
from mlncoref.incremental.rules import by_rule

KNOWN = frozenset(load_formulas(["german"]).predicates) - {"entity_tie"}


def chains(result):
    return [[mention.text for mention in chain.mentions] for chain in result.chains]


def eager(question):
    """Takes the nearest member and the nearest phrase for an adverb; otherwise by rule."""
    if question.family in ("member", "adverb"):
        return [1.0] + [0.0] * len(question.options)
    if all(option.relation == "AgainstVerb" for option in question.options):
        return [0.0] * len(question.options) + [1.0]
    return by_rule(question)


@pytest.fixture
def run(stored_parse):
    def resolved(text, scorer=eager, known=KNOWN, **more):
        return resolve(stored_parse(text), scorer, Settings(predicates=known, **more))

    return resolved


@pytest.fixture
def evidence(run):
    """For a phrase's options, by the text of each one's last noun: a predicate's value."""

    def values(text, word, predicate, known=KNOWN):
        seen = {}

        def scorer(q):
            tokens = q.discourse.tokens
            if (
                tokens[q.mention.head].text == word
                and q.family != "member"
                and q.mention.number >= 0
            ):
                seen.clear()
                for c in q.options:
                    seen[tokens[(c.entity.last_nominal or c.mention).head].text] = predicate(q, c)
            return eager(q)

        run(text, scorer, known)
        return seen

    return values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ich ging zu Dr. Haas. Er war nett.", [["Dr. Haas", "Er"]]),
        (
            "Wir hörten den Sachverständigen. Der Sachverständige blieb vage.",
            [["den Sachverständigen", "Der Sachverständige"]],
        ),
        ("Der Angestellte grüßte. Die Angestellte schwieg.", []),
        ("Uwe ist ein guter Koch. Er liebt Fisch.", [["Uwe", "Er"]]),
        ("Ute Lenz ist Ärztin. Heute ruht die Ärztin.", [["Ute Lenz", "die Ärztin"]]),
        ("Das ist ein Dackel. Er bellt.", [["ein Dackel", "Er"]]),
        ("Dann sprach Ute Lenz, eine Ärztin. Sie warnte.", [["Ute Lenz", "Sie"]]),
        (
            "Die Sonnen AG (nachfolgend „Käuferin“) zahlt. Die Käuferin prüft alles.",
            [["Die Sonnen AG", "Die Käuferin"]],
        ),
        ("Elisabeth Roth, genannt Lilo, sang. Dann ging Lilo.", [["Elisabeth Roth", "Lilo"]]),
        (
            "Das Amt für Straßenbau (ASB) baut. Das ASB plant auch.",
            [["Das Amt für Straßenbau", "Das ASB"]],
        ),
        ("Anke Roth (SPD) sprach. Die SPD klatschte.", [["SPD", "Die SPD"]]),
        ("Paul Vogt senior kam. Paul Vogt junior ging.", []),
        ("Herr Demir liest. Frau Demir schreibt.", []),
        ("Paul Vogt ist tot. Die Vogt AG wächst.", []),
    ],
    ids=[
        *("title", "adjectival", "adjectival-sex", "predicate", "predicate-noun", "no-subject"),
        *("apposition", "defined", "nickname", "acronym", "party", "generation", "spouses", "firm"),
    ],
)
def test_links(run, text, expected):
    assert chains(run(text)) == expected


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("Uwe putzt sein Rad. Eva putzt ihr Rad.", "Rad", {"Rad": "Other"}),
        ("Uwe putzt sein Rad. Dann ölt Uwe sein Rad.", "Rad", {"Rad": "Same"}),
        ("Uwe ruft seine Schwester. Sie sucht ihren Bruder.", "Bruder", {"Uwe": "Mutual"}),
    ],
)
def test_owners(evidence, text, word, expected):
    assert evidence(text, word, identity.owners) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Uwe putzt sein Rad. Eva putzt ihr Rad.", "Near"),
        ("Uwe putzt sein Rad. Dann ölt Uwe sein Rad.", None),
    ],
)
def test_possessives_that_cannot_have_one_owner(evidence, text, expected):
    assert evidence(text, "Rad", identity.possessives_clash) == {"Rad": expected}


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("Ich bin müde. Sie schließt die Augen.", {"IDA": "Last Speaker", "EVA": "Last Partner"}),
        ("Sie schloss die Augen.", {"IDA": None, "EVA": None}),
    ],
    ids=["direction", "past"],
)
def test_a_stage_direction(evidence, ending, expected):
    text = f"EVA. Kommst du?\n\nIDA. Ich kann nicht.\n\nEVA. Was fehlt dir?\n\nIDA. {ending}"
    assert evidence(text, "Sie", parties.stage_part) == expected


def test_what_lies_around_a_turn(evidence):
    text = "„Frierst du?“, fragte Uwe. „Ich nicht.“ „Gut so.“"
    assert set(evidence(text, "Ich", lambda q, c: turns.next_gap(q)).values()) == {"Directly"}
    assert set(evidence(text, "Ich", lambda q, c: turns.last_tone(q)).values()) == {"AsksBrief"}


def test_a_field_finds_a_description_far_back(evidence):
    text = "Ein Entwurf liegt vor. Es regnet. Es schneit. Es taut. Alle lesen die Vorlage."
    assert evidence(text, "Vorlage", identity.same_field) == {"Entwurf": True}
    assert evidence(text, "Vorlage", identity.same_field, frozenset({"match"})) == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Jan Demir kam. Dann fror Demir. Frau Demir schlief. Später ging Demir.", {"Demir"}),
        ("Jan Demir kam. Frau Demir schlief. Später ging Demir.", {"Demir", "Frau"}),
    ],
    ids=["his", "open"],
)
def test_a_surname_that_has_meant_a_man_is_not_frau_so_and_so(evidence, text, expected):
    assert set(evidence(text, "Demir", identity.named_so_far)) == expected


def test_a_possessive_tells_the_sex_of_a_surname(evidence):
    text = "Frau Demir wartete. Dann nahm Demir seinen Mantel."
    assert evidence(text, "Demir", identity.possessive_fits) == {"Frau": "Clashes"}


@pytest.mark.parametrize("group", ["Sie lachten", "Die beiden lachten", "Das Paar lachte"])
def test_members_named_apart(run, group):
    result = run(f"Eva besuchte Uwe. {group}.", singletons=True)
    assert [m.text for m in result.entities[-1].member_mentions] == ["Eva", "Uwe"]
    assert (result.entities[-1].members, result.entities[-1].type) == ((0, 1), "person")


def test_a_group_is_evidence_for_no_antecedent(evidence):
    text = "Eva zeigte Uwe die Fotos. Sie lachten."
    assert evidence(text, "Sie", lambda q, c: groups.two_people(q))["Fotos"] == "Together"


def test_die_beiden_may_take_up_a_coordination(evidence):
    text = "Eva und Uwe wandern. Die beiden singen."
    assert evidence(text, "beiden", lambda q, c: c.relation) == {"Eva": "Pair"}


def test_adverbs_and_groups_need_weights(run):
    text = "Eva gab Uwe einen Hammer. Damit bauten sie."
    assert chains(run(text)) == [["einen Hammer", "Damit"]]
    old = run(text, known=frozenset({"match"}), singletons=True)
    assert ["Damit"] not in chains(old) and len(chains(old)) == 4
    assert not any(entity.members for entity in old.entities)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Webers Hund bellt. Katrin Weber schimpft. Dann geht Weber.",
            ("Katrin Weber", ("Weber",), "person", "feminine", "singular"),
        ),
        (
            "Er schrieb dem Beklagten in der Sache.",
            ("Beklagter", (), "person", "masculine", "singular"),
        ),
        ("Wir danken Herrn Dr. Kolb.", ("Herr Kolb", (), "person", "masculine", "singular")),
        (
            "Er dankte der Deutschen Forschungsgemeinschaft (DFG).",
            ("Deutsche Forschungsgemeinschaft", ("DFG",), "organisation", "feminine", "singular"),
        ),
        ("Er half den Kindern.", ("Kinder", (), "person", None, "plural")),
        ("Er lobte Hamburgs Hafen.", ("Hamburg", (), "place", "neuter", "singular")),
        ("Er sah das Dach des Turmes.", ("Turm", (), "place", "masculine", "singular")),
    ],
)
def test_entities(run, text, expected):
    entities = run(text, singletons=True).entities
    assert expected in [(e.name, e.aliases, e.type, e.gender, e.number) for e in entities]
