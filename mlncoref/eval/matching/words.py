"""What a mention's head word is: its part of speech, its lemma and its kind."""

from mlncoref.document import Document, Kind
from mlncoref.german.pronouns import ARTICLE_FORMS, PARADIGMS, POSSESSIVE_STEMS, inflected
from mlncoref.mentions.tags import NAME_TAGS, opens_clause, tag

RELATIVE = "der/die/das"
TALK_LEMMAS = ("sie", "er", "sein", "ihr", RELATIVE)  # the columns of Tuggener's tables
THIRD_PERSON = TALK_LEMMAS[:4]
LEMMAS = (
    *(*TALK_LEMMAS, "es", "sich", "dieser", "jener", "welcher", "dessen/deren", "der (dem.)"),
    *("ich", "du", "wir", "euch", "Sie", "mein", "dein", "unser", "euer", "Ihr"),
)

_PERSONAL = {**PARADIGMS, "'s": "es", "’s": "es"}
_POSSESSIVE = {
    form: {"eur": "euer", "unsr": "unser"}.get(stem, stem)
    for stem in POSSESSIVE_STEMS
    for form in inflected(stem)
}
_INFLECTED = {form: stem + "er" for stem in ("dies", "jen", "welch") for form in inflected(stem)}
_SPEAKERS = frozenset({"ich", "du", "wir", "euch", "mein", "dein", "unser", "euer", "Sie", "Ihr"})


def is_pronoun_tag(pos: str) -> bool:
    """Whether a tag of STTS, the Penn Treebank or Universal Dependencies is a pronoun's."""
    return pos.startswith(("PP", "PRE", "PRF", "PD", "PRP", "PRON", "WP"))


def pronoun(document: Document, i: int) -> tuple[str, str]:
    """The tag and lemma of a word that is a mention by itself.

    Forms decide where they can, so that a tagger's slips move no pronoun out of a table. That
    puts every *ihm* under *er*, and every personal *ihr* under *sie*.
    """
    token, pos = document.tokens[i], tag(document.tokens, i)
    form = token.text.lower()
    polite = form != token.text and not token.text.isupper() and not opens_clause(document, i)
    if form in _POSSESSIVE and (form not in _PERSONAL or pos == "PPOSAT"):
        lemma = _POSSESSIVE[form]
        return "PPOSAT", "Ihr" if polite and lemma == "ihr" else lemma
    if form in _PERSONAL:
        lemma = _PERSONAL[form]
        return "PRF" if pos == "PRF" else "PPER", "Sie" if polite and lemma == "sie" else lemma
    if form in ARTICLE_FORMS:
        if pos == "PRELS":
            return pos, RELATIVE
        return (pos, "dessen/deren") if pos in ("PRELAT", "PDAT") else ("PDS", "der (dem.)")
    return pos, _INFLECTED.get(form) or (form if is_pronoun_tag(pos) else "")


def kind(pos: str, lemma: str) -> Kind:
    """The kind under which a corpus declares whether it annotates such a mention."""
    if lemma in _SPEAKERS:
        return "speaker"
    if lemma == "es":
        return "es"
    kinds: dict[str, Kind] = {
        "PPER": "personal",
        "PRP": "personal",
        "PPOSAT": "possessive",
        "PRP$": "possessive",
        "PRELS": "relative",
        "PRELAT": "relative",
        "PDS": "demonstrative",
        "PDAT": "demonstrative",
        "PRF": "reflexive",
    }
    return kinds.get(pos) or ("name" if pos in NAME_TAGS else "noun")
