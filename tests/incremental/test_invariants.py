"""What holds by construction: with any scorer, on any tree, however wrong."""

import random
from dataclasses import FrozenInstanceError

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlncoref.document import Document, Token
from mlncoref.formulas import PREDICATES
from mlncoref.incremental import outcome
from mlncoref.incremental.engine import Engine, Settings

LEXICON = """
der/ART die/ART das/ART ein/ART Mann/NN/m/s Frau/NN/f/s Haus/NN/n/s Kinder/NN/n/p Mädchen/NN/n/s
Anna/NE/f/s/PER Roth/NE//s/PER Bonn/NE/n/s/LOC er/PPER ihn/PPER ihm/PPER sie/PPER Sie/PPER ihr/PPER
ihnen/PPER es/PPER sein/PPOSAT ihre/PPOSAT sich/PRF ich/PPER du/PPER der/PRELS deren/PRELAT
was/PRELS dieser/PDS alles/PIS jeder/PIS zweite/ADJA drei/CARD sah/VVFIN//s kamen/VVFIN//p und/KON
weil/KOUS mit/APPR ,/$, :/$. „/$( “/$(
"""
WORDS = [entry.split("/") for entry in LEXICON.split()]
LABELS = ["sb", "oa", "da", "nk", "ag", "pnc", "cj", "cd", "app", "rc", "mo", "pd", "oc", "cp"]
ROWS = st.tuples(st.sampled_from(WORDS), st.sampled_from(LABELS), st.integers(0, 13))
EVERYTHING = Settings(predicates=frozenset(PREDICATES), beam=True)
THIRD_PERSON = ("personal", "possessive", "relative", "demonstrative", "es")


@st.composite
def documents(draw):
    sentences = draw(st.lists(st.lists(ROWS, min_size=4, max_size=14), min_size=2, max_size=8))
    plain = Document.from_words("any", [[row[0][0] for row in rows] for rows in sentences])
    tokens = []
    for sentence, rows in zip(plain.sentences, sentences, strict=True):
        for i, (entry, label, head) in zip(sentence, rows, strict=True):
            word, tag, gender, number, name = [*entry, "", "", ""][:5]
            head = sentence[head % len(sentence)]
            place = plain.tokens[i][1:3]
            tokens.append(Token(word, *place, word, tag, head, label, gender, number, "", "", name))
    return Document("any", plain.text, tuple(tokens), plain.sentences, (0,), "tiger")


def at_random(seed):
    generator = random.Random(seed)

    def score(question):
        masses = [generator.random() for _ in question.options] + [0.1]
        return [mass / sum(masses) for mass in masses]

    return score


@given(documents(), st.integers(0, 99))
def test_chains_are_exclusive(document, seed):
    result = outcome.resolve(document, at_random(seed), EVERYTHING)
    spans = [(m.start, m.end) for chain in result.chains for m in chain.mentions]
    assert len(spans) == len(set(spans))
    assert all(m.start <= m.head < m.end for chain in result.chains for m in chain.mentions)


@given(documents(), st.integers(0, 99))
def test_chains_are_the_transitive_closure_of_the_links(document, seed):
    result = outcome.resolve(document, at_random(seed), EVERYTHING)
    chain_of = {m: n for n, chain in enumerate(result.chains) for m in chain.mentions}
    links = [decision for decision in result.decisions if decision.antecedent]
    assert all(chain_of[link.mention] == chain_of[link.antecedent] for link in links)
    assert len(links) == len(chain_of) - len(result.chains)  # a tree for each chain


@given(documents(), st.integers(0, 99))
def test_a_pronoun_is_offered_only_entities_that_agree(document, seed):
    guess = at_random(seed)

    def score(question):
        if question.mention.kind in THIRD_PERSON:
            assert all(o.entity.readings & question.mention.readings for o in question.options)
        assert len({option.entity for option in question.options}) == len(question.options)
        return guess(question)

    Engine(score).feed(document)


@given(documents(), st.integers(0, 99))
def test_er_and_sie_share_a_chain_only_through_a_common_noun(document, seed):
    """Das Mädchen … die Person … der Gast can change gender. Names and pronouns cannot."""
    for chain in outcome.resolve(document, at_random(seed)).chains:
        words = {m.text.lower() for m in chain.mentions if m.kind == "personal"}
        has_noun = any(
            document.tokens[i].tag == "NN" or m.kind == "noun"
            for m in chain.mentions
            for i in range(m.start, m.end)
        )
        assert has_noun or not (words & {"er", "ihn"} and words & {"sie", "ihnen"})


@given(documents())
def test_the_shipped_model_gives_distributions_on_any_tree(fast, document):
    result = outcome.resolve(document, fast.scorer(True), fast.settings(True))
    for decision in result.decisions:
        assert abs(sum(each.probability for each in decision.candidates) - 1) < 1e-9


@given(documents(), documents(), documents(), st.integers(0, 99))
def test_a_trial_leaves_no_trace(fast, first, tried, second, seed):
    def links(with_trial):
        engine = Engine(fast.scorer(), EVERYTHING)
        engine.feed(first)
        if with_trial:
            with engine.discourse.trial():
                engine.scorer = at_random(seed)
                engine.feed(tried)
            engine.scorer = fast.scorer()
        engine.feed(second)
        return [
            (link.mention.number, [(m and m.number, p) for m, p, _ in link.answers])
            for link in engine.discourse.links
        ]

    assert links(with_trial=True) == links(with_trial=False)


def test_mentions_and_questions_cannot_be_changed(stored_parse):
    questions = []
    Engine(lambda q: questions.append(q) or [1, 0]).feed(
        stored_parse("Der Lotse sucht seine Mütze.")
    )
    (question,) = questions
    for thing, name in [(question, "options"), (question.mention, "kind")]:
        with pytest.raises(FrozenInstanceError):
            setattr(thing, name, ())
    assert question.discourse.entity_at(1) is question.discourse.entity_at(3) is not None
