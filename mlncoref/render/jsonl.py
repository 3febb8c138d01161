"""One JSON object per document, with e2e-coref's keys and character offsets."""

import json
import re
from typing import Any

from mlncoref.render.view import View
from mlncoref.results import Decision, Mention, Result

FORMAT_VERSION = 1
RUNNERS_UP = 3

# `str.splitlines` breaks at the first three, and UTF-8 cannot hold a lone surrogate.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def render(result: Result) -> str:
    """The result as one line. A novel's pronouns would not fit in memory as dictionaries."""
    view = View(result)
    opening = line({**_document(result, view), "pronouns": []}).removesuffix("]}\n")
    pronouns = ", ".join(line(_decision(decision, view))[:-1] for decision in view.pronouns)
    return f"{opening}{pronouns}]}}\n"


def line(record: dict[str, Any]) -> str:
    """JSON that every reader takes for one line."""
    text = json.dumps(record, ensure_ascii=False)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"


def as_dict(result: Result) -> dict[str, Any]:
    """The result in lists, dictionaries, strings and numbers."""
    view = View(result)
    pronouns = [_decision(decision, view) for decision in view.pronouns]
    return {**_document(result, view), "pronouns": pronouns}


def _document(result: Result, view: View) -> dict[str, Any]:
    chains = [chain.mentions for chain in result.chains]
    # Offsets into a Word or HTML file count in the extracted text, which the user does not have.
    extracted = {"text": result.text} if result.document.source.get("extracted") else {}
    return {
        "doc_key": result.doc_key,
        "format_version": FORMAT_VERSION,
        **extracted,
        "sentences": result.sentences,
        "clusters": [[[m.start, m.end - 1] for m in chain] for chain in chains],
        "char_clusters": [[[m.char_start, m.char_end] for m in chain] for chain in chains],
        "cluster_heads": [[m.head for m in chain] for chain in chains],
        "cluster_texts": [[m.text for m in chain] for chain in chains],
        "cluster_names": [view.words(c.name) if c.name else None for c in result.chains],
    }


def _decision(decision: Decision, view: View) -> dict[str, Any]:
    others = [c for c in decision.candidates if c.antecedent != decision.antecedent]
    return {
        **place(decision.mention, view),
        "kind": decision.mention.kind,
        **_answer(decision.antecedent, decision.probability, view),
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
