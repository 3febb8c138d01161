"""One JSON object per document, with e2e-coref's keys and character offsets."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from mlncoref.render.view import View, roles
from mlncoref.results import Decision, Entity, Mention, Result, Speech

FORMAT_VERSION = 1
RUNNERS_UP = 3

# `str.splitlines` breaks at the first three, and UTF-8 cannot hold a lone surrogate.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_JSON = json.JSONEncoder(ensure_ascii=False)


def render(result: Result) -> Iterator[str]:
    """The result as one line, in pieces. Whole, a novel's would take more than the engine does."""
    opening = "{"
    for key, value in _document(View(result)).items():
        yield f'{opening}"{key}": '
        opening = ", "
        if isinstance(value, Iterator):
            yield "["
            yield from (", " * bool(n) + dumps(item) for n, item in enumerate(value))
            yield "]"
        else:
            yield dumps(value)
    yield "}\n"


def dumps(value: object) -> str:
    """JSON that every reader takes for one line."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", _JSON.encode(value))


def entity(given: Entity, placed: Callable[[Mention], Any]) -> dict[str, Any]:
    return {
        "name": given.name,
        "aliases": list(given.aliases),
        "type": given.type,
        "gender": given.gender,
        "number": given.number,
        "members": list(given.members),
        "member_mentions": list(map(placed, given.member_mentions)),
    }


def speech(turn: Speech, described: Callable[[Decision], Any]) -> dict[str, Any]:
    return {
        "span": [turn.start, turn.end - 1],
        "char_span": [turn.char_start, turn.char_end],
        **{role: chain for role, chain, _ in roles(turn)},
        **{f"{role}_decision": given and described(given) for role, _, given in roles(turn)},
    }


def _document(view: View) -> dict[str, Any]:
    """The line's object, with an iterator for each list."""
    result, document = view.result, view.result.document
    chains = [chain.mentions for chain in result.chains]
    # Offsets into a Word or HTML file count in the extracted text, which the user does not have.
    extracted = {"text": result.text} if document.source.get("extracted") else {}
    fields = document.source.get("fields")
    return {
        "doc_key": result.doc_key,
        "format_version": FORMAT_VERSION,
        **({} if fields is None else {"fields": fields}),
        **extracted,
        "sentences": ([document.tokens[i].text for i in each] for each in document.sentences),
        "clusters": ([[m.start, m.end - 1] for m in chain] for chain in chains),
        "char_clusters": ([[m.char_start, m.char_end] for m in chain] for chain in chains),
        "cluster_heads": ([m.head for m in chain] for chain in chains),
        "cluster_texts": ([m.text for m in chain] for chain in chains),
        "cluster_names": (view.words(c.name) if c.name else None for c in result.chains),
        "entities": (entity(each, lambda mention: place(mention, view)) for each in view.entities),
        "speech": (speech(turn, lambda given: _choice(given, view)) for turn in result.speech),
        "links": (_decision(d, view) for d in result.decisions if not d.mention.is_pronoun),
        "pronouns": (_decision(decision, view) for decision in view.pronouns),
    }


def _decision(decision: Decision, view: View) -> dict[str, Any]:
    mention = decision.mention
    return {**place(mention, view), "kind": mention.kind, **_choice(decision, view)}


def _choice(decision: Decision, view: View) -> dict[str, Any]:
    others = [c for c in decision.candidates if c.antecedent != decision.antecedent]
    return {
        **_answer(decision.antecedent, decision.probability, view),
        "basis": decision.basis,
        "runners_up": [_answer(c.antecedent, c.probability, view) for c in others[:RUNNERS_UP]],
    }


def _answer(antecedent: Mention | None, probability: float, view: View) -> dict[str, Any]:
    return {
        "antecedent": place(antecedent, view) if antecedent else None,
        "probability": round(float(probability), 6),
    }


def place(mention: Mention, view: View) -> dict[str, Any]:
    """A mention, by its text and its offsets."""
    number = view.chain_number(mention)
    return {
        "text": mention.text,
        "span": [mention.start, mention.end - 1],
        "char_span": [mention.char_start, mention.char_end],
        "head": mention.head,
        "cluster": number - 1 if number else None,
    }
