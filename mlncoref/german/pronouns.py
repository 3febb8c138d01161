"""The pronouns: each form in lower case, with its paradigm and what it can agree with."""

from mlncoref.german.agreement import FEM, MASC, NEUT, NONE, PLUR

ENDINGS = ("", "e", "em", "en", "er", "es")
PERSONAL = {
    "er": ("er", MASC),
    "ihn": ("er", MASC),
    "ihm": ("er", MASC | NEUT),
    "sie": ("sie", FEM | PLUR),
    "ihr": ("sie", FEM),
    "ihnen": ("sie", PLUR),
}
POSSESSIVE = {
    stem + ending: (lemma, readings)
    for stem, lemma, readings in (
        ("sein", "sein", MASC | NEUT),
        ("seinig", "sein", MASC | NEUT),
        ("ihr", "ihr", FEM | PLUR),
        ("ihrig", "ihr", FEM | PLUR),
    )
    for ending in ENDINGS
}
SPEAKERS = {
    **dict.fromkeys(["ich", "mich", "mir"], "ich"),
    **dict.fromkeys(["du", "dich", "dir"], "du"),
    **dict.fromkeys(["wir", "uns"], "wir"),
    "euch": "euch",
}
SPEAKER_POSSESSIVES = {
    stem + ending: lemma
    for lemma, stems in (
        ("ich", ["mein", "meinig"]),
        ("du", ["dein", "deinig"]),
        ("wir", ["unser", "unsr", "unsrig"]),
        ("euch", ["euer", "eur", "eurig"]),
    )
    for stem in stems
    for ending in ENDINGS
} | {"unserm": "wir", "unsern": "wir", "euerm": "euch", "euern": "euch"}
_BY_ENDING = {"er": MASC | FEM, "e": FEM | PLUR, "es": NEUT, "em": MASC | NEUT, "en": MASC | PLUR}
ARTICLE_FORMS = {
    "der": MASC | FEM,
    "die": FEM | PLUR,
    "das": NEUT,
    "dem": MASC | NEUT,
    "den": MASC,
    "denen": PLUR,
    "dessen": MASC | NEUT,
    "deren": FEM | PLUR,
    "derer": FEM | PLUR,
}
POINTING = {  # relative and demonstrative forms
    **{form: ("der", readings) for form, readings in ARTICLE_FORMS.items()},
    **{
        stem + ending: (stem + "er", readings)
        for stem in ("dies", "jen", "welch", "letzter", "erster")
        for ending, readings in _BY_ENDING.items()
    },
    **{
        article + "selbe" + ending: ("derselbe", ARTICLE_FORMS[article] | plural)
        for article, ending, plural in (
            ("der", "", NONE),
            ("der", "n", PLUR),
            ("die", "", NONE),
            ("die", "n", NONE),
            ("dem", "n", NONE),
            ("den", "n", PLUR),
        )
    },
}
ADVERBS = {  # each with the preposition inside it
    **{"da" + word: word for word in ("bei", "durch", "für", "gegen", "hinter", "mit", "nach")},
    **{"da" + word: word for word in ("neben", "von", "vor", "zu", "zwischen")},
    **{
        start + word: word
        for word in ("an", "auf", "aus", "in", "über", "um", "unter")
        for start in ("dar", "dr")
    },
    **{"hier" + word: word for word in ("auf", "aus", "für", "in", "mit", "über", "von", "zu")},
}
FORMS = frozenset(
    [*PERSONAL, *POSSESSIVE, *SPEAKERS, *SPEAKER_POSSESSIVES, *POINTING, "es", "sich", "was"]
)
PARADIGMS = {
    **{form: lemma for form, (lemma, _) in PERSONAL.items()},
    **SPEAKERS,
    "es": "es",
}
"""Of every personal pronoun. "ihr" counts as a form of "sie"."""
POSSESSIVE_STEMS = ("sein", "ihr", "mein", "dein", "unser", "unsr", "euer", "eur")
THIRD_PERSON = frozenset([*PERSONAL, "es"])
INDEFINITES = {  # pronouns that open an entity, as nouns do
    **dict.fromkeys(["jeder", "jeden", "jedem", "keiner", "einer", "mancher", "wer"], MASC),
    **dict.fromkeys(["jemand", "jemanden", "jemandem", "niemand", "derjenige", "jedermann"], MASC),
    **dict.fromkeys(["demjenigen"], MASC),
    **dict.fromkeys(["derjenigen"], FEM | PLUR),
    **dict.fromkeys(["jede", "eine", "keine", "diejenige"], FEM),
    **dict.fromkeys(["alle", "allen", "viele", "vielen", "einige", "manche", "wenige"], PLUR),
    **dict.fromkeys(["beide", "beiden", "andere", "anderen", "mehrere", "meisten"], PLUR),
    **dict.fromkeys(["diejenigen", "denjenigen", "etliche", "wenigsten", "einigen"], PLUR),
    **dict.fromkeys(["irgendwer", "irgendjemand", "einen", "einem", "keinen", "keinem"], MASC),
}
ABSTRACT = frozenset(["etwas", "alles", "nichts", "das", "einiges", "vieles", "manches", "allem"])
"""Neuter pronouns that only a relative clause takes up: alles, was …"""


def inflected(*stems: str) -> list[str]:
    """Every form of these determiners: sein, seine, seinem …"""
    return [stem + ending for stem in stems for ending in ENDINGS]
