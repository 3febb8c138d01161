"""The talk's features as fixed-length vectors, one for each pair of pronoun and candidate."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import log2
from typing import NamedTuple

from mlncoref.formulas import PREDICATES
from mlncoref.mln.instance import HIDDEN, Instance
from mlncoref.mln.language.formula import FormulaSet
from mlncoref.mln.language.templates import parse_formulas

DUMMY = "*"  # where a feature does not apply, such as the name type of a common noun
TYPES = ("PPER", "PPOSAT", "PRELS", "PDS")

# The evidence predicates behind each feature, so that TiMBL is told what the MLN is told.
FEATURES = {
    "most recent": ("most_recent",),
    "discourse status": ("discourse_status",),
    "sentence distance": ("sentence_distance",),
    "mention distance": ("mention_distance",),
    "antecedent POS": ("antecedent_pos",),
    "both POS": ("antecedent_pos", "has_pos"),
    "antecedent function": ("antecedent_function",),
    "pronoun function": ("pronoun_function",),
    "both functions": ("antecedent_function", "pronoun_function"),
    "parallel functions": ("parallel",),
    "NE type": ("ne_type",),
    "animacy": ("animacy",),
    "connector": ("has_connector",),
    "agreement": ("agreement",),  # in the talk, a filter
}

Vector = tuple[str, ...]


class Examples(NamedTuple):
    vectors: list[Vector]
    labels: list[bool]


def formulas() -> FormulaSet:
    """A formula that names the predicates of all features, so that instances carry them."""
    atoms = []
    for n, name in enumerate(sorted({name for names in FEATURES.values() for name in names})):
        predicate = PREDICATES[name]
        about = {"pronoun": "?p", "candidate": "?c", "pair": "?p, ?c"}[predicate.about]
        atoms.append(f"{name}({about}{f', +?v{n}' if predicate.type == 'value' else ''})")
    text = f"0 {' ^ '.join(atoms)} ^ {HIDDEN}(?p, ?c)\n"
    return parse_formulas([("features", text)], PREDICATES)


def type_of(instance: Instance) -> str:
    return str(instance.pronoun.get("has_pos"))


def vectors(instance: Instance) -> list[Vector]:
    """One vector for each candidate but "no antecedent"."""

    def value(name: str, n: int) -> str:
        found = instance.pronoun[name] if name in instance.pronoun else instance.candidates[name][n]
        return DUMMY if found is None else str(found)

    return [
        tuple("+".join(value(name, n) for name in names) for names in FEATURES.values())
        for n in range(instance.size - 1)
    ]


def examples(instances: Iterable[Instance]) -> dict[str, Examples]:
    """By type of pronoun, the pairs of those pronouns that have a right candidate."""
    found = {name: Examples([], []) for name in TYPES}
    for instance in instances:
        own = found.get(type_of(instance))
        if own and instance.answer is not None and instance.answer < instance.size - 1:
            own.vectors.extend(vectors(instance))
            own.labels.extend(n == instance.answer for n in range(instance.size - 1))
    return {name: own for name, own in found.items() if own.labels}


def _entropy(values: Iterable[Hashable]) -> float:
    counts = Counter(values)
    total = counts.total()
    return -sum(n / total * log2(n / total) for n in counts.values())


def gain_ratio(values: Sequence[Hashable], labels: Sequence[Hashable]) -> float:
    """Information gain over split information, as TiMBL weighs its features."""
    split = _entropy(values)
    gain = split + _entropy(labels) - _entropy(zip(values, labels, strict=True))
    return max(gain, 0.0) / split if split else 0.0


def gain_ratios(by_type: Mapping[str, Examples]) -> dict[str, dict[str, float]]:
    """The gain ratio of each feature, for each type of pronoun."""
    return {
        name: {
            feature: gain_ratio(values, own.labels)
            for feature, values in zip(FEATURES, zip(*own.vectors, strict=True), strict=True)
        }
        for name, own in by_type.items()
    }
