import mlncoref
from mlncoref.incremental import outcome
from mlncoref.incremental.engine import Settings
from mlncoref.incremental.rules import by_rule


def test_singletons_are_the_mentions_that_refer(stored_parse):
    resolver = mlncoref.load("de-fast", singletons=True)
    result = resolver.resolve_document(stored_parse("Das Dach tropft. Es regnet."), own_parse=True)
    assert [[m.text for m in chain.mentions] for chain in result.chains] == [["Das Dach"]]
    assert [entity.name for entity in result.entities] == ["Dach"]


def test_speech_points_into_the_chains(fast, stored_parse):
    text = "Anna sagte: „Ben, ich brauche dich.“"
    result = fast.resolve_document(stored_parse(text), own_parse=True)
    (speech,) = result.speech
    assert text[speech.char_start : speech.char_end] == "„Ben, ich brauche dich.“"
    assert [result.entities[n].name for n in (speech.speaker, speech.addressee)] == ["Anna", "Ben"]


def test_a_proposed_entity_is_offered_unless_that_is_certainly_wrong(stored_parse):
    offered = {}

    def score(question):
        offered[question.mention.lemma] = [(o.mention.lemma, o.relation) for o in question.options]
        return by_rule(question)

    document = stored_parse("Die Ärztinnen grüßten den Gast. Das Dach tropft.")
    outcome.resolve(document, score, Settings(propose=lambda tokens, _, head: range(head)))
    assert offered["dach"] == [("gast", "Proposed")]


def test_reasons_have_glosses(fast, stored_parse):
    document = stored_parse("Anna sagte: „Ben, ich brauche dich.“ Sie fror.")
    best = fast.resolve_document(document, own_parse=True, explain=True).decisions[-1].candidates[0]
    assert all(reason.gloss for reason in best.reasons if reason.values)
    assert any("personal pronoun (er, sie)" in reason.gloss for reason in best.reasons)
