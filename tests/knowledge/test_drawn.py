"""The weights of knowledge, learned from drawn triplets, and the candidates that triplets bring."""

from dataclasses import replace
from random import Random

import pytest

import mlncoref
from mlncoref.api.corpus import Corpus
from mlncoref.api.resolver import Resolver
from mlncoref.formulas.instances import needs
from mlncoref.knowledge.evidence import Knowledge
from mlncoref.knowledge.preferences.plausibility import shipped
from mlncoref.knowledge.triplets import drawn
from mlncoref.knowledge.triplets.store import Triplet
from mlncoref.parsing.treebank import to_tiger
from mlncoref.training.knowledge import with_knowledge


@pytest.fixture(scope="module")
def plain():
    return mlncoref.load("de-fast")


@pytest.fixture(scope="module")
def general(plain):
    return plain.model.network.select(lambda template: not needs(template, "knowledge"))


@pytest.fixture(scope="module")
def documents():
    return list(map(to_tiger, Corpus("sample").documents("all")))


def test_a_users_few_facts_come_to_count_more_than_a_dictionary(general, documents):
    network = with_knowledge(general, general.formulas, None, documents, {})
    assert all(network.tables[name] == table for name, table in general.tables.items())
    special, dictionary = (
        network.tables["knowledge_is_a"]["Kind", s] for s in ("Special", "General")
    )
    assert special.support and dictionary.support
    assert special.value > dictionary.value + 2


def test_without_distractors_only_what_the_labels_say_is_drawn(documents):
    count = 0
    for document in documents[:10]:
        words = [
            " ".join(t.lemma for s in chain for t in document.tokens[s.start : s.end])
            for chain in document.chains
        ]
        for head, relation, tail, _ in drawn.draw(document, drawn.Mix("x", 1, 0), Random(0)):
            if relation in ("Alias", "Synonym"):
                count += 1
                assert any(head.split()[-1] in own and tail.split()[-1] in own for own in words)
    assert count


def test_a_source_with_many_everyday_nouns_is_a_dictionary():
    words = [Triplet(noun, "IsA", "Ding", "words") for noun in shipped().commonest(100)]
    drugs = [Triplet(f"Mittel{n}", "IsA", "Salbe", "drugs") for n in range(500)]
    own = words[0]._replace(source="own")
    knowledge = Knowledge([*words, *drugs, own])
    assert [knowledge.is_general(t) for t in (words[0], drugs[0], own)] == [True, False, False]
    assert knowledge.is_a((own.head,), ("Ding",)) == (own,)


@pytest.mark.parametrize(
    ("fact", "text", "expected"),
    [
        ("Voltaren|IsA|Salbe", "Sie empfahl Voltaren. Die Salbe half.", "Voltaren|Die Salbe"),
        ("Voltaren|IsA|Salbe", "Sie empfahl Voltaren. Eine Salbe half nicht.", ""),
        ("Ulm|IsA|Stadt", "Wir suchten eine Stadt. Dann sahen wir Ulm.", "eine Stadt|Ulm"),
        ("Jan Roth|Alias|Kai Stein", "Jan Roth schrieb. Kai Stein starb.", "Jan Roth|Kai Stein"),
        (
            "Jan Roth|Alias|Kai Stein",
            f"Kai Stein schrieb. {'Es regnete. ' * 14}Dann starb Jan Roth.",
            "Kai Stein|Jan Roth",
        ),
    ],
    ids=["kind", "indefinite", "instance", "alias", "far"],
)
def test_triplets_bring_candidates(plain, general, fact, text, expected):
    network = with_knowledge(general, general.formulas, None, (), {})
    network = network.scaled(5, lambda template: needs(template, "knowledge"))
    knowledge = Knowledge([Triplet(*fact.split("|"))])
    resolver = Resolver(replace(plain.model, network=network), knowledge=knowledge)
    resolver.parser = plain.parser
    chains = [[m.text for m in chain.mentions] for chain in resolver.resolve(text).chains]
    assert "".join("|".join(chain) for chain in chains if "Wir" not in chain) == expected
