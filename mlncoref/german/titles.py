"""The words around a name: titles and greetings before it, generations and legal forms after."""

import re

SEXLESS_TITLES = ("dr.", "prof.", "doktor", "professor")  # beginnings, in lower case
ADDRESS = {  # the forms that tell a person's sex, each with its noun and gender
    **dict.fromkeys(["Herr", "Herrn", "Hr.", "Hrn.", "Mr.", "Mister", "Monsieur"], ("Herr", "m")),
    **dict.fromkeys(["Frau", "Fr.", "Frl.", "Mrs.", "Ms.", "Mme.", "Madame"], ("Frau", "f")),
}
CLIPPED = frozenset(["Mr", "Mrs", "Mme", "Hr", "Hrn", "Frl", "Dr", "Prof"])  # with no full stop
ADDRESS |= {word: ADDRESS[word + "."] for word in CLIPPED if word + "." in ADDRESS}
SPELT_OUT = {"dr.": "doktor", "prof.": "professor", "ing.": "ingenieur", "pfr.": "pfarrer"}
DEGREE = re.compile(
    r"(?:Dr|Dres|DDr|Prof|Mag|Ing|Pfr|(?:Dipl|Dr|Univ|Priv)\.-[A-Z][a-z]+|Dipl"
    r"|med|dent|vet|jur|iur|phil|theol|rer|nat|pol|oec|habil|h\.c)\."
)
GENERATIONS = {
    **dict.fromkeys(["senior", "sen.", "sr.", "ältere", "älteren", "ä."], "senior"),
    **dict.fromkeys(["junior", "jun.", "jr.", "jüngere", "jüngeren", "j."], "junior"),
}
ORDINAL = re.compile(r"(?=[IVX])X{0,2}(?:IX|IV|V?I{0,3})\.?")  # of a ruler
LEGAL_FORMS = frozenset(
    "GmbH gGmbH mbH AG KG KGaA OHG GbR UG SE eG e.V. Co. Cie. Inc. Ltd. LLC Corp. S.A.".split()  # noqa: SIM905
)


def is_title(word: str) -> bool:
    """Whether a word is a form of address or an abbreviated degree."""
    return word in ADDRESS or word in CLIPPED or (word[-1] == "." and bool(DEGREE.fullmatch(word)))
