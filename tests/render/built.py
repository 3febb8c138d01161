"""Results whose chains are given in the test, so that no model has a say in them."""

import re
from dataclasses import replace
from functools import cache

from mlncoref.parsing.parser import Parser
from mlncoref.results import (
    Candidate,
    Chain,
    Decision,
    Entity,
    Mention,
    Reason,
    Rejection,
    Result,
    Speech,
)

KINDS = {
    "PPER": "personal",
    "PPOSAT": "possessive",
    "PRELS": "relative",
    "PDS": "demonstrative",
    "PRF": "reflexive",
    "NE": "name",
}
FOR = (
    Reason("recency", ("1",), 1.25, gloss="one sentence back"),
    Reason("context_3", (), 0.5),
    Reason("knowledge", ("IsA",), 0.4, note="Lotse IsA Mensch"),
    Reason("context_7", (), -0.15),
)
AGAINST = (Reason("nothing", ("PPER",), -0.1972),)
parser = cache(Parser)


def built(marked, key="probe", nouns=False):
    """A result from a text such as "{1 Der Lotse} kam. {1 Er} lachte.", parsed by spaCy."""
    text, places, open_ = "", [], []
    for piece in re.split(r"(\{\d+ |\})", marked):
        if re.fullmatch(r"\{\d+ ", piece):
            open_.append((int(piece[1:]), len(text)))
        elif piece == "}":
            places.append((*open_.pop(), len(text)))
        else:
            text += piece
    document = parser().parse_text(text, key)
    groups = {}
    for number, start, end in sorted(places, key=lambda place: (place[1], -place[2])):
        groups.setdefault(number, []).append(_mention(document, start, end))
    chains = [
        Chain(tuple(group), next((m for m in group if not m.is_pronoun), None))
        for group in groups.values()
        if len(group) > 1
    ]
    loners = [group[0] for group in groups.values() if len(group) == 1]
    rejected = tuple(Rejection(m, "gender differs") for m in loners if not m.is_pronoun)
    decisions = [
        _decision(mention, group[i - 1] if i else None, rejected)
        for group in groups.values()
        for i, mention in enumerate(group)
        if mention.is_pronoun or (i and nouns)
    ]
    decisions.sort(key=lambda decision: decision.mention.order)
    return Result(key, tuple(chains), tuple(decisions), document)


def with_many_reasons(marked):
    """The first pronoun's answer gets twenty more formulas, of -0.1 to -2.0."""
    result = built(marked)
    first, *others = result.decisions[0].candidates
    more = tuple(Reason(f"f{n}", (), -n / 10) for n in range(1, 21))
    candidates = (replace(first, reasons=first.reasons + more), *others)
    return replace(result, decisions=(replace(result.decisions[0], candidates=candidates),))


@cache
def scene():
    """Three entities, two turns, a speaker who is in no chain, and a join."""
    result = built(
        "{1 Anna Voss} traf {2 den Lotsen} in {3 Kiel}. „Komm her“, sagte {1 sie} zu {2 ihm}.\n\n"
        "„Nein“, rief {4 Paul} aus {3 Kiel}. Da ging {1 Anna}."
    )
    text, document = result.text, result.document
    (anna, _, again), (pilot, _), _ = (chain.mentions for chain in result.chains)
    paul = _mention(document, text.index("Paul"), text.index("Paul") + 4)

    def turn(words, chains, *people):
        said = _mention(document, text.index(words), text.index(words) + len(words))
        place = said.start, said.end, said.char_start, said.char_end
        return Speech(*place, *chains, *(_decision(said, each, ()) for each in people))

    return replace(
        result,
        decisions=(*result.decisions, replace(_decision(again, anna, ()), basis="join")),
        entities=(
            Entity("Anna Voss", ("Anna",), "person", "feminine", "singular"),
            Entity("Lotse", (), "person"),
            Entity("Kiel", (), "place"),
        ),
        speech=(turn("„Komm her“", (0, 1), anna, pilot), turn("„Nein“", (None, 0), paul, anna)),
    )


def _mention(document, char_start, char_end):
    tokens = document.tokens
    inside = [i for i, token in enumerate(tokens) if char_start <= token.start < char_end]
    head = next((i for i in inside if tokens[i].tag in ("NN", "NE")), inside[0])
    word = tokens[head].text.lower()
    others = [tokens[i] for i in inside if i != head and tokens[i].tag != "ART"]
    named = others and all(token.name_type for token in others)
    kind = KINDS.get(tokens[head].tag, "name" if named else "noun")
    kind = "es" if word == "es" else "speaker" if word in ("ich", "mir", "mein") else kind
    text = document.text[char_start:char_end]
    return Mention(inside[0], inside[-1] + 1, head, char_start, char_end, text, kind)


def _decision(mention, antecedent, rejected):
    if antecedent is None:
        return Decision(mention, None, 0.4, (Candidate(None, 0.4, AGAINST),), rejected)
    candidates = (Candidate(antecedent, 0.9, FOR), Candidate(None, 0.1, AGAINST))
    return Decision(mention, antecedent, 0.9, candidates, rejected)
