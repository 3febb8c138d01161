"""The figures of Tuggener's talk: quoted, not measured, and true of its two corpora only."""

from typing import NamedTuple

Row = tuple[float, float, float, float, float]  # sie, er, sein, ihr, der/die/das; in percent

SOURCE = "Tuggener, Incremental Pronoun Resolution in German with Markov Logic Networks"


class Published(NamedTuple):
    data: str
    arcs: dict[str, Row]
    success: dict[str, Row]
    lemmas: dict[str, tuple[int, float, float]]  # count, percent resolvable, mean candidates


PUBLISHED = {
    "tuebadz": Published(
        "TüBa-D/Z 9, test",
        arcs={
            "CorZu": (55.12, 67.42, 67.30, 57.96, 78.91),
            "TiMBL": (56.07, 70.96, 70.77, 59.18, 79.12),
            "MLN": (62.17, 75.41, 74.44, 65.10, 79.46),
        },
        success={
            "CorZu": (72.78, 79.95, 80.82, 73.49, 82.25),
            "TiMBL": (72.17, 82.31, 82.18, 73.76, 82.25),
            "MLN": (77.74, 85.64, 86.14, 80.08, 82.82),
        },
        lemmas={
            "sie": (1177, 86.40, 5.01),
            "er": (1146, 93.46, 4.72),
            "sein": (812, 94.82, 7.93),
            "ihr": (752, 91.35, 9.27),
            "der/die/das": (1421, 87.05, 1.47),
        },
    ),
    "semeval2010": Published(
        "SemEval-2010, German",
        arcs={
            "BART": (34.4, 54.07, 55.38, 56.75, 40.65),
            "SUCRE": (40.26, 46.08, 56.98, 57.23, 73.52),
            "MLN": (53.33, 64.94, 73.66, 65.07, 80.39),
        },
        success={
            "BART": (64.48, 79.33, 76.19, 76.76, 46.94),
            "SUCRE": (69.50, 78.85, 72.49, 81.08, 81.11),
            "MLN": (76.83, 78.85, 82.01, 85.41, 79.44),
        },
        lemmas={},
    ),
}

# Weights for the antecedent of each type of pronoun, learned from TüBa-D/Z.
NAME_TYPE_WEIGHTS = {
    "PPER": {"PER": 0.554, "ORG": -0.123, "OTH": -0.325, "GPE": -0.750, "LOC": -0.795},
    "PPOSAT": {"PER": 0.752, "ORG": 0.198, "OTH": 0.016, "GPE": -0.196, "LOC": -0.307},
    "PRELS": {"PER": 0.025, "ORG": -0.251, "OTH": -0.566, "LOC": -0.789, "GPE": -2.802},
}
# For an animate antecedent, by gender ("*": not known). An inanimate one has the opposite weight.
ANIMACY_WEIGHTS = {
    "PPER": {"f": 0.671, "m": 0.455, "*": 0.156},
    "PPOSAT": {"*": 0.460},
    "PRELS": {"f": 0.099, "m": 0.085, "n": -0.475, "*": -0.171},
}
