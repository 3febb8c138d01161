"""Parts of speech: from Universal Dependencies' classes to STTS, and back."""

from mlncoref.german.pronouns import PARADIGMS, POSSESSIVE_STEMS

_CLASSES = {
    "NOUN": "NN",
    "PROPN": "NE NNE",
    "ADJ": "ADJA ADJD",
    "ADV": "ADV PROAV PAV PROP PWAV",
    "ADP": "APPR APPRART APPO APZR PTKVZ KOKOM",
    "AUX": "VAFIN VAIMP VAINF VAPP VMFIN VMINF VMPP",
    "VERB": "VVFIN VVIMP VVINF VVIZU VVPP",
    "CCONJ": "KON",
    "SCONJ": "KOUS KOUI",
    "DET": "ART PDAT PIAT PIDAT PPOSAT PRELAT PWAT",
    "PRON": "PIS PDS PPER PPOSS PRELS PRF PWS",
    "NUM": "CARD",
    "PART": "PTKNEG PTKZU PTKA PTKANT",
    "INTJ": "ITJ",
    "PUNCT": "$( $. $,",
    "X": "XY FM TRUNC",
}
UNIVERSAL = {tag: name for name, tags in _CLASSES.items() for tag in tags.split()}

_MODALS = frozenset({"dürfen", "können", "mögen", "müssen", "sollen", "wollen"})
_AUXILIARIES = frozenset({"sein", "haben", "werden"})
_ARTICLES = frozenset({"der", "die", "das", "den", "dem", "des"})


def stts(form: str, lemma: str, universal: str, features: str, dep: str) -> str:
    """The nearest STTS tag for a word that has a universal class alone."""
    form = form.lower()
    if universal in ("VERB", "AUX"):
        return _verb(lemma, features)
    if universal in ("PRON", "DET"):
        return _pronoun(form, features, dep.startswith(("det", "nmod:poss", "amod")))
    if dep == "compound:prt":
        return "PTKVZ"
    if universal == "ADJ":
        return "ADJA" if dep == "amod" or "Case=" in features else "ADJD"
    if universal == "PART":
        return {"zu": "PTKZU", "nicht": "PTKNEG"}.get(form, "ADV")
    if universal == "PUNCT":
        return "$," if form == "," else "$." if form in (".", "!", "?", ":", ";") else "$("
    if dep == "mark":
        return "KOUI" if form in ("um", "ohne", "statt", "anstatt") else "KOUS"
    return _CLASSES.get(universal, "XY" if universal == "SYM" else "").partition(" ")[0]


def _verb(lemma: str, features: str) -> str:
    kind = "VM" if lemma in _MODALS else "VA" if lemma in _AUXILIARIES else "VV"
    if "Mood=Imp" in features and kind != "VM":
        return kind + "IMP"
    if any(sign in features for sign in ("VerbForm=Fin", "Mood=", "Person=")):
        return kind + "FIN"
    return kind + ("PP" if "VerbForm=Part" in features or "Tense=Past" in features else "INF")


def _pronoun(form: str, features: str, attributive: bool) -> str:
    if form == "sich" or "Reflex=Yes" in features:
        return "PRF"
    if form.startswith(POSSESSIVE_STEMS) and (attributive or "Poss=Yes" in features):
        return "PPOSAT" if attributive else "PPOSS"
    if form in PARADIGMS:
        return "PPER"
    if attributive and (form in _ARTICLES or (form.startswith("ein") and "ig" not in form)):
        return "ART"
    if "PronType=Rel" in features or "Int,Rel" in features:
        return "PRELAT" if attributive else "PRELS"
    if form in _ARTICLES or form.startswith(("dies", "jene", "de")):
        return "PDAT" if attributive else "PDS"
    if form.startswith(("we", "was")) and not form.startswith("wenig"):
        return "PWAT" if attributive else "PWS"
    return "PIAT" if attributive else "PIS"
