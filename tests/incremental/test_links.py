"""German examples, resolved by the shipped symbolic model on stored parses."""

import pytest

import mlncoref

CASES = {
    "possessive": ("Der Lotse sucht seine Mütze.", [["Der Lotse", "seine"]]),
    "verb-number": (
        "Die Ärztin grüßte die Pfleger. Sie nickten.",
        [["die Pfleger", "Sie"]],
    ),
    "natural-gender": ("Das Mädchen winkt. Sie lacht.", [["Das Mädchen", "Sie"]]),
    "weather-es": ("Das Dach tropft. Es regnet.", []),
    "existential-es": ("Das Museum öffnet. Es gibt Kuchen.", []),
    "referential-es": ("Das Boot war alt. Niemand wollte es kaufen.", [["Das Boot", "es"]]),
    "event-das": ("Das Schiff sank. Das überraschte niemanden.", []),
    "binding": (
        "Der Koch kam herein. Der Kellner grüßte ihn.",
        [["Der Koch", "ihn"]],
    ),
    "relative": ("Die Frau, deren Hund bellt, wohnt oben.", [["Die Frau", "deren"]]),
    "coordination": ("Anna und Ben wandern. Sie sind müde.", [["Anna und Ben", "Sie"]]),
    "cataphora": ("In seiner Rede dankte der Minister allen.", [["seiner", "der Minister"]]),
    "surname": (
        "Katrin Weber leitet das Amt. Gestern trat Weber zurück.",
        [["Katrin Weber", "Weber"]],
    ),
    "genitive-name": (
        "Henrike wohnt am Hafen. Henrikes Boot ist rot.",
        [["Henrike", "Henrikes"]],
    ),
    "compound": (
        "Der Stadtrat tagte am Montag. Am Abend vertagte der Rat die Wahl.",
        [["Der Stadtrat", "der Rat"]],
    ),
    "emphatic-reflexive": ("Der Maler malte sich selbst.", [["Der Maler", "sich"]]),
    "inherent-reflexive": ("Der Maler freute sich.", []),
    "salutation": ("Liebe Marlene,\n\nich danke dir.", [["Liebe Marlene", "dir"]]),
    "inclusive": ("Die Student*innen warten. Sie frieren.", [["Die Student*innen", "Sie"]]),
}


def chains(result):
    return [[mention.text for mention in chain.mentions] for chain in result.chains]


@pytest.fixture
def resolve(fast, stored_parse):
    return lambda text, **more: fast.resolve_document(stored_parse(text), own_parse=True, **more)


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_links(resolve, text, expected):
    assert chains(resolve(text)) == expected


@pytest.mark.parametrize(("opening", "closing"), ["„“", "»«", "«»", '""', "“”", "‚‘", "›‹"])
def test_the_speaker_may_follow_any_quotation(resolve, opening, closing):
    text = f"{opening}Ich komme morgen{closing}, sagte die Ärztin."
    assert chains(resolve(text)) == [["Ich", "die Ärztin"]]


def test_the_addressee_is_the_one_called(resolve):
    found = chains(resolve("Anna sagte: „Ben, ich brauche dich.“"))
    assert found == [["Anna", "ich"], ["Ben", "dich"]]


def test_an_entity_passes_its_gender_to_a_lone_surname(resolve):
    text = "Hillary Clinton reiste nach Bonn. Danach flog Clinton zurück. Er winkte."
    result = resolve(text, explain=True)
    assert chains(result)[0] == ["Hillary Clinton", "Clinton"]
    rejected = {each.mention.text: each.reason for each in result.decisions[-1].rejected}
    assert rejected["Clinton"] == "differs in gender or number"


def test_a_possessive_does_not_take_the_phrase_around_it(resolve):
    decision = resolve("Er verlor das Vertrauen seiner Kunden.", explain=True).decisions[-1]
    assert [each.reason for each in decision.rejected] == ["contains the pronoun"]
    assert decision.antecedent.text == "Er"


@pytest.mark.parametrize(
    ("kind", "case"),
    [
        ("possessive", "possessive"),
        ("relative", "relative"),
        ("name", "surname"),
        ("noun", "compound"),
        ("es", "referential-es"),
        ("reflexive", "emphatic-reflexive"),
        ("speaker", "salutation"),
    ],
)
def test_each_kind_can_be_switched_off(stored_parse, kind, case):
    resolver = mlncoref.load("de-fast", skip=[kind])
    assert resolver.resolve_document(stored_parse(CASES[case][0]), own_parse=True).chains == ()


def test_min_probability_drops_exactly_the_less_likely_links(resolve, stored_parse):
    text = CASES["natural-gender"][0]
    probability = resolve(text).decisions[0].probability
    for least, expected in ((probability - 1e-6, 1), (probability + 1e-6, 0)):
        resolver = mlncoref.load("de-fast", min_probability=least)
        assert len(resolver.resolve_document(stored_parse(text), own_parse=True).chains) == expected
