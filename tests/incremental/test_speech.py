"""Speakers and addressees. Rules answer for the weights, so that no shipped model is involved."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlncoref.document import Coverage, Document, Quotation, Span
from mlncoref.formulas.files import load_formulas
from mlncoref.formulas.instances import families_of
from mlncoref.formulas.scorer import MlnScorer
from mlncoref.incremental.engine import Engine, Settings
from mlncoref.incremental.outcome import resolve
from mlncoref.incremental.rules import by_rule
from mlncoref.mln.learning.estimate import learn
from mlncoref.training.collect import collect

WITH_TURNS = Settings(predicates=frozenset({"asked"}))
CHAINS = {
    "alternation": (
        "„Rolf, hilf mir“, bat Nadja.\n„Ich kann nicht.“\n„Dann rufe ich dich später an.“",
        [["Rolf", "Ich", "dich"], ["mir", "Nadja", "ich"]],
    ),
    "next-speaker": (
        "„Frierst du?“, fragte Wanda. „Ein wenig“, antwortete Bodo.",
        [["du", "Bodo"]],
    ),
    "interrupted": (
        "„Ich bleibe“, sagte der Pilot, „bis man mich holt.“",
        [["Ich", "der Pilot", "mich"]],
    ),
    "no-marks": (
        "Ich komme gleich, sagte der Wirt, warte auf mich.",
        [["Ich", "der Wirt", "mich"]],
    ),
    "thing": ("Die Tür knarrte: „Ich bin wieder da.“", []),
    "vocatives-outside": (
        "Svenja, übernimmst du die Kasse? Und du, Malte, holst deine Gitarre.",
        [["Svenja", "du"], ["du", "Malte", "deine"]],
    ),
    "titled-vocative": ("Frau Kunz, wieso singen Sie?", [["Frau Kunz", "Sie"]]),
    "own-name": (
        "Mein Name ist Ines Falk. Ich wohne in Ulm.",
        [["Mein", "Ines Falk", "Ich"]],
    ),
    "own-name-and-tag": (
        "„Ich heiße Kurt“, sagte der Fremde.",
        [["Ich", "Kurt", "der Fremde"]],
    ),
    "thread": (
        "Hallo Sven,\nich brauche dich.\nViele Grüße\nMia\n\nHallo Mia,\nich helfe dir.\nLG Sven",
        [["Sven", "dich", "ich", "Sven"], ["ich", "Mia", "Mia", "dir"]],
    ),
    "signature-alone": (
        "Ich kündige.\n\nMit freundlichen Grüßen\nUdo Kranz",
        [["Ich", "Udo Kranz"]],
    ),
    "chat": (
        "[10:15] Anna Berg: Wo bist du?\n[10:16] Tom: Ich stehe im Stau",
        [["du", "Tom", "Ich"]],
    ),
    "nicknames": (
        "anna: kommst du?\nben: ich bin um acht da\nanna: ich warte",
        [["anna", "anna", "ich"], ["du", "ben", "ich"]],
    ),
    "minutes": (
        "Herr Lutz (SPD): Ich bin dagegen.\nFrau Lutz (FDP): Ich bin dafür.",
        [["Herr Lutz", "Ich"], ["Frau Lutz", "Ich"]],
    ),
    "numbered": (
        "Sprecher 1: Ich fange an.\nSprecher 2: Ich höre dir zu.",
        [["Sprecher 1", "Ich", "dir"], ["Sprecher 2", "Ich"]],
    ),
    "play": (
        "MARTHE. Wo bleibst du?\nVEIT. Ich komme.\nMARTHE (leise). Ich warte.",
        [["MARTHE", "MARTHE", "Ich"], ["du", "VEIT", "Ich"]],
    ),
    "quotation-in-a-turn": (
        "Eva: Ich fragte nach. Der Chef sagte: „Ich zahle nicht.“\nUdo: Das ärgert mich.",
        [["Eva", "Ich"], ["Der Chef", "Ich"], ["Udo", "mich"]],
    ),
}


def chains(result):
    return [[mention.text for mention in chain.mentions] for chain in result.chains]


def as_tokens(document):
    """The same parse as token input has it: without spacing, lines or paragraphs."""
    bare = Document.from_words("test", document.words)
    pairs = zip(document.tokens, bare.tokens, strict=True)
    tokens = tuple(token._replace(start=word.start, end=word.end) for token, word in pairs)
    return replace(bare, tokens=tokens, scheme="tiger")


@pytest.mark.parametrize(("text", "expected"), CHAINS.values(), ids=CHAINS)
def test_chains(stored_parse, text, expected):
    assert chains(resolve(stored_parse(text), by_rule, WITH_TURNS)) == expected


@pytest.mark.parametrize("kind", ["own-name-and-tag", "own-name", "minutes", "play"])
def test_a_model_without_the_family_is_never_asked_it_of_a_mention(stored_parse, kind):
    text, expected = CHAINS[kind]

    def score(question):
        assert question.family != "turn" or question.mention.number < 0
        return by_rule(question)

    found = chains(resolve(stored_parse(text), score))
    assert found == [[word for word in chain if word != "du"] for chain in expected]


@pytest.mark.parametrize(
    "text",
    [
        "Hinweis: Sie können das Gerät ausschalten.\nHinweis: Wir haften nicht.",
        "Berlin: Die Polizei sucht Zeugen.\nHamburg: Der Hafen wächst.",
        "Kläger: Hans Meier\nBeklagte: Stadt Ulm",
        "Das sei falsch, sagte der Minister.",
        "Sie las „Der Zauberberg“ im Urlaub.",
    ],
)
def test_what_is_no_speech(stored_parse, text):
    assert resolve(stored_parse(text), by_rule, WITH_TURNS).speech == ()


def test_a_vocative_with_the_next_labels_name_is_not_left_to_the_model(stored_parse):
    def doubting(question):
        return (
            by_rule(question)
            if question.family == "given"
            else [0.0] * len(question.options) + [1.0]
        )

    text = "Anna: Frau Demir, wohin fahren Sie?\nDemir: Ich fahre heim.\nAnna: Ich auch."
    result = resolve(stored_parse(text), doubting, Settings(predicates=frozenset({"asked"})))
    assert ["Frau Demir", "Demir", "Ich"] in chains(result)


def test_labels_as_tokens(stored_parse):
    text, expected = CHAINS["play"]
    assert chains(resolve(as_tokens(stored_parse(text)), by_rule, WITH_TURNS)) == expected


def test_a_quotation_resumes_after_its_tag_in_tokens(stored_parse):
    document = as_tokens(stored_parse("»Ja«, sagte der Pilot, »ich bleibe.« Es regnete."))
    result = resolve(document, by_rule, WITH_TURNS)
    said = [document.text[each.char_start : each.char_end] for each in result.speech]
    assert said == ["» Ja «", "» ich bleibe . «"]


def test_speakers_that_the_file_names(stored_parse):
    document = stored_parse("Marthe.\nIch warte.\nVeit.\nIch komme zu dir.\nIch auch.")
    names = [""] * 2 + ["Marthe Rull"] * 3 + [""] * 2 + ["veit"] * 5 + ["Marthe Rull"] * 3
    result = resolve(replace(document, speakers=tuple(names)), by_rule, WITH_TURNS)
    assert chains(result) == [["Marthe", "Ich", "dir", "Ich"], ["Veit", "Ich"]]
    assert [(each.speaker, each.addressee) for each in result.speech] == [(0, 1), (1, 0), (0, 1)]


def test_a_trial_undoes_a_turn(stored_parse):
    engine = Engine(by_rule, WITH_TURNS)
    with engine.discourse.trial():
        engine.feed(stored_parse(CHAINS["play"][0]))
        assert len(engine.discourse.dialogue.closed) == 3
    assert (engine.discourse.dialogue.closed, engine.discourse.dialogue.labelled) == ([], {})


@pytest.mark.parametrize(("speaker", "addressee"), [(0, 1), (1, 0)])
def test_a_turn_without_pronouns_is_decided_as_its_labels_teach(stored_parse, speaker, addressee):
    document = stored_parse("Anna traf Paul. „Guten Morgen!“")
    gold = replace(
        document,
        chains=((Span(0, 1),), (Span(2, 3),)),
        quotations=(Quotation(4, 9, speaker, addressee),),
    )
    formulas = load_formulas(["german"]).select(lambda t: families_of(t.predicates) == {"turn"})
    network = learn(formulas, collect(gold, formulas) * 5)
    (speech,) = resolve(document, MlnScorer(network)).speech
    for decision, chain in (
        (speech.speaker_decision, speaker),
        (speech.addressee_decision, addressee),
    ):
        assert decision.antecedent.text == ("Anna", "Paul")[chain]
        assert 0.5 < decision.probability < 1
    unknown = replace(gold, quotations=(Quotation(4, 9, speaker, None),))
    assert len(collect(unknown, formulas)) == 2
    assert len(collect(replace(unknown, coverage=Coverage(people_only=True)), formulas)) == 1


WORDS = "ANNA|Ben|Herr|DR|:|.|,|(|)|?|»|«|–|ich|du|Sie|sagte|Hallo|Liebe|Gruß|heiße|von|1|\n"


@given(
    st.lists(st.tuples(st.sampled_from(WORDS.split("|")), st.sampled_from(["", "a", "b"]))),
    st.booleans(),
)
@settings(max_examples=300)
def test_any_layout_gives_ordered_turns_and_one_place_for_each_mention(words, has_speakers):
    lines = " ".join(word for word, _ in words).split("\n")
    document = Document.from_words("test", map(str.split, lines))
    tokens = tuple(
        token._replace(
            lemma=token.text, tag="NE" if token.text[0].isupper() else "XY", head=n, dep="ROOT"
        )
        for n, token in enumerate(document.tokens)
    )
    speakers = tuple(name for word, name in words if word != "\n" and has_speakers)
    starts = tuple(sentence.start for sentence in document.sentences)
    document = replace(
        document, tokens=tokens, paragraphs=starts, speakers=speakers, scheme="tiger"
    )
    result = resolve(document, by_rule, WITH_TURNS)
    assert all(0 <= each.start < each.end <= len(tokens) for each in result.speech)
    assert list(result.speech) == sorted(result.speech, key=lambda each: each.start)
    spans = [(m.start, m.end) for chain in result.chains for m in chain.mentions]
    assert len(spans) == len(set(spans))
