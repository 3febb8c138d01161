"""A result as it is stored in a spaCy `Doc`, and the getters that read it back.

Everything lives in span groups, as plain values and character offsets. That survives a default
`DocBin`, the way back from a worker process, and a later merging of tokens, which the spans
themselves do not.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from spacy.tokens import Doc, Span, SpanGroup, Token

from mlncoref.errors import InputError, UsageError
from mlncoref.render import jsonl, reasons, text
from mlncoref.render.view import View, roles
from mlncoref.results import Candidate, Chain, Decision, Mention, Result, Speech

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Layout:
    """Under which names one component writes."""

    name: str
    prefix: str
    substitute: text.Mode
    threshold: float | None = None

    def __post_init__(self) -> None:
        text.check(self.substitute, self.threshold)

    @property
    def speech_key(self) -> str:
        return f"{self.name}_speech"

    @property
    def decisions_key(self) -> str:
        return f"{self.name}_decisions"

    def register(self) -> None:
        """Make the getters known in this process."""
        for holder, suffix, getter in (
            (Doc, "text", _resolved_text),
            (Token, "antecedent", _antecedent),
            (Token, "probability", _probability),
        ):
            attribute = f"{self.name}_{suffix}"
            if not holder.has_extension(attribute):
                holder.set_extension(attribute, getter=partial(getter, self.decisions_key))
            elif getattr(holder.get_extension(attribute)[2], "func", None) is not getter:
                raise UsageError(
                    f"{holder.__name__}._.{attribute} belongs to something else. "
                    'Give the component another name: nlp.add_pipe("mlncoref", name="...").'
                )

    def write(self, doc: Doc, result: Result) -> None:
        """Store the result in place of an earlier one."""
        for key in self._earlier(doc):
            del doc.spans[key]
        view = View(result)
        chances = {d.mention.order: d.probability for d in result.decisions if d.antecedent}
        for number, (chain, entity) in enumerate(zip(result.chains, view.entities, strict=True), 1):
            described = jsonl.entity(entity, _place) | {"members": [n + 1 for n in entity.members]}
            attrs = {**_chain(chain, view, chances), "entity": described}
            self._add(doc, f"{self.prefix}_{number}", attrs)
        self._add(doc, self.speech_key, {"speech": list(map(_speech, result.speech))})
        attrs = {
            "decisions": [_decision(decision, view) for decision in result.decisions],
            "edits": [list(edit) for edit in text.edits(result, self.substitute, self.threshold)],
        }
        self._add(doc, self.decisions_key, attrs)

    def realign(self, doc: Doc) -> None:
        """Make the groups' spans anew from their offsets."""
        for key in self._earlier(doc):
            self._add(doc, key, _stored(key, doc))

    def _earlier(self, doc: Doc) -> list[str]:
        cluster = re.compile(rf"{re.escape(self.prefix)}_\d+")
        others = self.decisions_key, self.speech_key
        keys = [key for key in doc.spans if key in others or cluster.fullmatch(key)]
        for key in keys:
            if doc.spans[key].attrs.get("component") != self.name:
                raise UsageError(
                    f"doc.spans[{key!r}] was not written by the component {self.name}. "
                    "Delete it first, or set span_cluster_prefix and name to others."
                )
        return keys

    def _add(self, doc: Doc, key: str, attrs: dict[str, Any]) -> None:
        entries = attrs.get("decisions") or attrs.get("speech") or ()
        places = attrs.get("char_spans") or [entry["char_span"] for entry in entries]
        spans = [_span(doc, *place) for place in places]
        attrs = {"component": self.name, "format_version": FORMAT_VERSION, **attrs}
        doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=attrs)


def _span(doc: Doc, start: int, end: int) -> Span:
    return cast(Span, doc.char_span(start, end, alignment_mode="expand"))


def _place(mention: Mention | None) -> list[int] | None:
    return [mention.char_start, mention.char_end] if mention else None


def _chain(chain: Chain, view: View, chances: dict[tuple[int, int], float]) -> dict[str, Any]:
    tokens = view.result.document.tokens
    found = [chances.get(mention.order) for mention in chain.mentions]
    return {
        "name": view.words(chain.name) if chain.name else None,
        "char_spans": [_place(mention) for mention in chain.mentions],
        "char_heads": [tokens[mention.head].start for mention in chain.mentions],
        "kinds": [mention.kind for mention in chain.mentions],
        "probabilities": [None if chance is None else float(chance) for chance in found],
    }


def _decision(decision: Decision, view: View) -> dict[str, Any]:
    return {
        "char_span": _place(decision.mention),
        "kind": decision.mention.kind,
        "cluster": view.chain_number(decision.mention),
        **_choice(decision),
    }


def _speech(turn: Speech) -> dict[str, Any]:
    return {
        "char_span": [turn.char_start, turn.char_end],
        **{role: None if chain is None else chain + 1 for role, chain, _ in roles(turn)},
        **{f"{role}_decision": given and _choice(given) for role, _, given in roles(turn)},
    }


def _choice(decision: Decision) -> dict[str, Any]:
    return {
        "antecedent": _place(decision.antecedent),
        "probability": float(decision.probability),
        "basis": decision.basis,
        "candidates": [_candidate(candidate) for candidate in decision.candidates],
        "rejected": [
            {"char_span": _place(r.mention), "reason": r.reason} for r in decision.rejected
        ],
    }


def _candidate(candidate: Candidate) -> dict[str, Any]:
    return {
        "antecedent": _place(candidate.antecedent),
        "probability": float(candidate.probability),
        "reasons": reasons.as_dicts(candidate),
    }


def _stored(key: str, doc: Doc) -> dict[str, Any]:
    attrs: dict[str, Any] = doc.spans[key].attrs if key in doc.spans else {}
    if attrs.get("format_version", 0) > FORMAT_VERSION:
        raise InputError(f"doc.spans[{key!r}] was written by a newer mlncoref. Upgrade mlncoref.")
    return attrs


def _resolved_text(key: str, doc: Doc) -> str | None:
    edits = _stored(key, doc).get("edits")
    return None if edits is None else text.edited(doc.text, edits)


def _decision_at(key: str, token: Token) -> dict[str, Any]:
    """The decision for the mention that is just this token."""
    decisions = _stored(key, token.doc).get("decisions", [])
    wanted = [token.idx, token.idx + len(token)]
    at = bisect_left(decisions, token.idx, key=lambda decision: decision["char_span"][0])
    while at < len(decisions) and decisions[at]["char_span"][0] == token.idx:
        if list(decisions[at]["char_span"]) == wanted:
            return dict(decisions[at])
        at += 1
    return {}


def _antecedent(key: str, token: Token) -> Span | None:
    place = _decision_at(key, token).get("antecedent")
    return _span(token.doc, *place) if place else None


def _probability(key: str, token: Token) -> float | None:
    return _decision_at(key, token).get("probability")
