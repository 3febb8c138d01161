"""What a set of documents holds, in figures."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, cast

from mlncoref.document import KINDS, Document
from mlncoref.german.pronouns import PARADIGMS, inflected

SIZES = ("documents", "sentences", "tokens", "chains", "mentions", "singletons")
_GROUPS = {
    "er": [form for form, paradigm in PARADIGMS.items() if paradigm == "er"],
    "sie": ("sie", "ihnen"),
    "es": ("es",),
    "sein": inflected("sein"),
    "ihr": inflected("ihr"),
    "sich": ("sich",),
    "he, she": ("he", "him", "his", "she", "her"),
    "it": ("it", "its"),
    "they": ("they", "them", "their"),
}
_GROUP_OF = {form: name for name, forms in _GROUPS.items() for form in forms}
_LAYERS = {
    "lemmas": ("lemma",),
    "tags": ("tag",),
    "morphology": ("gender", "number", "case"),
    "names": ("name_type",),
}
_SCHEMES = {"tiger": "TIGER", "tueba": "TüBa-D/Z or ParZu", "ud": "UD"}


def sizes(documents: Sequence[Document]) -> dict[str, int]:
    """Chains have two or more mentions, and `mentions` counts theirs."""
    lengths = [len(chain) for document in documents for chain in document.chains or ()]
    figures = (
        len(documents),
        sum(len(document.sentences) for document in documents),
        sum(len(document.tokens) for document in documents),
        sum(length > 1 for length in lengths),
        sum(length for length in lengths if length > 1),
        lengths.count(1),
    )
    return dict(zip(SIZES, figures, strict=True))


def details(documents: Sequence[Document]) -> dict[str, Any]:
    notes: Counter[str] = Counter()
    for document in documents:
        notes.update(cast(dict[str, int], document.source.get("notes", {})))
    return {
        "layers": _layers(documents),
        "annotates": {
            "complete": [k for k in KINDS if all(k in d.coverage.complete for d in documents)],
            "partial": [k for k in KINDS if any(k in d.coverage.partial for d in documents)],
            "people_only": any(document.coverage.people_only for document in documents),
        },
        "non_referring": sum(len(document.non_referring) for document in documents),
        "unlabelled": sum(len(document.unlabelled) for document in documents),
        "forms": _forms(documents),
        "notes": dict(sorted(notes.items())),
    }


def _layers(documents: Sequence[Document]) -> list[str]:
    found = [
        layer
        for layer, names in _LAYERS.items()
        if any(getattr(t, name) for name in names for d in documents for t in d.tokens)
    ]
    schemes = sorted({_SCHEMES[document.scheme] for document in documents if document.scheme})
    found += [f"dependencies ({scheme})" for scheme in schemes]
    found += [
        name for name in ("paragraphs", "speakers") if any(getattr(d, name) for d in documents)
    ]
    return found + ["coreference"] * any(document.chains is not None for document in documents)


def _forms(documents: Sequence[Document]) -> dict[str, dict[str, int]]:
    """How often each pronoun's forms occur, and how often as a mention in a chain."""
    found = {name: {"tokens": 0, "in_chains": 0} for name in _GROUPS}
    for document in documents:
        chains = (chain for chain in document.chains or () if len(chain) > 1)
        chained = {span.start for chain in chains for span in chain if span.end == span.start + 1}
        for i, token in enumerate(document.tokens):
            if name := _GROUP_OF.get(token.text.lower()):
                found[name]["tokens"] += 1
                found[name]["in_chains"] += i in chained
    return {name: figures for name, figures in found.items() if figures["in_chains"]}
