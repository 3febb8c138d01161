"""The network's answers, for people and for programs."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from mlncoref.document import Document
from mlncoref.knowledge.network.resolver import Answer, Attended

_SHOWN = 3  # triplets of each side, in the text form


def _place(document: Document, start: int, end: int) -> dict[str, Any]:
    first, last = document.tokens[start].start, document.tokens[end - 1].end
    return {"text": document.text[first:last], "char_start": first, "char_end": last}


def _triplets(attended: Attended) -> list[dict[str, Any]]:
    return [{**triplet._asdict(), "attention": round(weight, 4)} for triplet, weight in attended]


def as_json(document: Document, answers: Iterable[Answer]) -> str:
    """One line. Offsets are code points into the text."""
    pronouns = [
        {
            **_place(document, answer.pronoun, answer.pronoun + 1),
            "type": answer.type,
            "antecedents": [
                {
                    **_place(document, choice.span.start, choice.span.end),
                    "probability": round(choice.probability, 4),
                    "triplets": _triplets(choice.attended),
                    "pronoun_triplets": _triplets(choice.pronoun_attended),
                }
                for choice in answer.choices
            ],
        }
        for answer in answers
    ]
    line = {"format_version": 1, "doc_key": document.key, "pronouns": pronouns}
    return json.dumps(line, ensure_ascii=False)


def as_lines(document: Document, answers: Iterable[Answer]) -> Iterator[tuple[int, str]]:
    """Each line with its depth: a pronoun in its context, its antecedents, their triplets."""
    tokens = document.tokens
    yield 0, document.key
    for pronoun, kind, choices in answers:
        before = " ".join(token.text for token in tokens[max(pronoun - 5, 0) : pronoun])
        after = " ".join(token.text for token in tokens[pronoun + 1 : pronoun + 6])
        yield 1, f"{before} [{tokens[pronoun].text}] {after} ({kind})"
        if not choices:
            yield 2, "no antecedent"
        for span, probability, attended, pronoun_attended in choices:
            yield 2, f"{probability:.2f} {_place(document, span.start, span.end)['text']}"
            for triplet, weight in [*attended[:_SHOWN], *pronoun_attended[:_SHOWN]]:
                yield 3, f"{weight:.2f} {triplet} {triplet.source}"
