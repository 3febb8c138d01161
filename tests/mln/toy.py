"""Random instances, and formulas that use every construction of the syntax."""

import random
from itertools import permutations

import numpy as np

from mlncoref.mln.instance import Group, Instance, Predicate
from mlncoref.mln.language.templates import parse_formulas

PREDICATES = {
    predicate.name: predicate
    for predicate in [
        Predicate("has_pos", "pronoun", "value"),
        Predicate("role", "pronoun", "value"),
        Predicate("has_connector", "pronoun", "flag"),
        Predicate("ne_type", "candidate", "value"),
        Predicate("function", "candidate", "value", values=("Subj", "Obj", "Gen")),
        Predicate("word", "candidate", "value"),
        Predicate("no_antecedent", "candidate", "flag"),
        Predicate("animate", "candidate", "flag"),
        Predicate("distance", "pair", "value"),
        Predicate("speaks", "pair", "flag"),
        Predicate("together", "pronouns", "flag"),
        Predicate("attention", "pair", "real", dimensions=("h0", "h1", "h+2")),
        Predicate("state", "pronoun", "real", dimensions=("a", "b")),
    ]
}
WORDS = ["Straße", "café", "$,", "3+", 'a"b', "x\ty", "", "~41~", "?x", "a//b", "\\u0041", "<b>&"]

SYMBOLIC = """
// ne_type: Which kinds of name each kind of pronoun prefers.
0 has_pos(?p, +?t) ^ ne_type(?c, +?n) ^ anaphoric(?p, ?c)
// connector: Distance, with and without a connector.
0 *has_connector(?p) ^ distance(?p, ?c, +?d) => anaphoric(?p, ?c)
0 !has_connector(?p) ^ distance(?p, ?c, "3+") ^ anaphoric(?p, ?c)
0 role(?p, ?f) ^ function(?c, ?f) ^ anaphoric(?p, ?c)
0 role(?p, +?f) ^ function(?c, +?f) ^ anaphoric(?p, ?c)
0 role(?p, +?f) ^ !function(?c, +?f) ^ animate(?c) ^ anaphoric(?p, ?c)
0 !has_pos(?p, PRELS) ^ !ne_type(?c, PER) ^ *animate(?c) ^ anaphoric(?p, ?c)
0 ne_type(?c, ?n) ^ anaphoric(?p, ?c)
0 word(?c, +?w) ^ anaphoric(?p, ?c)
0 !speaks(?p, ?c) ^ anaphoric(?p, ?c)
0 has_pos(?p, +?t) ^ no_antecedent(?c) ^ anaphoric(?p, ?c)
"""
REAL = """
0 attention(?p, ?c, +?h) ^ anaphoric(?p, ?c)
0 attention(?p, ?c, +?h) ^ has_pos(?p, +?t) ^ anaphoric(?p, ?c)
0 attention(?p, ?c, h1) ^ *animate(?c) ^ anaphoric(?p, ?c)
0 state(?p, +?d) ^ no_antecedent(?c) ^ anaphoric(?p, ?c)
"""
GENERAL = """
0 (ne_type(?c, PER) v animate(?c) ^ !speaks(?p, ?c)) ^ has_pos(?p, +?t) ^ anaphoric(?p, ?c)
0 anaphoric(?p, ?c) => ne_type(?c, +?n)
0 anaphoric(?p, ?c) <=> animate(?c) ^ *has_connector(?p)
0 role(?p, ?r) ^ function(?c, ?f) ^ ?r =/= ?f ^ ?f =/= Gen ^ anaphoric(?p, ?c)
0 anaphoric(?p, ?c) ^ !(EXIST ?d (?d =/= ?c ^ animate(?d))) ^ !no_antecedent(?c)
0 EXIST ?c (anaphoric(?p, ?c) ^ EXIST ?w (word(?c, ?w) ^ ?w =/= "Straße"))
0 anaphoric(?p, ?c) ^ distance(?p, ?c, +?x) ^ distance(?p, ?d, +?x) ^ ?c =/= ?d
"""
HARD = """
// no_far_firms:
has_connector(?p) ^ anaphoric(?p, ?c) ^ distance(?p, ?c, "3+") => !ne_type(?c, ORG).
// not_both:
together(?p, ?q) ^ role(?p, Subj) ^ role(?q, Obj) => !(anaphoric(?p, ?c) ^ anaphoric(?q, ?c)).
"""
JOINT = """
// same:
0 together(?p, ?q) ^ anaphoric(?p, ?c) ^ anaphoric(?q, ?c)
0 role(?p, +?a) ^ role(?q, +?b) ^ *animate(?c) ^ anaphoric(?p, ?c) ^ anaphoric(?q, ?c)
0 together(?p, ?q) ^ anaphoric(?p, ?c) ^ anaphoric(?q, ?d) ^ ?c =/= ?d ^ distance(?q, ?d, +?x)
0 has_connector(?q) ^ anaphoric(?p, ?c) ^ !no_antecedent(?c) => anaphoric(?q, ?c)
"""


def formulas(*texts):
    return parse_formulas([("toy.mln", text) for text in texts or [SYMBOLIC]], PREDICATES)


def instances(number, seed=0):
    """Answers prefer near, animate candidates with much attention from h0."""
    rng = random.Random(seed)
    return [_instance(rng) for _ in range(number)]


def tied(number, seed=0, most=3):
    """The members of so many groups, each of two or more pronouns that share some entities."""
    rng, found = random.Random(seed), []
    for _ in range(number):
        members = [_instance(rng, 2, 3) for _ in range(rng.randint(2, most))]
        for member in members:  # as the pronouns of a text do, all carry the same predicates
            member.candidates.setdefault("speaks", [False] * member.size)
        constants = [(*rng.sample(range(3), m.size - 1), 3 + at) for at, m in enumerate(members)]
        pairs = frozenset(p for p in permutations(range(len(members)), 2) if rng.random() < 0.6)
        group = Group(tuple(members), tuple(constants), {"together": pairs})
        found += [group.member([m.answer for m in members[:at]]) for at in range(len(members))]
    return found


def _instance(rng, least=1, most=5):
    size = rng.randint(least, most)

    def column(*values):
        return [rng.choice(values) for _ in range(size - 1)] + [None]

    pronoun = {
        "has_pos": rng.choice(["PPER", "PPOSAT", "PRELS"]),
        "role": rng.choice(["Subj", "Obj", None]),
        "has_connector": rng.choice([True, False, None]),
    }
    candidates = {
        "ne_type": column("PER", "ORG", None),
        "function": column("Subj", "Obj", "Gen", None),
        "word": column(*WORDS),
        "animate": column(True, False),
        "distance": column("0", "1", "3+"),
        "no_antecedent": [False] * (size - 1) + [True],
    }
    if rng.random() < 0.5:
        candidates["speaks"] = column(True, False)
    attention = np.array([[rng.random() for _ in range(3)] for _ in range(size)], np.float16)
    real = {"attention": attention, "state": np.array([[rng.random(), 1]], np.float32)}
    odds = [
        np.exp(2 * (near == "0") + bool(animate) + 2 * float(head))
        for near, animate, head in zip(
            candidates["distance"], candidates["animate"], attention[:, 0], strict=True
        )
    ]
    answer = rng.choices(range(size), odds)[0]
    return Instance(size, pronoun, candidates, real if rng.random() < 0.8 else {}, answer)
